// The files in a sweep's folder.
#pragma once

#include "app/explore/harvest.hpp"

namespace hydrate {

// Makes the folder and gives its journal's path. Refuses a folder in which a sweep would replace others'
// files.
std::filesystem::path prepare_folder(const std::filesystem::path& folder);

// Writes a design file for each Pareto point, results.csv and results.json, and removes what earlier runs
// left.
void write_results(const std::filesystem::path& folder, const Sweep& sweep, Journal& journal,
                   const Harvest& found);

constexpr const char* kArraysFolder = "slurm";
constexpr const char* kVerifiedFolder = "verified";

}  // namespace hydrate
