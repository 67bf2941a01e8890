#include "app/commands.hpp"

#include "model/base/configs.hpp"

namespace hydrate {

Design SharedOptions::design(const std::string& name_or_file) const {
  Design opened = open_design(name_or_file, settings);
  if (technology) {
    find_config("technologies", *technology);  // refuses an unknown one
    opened.technology = *technology;
  }
  return opened;
}

}  // namespace hydrate
