#include "testbench/random/random_design.hpp"

#include <fmt/format.h>

#include "model/design/design_keys.hpp"
#include "testbench/random/dice.hpp"

namespace hydrate {
namespace {

// Deals each key's values from a shuffled deck, so that a few designs in a row use them all.
class Dealer {
 public:
  explicit Dealer(std::uint32_t hardware) : hardware_(hardware) {}

  int deal(std::vector<int> deck) {
    Dice dice(hardware_ / deck.size(), Topic{decks_++});
    for (int left = static_cast<int>(deck.size()); left > 1; --left)
      std::swap(deck[left - 1], deck[dice.below(left)]);
    return deck[hardware_ % deck.size()];
  }

  // The time to compile grows with the width, so each of the widest comes once in 32 designs.
  int deal_width() {
    std::vector<int> deck{128, 128, 256, 512, 1024};
    for (const auto& [width, cards] : {std::pair{8, 10}, {16, 9}, {32, 5}, {64, 3}})
      deck.insert(deck.end(), cards, width);
    return deal(deck);
  }

 private:
  std::uint32_t hardware_;
  std::uint32_t decks_ = static_cast<std::uint32_t>(Topic::kFirstDeck);
};

// Most memories are small enough for a quick network to fill them.
int capacity(Dice& dice, int least, int usual, int most) {
  if (dice.one_in(8)) return dice.size(usual, most);
  return dice.one_in(4) ? dice.size(least, usual) : dice.between(std::max(least, usual / 8), usual);
}

void draw_nnpe(Design::Nnpe& nnpe, Dealer& dealer, Dice& dice) {
  constexpr int kMostLanes = 1024;
  nnpe.lanes = dealer.deal_width();
  const int most_units = dealer.deal({1, 2, 3, 3, 4, 4, 5, 6, 7, 8, 8, 12, 16, 24, 40, 64});
  nnpe.units = std::min(dice.one_in(3) ? dice.between(most_units / 2 + 1, most_units) : most_units,
                        kMostLanes / nnpe.lanes);
  nnpe.pool_lanes = dealer.deal({1, 2, 4, 8, 16, 32, 64, 128, 256});
  nnpe.buffer_kib = dice.one_in(3) ? 1 : capacity(dice, 1, 6, 16384);
  nnpe.parameter_rows = capacity(dice, 1, 48, 4096);
}

// A gate's weights take a row for the input and one for the hidden state, so no network fits fewer.
void draw_lstm(Design::Lstm& lstm, Dealer& dealer, Dice& dice) {
  constexpr int kLeastRows = 2;
  constexpr int kMostResidentWeights = 1 << 23;
  const int widest = dealer.deal_width();
  lstm.lanes.resize(dealer.deal({1, 1, 2, 2, 3, 4}));
  for (int& lanes : lstm.lanes) lanes = dice.power_of_two(8, std::min(widest, 32));
  lstm.lanes[dice.below(static_cast<int>(lstm.lanes.size()))] = widest;
  lstm.max_inputs = capacity(dice, 1, 300, 16384);
  lstm.max_hidden = capacity(dice, 1, 48, 16384);
  lstm.parameter_slots = dealer.deal({2, 3, 4, 5, 6, 7, 8});
  lstm.parameter_rows = capacity(dice, kLeastRows, 40, 4096);
  if (dealer.deal({0, 0, 1}) == 0) return;
  for (const int lanes : lstm.lanes)
    lstm.resident_rows.push_back(capacity(dice, 4 * kLeastRows, 1000, kMostResidentWeights / lanes));
}

void draw_hd(Design::Hd& hd, Dealer& dealer, Dice& dice) {
  hd.encoder_bits = dealer.deal_width();
  hd.decoder_bits = dealer.deal_width();
  const int step = std::max(hd.encoder_bits, hd.decoder_bits);
  hd.dimensions = static_cast<int>(round_up(capacity(dice, 64, std::max(512, 3 * step), 32768), step));
  hd.max_features = capacity(dice, 1, 48, 4096);
  hd.max_classes = capacity(dice, 1, 40, 4096);
}

// Half of the byte-wide encoders become serial.
void draw_hd_options(Design::Hd& hd, Dealer& dealer) {
  const int narrow_bits = dealer.deal({1, 2, 4, 8, 8, 8});
  if (hd.encoder_bits == 8) hd.encoder_bits = narrow_bits;
  hd.shared_encoder = dealer.deal({0, 1, 1}) != 0;
}

// Three designs in eight have shift lanes. An fp32 lane takes long to compile, so those designs are narrow.
void draw_lane_type(Design& design, Dealer& dealer) {
  constexpr int kMostFloatLanes = 64;
  const int card = dealer.deal({0, 1, 2, 3, 4, 5, 6, 7});
  if (card < 2) {
    design.lane.type = LaneType::kInt8;
    design.lane.units_per_multiplier = 1 + card;
  } else if (card >= 6) {
    design.lane.type = LaneType::kOffset;
  } else if (card == 2) {
    design.lane.type = LaneType::kFp32;
    design.bus.width_bits = std::max(design.bus.width_bits, 128);
    design.bus.burst_bytes = std::max(design.bus.burst_bytes, design.bus_bytes());
    design.nnpe.lanes = std::min(design.nnpe.lanes, kMostFloatLanes);
    design.nnpe.units = std::min(design.nnpe.units, 2 * kMostFloatLanes / design.nnpe.lanes);
    for (int& lanes : design.lstm.lanes) lanes = std::min(lanes, kMostFloatLanes / 2);
  }
}

// The options beyond the paper's design.
void draw_reuse(Design& design, Dealer& dealer, Dice& dice) {
  Design::Nnpe& nnpe = design.nnpe;
  Design::Lstm& lstm = design.lstm;
  const bool floats = design.lane.type == LaneType::kFp32;
  const int held = dealer.deal({1, 1, 1, 2, 3, 7, 32, 4096});
  const int packed = dealer.deal({1, 1, 1, 2, 3, 4, 8});
  nnpe.held_pixels = floats ? 1 : held;
  nnpe.packed_rows = floats ? 1 : packed;
  nnpe.resident_rows = dealer.deal({0, 0, 1}) == 0 ? 0 : capacity(dice, 1, 200, 4096);
  nnpe.tile_rows = dice.one_in(2) ? 0 : dice.size(1, nnpe.parameter_rows + 1) % 4096;
  lstm.keep_projections = dealer.deal({0, 1}) != 0;
  lstm.ultra_weights = dealer.deal({0, 1}) != 0;
  for (int& rows : lstm.resident_rows) rows = dice.one_in(4) ? 0 : rows;
}

void draw_hardware(Design& design, std::uint32_t hardware) {
  Dealer dealer(hardware);
  Dice dice(hardware, Topic::kHardware);
  design.lane = {LaneType::kShift, 1, dealer.deal({2, 4, 8}), 1};
  design.bus.width_bits = dealer.deal({64, 128, 256, 512, 1024});
  design.bus.burst_bytes = std::min(4096, design.bus_bytes() * dealer.deal({1, 2, 4, 8, 16, 32, 64, 256}));
  design.bus.outstanding_reads = dealer.deal({1, 2, 3, 4, 5, 8, 11, 16});
  design.pre.buffer_pixels = capacity(dice, 1, 1200, 1 << 22);
  draw_nnpe(design.nnpe, dealer, dice);
  draw_lstm(design.lstm, dealer, dice);
  draw_hd(design.hd, dealer, dice);
  design.nnpe.ultra_buffers = dealer.deal({0, 0, 1, 2, 3});
  draw_lane_type(design, dealer);
  draw_hd_options(design.hd, dealer);
  draw_reuse(design, dealer, dice);
  design.nnpe.carried_rows = dealer.deal({2, 3, 13, 40, 512, 4096});
  design.nnpe.sparse = dealer.deal({0, 0, 1}) != 0 && shifts(design.lane.type);
}

// Times are drawn in cycles, which are what a case costs.
void draw_timing(Design& design, Dice& dice) {
  constexpr double kLeastBytesPerCycle = 2;
  design.clock_mhz = dice.size(1, 5000);
  const auto nanoseconds = [&](int most_cycles) {
    return std::min(dice.size(0, 10 * most_cycles) * 100 / design.clock_mhz, 1e5);
  };
  Design::Dram& dram = design.dram;
  const auto bytes_per_cycle = [&] {
    return dram.transfer_rate_mts * dram.width_bits / 8 * dram.efficiency / design.clock_mhz;
  };
  do {
    dram.transfer_rate_mts = dice.size(10, 100000);
    dram.width_bits = dice.power_of_two(8, 1024);
    dram.efficiency = dice.size(1, 100) / 100.0;
  } while (bytes_per_cycle() < kLeastBytesPerCycle || bytes_per_cycle() > 4 * design.bus_bytes());
  dram.banks = dice.power_of_two(1, 256);
  dram.row_bytes = dice.power_of_two(256, 65536);
  // Short bursts pay each delay many times.
  const int delay = std::min(dice.one_in(8) ? 2 * design.bus.burst_bytes : design.bus.burst_bytes / 2, 100);
  dram.latency_ns = nanoseconds(delay);
  dram.row_miss_ns = nanoseconds(delay);
  dram.turnaround_ns = nanoseconds(delay);
  dram.refresh_interval_ns = std::max(100.0, dice.size(50, 1'000'000) * 1000 / design.clock_mhz);
  dram.refresh_ns = std::min(nanoseconds(200), dram.refresh_interval_ns / 2);
  design.cpu = {nanoseconds(400), nanoseconds(40), nanoseconds(80)};
}

}  // namespace

Design random_design(std::uint32_t seed) {
  Design design{.name = fmt::format("random-{}", seed), .technology = kDefaultDesign};
  draw_hardware(design, seed / kSeedsPerHardware);
  Dice dice(seed, Topic::kTiming);
  draw_timing(design, dice);
  return design;
}

std::set<std::string> random_mix(std::uint32_t seed) {
  constexpr std::uint32_t kHardwarePerMixed = 8;  // each block is one more module to compile
  const std::vector<std::string> blocks{"pre", "nnpe", "lstm", "hd", "post", "bus"};
  Dice dice(seed, Topic::kMix);
  if (seed / kSeedsPerHardware % kHardwarePerMixed != kHardwarePerMixed - 1 || dice.one_in(4)) return {"all"};
  std::set<std::string> mix{dice.pick(blocks)};
  while (!dice.one_in(3)) mix.insert(dice.pick(blocks));
  return mix;
}

std::string design_toml(Design design) {
  std::string text = "version = 1\n";
  for (const Key& key : design_keys(design)) text += fmt::format("{} = {}\n", key.name, key.value());
  return text;
}

}  // namespace hydrate
