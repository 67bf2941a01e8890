find_library(DNNL_LIBRARY dnnl REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(OpenMP REQUIRED)

hydrate_library(import hydrate_network hydrate_media)
target_link_libraries(hydrate_import PRIVATE ${DNNL_LIBRARY} CURL::libcurl Eigen3::Eigen
                                             OpenMP::OpenMP_CXX nlohmann_json::nlohmann_json)
set_source_files_properties(float_network.cpp moments.cpp quantiser.cpp ridge.cpp rounding.cpp weight_fit.cpp
                            PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")  # for the vectoriser
set_source_files_properties(ridge.cpp PROPERTIES COMPILE_DEFINITIONS "EIGEN_DONT_PARALLELIZE;EIGEN_NO_DEBUG")
set_target_properties(hydrate_import PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
