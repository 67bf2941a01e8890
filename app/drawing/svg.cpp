// Cairo's own SVG would turn text into outlines.
#include <fmt/core.h>

#include <cmath>

#include "app/drawing/text.hpp"

namespace hydrate::drawing {
namespace {

double rounded(double length) { return std::round(length * 10) / 10; }

std::string path_of(const Outline& outline) {
  std::string path;
  Spot last;
  for (const Spot& corner : outline.corners) {
    const double x = rounded(corner.x), y = rounded(corner.y);
    path += path.empty()  ? fmt::format("M{} {}", x, y)
            : y == last.y ? fmt::format("H{}", x)
            : x == last.x ? fmt::format("V{}", y)
                          : fmt::format("L{} {}", x, y);
    last = {x, y};
  }
  return outline.paint.fill ? path + 'z' : path;
}

std::string path_of(const Disc& disc) {
  const double radius = rounded(disc.radius);
  return fmt::format("M{0} {1}a{2} {2} 0 1 1 {3} 0a{2} {2} 0 1 1-{3} 0z", rounded(disc.centre.x - radius),
                     rounded(disc.centre.y), radius, 2 * radius);
}

class SvgBody {
 public:
  // Marks of one colour share an element, which keeps a cloud of points small.
  template <typename Mark>
  void operator()(const Mark& mark) {
    if (mark.paint != paint_ || (paint_.fill && paint_.stroke)) end_path();
    paint_ = mark.paint;
    path_ += path_of(mark);
  }

  void operator()(const Text& text) {
    end_path();
    const auto& [anchor, colour, size, bold] = text.lettering;
    body_ += fmt::format(R"(<text x="{}" y="{}")", rounded(text.baseline.x), rounded(text.baseline.y));
    if (anchor != Anchor::kStart)
      body_ += fmt::format(R"( text-anchor="{}")", anchor == Anchor::kEnd ? "end" : "middle");
    if (colour != kInk) body_ += fmt::format(R"( fill="#{:06x}")", colour);
    if (size != kTextSize) body_ += fmt::format(R"( font-size="{}")", size);
    if (bold) body_ += R"( font-weight="bold")";
    body_ += '>' + markup_text(text.text) + "</text>\n";
  }

  const std::string& finish() {
    end_path();
    return body_;
  }

 private:
  void end_path() {
    if (path_.empty()) return;
    body_ += fmt::format(R"(<path d="{}" fill="{}")", path_,
                         paint_.fill ? fmt::format("#{:06x}", *paint_.fill) : "none");
    if (paint_.stroke)
      body_ += fmt::format(R"( stroke="#{:06x}" stroke-width="{}")", *paint_.stroke, paint_.width);
    if (paint_.dashed) body_ += fmt::format(R"( stroke-dasharray="{}")", kDash);
    body_ += "/>\n";
    path_.clear();
  }

  std::string body_, path_;
  Paint paint_;
};

}  // namespace

std::string svg(const Drawing& drawing, std::string_view title) {
  SvgBody body;
  for (const auto& mark : drawing.marks) std::visit(body, mark);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" )"
      R"(aria-label="{2}" font-family="{3},Arial,Helvetica,sans-serif" font-size="{4}" fill="#{5:06x}" )"
      R"(style="font-kerning:none;background:#fff"{6}>)"
      "\n{7}</svg>\n",
      drawing.width, std::ceil(drawing.height), markup_text(title), kFont, kTextSize, kInk,
      drawing.data.empty() ? "" : fmt::format(R"( data-plot="{}")", markup_text(drawing.data)),
      body.finish());
}

}  // namespace hydrate::drawing
