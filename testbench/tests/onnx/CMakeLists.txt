find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
hydrate_tests(onnx hydrate_onnx onnx)
