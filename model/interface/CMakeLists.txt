hydrate_library(interface hydrate_design)

add_executable(hydrate-interface tool/main.cpp)
target_link_libraries(hydrate-interface PRIVATE hydrate_interface)
