#include "app/random_command.hpp"
#include "model/base/error.hpp"
namespace hydrate {
Outcome random_command(const RandomOptions&, const RunOptions&, bool, const Progress&) {
  refuse("not written");
}
}  // namespace hydrate
