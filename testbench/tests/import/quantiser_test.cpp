#include "model/import/quantiser.hpp"

#include <omp.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <numeric>
#include <random>

#include "model/base/input_guard.hpp"
#include "model/import/accuracy.hpp"
#include "model/import/equaliser.hpp"
#include "model/import/fine_classifier.hpp"
#include "model/import/host_scaling.hpp"
#include "model/import/importer.hpp"
#include "model/import/loudness_split.hpp"
#include "model/import/ranges.hpp"
#include "model/import/rounding.hpp"
#include "model/import/weight_memory.hpp"
#include "model/import/without_data.hpp"
#include "model/network/graph.hpp"
#include "model/network/network_file.hpp"
#include "model/network/reference.hpp"
#include "model/network/validate.hpp"
#include "testbench/tests/import/tiny_resnet.hpp"
#include "testbench/tests/media/recordings.hpp"

namespace hydrate::test {
namespace {

using Catch::Contains;

using Outputs = std::function<Floats(const Sample&)>;

Outputs outputs_in_floats(const FloatNetwork& network) {
  return [&](const Sample& sample) {
    return float_tensors(network, float_frame_of_sample(network, sample)).back();
  };
}

Outputs outputs_in_bytes(const Network& network) {
  return [&](const Sample& sample) {
    return real_values(network.layers.back().output,
                       Reference(network).tensors(frame_of_sample(network, sample)).back());
  };
}

// By default on pictures that no test calibrates on.
double output_error(const FloatNetwork& trained, const Outputs& outputs,
                    const std::vector<Sample>& samples = tiny_pictures(20, 9)) {
  double error = 0, size = 0;
  for (const Sample& sample : samples) {
    const Floats exact = outputs_in_floats(trained)(sample), found = outputs(sample);
    for (std::size_t i = 0; i < exact.size(); ++i) {
      error += std::pow(found[i] - exact[i], 2);
      size += std::pow(exact[i], 2);
    }
  }
  return std::sqrt(error / size);
}

float random_value(std::mt19937& random) { return static_cast<float>(random() % 2001) / 1000 - 1; }

std::vector<Sample> random_rows(const Network& outline, int count, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Sample> rows;
  while (std::ssize(rows) < count) {
    Floats row(outline.frame.shape.elements());
    for (float& value : row) value = random_value(random) + 0.3F;
    rows.emplace_back(row);
  }
  return rows;
}

// With seeded weights and constants, and SiLU in its tables.
FloatNetwork with_values(const Network& outline) {
  std::mt19937 random(1);
  FloatNetwork network{outline};
  for (const Layer& layer : outline.layers) {
    FloatLayer& values = network.layers.emplace_back();
    if (layer.kind == LayerKind::kConvolution)
      values.weights = Matrix(layer.output.shape.channels, outline.geometry(layer).weights_per_output());
    if (layer.kind == LayerKind::kLstm)
      values.weights = Matrix(kGates * layer.cell.hidden, layer.cell.inputs + layer.cell.hidden);
    if (layer.kind == LayerKind::kConstant) values.values.resize(layer.output.shape.elements());
    if (layer.table) values.activation = [](float x) { return x / (1 + std::exp(-x)); };
    values.bias.resize(values.weights.rows);
    for (Floats* list : {&values.weights.values, &values.bias, &values.values}) {
      for (float& value : *list) value = random_value(random);
    }
    for (float& weight : values.weights.values) weight *= std::sqrt(4.0F / values.weights.columns);
  }
  return network;
}

Network every_kind() {
  using enum LayerKind;
  const Tensor map{{6, 6, 8}}, pixel{{1, 1, 8}};
  const Window padded{3, 3, 1, 1, 1, 1};
  Network network{.frame = {{6, 6, 4}}, .window = 1, .takes_pictures = false, .further_outputs = {4}};
  network.layers = {
      {.name = "dilated", .window = {3, 3, 1, 1, 2, 2, 2, 2}, .output = map, .relu = true},
      {.name = "depthwise",
       .input = 1,
       .window = padded,
       .output = map,
       .groups = 8,
       .table = ActivationTable{}},
      {.name = "squeeze", .kind = kAveragePool, .input = 2, .window = {6, 6}, .output = pixel},
      {.name = "excite", .kind = kMultiply, .input = 2, .residual = 3, .output = map},
      {.name = "constant", .kind = kConstant, .output = pixel},
      {.name = "grouped", .input = 4, .residual = 5, .window = padded, .output = map, .groups = 2},
      {.name = "mean",
       .kind = kAveragePool,
       .input = 6,
       .residual = 1,
       .window = padded,
       .output = map,
       .counts_padding = false},
      {.name = "largest", .kind = kMaxPool, .input = 7, .window = padded, .output = map},
      {.name = "joined", .kind = kConcat, .input = 4, .output = {{6, 6, 20}}, .further_inputs = {8, 0}},
      {.name = "mixed", .input = 9, .output = {{6, 6, 2}}}};
  const TensorId forwards = append_lstm(network, "forwards", 10, 6, 12, 16);
  append_lstm(network, "backwards", forwards, 6, 16, 16);
  network.layers.back().reversed = true;
  Sources first_step{{0}, {0}, std::vector<int>(16)};
  std::iota(first_step.channels.begin(), first_step.channels.end(), 0);
  network.layers.push_back({.name = "last",
                            .kind = kGather,
                            .input = network.last_tensor(),
                            .output = {{1, 1, 16}},
                            .sources = first_step});
  network.layers.push_back({.name = "dense", .input = network.last_tensor(), .output = {{1, 1, 5}}});
  return network;
}

Network one_matrix(int inputs, int outputs) {
  return {.frame = {{1, 1, inputs}},
          .layers = {{.name = "dense", .output = {{1, 1, outputs}}}},
          .window = 1,
          .takes_pictures = false};
}

FloatNetwork plainly_rounded(FloatNetwork network) {
  for (FloatLayer& layer : network.layers) {
    for (int out = 0; out < layer.weights.rows; ++out) {
      const std::span row = layer.weights.row(out);
      const float unit = unit_of_largest(row);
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

TEST_CASE("a range gives up a rare outlier, and what the activation flattens, for finer steps") {
  FloatValues values(1);
  for (int i = 0; i < 2'000'000; ++i) values[0].emplace_back(static_cast<float>(i % 400) / 100 - 1);
  const ByteRange whole = Histogram(values).least_error_range().value_or(ByteRange{});
  CHECK(whole.step == Approx(4.0 / 255).epsilon(0.01));
  CHECK(whole.zero_point == 64);
  values[0].emplace_back(10);
  CHECK(255 * Histogram(values).least_error_range().value_or(ByteRange{}).step == Approx(4.5).margin(0.6));
  const auto clip = [](float value) { return std::clamp(value, 0.0F, 1.0F); };
  CHECK(255 * Histogram(values).least_error_range(clip).value_or(ByteRange{}).step ==
        Approx(1.05).margin(0.1));
}

TEST_CASE("quantised outputs track the float ones, and beat plain rounding") {
  const FloatNetwork trained = TinyModel(tiny_resnet(GENERATE(false, true))).read();
  const auto pictures = tiny_pictures(60, 1);
  const Quantised quantised = quantise(trained, pictures);
  CHECK(quantised.features[7] == features_of(quantised.network, std::get<Picture>(pictures[7])));

  const double error = output_error(trained, outputs_in_bytes(quantised.network));
  CHECK(error < 0.05);
  CHECK(3 * error < output_error(trained, outputs_in_floats(plainly_rounded(trained))));
  CHECK(quantised.layers.back().error ==
        Approx(output_error(trained, outputs_in_bytes(quantised.network), pictures)).margin(0.005));
}

TEST_CASE("every kind of layer is quantised, with data and without") {
  const FloatNetwork trained = with_values(every_kind());
  const Quantised quantised = quantise(trained, random_rows(trained.outline, 100, 1));
  const auto unseen = random_rows(trained.outline, 20, 2);
  for (std::size_t index = 0; index < quantised.layers.size(); ++index) {
    INFO(quantised.network.layers[index].name);
    CHECK(quantised.layers[index].error < 0.15);
    CHECK(quantised.layers[index].clipped < 0.01);
  }
  CHECK(output_error(trained, outputs_in_bytes(quantised.network), unseen) < 0.05);
  for (const TensorId id : {0, 4, 7, 8})
    CHECK(quantised.network.tensor(id).step == quantised.network.tensor(9).step);

  const Network guessed = quantise_without_data(trained);
  CHECK(output_error(trained, outputs_in_bytes(guessed), unseen) < 0.1);
  CHECK_THAT(guessed.notes.at(0), Contains("generated inputs") && Contains("hydrate import --calibrate"));
}

TEST_CASE("weights that are powers of two are unchanged, and then only the bytes' rounding errs") {
  const FloatNetwork trained = plainly_rounded(with_values(every_kind()));
  const Quantised quantised = quantise(trained, random_rows(trained.outline, 100, 1));
  for (std::size_t index = 0; index < 10; ++index) {
    const Layer& layer = quantised.network.layers[index];
    INFO(layer.name);
    CHECK(quantised.layers[index].error < 0.04);
    if (layer.kind != LayerKind::kConvolution) continue;
    CHECK(quantised.layers[index].method == WeightMethod::kUnchanged);
    const Matrix& weights = trained.layers[index].weights;
    for (int out = 0; out < weights.rows; ++out) {
      const float unit = power_of_two_unit(weights.row(out)).value_or(0);
      for (int i = 0; i < weights.columns; ++i)
        CHECK(unit * layer.weights[out * weights.columns + i] == weights[out][i]);
    }
  }
}

TEST_CASE("pruning leaves two of four weights, and the others make up for them") {
  const FloatNetwork trained = TinyModel().read();
  const auto pruned = [&](bool refit) {
    return quantise(trained, tiny_pictures(60, 1), {.prune = true, .refit = refit});
  };
  const Quantised fitted = pruned(true), plain = pruned(false);
  for (const Quantised* quantised : {&fitted, &plain}) {
    for (std::size_t index = 0; const Layer& layer : quantised->network.layers) {
      const bool has_fours = index > 0 && !layer.weights.empty();
      CHECK(quantised->layers[index++].pruned == has_fours);
      if (has_fours) CHECK(is_pruned(Floats(layer.weights.begin(), layer.weights.end())));
    }
  }
  CHECK(2 * output_error(trained, outputs_in_bytes(fitted.network)) <
        output_error(trained, outputs_in_bytes(plain.network)));
}

TEST_CASE("a wide layer shares one order of rounding, and a very wide one is only rounded") {
  const auto [inputs, method] =
      GENERATE(table<int, WeightMethod>({{600, WeightMethod::kFitted}, {6000, WeightMethod::kRounded}}));
  const bool prune = GENERATE(false, true);
  const FloatNetwork trained = with_values(one_matrix(inputs, 8));
  const Quantised quantised = quantise(trained, random_rows(trained.outline, 100, 1), {.prune = prune});
  const std::vector<std::int8_t>& weights = quantised.network.layers[0].weights;
  CHECK(quantised.layers[0].method == method);
  CHECK(is_pruned(Floats(weights.begin(), weights.end())) == prune);
  CHECK(output_error(trained, outputs_in_bytes(quantised.network), random_rows(trained.outline, 20, 2)) <
        (prune ? 0.5 : 0.2));
  const WeightMemory memory = weight_memory(quantised.network.layers, quantised.layers);
  CHECK(memory.bytes == inputs * (prune ? 3 : 4) + 64);
  CHECK(memory.float_bytes == 32 * (inputs + 1));
}

TEST_CASE("a small classifier is split into two layers with the same sum, which round far better") {
  Network outline = one_matrix(200, 64);
  outline.layers.push_back({.name = "classes", .input = 1, .output = {{1, 1, 10}}});
  FloatNetwork whole = with_values(outline);
  whole.layers[0] = plainly_rounded(whole).layers[0];
  FloatNetwork split = whole;
  REQUIRE(split_classifier(split));
  const auto unseen = random_rows(outline, 20, 2);
  CHECK(output_error(whole, outputs_in_floats(split), unseen) < 1e-5);
  const auto error_of = [&](const FloatNetwork& network) {
    return output_error(whole, outputs_in_bytes(quantise(network, random_rows(outline, 40, 1)).network),
                        unseen);
  };
  CHECK(2 * error_of(split) < error_of(whole));
}

TEST_CASE("float values that overflow are refused by their layer") {
  FloatNetwork trained = with_values(one_matrix(4, 2));
  std::ranges::fill(trained.layers[0].weights.values, 3e38F);
  CHECK_THAT(refusal([&] { quantise(trained, random_rows(trained.outline, 9, 1)); }),
             Contains("layer dense overflow"));
}

TEST_CASE("equalising amplifies a quiet channel and keeps the outputs") {
  StoredTensors tensors = tiny_resnet(GENERATE(false, true));
  tensors["bn1.weight"].values[3] = tensors["bn1.bias"].values[3] = 0.01F;
  const FloatNetwork trained = TinyModel(tensors).read();
  FloatNetwork equalised = trained;
  equalise_channels(equalised, tiny_pictures(20, 1), 0, no_progress);
  CHECK(equalised.layers[0].bias[3] / trained.layers[0].bias[3] > 2);
  CHECK(output_error(trained, outputs_in_floats(equalised)) < 1e-5);
}

TEST_CASE("dead channels and layers are quantised as well as live ones") {
  StoredTensors tensors = tiny_resnet();
  tensors["bn1.weight"].values[0] = 0;
  tensors["bn1.weight"].values[1] = 1e-20F;
  tensors["bn1.weight"].values[2] = -1;
  for (float& bias : tensors["layer1.1.bn1.bias"].values) bias = -1000;
  for (float& gain : tensors["layer2.1.bn3.weight"].values) gain = 0;
  const FloatNetwork trained = TinyModel(tensors).read();
  CHECK(output_error(trained, outputs_in_bytes(quantise(trained, tiny_pictures(60, 1)).network)) < 0.05);
}

TEST_CASE("a network that standardises its features keeps the quiet ones") {
  FloatNetwork trained = with_values({.frame = {{1, 1, 2}},
                                      .layers = {{.name = "standardise", .output = {{1, 1, 2}}, .groups = 2}},
                                      .window = 1,
                                      .takes_pictures = false});
  trained.layers[0].weights.values = {1e-3F, 1};
  trained.layers[0].bias = {-5, 0};
  std::vector<Sample> rows = random_rows(trained.outline, 200, 1);
  for (Sample& row : rows) std::get<Floats>(row)[0] = 1000 * std::get<Floats>(row)[0] + 5000;
  CHECK(output_error(trained, outputs_in_bytes(quantise(trained, rows).network), rows) > 0.3);

  FloatNetwork moved = trained;
  move_scaling_to_host(moved);
  const ScratchFolder folder;
  save_network(quantise(moved, rows).network, folder / "moved.hyd");
  CHECK(output_error(trained, outputs_in_bytes(load_network(folder / "moved.hyd")), rows) < 0.02);
}

TEST_CASE("a layer is split where its table would drown quiet channels, and only there") {
  const Tensor map{{4, 4, 6}};
  FloatNetwork trained = with_values({.frame = {{4, 4, 8}},
                                      .layers = {{.name = "wide", .output = map, .table = ActivationTable{}},
                                                 {.name = "reader", .input = 1, .output = map, .groups = 3},
                                                 {.name = "sum", .input = 0, .residual = 2, .output = map}},
                                      .window = 1,
                                      .takes_pictures = false});
  const std::vector<Sample> rows = random_rows(trained.outline, 100, 1);
  FloatNetwork even = trained;
  split_by_loudness(even, rows);
  CHECK(even.layers.size() == 3);

  for (const int quiet : {0, 1, 4, 5}) {
    for (float& weight : trained.layers[0].weights.row(quiet)) weight /= 300;
    trained.layers[0].bias[quiet] /= 300;
    for (float& weight : trained.layers[1].weights.row(quiet)) weight *= 600;
  }
  FloatNetwork parted = trained;
  split_by_loudness(parted, rows);
  CHECK_THAT(parted.outline.notes.at(0), Contains("precision: wide."));
  CHECK(output_error(trained, outputs_in_floats(parted), rows) < 1e-5);
  const auto error_of = [&](const FloatNetwork& network) {
    return output_error(trained, outputs_in_bytes(quantise(network, rows).network), rows);
  };
  CHECK(error_of(parted) < error_of(trained) / 2);
}

TEST_CASE("a picture's range holds the numbers that it is calibrated on") {
  const FloatNetwork trained =
      with_values({.frame = {{4, 4, 1}}, .layers = {{.name = "only", .output = {{4, 4, 2}}}}, .window = 1});
  std::vector<Sample> spectra = random_rows(trained.outline, 50, 1);
  for (Sample& spectrum : spectra) {
    for (float& level : std::get<Floats>(spectrum)) level *= -40;
  }
  CHECK(output_error(trained, outputs_in_bytes(quantise(trained, spectra).network), spectra) < 0.02);
}

TEST_CASE("the network is the same for any number of threads") {
  const FloatNetwork trained = TinyModel().read();
  const auto with_threads = [&](int threads) {
    omp_set_num_threads(threads);
    return quantise(trained, tiny_pictures(30, 1)).network;
  };
  CHECK((with_threads(1) == with_threads(3)));
}

TEST_CASE("an import saves a whole network, and checks its inputs before it quantises") {
  const TinyModel model;
  const ScratchFolder images;
  std::string labels = "file,label\n";
  int count = 0;
  for (const Sample& picture : tiny_pictures(4 * kTinyClasses, 1)) {
    const auto file = images / fmt::format("{}.ppm", count++);
    write_ppm(file, std::get<Picture>(picture));
    for (int label = 0; label < kTinyClasses; ++label) labels += fmt::format("{},{}\n", file.string(), label);
  }
  write_file(model / "labels.csv", labels);
  ImportRequest request{images.path(), model / "tiny.hyd", model / "labels.csv"};
  request.head = {.lstm = {{0, 16}}, .classifier = {256, 3}};
  const auto early_refusal = [&] {
    return refusal([&] { import_network(model.read(), request, [](auto task, auto, auto) { FAIL(task); }); });
  };

  SECTION("good inputs") {
    const Imported imported = import_network(model.read(), request);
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

    const Network alone = cnn_alone(saved);
    REQUIRE(saved.own_classifier.size() == 2);
    const DataSet data = read_data_set(model / "labels.csv", alone, count_classes(alone));
    CHECK(agreement(classify(alone, data), classify(model.read(), data)) == accuracy.agreement);
  }
  SECTION("an output that cannot or must not be written") {
    request.output = model / "absent/tiny.hyd";
    CHECK_THAT(early_refusal(), Contains("tiny.hyd: cannot be written"));
    request.output = images.path();
    CHECK_THAT(early_refusal(), Contains("not a plain file"));
    request.output = model / "tiny.onnx";
    CHECK_THAT(early_refusal(), Contains("end it in .hyd"));
    const InputGuard guard;
    request.output = images / "3.ppm";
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
