// Samples' classes: first as the data names them, and then as a network numbers them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hydrate {

class Labelling {
 public:
  std::vector<int> labels;  // for each sample, a place among the names
  std::vector<std::string> class_names;

  void add_label(const std::string& name, const std::string& place);

  // The names that some sample has: numbers in their order, and then words in the alphabet's.
  std::vector<std::string> names_in_use() const;

  // Renumbers the labels as these classes. A class without a name goes by its number. Refuses any other
  // label.
  void adopt_classes(const std::vector<std::string>& names);

 private:
  struct Sighting {
    int label = 0;
    std::string place;  // the first
  };
  std::map<std::string, Sighting> seen_;
};

// The name's place: as it is, or else the only one that differs from it in letter case or a number's
// spelling.
std::optional<int> find_class(const std::vector<std::string>& names, std::string_view name);

}  // namespace hydrate
