hydrate_tests(traces hydrate_app)
target_sources(test_traces PRIVATE ../app/program.cpp)
add_dependencies(test_traces hydrate)
target_compile_definitions(test_traces PRIVATE HYDRATE_PROGRAM="$<TARGET_FILE:hydrate>")
