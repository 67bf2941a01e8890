find_package(Threads REQUIRED)

hydrate_library(random hydrate_cosim hydrate_control hydrate_network)
target_link_libraries(hydrate_random PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
# A fused multiply-add would round differently, and a seed must name the same case on every host.
target_compile_options(hydrate_random PRIVATE -ffp-contract=off)
