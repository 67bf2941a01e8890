// Adds a class through the modelled hardware's training mode.
#include <fmt/format.h>

#include "app/learning/lesson.hpp"
#include "app/network_notes.hpp"
#include "app/power_output.hpp"
#include "app/verdict_output.hpp"
#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/import/file_lists.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

// The clips' windows one after another, and the last frame again, to be classified.
class Showing : public FrameSource {
 public:
  Showing(const Network& network, std::span<const Clip> clips, PhotoSize camera)
      : network_(network), clips_(clips), camera_(camera) {}

  std::optional<Picture> next() override {
    while (true) {
      if (auto picture = open_ ? open_->next() : std::nullopt) return last_ = std::move(picture);
      if (clips_.empty()) return std::exchange(last_, std::nullopt);
      open_ = open_frames(clips_[0], window_frames(network_, clips_[0].frames), camera_);
      clips_ = clips_.subspan(1);
    }
  }

 private:
  const Network& network_;
  std::span<const Clip> clips_;
  PhotoSize camera_;
  std::unique_ptr<FrameSource> open_;
  std::optional<Picture> last_;
};

// Likewise, for a network that is no video pipeline.
class Listing : public SampleSource {
 public:
  explicit Listing(std::span<const Bytes> samples) : samples_(samples) {}
  std::optional<Bytes> next() override {
    if (given_ > samples_.size()) return std::nullopt;
    return samples_[std::min(given_++, samples_.size() - 1)];
  }

 private:
  std::span<const Bytes> samples_;
  std::size_t given_ = 0;
};

std::vector<fs::path> files_named(std::span<const fs::path> paths, std::vector<std::string>& notes) {
  std::vector<fs::path> files;
  std::vector<std::string> left_out;
  for (const fs::path& path : paths) {
    std::error_code absent;
    const std::vector<fs::path> found =
        fs::is_directory(path, absent) ? files_in(path, left_out) : std::vector{path};
    if (found.empty()) refuse("{}: has no clip or image", path.string());
    for (const fs::path& file : found) {
      if (file != path && !fs::equivalent(file.parent_path(), path))
        refuse("{}: has subfolders, which may be several classes; name those of the new one", path.string());
      files.push_back(file);
    }
  }
  note_left_out(notes, left_out);
  return files;
}

std::size_t count_labels(const Network& network, const fs::path& table) try {
  return read_sample_table(table, network, true).class_names.size();
} catch (const InputError&) {  // it has none, or a fault that reading its samples names
  return 0;
}

std::vector<Bytes> read_samples(const Network& network, std::span<const fs::path> files,
                                std::vector<std::string>& notes) {
  std::vector<Bytes> samples;
  for (const fs::path& file : files) {
    if (names_a_table(file) && count_labels(network, file) > 1)
      refuse("{}: has rows of several labels; give only those of the new class", file.string());
    const auto source = open_samples(network, file);
    while (auto sample = source->next()) samples.push_back(std::move(*sample));
    for (const std::string& note : source->notes) notes.push_back(file.string() + ": " + note);
  }
  return samples;
}

Network open_learner(const SharedOptions& shared, const Design& design, const std::string& name,
                     const Progress& progress) {
  NetworkRequest request = shared.network_request(design, true);
  request.cuts_dimensions = false;  // or the other exemplars would lose theirs
  Network network = open_network(request, progress);
  if (!network.has_classifier())
    refuse("{}: has no HD classifier to add to; 'hydrate enroll' makes one", shared.network);
  if (name.empty()) refuse("--add: the class needs a name");
  if (std::error_code absent; fs::is_regular_file(name, absent))
    refuse("--add: takes the class's name first, but {} is a file", name);
  check_class_name(name);
  if (const std::string note = camera_note(network, design); !note.empty()) refuse("--add: {}", note);
  if (const auto twin = find_class(network.classifier.class_names, name))
    refuse("--add: {} has a class '{}' already", shared.network, network.classifier.class_names[*twin]);
  return network;
}

