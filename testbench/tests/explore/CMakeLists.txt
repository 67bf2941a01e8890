hydrate_tests(explore hydrate_explore)
target_sources(test_explore PRIVATE ../app/program.cpp)
add_dependencies(test_explore hydrate)
target_compile_definitions(test_explore PRIVATE HYDRATE_PROGRAM="$<TARGET_FILE:hydrate>")

add_test(NAME "explore: job arrays on a real Slurm"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_slurm $<TARGET_FILE:test_explore> "[.slurm]")
add_test(NAME "explore: memory is flat over 50,000 points" COMMAND test_explore "[.memory]")
set_tests_properties("explore: job arrays on a real Slurm" "explore: memory is flat over 50,000 points"
                     PROPERTIES LABELS full TIMEOUT 3600 SKIP_REGULAR_EXPRESSION "SKIPPED:")

add_test(NAME "explore: the sweeps find the best designs" COMMAND test_explore "[.best]")
set_tests_properties("explore: the sweeps find the best designs" PROPERTIES LABELS full TIMEOUT 3600)
