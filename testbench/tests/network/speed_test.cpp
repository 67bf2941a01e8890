// Prints the figures in docs/arithmetic.md and docs/networks.md. It checks nothing, so it is hidden from
// CTest.
#include <fmt/core.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <chrono>

#include "model/base/files.hpp"
#include "model/catalogue/catalogue.hpp"
#include "model/media/clips.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/network_file.hpp"

namespace hydrate {
namespace {

template <typename Work>
void print_median(const char* name, int runs, const Work& work) {
  std::vector<double> times_ms(runs);
  for (double& time_ms : times_ms) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times_ms.begin(), times_ms.end());
  fmt::print("{:<16}{:8.1f} ms\n", name, times_ms[runs / 2]);
}

TEST_CASE("the paper network's speed", "[.speed]") {
  Network network;
  print_median("seeding", 1, [&] { network = open_network({}); });
  const ScratchFolder folder;
  save_network(network, folder / "paper.hyd");
  print_median("loading", 5, [&] { network = load_network(folder / "paper.hyd"); });

  std::vector<std::optional<Convolution>> cnn(network.layers.size());
  std::vector<Convolution> lstm;
  print_median("preparing", 1, [&] {
    for (std::size_t i = 0; i < cnn.size(); ++i) {
      const Layer& layer = network.layers[i];
      if (layer.kind == LayerKind::kConvolution) cnn[i].emplace(network.geometry(layer), layer.weights);
    }
    for (const LstmLayer& layer : network.lstm) lstm.push_back(lstm_kernel(layer));
  });

  std::vector<Bytes> tensors(cnn.size() + 1);
  tensors[0] = frame_of(network, generated_clip(224, 224)->next().value());
  print_median("CNN", 51, [&] {
    for (std::size_t i = 0; i < cnn.size(); ++i)
      tensors[i + 1] = evaluate(network, network.layers[i], tensors, cnn[i]);
  });
  std::vector<Bytes> steps;
  print_median("LSTM", 51, [&] {
    steps.assign(network.window, tensors.back());
    for (std::size_t i = 0; i < lstm.size(); ++i) steps = evaluate(network.lstm[i], lstm[i], steps);
  });
  print_median("encoding", 51, [&] {
    for (const Bytes& hidden : steps) encode(network.classifier, hidden);
  });
}

}  // namespace
}  // namespace hydrate