void describe_cost(Printout& out, const Summary& summary, const Measurement& measurement, int frames) {
  const double time_ms = frames * summary.power.frame_ms + summary.latency_ms;
  const Ranged energy_mj = summary.energy_per_frame_mj() * static_cast<double>(measurement.frames);
  out.json.update({{"design", summary.design.name},
                   {"training_frames", frames},
                   {"fps", summary.fps()},
                   {"time_ms", time_ms},
                   {"energy_mj", energy_mj.value},
                   {"energy_range_mj", range_json(energy_mj)}});
  out.add("Time", fmt::format("{} ms on {} at {} fps, until the next frame has its class", figure(time_ms),
                              summary.design.name, figure(summary.fps())));
  out.add("Energy", with_range(energy_mj, " mJ") + ", accelerator and DRAM");
  for (const std::string& note :
       {misfit_note(summary), estimates_note(summary.design), stale_note(summary)}) {
    if (!note.empty()) out.notes.push_back(note);
  }
}

}  // namespace

Outcome add_command(const SharedOptions& shared, const LearningOptions& options, const Progress& progress) {
  Printout out;
  if (!options.output && plain_name(fs::path(shared.network).extension().string()) != "hyd")
    refuse("--add: give --network a .hyd file to add the class to, or -o a file to write");
  const fs::path file = options.output.value_or(shared.network);
  const NetworkOutput output(file, shared);
  const Design design = shared.design(options.design);
  const Technology technology = open_technology(design.technology);
  const std::string name = trimmed(options.added.value_or(""));
  Network network = open_learner(shared, design, name, progress);

  const std::vector<fs::path> files = files_named(options.data, out.notes);
  RunRequest request{.simulator = options.cosim ? Simulator::kCosim : Simulator::kTlm,
                     .rtl_blocks = {options.rtl_blocks.begin(), options.rtl_blocks.end()}};
  std::vector<Clip> clips;
  std::vector<Bytes> samples;
  if (network.is_video_pipeline()) {
    clips = check_clips(files, progress);
    for (const Clip& clip : clips)
      request.training_frames += static_cast<int>(window_frames(network, clip.frames).size());
    request.pictures = [&] {
      return std::make_unique<Showing>(network, clips, PhotoSize{design.camera.width, design.camera.height});
    };
  } else {
    samples = read_samples(network, files, out.notes);
    request.training_frames = static_cast<int>(samples.size());
    request.samples = [&] { return std::make_unique<Listing>(samples); };
  }
  request.frames = request.training_frames + 1;
  Network shown = network;
  shown.spacing = 1;  // the frames in between are left out before the camera
  const RunResult result = simulate(design, shown, request, progress);
  add_verdict(out.json, result, request, {});
  if (result.verdict && !result.verdict->passed()) {
    out.notes = result.verdict->first_mismatches;
    out.add("Mismatch", "the TLM and the RTL differ, so nothing is written");
    return out.finish(shared, kMismatch);
  }

  Classifier& hd = network.classifier;
  const Bytes& exemplar = result.measurement.trained_exemplar;
  hd.exemplars.insert(hd.exemplars.end(), exemplar.begin(), exemplar.end());
  hd.class_names.resize(hd.classes++);
  hd.class_names.push_back(name);
  if (network.origin.exemplars == kSeeded)
    out.notes.emplace_back("The other classes' exemplars are seeded, and mean nothing.");
  else
    network.origin.exemplars += fmt::format(", {} in situ", name);
  output.save(network);
  if (network.spacing > 1) {
    out.notes.push_back(
        fmt::format("The hardware is shown one frame in {0}, as a window has them. Every frame of a camera "
                    "would take {0} times the time and energy.",
                    network.spacing));
  }

  out.json.update({{"network", network.name},
                   {"output", file.string()},
                   {"class", hd.classes - 1},
                   {"class_name", name},
                   {"classes", hd.classes},
                   {"files", files.size()},
                   {"rtl_blocks", request.rtl_blocks},
                   {"trained_exemplar", fmt::format("{:02x}", fmt::join(exemplar, ""))}});
  out.add("Added", fmt::format("class {} ({}), in situ, from {} frames of {} file{}", hd.classes - 1, name,
                               grouped(request.training_frames), files.size(), files.size() == 1 ? "" : "s"));
  describe_cost(out, summarise(design, technology, result.measurement), result.measurement,
                request.training_frames);
  if (result.verdict) {
    out.add("Co-simulation", fmt::format("no mismatch in {} comparisons, the exemplar among them",
                                         grouped(static_cast<double>(result.verdict->total_compared()))));
  }
  out.add("Wrote", file.string());
  return out.finish(shared);
}

}  // namespace hydrate
