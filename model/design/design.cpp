#include "model/design/design.hpp"

#include <algorithm>

#include "model/base/configs.hpp"
#include "model/base/error.hpp"
#include "model/design/design_keys.hpp"

namespace hydrate {
namespace {

constexpr int kMostLstmLayers = 4;
constexpr int kMostBurstBeats = 256;  // AXI4's limit

// Checks the limits that one key sets on another.
class Consistency {
 public:
  explicit Consistency(const SettingsByKey& sources) : sources_(sources) {}

  void check(const Design& design) const {
    if (design.lstm_layers() < 1 || design.lstm_layers() > kMostLstmLayers) {
      refuse("{}: lstm.lanes must list 1 to {} layers, not {}", sources_.at("lstm.lanes").place,
             kMostLstmLayers, design.lstm_layers());
    }
    require(design.lstm.resident_rows.empty() || design.lstm.resident_rows.size() == design.lstm.lanes.size(),
            "lstm.resident_rows", "must be empty, or as long as", "lstm.lanes");
    require(design.lane.cycles_per_step == 1 || design.lane.type == LaneType::kFp32, "lane.cycles_per_step",
            "must be 1 for", "lane.type");
    require(design.lane.units_per_multiplier == 1 || design.lane.type == LaneType::kInt8,
            "lane.units_per_multiplier", "must be 1 for", "lane.type");
    check_stream(design);
    const bool floats = design.lane.type == LaneType::kFp32;
    require(design.nnpe.held_pixels == 1 || !floats, "nnpe.held_pixels", "must be 1 for", "lane.type");
    require(design.nnpe.packed_rows == 1 || !floats, "nnpe.packed_rows", "must be 1 for", "lane.type");
    require(!design.nnpe.sparse || shifts(design.lane.type), "nnpe.sparse", "must be false for", "lane.type");
    // The pre-processor packs a pixel a cycle into beats.
    require(design.bus_bytes() >= 3 * design.activation_bytes(), "bus.width_bits", "must be at least 128 for",
            "lane.type");
    require(design.hd.dimensions % design.hd.encoder_bits == 0, "hd.dimensions", "must be a multiple of",
            "hd.encoder_bits");
    require(design.hd.dimensions % design.hd.decoder_bits == 0, "hd.dimensions", "must be a multiple of",
            "hd.decoder_bits");
    const int beats = design.bus.burst_bytes / design.bus_bytes();
    require(beats >= 1 && beats <= kMostBurstBeats, "bus.burst_bytes", "must be 1 to 256 beats of",
            "bus.width_bits");
    require(2 * design.dram.refresh_ns <= design.dram.refresh_interval_ns, "dram.refresh_ns",
            "must be at most half of", "dram.refresh_interval_ns");
  }

 private:
  void check_stream(const Design& design) const {
    constexpr int kMostValueBits = 18;  // a DSP block's narrower factor
    const Design::Stream& stream = design.stream;
    require(stream.enabled || static_cast<int>(design.lane.type) < kSharedLaneTypes, "stream.enabled",
            "must be true for", "lane.type");
    if (!stream.enabled) return;
    require(design.clock_mhz > 0, "clock_mhz", "must be given for", "stream.enabled");
    require(design.lane.cycles_per_step == 1, "lane.cycles_per_step", "must be 1 for", "stream.enabled");
    require(design.lane.units_per_multiplier == 1, "lane.units_per_multiplier", "must be 1 for",
            "stream.enabled");
    require(!design.nnpe.sparse, "nnpe.sparse", "must be false for", "stream.enabled");
    require(!design.estimate.compute_in_memory, "estimate.compute_in_memory", "must be false for",
            "stream.enabled");
    require(stream.units.size() == stream.lanes.size(), "stream.units", "must be as long as", "stream.lanes");
    require(stream.scales == ScaleSpan::kLayer || has_signs(design.lane.type), "stream.scales",
            "needs binary or ternary lanes, not", "lane.type");
    require(stream.value_bits() <= kMostValueBits, "stream.fraction_bits", "must add up to at most 18 with",
            "stream.integer_bits");
  }

  // Either key may be the one to change, so the message gives both places.
  void require(bool holds, const char* key, const char* relation, const char* other_key) const {
    if (holds) return;
    const Setting& one = sources_.at(key);
    const Setting& other = sources_.at(other_key);
    refuse("{}: {} = {} {} {} = {} ({})", one.place, key, one.shown, relation, other_key, other.shown,
           other.place);
  }

  const SettingsByKey& sources_;
};

// A technology's file is named relative to the design file, but opened later from the working folder.
std::string locate_technology(const std::string& name_or_file, const Setting& source) {
  const auto shipped = shipped_configs("technologies");
  if (std::find(shipped.begin(), shipped.end(), name_or_file) != shipped.end()) return name_or_file;
  try {
    return find_config("technologies", name_or_file, source.folder);
  } catch (const InputError& error) {
    refuse("{}: technology: {}", source.place, error.what());
  }
}

}  // namespace

std::string Design::block_name(int engine) const {
  if (engine == kPreEngine) return "pre";
  if (engine == kNnpeEngine) return "nnpe";
  if (engine == hd_engine()) return "hd";
  return engine == post_engine() ? "post" : "lstm";
}

std::string Design::engine_name(int engine) const {
  const std::string block = block_name(engine);
  return block == "lstm" ? block + std::to_string(engine - lstm_engine(0)) : block;
}

Design assemble_design(const std::vector<Setting>& settings) {
  Design design;
  Consistency(apply_settings(design_keys(design), settings)).check(design);
  return design;
}

Design open_design(const std::string& name_or_file, const std::vector<std::string>& settings) {
  auto all = read_settings("designs", name_or_file, kDefaultDesign);
  for (const std::string& assignment : settings) all.push_back(parse_setting(assignment));

  Design design;
  const SettingsByKey sources = apply_settings(design_keys(design), all);
  Consistency(sources).check(design);
  design.technology = locate_technology(design.technology, sources.at("technology"));
  return design;
}

}  // namespace hydrate
