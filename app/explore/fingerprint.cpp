#include "app/explore/fingerprint.hpp"

#include <fmt/core.h>

#include <cmath>

#include "model/base/digest.hpp"
#include "model/base/process.hpp"
#include "model/catalogue/catalogue.hpp"

namespace hydrate {
namespace {

std::string name_of_network(const Setting& network) { return "network " + network.shown; }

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
    hashes[name_of_network(network)] = digest_of_network(text_of(network), sweep.sizes, sweep.cnn_alone);
  for (const Setting& technology : sweep.files("technology")) {
    for (const auto& file : config_chain("technologies", text_of(technology)))
      hashes["technology " + technology.shown] += hash_of_file(file);
  }
  return hashes;
}

std::map<std::string, std::string> network_digests(const Sweep& sweep, const Fingerprint& inputs) {
  std::map<std::string, std::string> digests;
  for (const Setting& network : sweep.files("network"))
    digests[network.shown] = inputs.at(name_of_network(network));
  return digests;
}

}  // namespace hydrate
