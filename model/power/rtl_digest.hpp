// Tells whether fitted coefficients belong to the RTL as it stands.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/power/technology.hpp"

namespace hydrate {

// 16 hexadecimal digits over the .sv and .svh files, without comments, white space and checks/. Only a
// stream's fit rests on stream/.
std::string rtl_digest(const std::filesystem::path& folder, bool with_streams = false);

// Which of "parts" and "energy" were fitted to other RTL. Coefficients from the literature have no digest.
// With a stream's digest, "stream" may be among them.
std::vector<std::string> stale_fits(const Technology& technology, const std::string& digest,
                                    const std::string& stream_digest = "");

}  // namespace hydrate
