#include "app/commands.hpp"

#include "model/base/configs.hpp"
#include "model/base/csv_table.hpp"
#include "model/compiler/folding.hpp"
#include "model/power/resources.hpp"

namespace hydrate {

Design SharedOptions::stated_design(const std::string& name_or_file) const {
  Design opened = open_design(name_or_file, settings);
  if (technology) {
    find_config("technologies", *technology);  // refuses an unknown one
    opened.technology = *technology;
  }
  return opened;
}

Design SharedOptions::design(const std::string& name_or_file) const {
  return with_clock(stated_design(name_or_file));
}

NetworkRequest SharedOptions::network_request(const Design& target, bool with_values) const {
  NetworkRequest request{network, target.hd.dimensions, with_values, target.nnpe.sparse, sizes, cnn_alone,
                         true};
  if (target.stream.enabled && !names_network && network == kDefaultNetwork)
    request.name_or_file = target.stream.network;
  suit_request(request, target);
  return request;
}

Design SharedOptions::shaped(const Design& target) const {
  return target.stream.enabled ? folded(target, open_network(network_request(target, false))) : target;
}

void suit_request(NetworkRequest& request, const Design& design) {
  if (!design.stream.enabled) return;
  // A file's own values may be more than the lanes can hold, which even timing must find out.
  request.with_values |=
      timing_needs_weights(design) ||
      plain_name(std::filesystem::path(request.name_or_file).extension().string()) == "onnx";
  request.as_forecaster = design.lane.type == LaneType::kFixed;
  request.seed = [design](Network& outline) {
    require_foldable(design, outline);
    seed_low_bits(outline, precision_of(design));
  };
}

}  // namespace hydrate
