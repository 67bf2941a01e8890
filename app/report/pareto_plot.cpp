#include "app/report/pareto_plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/drawing/plot.hpp"
#include "app/report/sections.hpp"

namespace hydrate {
namespace {

using namespace drawing;

constexpr double kWideRatio = 8;  // of the largest value to the smallest, from which an axis is logarithmic
constexpr std::array kFrontColours{kBlue, kVermilion, kGreen, kPurple};
constexpr std::array kFrontSymbols{Symbol::kCircle, Symbol::kDiamond, Symbol::kTriangle, Symbol::kSquare};
constexpr Paint kBesidePaint{.fill = kYellow, .stroke = kInk, .width = 1.5};
constexpr Colour kPaleOrange = 0xF0CB82;

class ParetoPainter {
 public:
  ParetoPainter(const ParetoPlot& plot, double width)
      : plot_(plot),
        x_(plot.cloud.figure_columns.find(plot.across.figure)),
        y_(plot.cloud.figure_columns.find(plot.up.figure)),
        drawing_{width} {
    for (const CloudPoint& point : plot.cloud.points) {
      if (std::isfinite(point.figure(x_)) && std::isfinite(point.figure(y_)))
        by_standing_[point.standing].push_back(&point);
    }
    for (const CloudPoint* point : by_standing_[Standing::kFront]) fronts_[point->front].push_back(point);
  }

  Drawing paint() {
    append_legend(drawing_, legend());
    Plot plot(drawing_, axis(plot_.across, x_), axis(plot_.up, y_));
    for (const Standing standing : {Standing::kInfeasible, Standing::kDominated}) paint_crowd(plot, standing);
    for (auto& [front, points] : fronts_) paint_front(plot, look_of(front), points);
    for (const CloudPoint* point : by_standing_[Standing::kBeside])
      plot.point(at(plot, point), Symbol::kSquare, 5.5, kBesidePaint);
    for (const Standing standing :
         {Standing::kBeside, Standing::kFront, Standing::kDominated, Standing::kInfeasible}) {
      for (const CloudPoint* point : by_standing_[standing]) {
        if (point->number == 0) plot.name(at(plot, point), point->name);
      }
    }
    drawing_.data = fmt::format("[{},{}]", scale_json(plot.x(), x_), scale_json(plot.y(), y_));
    return std::move(drawing_);
  }

 private:
  static std::string scale_json(const Scale& scale, int column) {
    return fmt::format("[{},{},{},{},{},{}]", column, scale.least, scale.most, scale.from, scale.to,
                       scale.logarithmic);
  }

  Spot at(const Plot& plot, const CloudPoint* point) const {
    return plot.at(point->figure(x_), point->figure(y_));
  }
  bool is_sweep() const { return plot_.cloud.sweep_points > 0; }

  PlotAxis axis(const Objective& objective, int column) const {
    Extent extent;
    for (const auto& [standing, points] : by_standing_) {
      for (const CloudPoint* point : points) extent.include(point->figure(column));
    }
    const bool logarithmic = extent.least > 0 && extent.most > kWideRatio * extent.least;
    return {fmt::format("{}, {} is better{}", figure_title(objective.figure),
                        objective.maximise ? "higher" : "lower", logarithmic ? "; logarithmic" : ""),
            extent, logarithmic};
  }

  // Too many fronts to tell apart all look alike.
  LegendItem look_of(int front) const {
    const bool distinct = fronts_.size() <= kFrontColours.size();
    const auto place = distinct ? std::distance(fronts_.begin(), fronts_.find(front)) : 0;
    const std::string name = distinct ? plot_.cloud.words.words()[front] : "";
    return {name.empty() ? "Pareto front" : "Pareto front: " + name,
            {.fill = kFrontColours.at(place), .stroke = kWhite, .width = 0.8},
            kFrontSymbols.at(place)};
  }

  LegendItem crowd_look(Standing standing) const {
    if (standing == Standing::kDominated) return {"dominated", {.fill = kGrey}, Symbol::kCircle};
    if (is_sweep()) return {"infeasible", {.fill = kPaleOrange}, Symbol::kSquare};
    return {kUnsound, dot_paint(kMuted, false), Symbol::kCircle};
  }

  std::vector<LegendItem> legend() {
    std::vector<LegendItem> items;
    for (const auto& [front, points] : fronts_) {
      if (items.empty() || items.back().name != look_of(front).name) items.push_back(look_of(front));
    }
    for (const Standing standing : {Standing::kDominated, Standing::kInfeasible}) {
      if (!by_standing_[standing].empty()) items.push_back(crowd_look(standing));
    }
    if (!by_standing_[Standing::kBeside].empty()) items.push_back({"a design of this report", kBesidePaint});
    return items;
  }

  // Of a sweep's points that would hide each other, one is drawn.
  void paint_crowd(Plot& plot, Standing standing) {
    const double radius = plot_.cloud.points.size() > 2000 ? 2 : 3;
    const LegendItem look = crowd_look(standing);
    std::set<std::pair<long, long>> cells;
    for (const CloudPoint* point : by_standing_[standing]) {
      const Spot spot = at(plot, point);
      if (!is_sweep()) {
        plot.point(spot, look.symbol, 4.5, look.paint);
      } else if (cells.emplace(std::lround(spot.x / 3), std::lround(spot.y / 3)).second) {
        drawing_.symbol(look.symbol, spot, radius, look.paint);
      }
    }
  }

  void paint_front(Plot& plot, const LegendItem& look, std::vector<const CloudPoint*>& points) {
    std::ranges::stable_sort(points, {}, [&](const CloudPoint* point) {
      return point->figure(x_) * (plot_.across.maximise ? -1 : 1);
    });
    std::vector<Spot> stairs;
    for (const CloudPoint* point : points) {
      if (!stairs.empty()) stairs.push_back({at(plot, point).x, stairs.back().y});
      stairs.push_back(at(plot, point));
    }
    if (plot_.is_whole_front && points.size() > 1)
      plot.line(stairs, {.stroke = look.paint.fill, .width = 1.2});
    for (const CloudPoint* point : points)
      plot.point(at(plot, point), look.symbol, points.size() > 40 ? 3.5 : 5, look.paint);
  }

  const ParetoPlot& plot_;
  int x_, y_;
  Drawing drawing_;
  std::map<Standing, std::vector<const CloudPoint*>> by_standing_;
  std::map<int, std::vector<const CloudPoint*>> fronts_;
};

}  // namespace

Drawing ParetoPlot::operator()(double width) const { return ParetoPainter(*this, width).paint(); }

}  // namespace hydrate
