#include "app/video_out.hpp"

#include <fmt/format.h>

#include "app/drawing/text.hpp"
#include "app/table.hpp"
#include "model/network/reference.hpp"

namespace hydrate {
namespace {

using namespace drawing;

constexpr double kUsualRate = 30;  // frames a second

// A small camera's pixels are repeated, so that the caption can be read.
int zoom_of(const Design& design) {
  constexpr int kLeastSide = 200, kMostZoom = 8;
  return std::min<int>(kMostZoom, ceil_div(kLeastSide, std::min(design.camera.width, design.camera.height)));
}

Picture zoomed(const Picture& picture, int zoom) {
  Picture larger{picture.width * zoom, picture.height * zoom, Bytes(picture.rgb.size() * zoom * zoom)};
  for (std::int64_t pixel = 0; pixel < std::int64_t{larger.width} * larger.height; ++pixel)
    std::copy_n(&picture.rgb[3 * (pixel / larger.width / zoom * picture.width + pixel % larger.width / zoom)],
                3, &larger.rgb[3 * pixel]);
  return larger;
}

}  // namespace

class VideoOut::Tap : public FrameSource {
 public:
  explicit Tap(VideoOut& out) : out_(out) {}
  std::optional<Picture> next() override {
    std::optional<Picture> picture = out_.clip_->next();
    if (picture) out_.waiting_.push_back(*picture);
    return picture;
  }

 private:
  VideoOut& out_;
};

VideoOut::VideoOut(const std::filesystem::path& file, const Design& design, const Network& network,
                   std::unique_ptr<FrameSource> clip, int training_frames)
    : design_(design),
      network_(network),
      clip_(std::move(clip)),
      training_frames_(training_frames),
      writer_(file, design.camera.width * zoom_of(design), design.camera.height * zoom_of(design),
              clip_->rate().value_or(kUsualRate)) {}

std::unique_ptr<FrameSource> VideoOut::play() { return std::make_unique<Tap>(*this); }

void VideoOut::add(std::int64_t frame, const FrameOutputs& outputs) {
  pass_unclassified(frame);
  const std::uint32_t best = rank_classes(outputs.distances).best;
  const std::vector<std::string>& names = network_.classifier.class_names;
  write_next(best < names.size() && !names[best].empty() ? names[best] : fmt::format("class {}", best),
             figure(design_.milliseconds(outputs.latency)) + " ms");
}

void VideoOut::publish() {
  pass_unclassified(written_ + std::ssize(waiting_));
  writer_.publish();
}

void VideoOut::pass_unclassified(std::int64_t until) {
  while (written_ < until) write_next("", written_ < training_frames_ ? "training" : "dropped");
}

void VideoOut::write_next(const std::string& left, const std::string& right) {
  const int zoom = zoom_of(design_);
  Picture picture = zoomed(waiting_.front(), zoom);
  waiting_.pop_front();
  const double width = picture.width, height = picture.height, band = std::min(height, width) / 10;
  Drawing drawing{width, height};
  const Region seen = centre_region(network_, design_.camera.width, design_.camera.height);
  const double x = zoom * seen.left + 0.5, y = zoom * seen.top + 0.5;
  const double far_x = x + zoom * seen.width - 1, far_y = y + zoom * seen.height - 1;
  drawing.line({{x, y}, {far_x, y}, {far_x, far_y}, {x, far_y}, {x, y}}, {.stroke = kPale, .dashed = true});

  drawing.fill({0, height - band, width, height}, kInk);
  if (written_ < network_.history())  // a bar, until the window is full
    drawing.fill({0, height - band - zoom - 1, width * written_ / network_.history(), height - band}, kSky);
  const Lettering plain{Anchor::kEnd, kWhite, 0.6 * band}, bold{Anchor::kStart, kYellow, 0.6 * band, true};
  drawing.write({width - band / 4, height - band / 2}, right, plain);
  if (!left.empty())
    drawing.write({band / 4, height - band / 2},
                  wrapped(left, width - band - text_width(right, plain), 1, bold).front(), bold);
  paint(drawing, picture.rgb);
  writer_.write(picture);
  ++written_;
}

}  // namespace hydrate
