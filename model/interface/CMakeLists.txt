hydrate_library(interface hydrate_base)

add_executable(hydrate-interface tool/main.cpp)
target_link_libraries(hydrate-interface PRIVATE hydrate_interface)
