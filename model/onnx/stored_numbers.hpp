// A tensor's numbers as ONNX stores them, in the model's file or beside it.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "model/onnx/constant.hpp"

namespace hydrate::onnx_import {

struct NumberType {
  int bytes = 0;
  bool is_integer = false;
  double (*decode)(const char*) = nullptr;  // null for a type that is not supported
};

// By its number in TensorProto.DataType.
NumberType number_type(std::int64_t code);

Constant from_bytes(const Dims& dims, const NumberType& type,
                    const std::shared_ptr<const std::string>& bytes);

// `place` has the keys location, offset and length. The file is read when an element is first asked for.
Constant from_external_file(const Dims& dims, const NumberType& type, const std::filesystem::path& folder,
                            std::map<std::string, std::string> place);

}  // namespace hydrate::onnx_import
