#include "app/commands.hpp"

#include "model/base/configs.hpp"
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
  return {network, target.hd.dimensions, with_values, target.nnpe.sparse, sizes, cnn_alone, true};
}

}  // namespace hydrate
