#include "model/compiler/program.hpp"

#include <algorithm>

#include "model/base/error.hpp"
#include "model/compiler/builder.hpp"
#include "model/interface/registers.hpp"
#include "model/network/reference.hpp"

namespace hydrate {
namespace {

constexpr std::int64_t kPageBytes = 4096;
constexpr std::int64_t kWidestVector = 1024;
constexpr Address kAddressSpace = Address{1} << 32;
constexpr std::int64_t kTags = 1 << 16;

void compile_capture(Builder& builder) {
  const Network& network = builder.network;
  const Design& design = builder.design;
  const Shape& frame = network.frame.shape;
  builder.require("its frame", "camera.width", design.camera.width, frame.width);
  builder.require("its frame", "camera.height", design.camera.height, frame.height);
  builder.require("its frame", "pre.buffer_pixels", design.pre.buffer_pixels, frame.pixels());

  const Region region = centre_region(network, design.camera.width, design.camera.height);
  const auto& [red, green, blue] = network.colours;
  builder.program.capture
      .set(Header{.tag = builder.add_task({"capture", Design::kPreEngine}),
                  .execute = 1,
                  .store_address = builder.program.frames.base,
                  .store_bytes = frame.elements() * design.activation_bytes()})
      .set(PreTask{design.camera.width - 1, design.camera.height - 1, region.left,
                   region.left + region.width - 1, region.top, region.top + region.height - 1, red.gain,
                   red.offset, green.gain, green.offset, blue.gain, blue.offset});
}

void compile_pipeline(Builder& builder) {
  const Network& network = builder.network;
  builder.program.frames = builder.activation_slots(network.frame.shape.elements(), 2);
  // Beyond the window, there is room for the NNPE to run two frames ahead.
  builder.program.features = builder.activation_slots(network.features(), network.history() + 3);
  compile_capture(builder);
  compile_cnn(builder);
  compile_lstm(builder);
  compile_classifier(builder);
}

// One sample is in the accelerator at a time, so a slot for each buffer will do.
void compile_graph(Builder& builder) {
  const Network& network = builder.network;
  Program& program = builder.program;
  program.features = program.frames = builder.activation_slots(network.frame.shape.elements(), 1);
  if (!network.layers.empty()) {
    program.features = builder.activation_slots(network.features(), 1);
    prepare_steps(builder);
    compile_cnn(builder);
  }
  if (program.outputs.empty()) program.outputs = {program.features.base};
  if (network.has_classifier()) compile_classifier(builder);
}

void require_shared_engines(const Network& network, const Design& design) {
  if (network.forecasts())
    refuse("network '{}' is a forecaster, which needs a stream of fixed lanes, such as the design 'spectrum'",
           network.name);
  const auto wide = std::ranges::find_if(network.layers, &Layer::wide_weights);
  if (wide != network.layers.end() && design.lane.type != LaneType::kInt8)
    refuse("network '{}': {} has weights of eight bits, which need int8 lanes or a stream", network.name,
           wide->name);
}

// A ring holds the descriptors that run and those that are staged, and one entry is never used.
void add_rings(Builder& builder) {
  Program& program = builder.program;
  builder.require_ring(std::ssize(program.cnn));
  std::vector<std::int64_t> counts(builder.design.engines());
  for (const Descriptor& descriptor : program.cnn)
    ++counts[program.tasks[descriptor.get<Header>().tag].engine];
  for (const std::int64_t count : counts) {
    const std::int64_t entries = 2 * std::max<std::int64_t>(count, 2) + 1;
    program.rings.push_back({builder.allocate(entries * kDescriptorBytes), kDescriptorBytes, entries});
  }
}

}  // namespace

Address Builder::allocate(std::int64_t bytes) {
  const Address address = program.memory_bytes;
  program.memory_bytes += round_up(bytes, kPageBytes);
  if (program.memory_bytes > kAddressSpace) {
    refuse("network '{}' needs more than the 4 GiB that design '{}' can address", network.name, design.name);
  }
  return address;
}

Slots Builder::activation_slots(std::int64_t elements, std::int64_t count) {
  // A graph's LSTM reads up to two vectors from where its last row begins.
  const std::int64_t slack = network.is_video_pipeline() ? 0 : 2 * kWidestVector;
  const std::int64_t pitch = round_up(elements + slack, kWidestVector) * design.activation_bytes();
  return {allocate(pitch * count), pitch, count};
}

std::int64_t Builder::add_task(TaskInfo task) {
  if (std::ssize(program.tasks) == kTags) {
    refuse("network '{}' needs more than the {} tags that descriptors can carry, from {} on", network.name,
           kTags, task.name);
  }
  program.tasks.push_back(std::move(task));
  return std::ssize(program.tasks) - 1;
}

void Builder::require(std::string_view what, std::string_view key, std::int64_t has,
                      std::int64_t needs) const {
  if (has >= needs) return;
  refuse("design '{}' is too small for network '{}': {} needs {} of at least {}, and the design has {}",
         design.name, network.name, what, key, needs, has);
}

void Builder::require_ring(std::int64_t descriptors) const {
  constexpr std::int64_t kMost = (1 << (kRingIndexBits - 1)) - 1;
  if (descriptors <= kMost) return;
  refuse("network '{}' takes more than {} descriptors on design '{}', which is all that a ring can hold",
         network.name, kMost, design.name);
}

Program compile(const Network& network, const Design& design, bool with_values) {
  Builder builder{network, design, with_values};
  builder.program.window = network.window;
  builder.program.spacing = network.spacing;
  builder.program.history = network.history();
  if (design.stream.enabled) {
    compile_stream(builder);
  } else {
    require_shared_engines(network, design);
    network.is_video_pipeline() ? compile_pipeline(builder) : compile_graph(builder);
  }
  add_rings(builder);
  return std::move(builder.program);
}

}  // namespace hydrate
