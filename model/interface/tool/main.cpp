// hydrate-interface: renews the files that follow from the register and descriptor lists.
#include "model/base/files.hpp"
#include "model/interface/generated_files.hpp"

int main() {
  for (const auto& file : hydrate::generated_files()) {
    hydrate::write_file(hydrate::data_folder() / file.path, file.contents);
  }
}
