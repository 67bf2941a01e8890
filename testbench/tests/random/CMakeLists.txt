find_package(pugixml REQUIRED)

hydrate_tests(random hydrate_random hydrate_media pugixml::pugixml)
target_sources(test_random PRIVATE ../app/program.cpp)
add_dependencies(test_random hydrate)
target_compile_definitions(test_random PRIVATE HYDRATE_PROGRAM="$<TARGET_FILE:hydrate>")

add_test(NAME "random: a thousand cases" COMMAND hydrate cosim --random 1000)
set_tests_properties("random: a thousand cases" PROPERTIES LABELS full TIMEOUT 7200)
foreach(block pre nnpe lstm hd post bus)
  add_test(NAME "random: ${block} swapped alone" COMMAND hydrate cosim --random 32 --seed 28320 --rtl ${block})
  set_tests_properties("random: ${block} swapped alone" PROPERTIES LABELS full)
endforeach()
