// The paper's Fig. 7, from the descriptors that the engines retired.
#include <fmt/core.h>

#include <algorithm>

#include "app/drawing/plot.hpp"
#include "app/drawing/text.hpp"
#include "app/report/sections.hpp"

namespace hydrate {
namespace {

using namespace drawing;

constexpr double kRowPitch = 27, kBarHeight = 21;
constexpr double kNarrowestBar = 1.5;

bool is_projection(const TraceSlice& slice) {
  return slice.engine == Design::lstm_engine(0) && slice.task.ends_with(" projection");
}

class TimelinePainter {
 public:
  TimelinePainter(const Entry& entry, double width)
      : design_(entry.summary.design),
        trace_(entry.trace),
        has_camera_(!entry.summary.one_at_a_time),
        drawing_{width} {
    if (has_camera_) rows_.push_back(FrameTrace::kCamera);
    for (int engine = 0; engine < design_.engines(); ++engine) {
      if (entry.summary.uses(engine)) rows_.push_back(engine);
    }
  }

  Drawing paint() {
    std::vector<LegendItem> legend{{"this frame", {.fill = kBlue}}, {"its stalled share", {.fill = kOrange}}};
    if (has_camera_) legend.push_back({"other frames", {.fill = kPale}});
    append_legend(drawing_, legend);
    top_ = drawing_.height + 24;
    scale_ = {ms(trace_.first_pixel), ms(trace_.result), 54, drawing_.width - 8};
    const double bottom = row_top(design_.engines());
    draw_bottom_axis(
        drawing_, scale_,
        has_camera_ ? "Time from the frame's last pixel (ms)" : "Time from the input's being in memory (ms)",
        top_, bottom);
    for (const int engine : rows_) paint_row(engine);
    paint_latency(bottom);
    return std::move(drawing_);
  }

 private:
  double ms(Cycle cycle) const {
    return design_.milliseconds(static_cast<double>(cycle - trace_.last_pixel));
  }
  double x(Cycle cycle) const { return scale_(ms(std::clamp(cycle, trace_.first_pixel, trace_.result))); }
  double row_top(int engine) const {
    return top_ + kRowPitch * static_cast<double>(std::ranges::find(rows_, engine) - rows_.begin());
  }

  // A slice too narrow to see joins its neighbour.
  std::vector<TraceSlice> visible_slices(int engine) const {
    std::vector<TraceSlice> row;
    for (const TraceSlice& slice : trace_.slices) {
      if (slice.engine != engine) continue;
      if (row.empty() || row.back().frame != slice.frame ||
          x(slice.begin) - x(row.back().end) > kNarrowestBar ||
          x(row.back().end) - x(row.back().begin) > 2 * kNarrowestBar) {
        row.push_back(slice);
        continue;
      }
      row.back().task.clear();
      row.back().end = slice.end;
      row.back().stalled += slice.stalled;
    }
    return row;
  }

  void paint_row(int engine) {
    const double top = row_top(engine) + (kRowPitch - kBarHeight) / 2;
    drawing_.write({1, top + kBarHeight / 2},
                   engine == FrameTrace::kCamera ? "camera" : design_.engine_name(engine));
    for (const TraceSlice& slice : visible_slices(engine)) {
      const double left = x(slice.begin);
      const Box bar{left, top, std::max(x(slice.end) - 0.8, left + kNarrowestBar), top + kBarHeight};
      const bool own = slice.frame == trace_.frame;
      const double stalled =
          kBarHeight * static_cast<double>(slice.stalled) / static_cast<double>(slice.end - slice.begin);
      drawing_.fill(bar, own ? kBlue : kPale);
      if (own && stalled > 0.3)
        drawing_.fill({bar.left, bar.bottom - stalled, bar.right, bar.bottom}, kOrange);
      // A label goes in the taller of the two parts.
      const bool on_blue = own && stalled < kBarHeight / 2;
      const double split = own ? bar.bottom - stalled : bar.top;
      if (!slice.task.empty())
        label(slice, {bar.left, on_blue ? bar.top : split, bar.right, on_blue ? split : bar.bottom},
              on_blue ? kWhite : kInk);
    }
  }

  void label(const TraceSlice& slice, const Box& bar, Colour colour) {
    const bool is_step =
        slice.engine >= Design::lstm_engine(0) && slice.engine < design_.hd_engine() + (has_camera_ ? 1 : 0);
    if (slice.step < 0) return;
    if (!is_step && slice.engine != Design::kNnpeEngine) return;
    const std::string text = !is_step               ? slice.task
                             : is_projection(slice) ? "P"
                                                    : std::to_string(slice.step + 1);
    const Lettering lettering{Anchor::kMiddle, colour, 10};
    if (text_width(text, lettering) + 2 <= bar.right - bar.left)
      drawing_.write({(bar.left + bar.right) / 2, (bar.top + bar.bottom) / 2}, text, lettering);
  }

  void paint_latency(double bottom) {
    const double from = x(trace_.last_pixel), to = x(trace_.result), y = top_ - 7;
    for (const double end : {from, to}) drawing_.line({{end, y}, {end, bottom}}, kReferenceLine);
    drawing_.line({{from, y + 4}, {from, y}, {to, y}, {to, y + 4}}, {.stroke = kInk, .width = 1.5});
    const std::string text = fmt::format("latency {} ms", figure(ms(trace_.result)));
    const Lettering lettering{.anchor = Anchor::kMiddle, .bold = true};
    drawing_.write({std::min((from + to) / 2, to - text_width(text, lettering) / 2), y - 10}, text,
                   lettering);
  }

  const Design& design_;
  const FrameTrace& trace_;
  bool has_camera_;
  std::vector<int> rows_;  // their engines
  Drawing drawing_;
  Scale scale_;
  double top_ = 0;
};

}  // namespace

ReportSection timeline_section(const Comparison& comparison) {
  ReportSection section{.title = "Pipeline timeline",
                        .lead =
                            "One frame, from its first pixel to its class. A bar is a layer of the network, "
                            "or a numbered step of the "
                            "window. The earlier steps need only earlier frames, so they overlap the NNPE; "
                            "the last must follow it.",
                        .on_terminal = false};
  if (comparison.one_at_a_time()) {
    section.title = "Timeline";
    section.lead =
        "One frame, from its input in memory to its last output. A bar is a layer of the network, a part of "
        "one, or a numbered step of an LSTM layer.";
  }
  for (const ShownEntry& shown : shown_entries(comparison)) {
    const Entry& entry = shown.entry;
    const bool projects = std::ranges::any_of(entry.trace.slices, is_projection);
    section.figures.push_back(
        {{"timeline " + entry.name(),
          fmt::format("{}: frame {} at {} fps{}", entry.label(), entry.trace.frame,
                      figure(entry.summary.fps()), projects ? "; P projects its features" : ""),
          shown.folded},
         [&entry](double width) { return TimelinePainter(entry, width).paint(); }});
  }
  return section;
}

}  // namespace hydrate
