# oneDNN's own CMake package would ask for OpenCL's headers, which only its GPU engine needs.
find_library(DNNL_LIBRARY dnnl REQUIRED)
find_package(OpenMP REQUIRED)
find_package(TBB REQUIRED)

hydrate_library(kernels hydrate_base)
target_link_libraries(hydrate_kernels PRIVATE ${DNNL_LIBRARY} OpenMP::OpenMP_CXX TBB::tbb)
# -O3 is for the vectoriser. fp32 lanes round each product before they add it.
target_compile_options(hydrate_kernels PRIVATE -O3 -ffp-contract=off)
set_target_properties(hydrate_kernels PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
