find_package(Eigen3 3.4 REQUIRED NO_MODULE)

hydrate_library(synthesis hydrate_cosim hydrate_power nlohmann_json::nlohmann_json)
target_link_libraries(hydrate_synthesis PRIVATE Eigen3::Eigen)
