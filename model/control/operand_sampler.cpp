#include "model/control/operand_sampler.hpp"

#include <algorithm>

#include "model/kernels/elements.hpp"

namespace hydrate {

OperandSampler::OperandSampler(const Design& design, const Network& network, const Program& program)
    : design_(design),
      network_(network),
      program_(program),
      cnn_(network.layers.size()),
      lstm_(network.lstm.size()),
      tensors_seen_(network.layers.size() + 1),
      steps_seen_(network.lstm.size()),
      vectors_(1) {
  for (const LstmLayer& layer : network.lstm) vectors_.emplace_back(layer.hidden, kHiddenZeroPoint);
}

void OperandSampler::on_retirement(const Retirement& retirement) {
  if (retirement.faults != 0 || retirement.tag >= std::ssize(program_.tasks)) return;
  const TaskInfo& task = program_.tasks[retirement.tag];
  if (task.loads_tables || task.projects || task.engine >= design_.hd_engine()) return;
  if (task.engine == Design::kPreEngine) return take_band(0, 0, retirement.stored);
  if (task.engine == Design::kNnpeEngine)
    return take_band(task.layer + 1, task.first_output, retirement.computed);
  take_hidden_state(task.engine - Design::lstm_engine(0), retirement.stored);
}

// A tensor's readers are sampled as soon as it is whole, so that none has to be kept.
void OperandSampler::take_band(TensorId id, std::int64_t first, ByteView band) {
  Bytes& values = id == 0 ? frame_ : tensor_;
  if (first == 0) {
    values.clear();
    ++tensors_seen_[id];
  }
  if ((tensors_seen_[id] - 1) % kFrameInterval != 0) return;
  append(values, band);
  if (std::ssize(values) != network_.tensor(id).shape.elements()) return;

  if (id == std::ssize(network_.layers)) vectors_.front() = values;
  for (int index = id; index < std::ssize(network_.layers); ++index) {
    const Layer& layer = network_.layers[index];
    if (layer.residual == id) tally_residual(cnn_[index], layer.output.shape, values);
    if (layer.input != id || layer.kind != LayerKind::kConvolution) continue;
    tally_convolution(cnn_[index], design_, network_.geometry(layer), layer.weights, values);
  }
}

// A window's last step stands for all its steps.
void OperandSampler::take_hidden_state(int layer, ByteView state) {
  const LstmLayer& lstm = network_.lstm[layer];
  const Bytes& input = vectors_[layer];
  Bytes& hidden = vectors_[layer + 1];
  const bool sampled = steps_seen_[layer]++ % (kFrameInterval * network_.window) == network_.window - 1;
  if (sampled && std::ssize(input) == lstm.inputs && std::ssize(hidden) == lstm.hidden) {
    const int lanes = design_.lstm.lanes[layer];
    const bool split = design_.lstm_projects(layer);
    if (split) tally_lstm_step(projection_, design_, lanes, lstm, input, {});
    tally_lstm_step(lstm_[layer], design_, lanes, lstm, split ? ByteView() : input, hidden);
  }
  hidden.clear();
  append(hidden, state);
}

void OperandSampler::append(Bytes& values, ByteView retired) const {
  const Bytes more = values_of(retired, design_.activation_bytes());
  values.insert(values.end(), more.begin(), more.end());
}

// An engine's rows are in the order of its layers.
void OperandSampler::describe(std::vector<TaskActivity>& rows) const {
  std::size_t layer = 0;
  for (TaskActivity& row : rows) {
    if (row.engine == Design::kPreEngine || row.engine >= design_.hd_engine()) continue;
    const bool projects = row.name != design_.engine_name(row.engine);
    const OperandTally& tally = row.engine == Design::kNnpeEngine ? cnn_.at(layer++)
                                : projects                        ? projection_
                                           : lstm_[row.engine - Design::lstm_engine(0)];
    if (tally.lane_ops > 0) row.operands = tally.means();
  }
}

}  // namespace hydrate
