#include "model/timing/stream_engine.hpp"

#include "model/timing/blocks.hpp"
#include "model/timing/stream_schedule.hpp"

namespace hydrate {
namespace {

// Enough for a dense layer's kernel to use each weight many times, while the tensors stay in the cache.
int frames_at_once(const Design& design) {
  constexpr std::int64_t kValues = 1 << 18, kMostFrames = 64;
  std::int64_t largest = 1;
  for (const StreamStage& stage : design.stream.stages)
    largest = std::max({largest, stage.input.elements(), stage.output.elements()});
  return static_cast<int>(
      std::min({ceil_div(kValues, largest), kMostFrames, std::int64_t{design.stream.batch}}));
}

}  // namespace

StreamEngine::StreamEngine(const EngineSetup& setup)
    : Engine(setup),
      loaded_(setup.design),
      ends_(setup.design),
      frames_at_once_(frames_at_once(setup.design)) {}

bool StreamEngine::legal() const {
  return counts_up_to(descriptor().get<StreamTask>().frames, design_.stream.batch);
}

Task StreamEngine::execute(Cycle& now) {
  const std::int64_t frames = descriptor().get<StreamTask>().frames;
  const auto tiles = descriptor().get<Tiles>();
  const std::int64_t rows = frames * design_.stream.stages.front().input.height;
  const std::int64_t tile_bytes = ends_.tile_rows * ends_.row_bytes;
  if (tiles.count != ceil_div(rows, ends_.tile_rows) ||
      tiles.last_beats !=
          ceil_div(rows * ends_.row_bytes - (tiles.count - 1) * tile_bytes, design_.bus_bytes()))
    throw std::invalid_argument("the tiles do not suit the batch");
  if (with_values_) {
    if (stages_.empty()) decode_parameters();
    input_.resize(tiles.count * tile_bytes);
  }
  StreamSchedule schedule(loaded_);
  std::array<Cycle, 2> slot_free{now + 1, now + 1};
  for (std::int64_t tile = 0; tile < tiles.count; ++tile) {
    const std::int64_t beats = tile + 1 == tiles.count ? tiles.last_beats : tile_bytes / design_.bus_bytes();
    std::uint8_t* target = with_values_ ? &input_[tile * tile_bytes] : nullptr;
    co_await read(tiles.address + tile * tile_bytes, beats, target, slot_free[tile % 2]);
    for (std::int64_t row = tile * ends_.tile_rows; row < std::min(rows, (tile + 1) * ends_.tile_rows); ++row)
      slot_free[tile % 2] = schedule.feed(last_beat() + 1) + 1;
  }
  const Cycle start = std::exchange(now, schedule.finished() + 1);
  count(frames, now + 1 - start);
  if (with_values_) compute(frames);
}

void StreamEngine::decode_parameters() {
  for (std::int64_t first = 0; StreamStage & stage : loaded_.stream.stages) {
    const StageSizes sizes{loaded_, stage};
    const ByteView loaded = first_bytes(parameters_, first + sizes.parameter_bytes()).subspan(first);
    const StageValues& values = stages_.emplace_back(sizes, loaded, frames_at_once_);
    if (design_.lane.type == LaneType::kBooth && !sizes.pools())
      stage.step_cycles = booth_step_cycles(sizes, values.parameters());
    first += sizes.parameter_bytes();
  }
}

void StreamEngine::count(std::int64_t frames, Cycle cycles) {
  const StreamStage& busiest = loaded_.stream.stages[busiest_stage(loaded_)];
  const Cycle busy = frames * busiest.output.pixels() * StageSizes{loaded_, busiest}.pixel_cycles();
  counters_.busy_cycles += busy;
  counters_.pipeline_stalls += cycles - busy;
  counters_.data_write_bytes += frames * ends_.result_bytes;
  for (const StreamStage& stage : loaded_.stream.stages) {
    const StageSizes sizes{loaded_, stage};
    counters_.lane_ops += frames * sizes.frame_steps() * sizes.lanes();
    counters_.table_read_bytes += frames * sizes.frame_steps() * sizes.weight_row_bytes();
  }
}

// Frames of zeros make up the number.
StageValues::Values StreamEngine::inputs_of(std::int64_t first, std::int64_t end) const {
  const StreamStage& stage = design_.stream.stages.front();
  const int bits = stage.input_bits;
  StageValues::Values values(frames_at_once_ * stage.input.elements());
  auto value = values.begin();
  for (std::int64_t pixel = first * stage.input.pixels(); pixel < end * stage.input.pixels(); ++pixel) {
    const ByteView bytes = ByteView(input_).subspan(pixel * ends_.pixel_bytes);
    for (int channel = 0; channel < stage.input.channels; ++channel) {
      *value++ = stage.ending == Ending::kCells
                     ? take_signed_bits(bytes, channel * bits, bits)
                     : static_cast<std::int32_t>(take_bits(bytes, channel * bits, bits));
    }
  }
  return values;
}

void StreamEngine::compute(std::int64_t frames) {
  const int bits = design_.stream.stages.back().output_bits;
  results_.assign(round_up(frames, frames_at_once_) * ends_.result_bytes, 0);
  for (std::int64_t first = 0, bit = 0; first < frames; first += frames_at_once_) {
    StageValues::Values values = inputs_of(first, std::min(frames, first + frames_at_once_));
    for (const StageValues& stage : stages_) values = stage.run(values);
    for (const std::int32_t value : values) put_bits(results_, std::exchange(bit, bit + bits), bits, value);
  }
}

ByteSpan StreamEngine::load_target(int load, std::int64_t bytes) {
  if (load != 0 || header().execute != 0) return first_bytes(unused_, bytes);
  stages_.clear();
  return first_bytes(parameters_, bytes);
}

ByteSpan StreamEngine::store_source(std::int64_t bytes) { return first_bytes(results_, bytes); }

}  // namespace hydrate
