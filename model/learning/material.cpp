#include "model/learning/material.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/spelling.hpp"

namespace hydrate {
namespace {

std::string group_of(const DataSet& data, std::int64_t index) {
  if (data.files.empty()) return fmt::format("{:20}", index);
  std::string name = data.files[index].stem();
  const std::size_t group = name.rfind("_g"), clip = name.rfind("_c");
  const bool is_grouped = group < clip && name.find_first_not_of("0123456789", group + 2) == clip;
  return is_grouped && clip != name.npos ? name.substr(0, clip) : data.files[index].string();
}

}  // namespace

Material Material::part(const std::vector<bool>& taken) const {
  Material kept{data.part(taken)};
  for (std::size_t index = 0; index < clips.size(); ++index) {
    if (taken[index]) kept.clips.push_back(clips[index]);
  }
  return kept;
}

DataSet read_chosen(const std::filesystem::path& path, const Network& network, DataUse use,
                    const DataChoices& choices, bool has_all_classes) {
  DataSet data = read_data_set(path, network, use, choices.root);
  if (choices.without.empty()) return data;
  std::set<int> unwanted;
  for (const std::string& name : choices.without) {
    const std::optional<int> label = find_class(data.class_names, name);
    if (!label && has_all_classes) {
      refuse("--without: {} has no class '{}'; the nearest is '{}'", path.string(), name,
             nearest(name, data.class_names));
    }
    unwanted.insert(label.value_or(-1));
  }
  std::vector<bool> taken(data.size());
  std::transform(data.labels.begin(), data.labels.end(), taken.begin(),
                 [&](int label) { return !unwanted.contains(label); });
  data = data.part(taken);
  if (data.size() == 0) refuse("--without leaves nothing of {}", path.string());
  return data;
}

Material checked(DataSet data, const Network& network, const Progress& progress) {
  if (network.is_video_pipeline() && data.files.empty())
    refuse("{}: holds numbers, but the network {} takes clips", data.source.string(), network.name);
  std::vector<Clip> clips = check_clips(data.files, progress);
  for (const Clip& clip : clips) {
    if (clip.frames > 1 && !network.is_video_pipeline())
      refuse("{}: is a clip, but the network {} takes single images", clip.file.string(), network.name);
  }
  return {std::move(data), std::move(clips)};
}

std::pair<Material, Material> hold_out(const Material& whole, double share) {
  std::map<int, std::map<std::string, std::vector<std::int64_t>>> classes;  // each one's groups
  for (std::int64_t index = 0; index < whole.size(); ++index)
    classes[whole.data.labels[index]][group_of(whole.data, index)].push_back(index);
  std::vector<bool> kept(whole.size());
  for (const auto& [label, groups] : classes) {
    const std::int64_t count = std::ssize(groups);
    if (count < 2)
      refuse("--hold-out: class '{}' has only one sample or group", whole.data.class_names[label]);
    std::int64_t left = count - std::clamp<std::int64_t>(std::llround(share * count), 1, count - 1);
    for (auto group = groups.begin(); left-- > 0; ++group) {
      for (const std::int64_t index : group->second) kept[index] = true;
    }
  }
  Material training = whole.part(kept);
  kept.flip();
  return {std::move(training), whole.part(kept)};
}

std::int64_t count_shared(const Material& one, const Material& other) {
  std::set<std::string> digests;
  for (const Clip& clip : one.clips) digests.insert(clip.digest);
  return std::ranges::count_if(other.clips, [&](const Clip& clip) { return digests.contains(clip.digest); });
}

std::string digest_of(const Material& material) {
  if (material.clips.empty()) return hash_of_file(material.data.source);
  std::string text = fmt::to_string(fmt::join(material.data.labels, ","));
  for (const Clip& clip : material.clips) text += clip.digest;
  return hash_of(text);
}

}  // namespace hydrate
