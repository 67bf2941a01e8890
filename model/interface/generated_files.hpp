#pragma once

#include <string>
#include <vector>

namespace hydrate {

struct GeneratedFile {
  std::string path;  // from the project's root
  std::string contents;
};

// The RTL package and the manual page that follow from the register and descriptor lists.
std::vector<GeneratedFile> generated_files();

}  // namespace hydrate
