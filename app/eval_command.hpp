#pragma once

#include <filesystem>

#include "app/commands.hpp"

namespace hydrate {

// The top-1 accuracy of the bit-exact integer model on labelled data.
Outcome eval_command(const SharedOptions& shared, const std::filesystem::path& data,
                     const Progress& progress);

}  // namespace hydrate
