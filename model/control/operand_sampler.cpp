#include "model/control/operand_sampler.hpp"

#include <algorithm>

#include "model/kernels/elements.hpp"
#include "model/network/graph.hpp"
#include "model/network/moves.hpp"

namespace hydrate {

OperandSampler::OperandSampler(const Design& design, const Network& network, const Program& program)
    : design_(design),
      network_(network),
      program_(program),
      readers_(network.layers.size() + 1),
      tensors_seen_(network.layers.size() + 1),
      steps_seen_(network.lstm.size()),
      vectors_(1) {
  for (const LstmLayer& layer : network.lstm) vectors_.emplace_back(layer.hidden, kHiddenZeroPoint);
  for (const TaskInfo& task : program.tasks) tallies_[{task.engine, task.layer, task.projects}];
  for (int index = 0; const Layer& layer : network.layers) {
    for (const TensorId id : tensors_read(layer)) readers_[id].push_back(index);
    ++index;
  }
  for (TensorId id = 1; const Layer& layer : network.layers) {
    if (layer.kind == LayerKind::kConstant) tally_readers(id, layer.values);
    ++id;
  }
}

void OperandSampler::on_memory_write(Address address, ByteView bytes, Cycle /*cycle*/) {
  if (!network_.is_video_pipeline() && address == program_.frames.base) take_frame(bytes);
}

void OperandSampler::on_retirement(const Retirement& retirement) {
  if (retirement.faults != 0 || retirement.tag >= std::ssize(program_.tasks)) return;
  const TaskInfo& task = program_.tasks[retirement.tag];
  if (task.loads_tables || task.projects || task.engine >= design_.hd_engine()) return;
  if (task.engine == Design::kPreEngine) return take_frame(retirement.stored);
  if (task.engine == Design::kNnpeEngine) {
    if (!task.continues) begin_tensor(task.layer + 1);
    if (take_part(task.part, retirement.computed)) tally_readers(task.layer + 1, tensor_);
  } else if (network_.is_video_pipeline()) {
    take_hidden_state(task.engine - Design::lstm_engine(0), retirement.stored);
  } else if (!retirement.stored.empty()) {
    take_step(task, retirement.stored);
  }
}

void OperandSampler::take_frame(ByteView elements) {
  next_step_ = 0;
  if (tensors_seen_[0]++ % kFrameInterval == 0)
    tally_readers(0, values_of(elements, design_.activation_bytes()));
}

void OperandSampler::begin_tensor(TensorId id) {
  missing_ = tensors_seen_[id]++ % kFrameInterval == 0 ? network_.tensor(id).shape.elements() : 0;
  tensor_.assign(missing_, 0);
}

bool OperandSampler::take_part(const OutputPart& part, ByteView retired) {
  if (missing_ == 0 || retired.empty() || std::ssize(retired) != part.count() * design_.activation_bytes())
    return false;
  const Bytes values = values_of(retired, design_.activation_bytes());
  part.for_each_run([&](std::int64_t element, std::int64_t packed, std::int64_t length) {
    std::copy_n(&values[packed], length, &tensor_[element]);
  });
  missing_ -= part.count();
  return missing_ == 0;
}

// A tensor's readers are sampled as soon as it is whole, so that only an LSTM's input has to be kept.
void OperandSampler::tally_readers(TensorId id, ByteView values) {
  if (std::ssize(values) != network_.tensor(id).shape.elements()) return;
  if (id == network_.last_tensor()) vectors_.front().assign(values.begin(), values.end());
  for (const int index : readers_[id]) {
    const Layer& layer = network_.layers[index];
    OperandTally& tally = tallies_[{Design::kNnpeEngine, index, false}];
    if (layer.residual == id) {
      if (!layer.broadcasts(network_.tensor(id).shape)) tally_residual(tally, layer.output.shape, values);
    } else if (layer.kind == LayerKind::kConvolution) {
      tally_convolution(tally, design_, network_.geometry(layer), layer.weights, values);
    } else if (layer.kind == LayerKind::kLstm) {
      rows_[index].assign(values.begin(), values.end());
    }
  }
}

// A few steps, evenly spread up to the last, stand for all.
void OperandSampler::take_step(const TaskInfo& task, ByteView state) {
  constexpr int kSampledSteps = 4;
  const Layer& layer = network_.layers[task.layer];
  const LstmLayer& cell = layer.cell;
  const auto [steps, width, pitch] = layer.output.shape;
  const auto row = [&](int step) { return std::int64_t{row_of_step(layer, step)}; };
  const int step = next_step_;
  next_step_ = (step + 1) % steps;
  if (step == 0) {
    begin_tensor(task.layer + 1);
    missing_ = missing_ / pitch * cell.hidden;
  }
  if (!take_part({row(step) * pitch, 1, 1, cell.hidden}, state)) return;

  const Bytes inputs = std::move(rows_[task.layer]);
  const Bytes zero_state(cell.hidden, kHiddenZeroPoint);
  for (int at = steps - 1; at >= 0 && !inputs.empty(); at -= ceil_div(steps, kSampledSteps)) {
    tally_step(task, cell, ByteView(inputs).subspan(row(at) * (inputs.size() / steps), cell.inputs),
               at == 0 ? ByteView(zero_state) : ByteView(tensor_).subspan(row(at - 1) * pitch, cell.hidden),
               kSampledPairs / std::min(steps, kSampledSteps));
  }
  tally_readers(task.layer + 1, tensor_);
}

// A window's last step stands for all its steps.
void OperandSampler::take_hidden_state(int layer, ByteView state) {
  const LstmLayer& cell = network_.lstm[layer];
  const Bytes& input = vectors_[layer];
  Bytes& hidden = vectors_[layer + 1];
  const bool sampled = steps_seen_[layer]++ % (kFrameInterval * network_.window) == network_.window - 1;
  if (sampled && std::ssize(input) == cell.inputs && std::ssize(hidden) == cell.hidden)
    tally_step({.engine = Design::lstm_engine(layer)}, cell, input, hidden, kSampledPairs);
  hidden = values_of(state, design_.activation_bytes());
}

void OperandSampler::tally_step(const TaskInfo& task, const LstmLayer& cell, ByteView input, ByteView hidden,
                                std::int64_t pairs) {
  const int lanes = design_.lstm.lanes[task.engine - Design::lstm_engine(0)];
  if (const auto projection = tallies_.find({task.engine, task.layer, true}); projection != tallies_.end()) {
    tally_lstm_step(projection->second, design_, lanes, cell, input, {}, pairs);
    input = {};
  }
  tally_lstm_step(tallies_[{task.engine, task.layer, false}], design_, lanes, cell, input, hidden, pairs);
}

void OperandSampler::describe(std::vector<TaskActivity>& rows) const {
  for (TaskActivity& row : rows) {
    const TaskInfo& task = program_.tasks[row.tag];
    const OperandTally& tally = tallies_.at({task.engine, task.layer, task.projects});
    if (tally.lane_ops > 0) row.operands = tally.means();
  }
}

}  // namespace hydrate
