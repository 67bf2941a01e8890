#include "model/import/quantiser.hpp"

#include <omp.h>

#include <catch2/catch.hpp>
#include <cmath>

#include "model/import/equaliser.hpp"
#include "model/import/importer.hpp"
#include "model/import/ranges.hpp"
#include "model/import/rounding.hpp"
#include "model/network/network_file.hpp"
#include "model/network/reference.hpp"
#include "model/network/validate.hpp"
#include "testbench/tests/import/tiny_resnet.hpp"
#include "testbench/tests/media/recordings.hpp"

namespace hydrate::test {
namespace {

using Catch::Contains;

// On pictures that no test calibrates on.
template <typename Features>
double feature_error(const FloatNetwork& trained, const Features& features) {
  double error = 0, size = 0;
  for (const Picture& picture : tiny_pictures(20, 9)) {
    const std::vector<float> exact = float_features(trained, picture), found = features(picture);
    for (std::size_t i = 0; i < exact.size(); ++i) {
      error += std::pow(found[i] - exact[i], 2);
      size += std::pow(exact[i], 2);
    }
  }
  return std::sqrt(error / size);
}

double quantised_error(const FloatNetwork& trained, const Network& network) {
  return feature_error(trained, [&](const Picture& picture) {
    return real_values(network.layers.back().output, features_of(network, picture));
  });
}

FloatNetwork plainly_rounded(FloatNetwork network) {
  for (auto& [weights, bias] : network.layers) {
    for (int out = 0; out < weights.rows; ++out) {
      const std::span row(weights[out], weights.columns);
      float unit = 0;
      for (const float weight : row) unit = std::max(unit, std::abs(weight) / kLargestWeight);
      for (float& weight : row) weight = unit * nearest_weight(weight / unit);
    }
  }
  return network;
}

}  // namespace

TEST_CASE("a weight is rounded to the nearest power of two") {
  const auto [value, weight] = GENERATE(table<float, float>(
      {{0.49F, 0}, {0.51F, 1}, {1.49F, 1}, {1.51F, 2}, {23.9F, 16}, {24.1F, 32}, {1e30F, 64}}));
  CHECK(nearest_weight(value) == weight);
  CHECK(nearest_weight(-value) == -weight);
}

TEST_CASE("a range gives up a rare outlier for finer steps") {
  FloatValues values(1);
  for (int i = 0; i < 2'000'000; ++i) values[0].emplace_back(static_cast<float>(i % 400) / 100 - 1);
  const Tensor whole = least_error_range({}, values, false);
  CHECK(whole.step == Approx(4.0 / 255).epsilon(0.01));
  CHECK(whole.zero_point == 64);
  values[0].emplace_back(10);
  const Tensor rectified = least_error_range({}, values, true);
  CHECK(rectified.zero_point == 0);
  CHECK(255 * rectified.step == Approx(3.5).margin(0.5));
}

TEST_CASE("quantised features track the float ones, and beat plain rounding") {
  const FloatNetwork trained = TinyModel(tiny_resnet(GENERATE(false, true))).read();
  const auto pictures = tiny_pictures(60, 1);
  const Quantised quantised = quantise(trained, pictures, no_progress);
  CHECK(quantised.features[7] == features_of(quantised.network, pictures[7]));

  const FloatNetwork rounded = plainly_rounded(trained);
  const double error = quantised_error(trained, quantised.network);
  CHECK(error < 0.05);
  CHECK(3 * error < feature_error(
                        trained, [&](const Picture& picture) { return float_features(rounded, picture); }));
}

TEST_CASE("equalising amplifies a quiet channel and keeps the features") {
  StoredTensors tensors = tiny_resnet(GENERATE(false, true));
  tensors["bn1.weight"].values[3] = tensors["bn1.bias"].values[3] = 0.01F;
  const FloatNetwork trained = TinyModel(tensors).read();
  FloatNetwork equalised = trained;
  equalise_channels(equalised, tiny_pictures(20, 1), no_progress);
  CHECK(equalised.layers[0].bias[3] / trained.layers[0].bias[3] > 2);
  CHECK(feature_error(trained, [&](const Picture& picture) { return float_features(equalised, picture); }) <
        1e-5);
}

TEST_CASE("dead channels and layers are quantised as well as live ones") {
  StoredTensors tensors = tiny_resnet();
  tensors["bn1.weight"].values[0] = 0;
  tensors["bn1.weight"].values[1] = 1e-20F;
  tensors["bn1.weight"].values[2] = -1;
  for (float& bias : tensors["layer1.1.bn1.bias"].values) bias = -1000;
  for (float& gain : tensors["layer2.1.bn3.weight"].values) gain = 0;
  const FloatNetwork trained = TinyModel(tensors).read();
  CHECK(quantised_error(trained, quantise(trained, tiny_pictures(60, 1), no_progress).network) < 0.05);
}

TEST_CASE("the network is the same for any number of threads") {
  const FloatNetwork trained = TinyModel().read();
  const auto with_threads = [&](int threads) {
    omp_set_num_threads(threads);
    return quantise(trained, tiny_pictures(30, 1), no_progress).network;
  };
  CHECK((with_threads(1) == with_threads(3)));
}

TEST_CASE("an import saves a whole network, and checks its inputs before it quantises") {
  const TinyModel model;
  const ScratchFolder images;
  std::string labels = "file,label\n";
  int count = 0;
  for (const Picture& picture : tiny_pictures(4 * kTinyClasses, 1)) {
    const auto file = images / fmt::format("{}.ppm", count++);
    write_ppm(file, picture);
    for (int label = 0; label < kTinyClasses; ++label) labels += fmt::format("{},{}\n", file.string(), label);
  }
  write_file(model / "labels.csv", labels);
  ImportRequest request{model.source(), images.path(), model / "tiny.hyd", model / "labels.csv", 256};
  const auto early_refusal = [&] {
    return refusal([&] { import_network(request, [](auto task, auto, auto) { FAIL(task); }); });
  };

  SECTION("good inputs") {
    const Imported imported = import_network(request, no_progress);
    const Network saved = load_network(request.output);
    CHECK((saved == imported.network));
    CHECK(has_values(saved));
    CHECK(saved.classifier.dimensions == 256);
    CHECK(saved.origin.cnn != kSeeded);
    CHECK(saved.origin.lstm == kSeeded);
    // Each image is listed under every label, so whatever class a network picks is right once.
    const Accuracy accuracy = imported.accuracy.value_or(Accuracy{});
    CHECK(accuracy.float_top1 == Approx(1.0 / kTinyClasses));
    CHECK(accuracy.quantised_top1 == Approx(1.0 / kTinyClasses));
    CHECK(accuracy.agreement > 0.8);
  }
  SECTION("an output that cannot or must not be written") {
    request.output = model / "absent/tiny.hyd";
    CHECK_THAT(early_refusal(), Contains("tiny.hyd: cannot be written"));
    request.output = images.path();
    CHECK_THAT(early_refusal(), Contains("not a plain file"));
    request.output = model / "model.safetensors";
    CHECK_THAT(early_refusal(), Contains("is an input"));
  }
  SECTION("a labelled image that is damaged") {
    write_file(images / "3.ppm", "P6\n32 32\n255\nshort");
    CHECK_THAT(early_refusal(), Contains("3.ppm: frame 1 cannot be decoded"));
  }
  SECTION("a check without a classifier layer") {
    StoredTensors headless = tiny_resnet();
    std::erase_if(headless, [](const auto& tensor) { return tensor.first.starts_with("fc."); });
    write_file(model / "model.safetensors", safetensors_file(headless));
    CHECK_THAT(early_refusal(), Contains("has no classifier layer"));
  }
}

}  // namespace hydrate::test
