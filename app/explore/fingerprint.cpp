#include "app/explore/fingerprint.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <cmath>
#include <fstream>

#include "model/base/configs.hpp"
#include "model/base/error.hpp"
#include "model/base/process.hpp"
#include "testbench/cosim/rtl_sources.hpp"

namespace hydrate {
namespace {

// In pieces, since a program or a network would otherwise be most of a sweep's memory.
std::string hash_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("{}: cannot be read", path.string());
  std::string piece(1 << 16, '\0');
  XXH64_hash_t hash = 0;
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0)
    hash = XXH3_64bits_withSeed(piece.data(), file.gcount(), hash);
  return fmt::format("{:016x}", hash);
}

// Without comments, lines or folders, none of which change a result.
std::string meaning_of(const std::vector<Setting>& settings) {
  std::string text;
  for (const Setting& setting : settings)
    text += fmt::format("{}={};", setting.key,
                        names_a_file(setting.key) ? setting.shown : value_as_toml(setting));
  return text + '\n';
}

std::string meaning_of(const Sweep& sweep) {
  std::string text = fmt::format("{} {} {} {}\n", sweep.must_fit, sweep.frames, sweep.seed, sweep.population);
  text += meaning_of(sweep.fixed);
  for (const SweepAxis& axis : sweep.axes) {
    text += fmt::format("axis {}\n", axis.splits_fronts);
    for (const std::vector<Setting>& choice : axis.choices) text += meaning_of(choice);
  }
  for (const Objective& objective : sweep.objectives) text += objective.figure + '\n';
  for (const auto& [figure, least, most] : sweep.limits)
    text += fmt::format("{} {} {}\n", figure, least.value_or(-HUGE_VAL), most.value_or(HUGE_VAL));
  return text;
}

}  // namespace

Fingerprint fingerprint_of(const Sweep& sweep) {
  // The version number stays the same over many changes to the model.
  Fingerprint hashes{{"the program", hash_of_file(own_program())}, {"the sweep", hash_of(meaning_of(sweep))}};
  for (const Setting& design : sweep.files("design"))
    hashes["design " + design.shown] = hash_of(meaning_of(sweep.bases.at(text_of(design))));
  for (const Setting& network : sweep.files("network"))
    hashes["network " + network.shown] = hash_of_file(find_config("networks", text_of(network)));
  for (const Setting& technology : sweep.files("technology")) {
    for (const auto& file : config_chain("technologies", text_of(technology)))
      hashes["technology " + technology.shown] += hash_of_file(file);
  }
  return hashes;
}

}  // namespace hydrate
