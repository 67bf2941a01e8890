#include "model/network/samples.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>
#include <utility>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/number_rows.hpp"
#include "model/media/clips.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/seeded.hpp"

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
  std::optional<Bytes> next() override { return seeded_input(network_, taken_++); }

 private:
  const Network& network_;
  std::int64_t taken_ = 0;
};

class TableRows : public SampleSource {
 public:
  TableRows(const Tensor& frame, const fs::path& file) : size_(frame.shape.elements()) {
    const NumberRows rows = read_number_rows(file);
    const std::int64_t row_length = size_ / frame.shape.height;
    if (rows.columns != size_ && rows.columns != row_length) {
      refuse("{}: its rows have {} numbers, but the network takes {}{}", file.string(), rows.columns, size_,
             row_length < size_          ? fmt::format(", or {} rows of {}", frame.shape.height, row_length)
             : rows.columns == size_ + 1 ? "; take out any column of labels"
                                         : "");
    }
    const auto [samples, rest] = std::div(std::ssize(rows.values), size_);
    if (samples == 0) {
      refuse("{}: has {} rows, but a sample takes {}", file.string(), rest / row_length, frame.shape.height);
    }
    if (rest > 0) {
      notes.push_back(fmt::format(
          "The input's last {} left out, since a sample takes {} rows.",
          rest == row_length ? "row is" : fmt::format("{} rows are", rest / row_length), frame.shape.height));
    }
    if (!rows.header.empty() &&
        std::ranges::all_of(rows.header, [](auto& cell) { return decimal_number(cell).has_value(); }))
      notes.emplace_back("The input's row of 0, 1, 2 and so on is taken for a header.");
    quantise(frame, std::span(rows.values).first(samples * size_));
  }

  std::optional<Bytes> next() override {
    if (rest_.empty()) return std::nullopt;
    const ByteView sample = std::exchange(rest_, rest_.subspan(size_)).first(size_);
    return Bytes(sample.begin(), sample.end());
  }

 private:
  void quantise(const Tensor& frame, std::span<const float> values) {
    std::int64_t clipped = 0;
    for (const double value : values) {
      const double steps = std::nearbyint(value / frame.step) + frame.zero_point;
      clipped += steps < 0 || steps > 255 ? 1 : 0;
      bytes_.push_back(static_cast<std::uint8_t>(std::clamp(steps, 0.0, 255.0)));
    }
    rest_ = bytes_;
    if (clipped == 0) return;
    notes.push_back(fmt::format(
        "{} of the input's {} numbers lie outside the network's range of {:.4g} to {:.4g}, and are clipped.",
        clipped, values.size(), -frame.zero_point * frame.step, (255 - frame.zero_point) * frame.step));
  }

  std::int64_t size_;
  Bytes bytes_;
  ByteView rest_;
};

}  // namespace

bool names_a_table(const fs::path& file) {
  const std::string kind = plain_name(file.extension().string());
  return kind == "csv" || kind == "tsv" || kind == "txt" || kind == "gz";
}

std::unique_ptr<SampleSource> open_samples(const Network& network, const std::optional<fs::path>& file) {
  if (file && (names_a_table(*file) || !network.takes_pictures))
    return std::make_unique<TableRows>(network.frame, *file);
  if (!network.takes_pictures) return std::make_unique<GeneratedRows>(network);
  const Shape& frame = network.frame.shape;
  if (!file) return std::make_unique<Pictures>(network, generated_clip(frame.width, frame.height));
  const auto [width, height] = network.photo.value_or(PhotoSize{frame.width, frame.height});
  return std::make_unique<Pictures>(network, open_video(*file, width, height));
}

}  // namespace hydrate
