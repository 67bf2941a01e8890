hydrate_tests(streams hydrate_synthesis hydrate_learning hydrate_catalogue)
target_sources(test_streams PRIVATE ../app/program.cpp)
add_dependencies(test_streams hydrate)
target_compile_definitions(test_streams PRIVATE HYDRATE_PROGRAM="$<TARGET_FILE:hydrate>")

# Each has its own RTL to compile.
function(full_test name)
  add_test(NAME "streams: ${name}" COMMAND ${ARGN})
  set_tests_properties("streams: ${name}" PROPERTIES LABELS full TIMEOUT 7200)
endfunction()
full_test("thirty-two random designs" hydrate cosim --random 1024 --streams)
foreach(design finn-sfc finn-lfc finn-cnv syq two-speed spectrum)
  full_test("${design} equals its RTL" hydrate cosim --design ${design})
endforeach()
full_test("the model is within 10% of the held-out designs' LUTs, and has their blocks"
          sh -c "\"$0\" synth --held-out --streams --json | jq -en \"$1\"" $<TARGET_FILE:hydrate>
          "input | .worst_error | .luts < 0.1 and .block_rams == 0 and .dsps == 0")
