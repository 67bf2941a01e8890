find_package(pugixml REQUIRED)

hydrate_tests(report hydrate_report pugixml::pugixml)
target_sources(test_report PRIVATE ../app/program.cpp)
add_dependencies(test_report hydrate)
target_compile_definitions(test_report PRIVATE HYDRATE_PROGRAM="$<TARGET_FILE:hydrate>")

set(name "report: the page works in Chromium, with 50,000 points and odd names")
add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py $<TARGET_FILE:hydrate>)
set_tests_properties(${name} PROPERTIES LABELS full TIMEOUT 600)
