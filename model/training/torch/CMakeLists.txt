# A module that only `hydrate train` loads. It takes nothing from the other libraries but their headers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(hydrate_torch MODULE ${sources})
target_include_directories(hydrate_torch PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(hydrate_torch PRIVATE torch)
# LibTorch's headers take far longer to compile than this code, whose time is all spent in the library.
target_compile_options(hydrate_torch PRIVATE -O0)
target_precompile_headers(hydrate_torch PRIVATE <torch/optim/adam.h>)
set_target_properties(hydrate_torch PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
