// The user's --size options, for the sizes that a file leaves open.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace hydrate {

class GivenSizes {
 public:
  // Refuses what is not NAME=N, and a name that is given twice.
  explicit GivenSizes(const std::vector<std::string>& assignments);

  std::optional<int> find(const std::string& name);

  // Refuses a size that find() was never asked for, and says which it was.
  void refuse_unused() const;

 private:
  std::map<std::string, int> sizes_;
  std::set<std::string> asked_;
};

}  // namespace hydrate
