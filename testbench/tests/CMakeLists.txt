find_package(Catch2 2.13 REQUIRED)
include(Catch)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)

# Makes test_NAME from the current folder's sources. CTest starts each case as its own process.
function(hydrate_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE test_main ${ARGN})
  target_compile_options(test_${name} PRIVATE -O1)
  catch_discover_tests(test_${name} TEST_PREFIX "${name}: " PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

foreach(part kernels media network import onnx design power compiler timing tlm rtl cosim synthesis app report traces random
        energy explore)
  add_subdirectory(${part})
endforeach()
