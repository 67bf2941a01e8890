// The settings and axes of a sweep file.
#pragma once

#include "app/explore/sweep.hpp"
#include "model/design/toml_file.hpp"

namespace hydrate {

class SweepSource {
 public:
  explicit SweepSource(std::filesystem::path file) : file_(std::move(file)) {}

  std::string place(const toml::node& node) const { return setting_of("", node, file_).place; }
  void allow_only(const toml::table& table, const std::vector<std::string>& keys) const;
  const toml::table& table(const toml::node& node, const std::string& name, const char* example) const;
  double number(const toml::node& node, const std::string& name) const;
  // Each leaves the target as it is where the table lacks the key.
  void read(const toml::table& table, const std::string& key, int& target, int least, int most) const;
  void read(const toml::table& table, const std::string& key, bool& target) const;
  // Of a list of names, or one name.
  std::vector<Setting> names(const toml::node& node, const std::string& key) const;

  // Each refuses an unknown key, a value that no design may have, and a file that is absent.
  std::vector<Setting> settings(const toml::table& table) const;
  SweepAxis axis(const std::string& name, const toml::node& node) const;
  std::vector<SweepAxis> axes(const toml::table& table) const;

 private:
  std::vector<Setting> range(const std::string& key, const toml::table& table) const;

  std::filesystem::path file_;
};

// With the whole path of its file, so that it means the same in any folder.
Setting located(Setting setting);

}  // namespace hydrate
