// The ways of naming labelled images and clips.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/import/data_set.hpp"

namespace hydrate {

// In order, and from its subfolders too. Hidden files, and text that lies beside clips, are only listed.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            std::vector<std::string>& left_out);
void note_left_out(std::vector<std::string>& notes, const std::vector<std::string>& left_out);

// Each subfolder is a class.
DataSet read_class_folders(const std::filesystem::path& folder);

// UCF101's trainlist01.txt and its kin: each line is CLASS/FILE, and perhaps a number.
bool is_split_list(std::string_view text);
DataSet read_split_list(const std::filesystem::path& list, std::string_view text,
                        const std::optional<std::filesystem::path>& root);

bool is_table_of_files(std::string_view text);
DataSet read_table_of_files(const std::filesystem::path& table, bool labelled,
                            const std::optional<std::filesystem::path>& root);

}  // namespace hydrate
