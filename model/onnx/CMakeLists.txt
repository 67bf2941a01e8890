find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)

hydrate_library(onnx hydrate_import)
target_link_libraries(hydrate_onnx PRIVATE onnx_proto)
