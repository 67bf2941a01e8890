find_package(Catch2 2.13 REQUIRED)
include(Catch)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)

add_library(test_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(test_headers PRIVATE Catch2::Catch2 fmt::fmt nlohmann_json::nlohmann_json)
target_compile_options(test_headers PRIVATE -O1)
target_precompile_headers(test_headers PRIVATE ${common_headers} <catch2/catch.hpp>)

# Makes test_NAME from the current folder's sources. CTest starts each case as its own process.
# A case with the tag [full] is left to scripts/test --full.
function(hydrate_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE test_main ${ARGN})
  target_compile_options(test_${name} PRIVATE -O1)
  target_precompile_headers(test_${name} REUSE_FROM test_headers)
  catch_discover_tests(test_${name} TEST_SPEC "~[full]~[.]" TEST_PREFIX "${name}: " PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
  catch_discover_tests(test_${name} TEST_SPEC "[full]" TEST_PREFIX "${name}: " TEST_LIST ${name}_full PROPERTIES LABELS full)
endfunction()

foreach(part kernels media network import onnx design power compiler timing tlm rtl cosim synthesis app report traces random
        energy explore learning streams)
  add_subdirectory(${part})
endforeach()
