#include "model/import/model_config.hpp"

#include <nlohmann/json.hpp>

#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

using Json = nlohmann::json;

constexpr int kSmallestFrame = 8;
constexpr int kLargestFrame = 1024;

// resnet50, but not resnetblur50, which has the same tensors.
bool is_plain_resnet(std::string_view architecture) {
  const std::string_view family = "resnet";
  return architecture.starts_with(family) &&
         architecture.find_first_not_of("0123456789", family.size()) == std::string_view::npos;
}

void check_structure(const Json& config, const std::string& file) {
  if (const auto architecture = config.value("architecture", "resnet"); !is_plain_resnet(architecture)) {
    refuse("{}: architecture {} is not a plain ResNet", file, architecture);
  }
  const Json plain{{"model_type", "resnet"},
                   {"hidden_act", "relu"},
                   {"global_pool", "avg"},
                   {"downsample_in_first_stage", false},
                   {"downsample_in_bottleneck", false},
                   {"model_args", Json::object()}};
  for (const auto& [key, expected] : plain.items()) {
    if (config.value(key, expected) != expected) {
      refuse("{}: {} is {}, where a plain ResNet has {}", file, key, config.at(key).dump(), expected.dump());
    }
  }
}

void read_colours(const Json& mean, const Json& spread, const std::string& file, InputFormat& format) {
  if (mean.size() != 3 || spread.size() != 3)
    refuse("{}: the mean and the std need three colours each", file);
  format.mean = mean.get<std::array<double, 3>>();
  format.spread = spread.get<std::array<double, 3>>();
  format.is_assumed = false;
  for (int c = 0; c < 3; ++c) {
    if (format.mean[c] < 0 || format.mean[c] > 1 || format.spread[c] < 1e-3 || format.spread[c] > 1) {
      refuse("{}: a mean of {} with a std of {} does not suit colours from 0 to 1", file, format.mean[c],
             format.spread[c]);
    }
  }
}

void read_timm_input(const Json& config, const std::string& file, InputFormat& format) {
  const Json& input = config.contains("pretrained_cfg") ? config.at("pretrained_cfg") : config;
  if (input.contains("mean") || input.contains("std"))
    read_colours(input.at("mean"), input.at("std"), file, format);
  if (!input.contains("input_size")) return;
  const Json& size = input.at("input_size");
  const Json& side = size.at(1);
  if (size != Json{3, side, side} || !side.is_number_integer() || side < kSmallestFrame ||
      side > kLargestFrame) {
    refuse("{}: input_size is {}, not three colours of a square from {} to {} pixels", file, size.dump(),
           kSmallestFrame, kLargestFrame);
  }
  format.size = side.get<int>();
}

void read_transformers_input(const Json& config, const std::string& file, InputFormat& format) {
  if (!config.value("do_normalize", true)) {
    read_colours({0, 0, 0}, {1, 1, 1}, file, format);
  } else if (config.contains("image_mean") || config.contains("image_std")) {
    read_colours(config.at("image_mean"), config.at("image_std"), file, format);
  }
}

template <typename Reader>
void with_json(const std::optional<std::filesystem::path>& path, const Reader& read) {
  if (!path) return;
  try {
    read(Json::parse(read_file(*path)), path->string());
  } catch (const Json::exception& error) {
    refuse("{}: is not a model's configuration: {}", path->string(), error.what());
  }
}

}  // namespace

InputFormat read_model_config(const Checkpoint& checkpoint) {
  InputFormat format;
  with_json(checkpoint.config, [&](const Json& config, const std::string& file) {
    check_structure(config, file);
    read_timm_input(config, file, format);
  });
  with_json(checkpoint.preprocessor, [&](const Json& config, const std::string& file) {
    read_transformers_input(config, file, format);
  });
  return format;
}

}  // namespace hydrate
