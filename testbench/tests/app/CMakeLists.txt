hydrate_tests(app hydrate_app)
add_dependencies(test_app hydrate)
target_compile_definitions(test_app PRIVATE HYDRATE_PROGRAM="$<TARGET_FILE:hydrate>")
