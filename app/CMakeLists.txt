find_package(CLI11 REQUIRED)
find_package(pugixml REQUIRED)

hydrate_library(app hydrate_power hydrate_catalogue hydrate_learning hydrate_media hydrate_control hydrate_tlm
                hydrate_cosim hydrate_synthesis hydrate_traces hydrate_random nlohmann_json::nlohmann_json)
target_link_libraries(hydrate_app PRIVATE pugixml::pugixml hydrate_drawing)

add_subdirectory(explore)
add_subdirectory(drawing)
add_subdirectory(report)
add_subdirectory(learning)

file(GLOB main_sources CONFIGURE_DEPENDS main/*.cpp)
add_executable(hydrate ${main_sources})
target_precompile_headers(hydrate REUSE_FROM common_headers)
target_link_libraries(hydrate PRIVATE hydrate_explore hydrate_report hydrate_learning_commands CLI11::CLI11)
