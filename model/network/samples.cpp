#include "model/network/samples.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/base/csv_table.hpp"
#include "model/media/clips.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/forecast.hpp"
#include "model/network/sample_table.hpp"
#include "model/network/seeded.hpp"
#include "model/network/series.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

class Pictures : public SampleSource {
 public:
  Pictures(const Network& network, std::unique_ptr<FrameSource> clip)
      : network_(network), clip_(std::move(clip)) {}

  std::optional<Bytes> next() override {
    const std::optional<Picture> picture = clip_->next();
    return picture ? std::optional(frame_of(network_, *picture)) : std::nullopt;
  }

 private:
  const Network& network_;
  std::unique_ptr<FrameSource> clip_;
};

class GeneratedRows : public SampleSource {
 public:
  explicit GeneratedRows(const Network& network) : network_(network) {}
  std::optional<Bytes> next() override {
    return network_.forecasts() ? bytes_of_floats(seeded_series(network_, taken_++))
                                : seeded_input(network_, taken_++);
  }

 private:
  const Network& network_;
  std::int64_t taken_ = 0;
};

class SeriesWindows : public SampleSource {
 public:
  SeriesWindows(const Network& network, const fs::path& file)
      : series_(read_series(file)),
        windows_(series_, network, 0, series_.rows() + network.forecaster.horizon) {
    notes = series_.notes;
    if (series_.columns > network.frame.shape.channels)
      notes.push_back(fmt::format("For each step, each of the table's {} columns is a frame of its own.",
                                  series_.columns));
  }

  std::optional<Bytes> next() override {
    if (taken_ == windows_.size()) return std::nullopt;
    return bytes_of_floats(windows_.history(taken_++));
  }

 private:
  Series series_;
  Windows windows_;
  std::int64_t taken_ = 0;
};

class TableRows : public SampleSource {
 public:
  TableRows(const Network& network, const fs::path& file)
      : network_(network), table_(read_sample_table(file, network, false)) {
    table_.note_clipping(network);
    notes = table_.notes;
  }

  std::optional<Bytes> next() override {
    if (taken_ == table_.samples.size()) return std::nullopt;
    return frame_of_sample(network_, table_.samples[taken_++]);
  }

 private:
  const Network& network_;
  SampleTable table_;
  std::size_t taken_ = 0;
};

}  // namespace

bool names_a_table(const fs::path& file) {
  const std::string kind = plain_name(file.extension().string());
  return kind == "csv" || kind == "tsv" || kind == "txt" || kind == "gz";
}

std::unique_ptr<SampleSource> open_samples(const Network& network, const std::optional<fs::path>& file) {
  if (file && network.forecasts()) return std::make_unique<SeriesWindows>(network, *file);
  if (file && (names_a_table(*file) || !network.takes_pictures))
    return std::make_unique<TableRows>(network, *file);
  if (!network.takes_pictures) return std::make_unique<GeneratedRows>(network);
  const Shape& frame = network.frame.shape;
  if (!file) return std::make_unique<Pictures>(network, generated_clip(frame.width, frame.height));
  const auto [width, height] = photo_size(network);
  return std::make_unique<Pictures>(network, open_video(*file, width, height));
}

}  // namespace hydrate
