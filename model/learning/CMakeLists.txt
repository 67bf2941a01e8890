find_package(Eigen3 3.4 REQUIRED NO_MODULE)

hydrate_library(learning hydrate_import hydrate_network hydrate_media)
target_link_libraries(hydrate_learning PRIVATE Eigen3::Eigen)
