#include "synthesis/gate_jobs.hpp"

#include <algorithm>
#include <array>

#include "model/control/jobs.hpp"
#include "model/control/lane_steps.hpp"
#include "model/kernels/elements.hpp"
#include "model/kernels/hypervector.hpp"
#include "synthesis/gate_slices.hpp"
#include "testbench/cosim/reference_frames.hpp"

namespace hydrate {
namespace {

Bytes in_memory(const Design& design, ByteView activations) {
  return elements_of(activations, design.activation_bytes());
}

// The engine's first job in a network of pieces, as the compiler and the drivers make it.
GateJob compiled(Design design, const Network& pieces, int engine, ByteView input, ByteView expected) {
  // With so long a latency, cutting a piece into bands never pays.
  design.clock_mhz = 1000;
  design.dram.latency_ns = 1e6;
  const Program program = compile(pieces, design, true);
  const Jobs jobs(program, design, 0);
  GateJob job{.engine = engine,
              .memory = Bytes(program.memory_bytes),
              .expected = {expected.begin(), expected.end()}};
  for (const Segment& segment : program.image) std::ranges::copy(segment.bytes, &job.memory[segment.address]);
  if (const auto tables = jobs.tables(engine, false)) job.descriptors = tables->descriptors;
  const Job first = jobs.job(engine, 0);
  job.descriptors.insert(job.descriptors.end(), first.descriptors.begin(), first.descriptors.end());
  std::ranges::copy(input, &job.memory[first.descriptors.front().get<Header>().load0_address]);
  return job;
}

// In a whole network another layer makes the residual. Here it is loaded into the third buffer.
void add_residual(GateJob& job, const Design& design, const OutputStage& stage, ByteView residual) {
  const Address address = std::ssize(job.memory);
  const std::int64_t beats = ceil_div(std::ssize(residual), design.bus_bytes());
  job.memory.resize(address + beats * design.bus_bytes());
  std::ranges::copy(residual, &job.memory[address]);
  job.descriptors.back()
      .edit<Header>([&](Header& header) {
        header.load1_address = address;
        header.load1_beats = beats;
      })
      .edit<NnpeTask>([&](NnpeTask& task) {
        task.reads_residual = 1;
        task.residual_buffer = 3 - task.input_buffer - task.output_buffer;
        task.residual_zero_point = stage.residual_zero_point;
        task.residual_multiplier = stage.residual_multiplier;
      });
}

// Loading a piece's inputs would take a far larger share of its time than of the whole layer's.
void load_beforehand(GateJob& job) {
  job.descriptors.push_back(job.descriptors.back());
  job.descriptors.end()[-2]
      .edit<Header>([](Header& header) { header.execute = header.store_bytes = 0; })
      .edit<NnpeTask>([](NnpeTask& task) { task.input_address = 0; });
  job.descriptors.back().edit<Header>([](Header& header) { header.load0_beats = header.load1_beats = 0; });
}

}  // namespace

GateJobs::GateJobs(const Network& network, Picture picture)
    : network_(network), picture_(std::move(picture)) {
  Reference reference(network);
  tensors_ = reference.tensors(picture_);
  first_step_ = reference.window({&tensors_.back(), 1});

  stub_.name = network.name;
  stub_.colours = network.colours;
  stub_.layers = {{.name = "stub", .kind = LayerKind::kMaxPool}};
  stub_.window = 1;
  for (const LstmLayer& layer : network.lstm) stub_.lstm.push_back(slice_of(layer, 1));
  stub_.classifier = network.classifier;
  stub_.classifier.positions.resize(network.classifier.dimensions / 8);
}

std::vector<std::string> GateJobs::names(const Design& design) const {
  std::vector<std::string> all{"capture"};
  for (const Layer& layer : network_.layers) all.push_back(layer.name);
  for (int layer = 0; layer < design.lstm_layers(); ++layer)
    all.push_back(design.engine_name(Design::lstm_engine(layer)));
  all.insert(all.end(), {"classify", "rank"});
  return all;
}

GateJob GateJobs::job(const Design& design, const std::string& name) const {
  const std::vector<std::string> all = names(design);
  const int layer = static_cast<int>(std::ranges::find(all, name) - all.begin()) - 1;
  const int lstm_layer = layer - static_cast<int>(network_.layers.size());
  GateJob job = layer < 0                            ? capture(design)
                : lstm_layer < 0                     ? cnn_layer(design, layer)
                : lstm_layer < design.lstm_layers()  ? lstm_step(design, lstm_layer)
                : lstm_layer == design.lstm_layers() ? classify(design)
                                                     : rank(design);
  job.name = name;
  return job;
}

GateJob GateJobs::capture(Design design) const {
  const Shape& frame = network_.frame.shape;
  Network pieces = stub_;
  Shape& part = pieces.frame.shape = frame;
  part.height = design.camera.height = std::min<int>(frame.height, ceil_div(kSliceSteps, picture_.width));
  const int row = (frame.height - part.height) / 2;
  GateJob job = compiled(design, pieces, Design::kPreEngine, {},
                         in_memory(design, part_of(tensors_[0], frame, row, part)));
  job.pixels = part_of(picture_.rgb, {picture_.height, picture_.width, 3},
                       centre_region(network_, picture_.width, picture_.height).top + row,
                       {part.height, picture_.width, 3});
  return job;
}

GateJob GateJobs::cnn_layer(const Design& design, int index) const {
  const Layer& layer = network_.layers[index];
  const LayerSlice slice = slice_of(design, network_, layer);
  const auto output_part = [&](TensorId id) {
    return part_of(tensors_[id], layer.output.shape, slice.first_output_row, slice.layer.output.shape);
  };
  const Bytes input = part_of(tensors_[layer.input], network_.tensor(layer.input).shape,
                              slice.first_input_row, slice.input.shape);
  Network pieces = stub_;
  pieces.frame = slice.input;
  pieces.layers = {slice.layer};

  GateJob job = compiled(design, pieces, Design::kNnpeEngine, in_memory(design, input),
                         in_memory(design, output_part(index + 1)));
  OperandTally tally;
  if (layer.residual) {
    const Bytes residual = output_part(*layer.residual);
    add_residual(job, design, network_.output_stage(layer), in_memory(design, residual));
    tally_residual(tally, slice.layer.output.shape, residual);
  }
  load_beforehand(job);
  if (layer.kind == LayerKind::kConvolution) {
    tally_convolution(tally, design, pieces.geometry(slice.layer), slice.layer.weights, input);
    job.operands = tally.means();
  }
  return job;
}

GateJob GateJobs::lstm_step(const Design& design, int index) const {
  const LstmLayer& layer = network_.lstm.at(index);
  const int lanes = design.lstm.lanes[index];
  const int units = std::clamp<int>(kSliceSteps / (kGates * ceil_div(layer.inputs, lanes)), 1, layer.hidden);
  const Bytes& input = index == 0 ? tensors_.back() : first_step_.hidden[index - 1][0];
  Network pieces = stub_;
  pieces.lstm[index] = slice_of(layer, units);

  GateJob job = compiled(design, pieces, Design::lstm_engine(index), in_memory(design, input),
                         in_memory(design, ByteView(first_step_.hidden[index][0]).first(units)));
  // As in any later step, zeros follow the hidden state.
  const Address padding =
      job.descriptors.back().get<Header>().load1_address + units * design.activation_bytes();
  std::fill_n(&job.memory[padding], (round_up(units, lanes) - units) * design.activation_bytes(), 0);
  OperandTally tally;
  tally_lstm_step(tally, design, lanes, pieces.lstm[index], design.lstm_projects(index) ? ByteView() : input,
                  Bytes(units, kHiddenZeroPoint));
  job.operands = tally.means();
  return job;
}

GateJob GateJobs::classify(const Design& design) const {
  Network pieces = stub_;
  pieces.lstm.back() = network_.lstm.back();
  pieces.classifier = slice_of(network_.classifier, std::max(design.hd.encoder_bits, design.hd.decoder_bits));
  const std::size_t bytes = pieces.classifier.dimensions / 8;
  std::vector<std::uint32_t> distances(pieces.classifier.classes);
  for (std::size_t index = 0; index < distances.size(); ++index) {
    distances[index] = hamming_distance(ByteView(first_step_.encoded[0]).first(bytes),
                                        ByteView(pieces.classifier.exemplars).subspan(index * bytes, bytes));
  }
  return compiled(design, pieces, design.hd_engine(), in_memory(design, first_step_.hidden.back()[0]),
                  bytes_of(distances));
}

GateJob GateJobs::rank(const Design& design) const {
  const auto& [best, best_distance, second, second_distance] = first_step_.ranking;
  return compiled(design, stub_, design.post_engine(), bytes_of(first_step_.distances),
                  bytes_of(std::array{0U, best, best_distance, second, second_distance}));
}

}  // namespace hydrate
