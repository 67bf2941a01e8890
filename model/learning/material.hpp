// Labelled data that has been checked, and is ready to go through a network.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/import/data_set.hpp"
#include "model/learning/clips.hpp"

namespace hydrate {

struct Material {
  DataSet data;
  std::vector<Clip> clips;  // for each of its files

  std::int64_t size() const { return data.size(); }
  Material part(const std::vector<bool>& taken) const;
};

struct DataChoices {
  std::optional<std::filesystem::path> root;  // of listed files
  std::vector<std::string> without;           // classes
};

// Without checking its files, which takes longer.
DataSet read_chosen(const std::filesystem::path& path, const Network& network, DataUse use,
                    const DataChoices& choices, bool has_all_classes = true);

// Refuses unreadable files, and clips where the network takes single pictures.
Material checked(DataSet data, const Network& network, const Progress& progress);

// What is kept, and about the last `share` of each class. Clips whose names have the same group, as in
// UCF101's v_Lunges_g08_c01, stay together.
std::pair<Material, Material> hold_out(const Material& whole, double share);

// The files that are in both, whatever their names.
std::int64_t count_shared(const Material& one, const Material& other);

std::string digest_of(const Material& material);

}  // namespace hydrate
