add_executable(float_outputs float_outputs.cpp)
target_link_libraries(float_outputs PRIVATE hydrate_onnx nlohmann_json::nlohmann_json)

add_executable(random_networks random_networks.cpp)
target_link_libraries(random_networks PRIVATE hydrate_random)

# These need what `install` fetches.
function(onnx_test name)
  add_test(NAME "onnx: ${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_BINARY_DIR} ${ARGN})
  set_tests_properties("onnx: ${name}" PROPERTIES LABELS full TIMEOUT 1800)
endfunction()
onnx_test("imports from PyTorch match ONNX Runtime" imports --pytorch)
onnx_test("imports of random graphs match ONNX Runtime" imports --graphs 1000)
onnx_test("exports of random graphs match ONNX Runtime" exports --graphs 100)
onnx_test("exports of random networks match ONNX Runtime" exports --random 300)
onnx_test("exports of shipped networks match ONNX Runtime" exports paper mobilenetv2)
onnx_test("exports of networks from PyTorch match ONNX Runtime" exports --pytorch)
