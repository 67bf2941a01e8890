# The readers above model/ are compiled here, since their libraries would bring the whole simulator.
set(readers app/summary.cpp
            app/explore/figures.cpp app/explore/sweep.cpp app/explore/sweep_axes.cpp app/explore/sweep_file.cpp
            synthesis/gate_function.cpp synthesis/liberty.cpp synthesis/liberty_cells.cpp synthesis/liberty_merge.cpp
            testbench/traces/event.cpp testbench/traces/reader.cpp testbench/traces/survey.cpp)
list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/)

add_executable(fuzz_readers fuzz_readers.cpp ${readers})
target_link_libraries(fuzz_readers PRIVATE hydrate_catalogue hydrate_power hydrate_interface nlohmann_json::nlohmann_json)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
