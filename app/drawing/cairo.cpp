// All that needs Cairo: the widths of text, PDF, and pixels.
#include <cairo-pdf.h>

#include <cmath>
#include <numbers>

#include "app/drawing/text.hpp"
#include "model/base/error.hpp"

namespace hydrate::drawing {
namespace {

constexpr double kPointsPerPixel = 0.75;

class Canvas {
 public:
  // It takes the surface over.
  explicit Canvas(cairo_surface_t* surface, double scale = kPointsPerPixel) : cairo_(cairo_create(surface)) {
    cairo_surface_destroy(surface);
    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_set_font_options(cairo_, options);
    cairo_font_options_destroy(options);
    cairo_scale(cairo_, scale, scale);
  }
  ~Canvas() { cairo_destroy(cairo_); }
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  // It leaves the font chosen.
  double measure(const std::string& text, const Lettering& lettering) {
    cairo_select_font_face(cairo_, kFont, CAIRO_FONT_SLANT_NORMAL,
                           lettering.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo_, lettering.size);
    cairo_text_extents_t extents;
    cairo_text_extents(cairo_, text.c_str(), &extents);
    check(cairo_status(cairo_));
    return extents.x_advance;
  }

  void operator()(const Outline& outline) {
    for (const Spot& corner : outline.corners) cairo_line_to(cairo_, corner.x, corner.y);
    if (outline.paint.fill) cairo_close_path(cairo_);
    apply(outline.paint);
  }

  void operator()(const Disc& disc) {
    cairo_arc(cairo_, disc.centre.x, disc.centre.y, disc.radius, 0, 2 * std::numbers::pi);
    apply(disc.paint);
  }

  void operator()(const Text& text) {
    const double shift = measure(text.text, text.lettering) * static_cast<int>(text.lettering.anchor) / 2;
    choose(text.lettering.colour);
    cairo_move_to(cairo_, text.baseline.x - shift, text.baseline.y);
    cairo_show_text(cairo_, text.text.c_str());
    cairo_new_path(cairo_);
  }

  void finish() {
    check(cairo_status(cairo_));
    cairo_surface_finish(cairo_get_target(cairo_));
    check(cairo_surface_status(cairo_get_target(cairo_)));
  }

 private:
  static void check(cairo_status_t status) {
    if (status != CAIRO_STATUS_SUCCESS)
      throw ToolError(fmt::format("Cairo cannot draw a figure: {}", cairo_status_to_string(status)));
  }

  void choose(Colour colour) {
    const auto channel = [=](int shift) { return (colour >> shift & 0xFF) / 255.0; };
    cairo_set_source_rgb(cairo_, channel(16), channel(8), channel(0));
  }

  void apply(const Paint& paint) {
    if (paint.fill) {
      choose(*paint.fill);
      cairo_fill_preserve(cairo_);
    }
    if (paint.stroke) {
      choose(*paint.stroke);
      cairo_set_line_width(cairo_, paint.width);
      cairo_set_dash(cairo_, &kDash, paint.dashed ? 1 : 0, 0);
      cairo_stroke(cairo_);
    }
    cairo_new_path(cairo_);
  }

  cairo_t* cairo_;
};

cairo_status_t append(void* file, const unsigned char* bytes, unsigned int count) {
  static_cast<std::string*>(file)->append(bytes, bytes + count);
  return CAIRO_STATUS_SUCCESS;
}

}  // namespace

double text_width(std::string_view text, const Lettering& lettering) {
  thread_local Canvas ruler(cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1));
  return ruler.measure(legible(text), lettering);
}

std::string pdf(const Drawing& drawing, std::string_view title) {
  std::string file;
  cairo_surface_t* surface = cairo_pdf_surface_create_for_stream(
      append, &file, drawing.width * kPointsPerPixel, std::ceil(drawing.height) * kPointsPerPixel);
  cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, legible(title).c_str());
  cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE,
                                 "");  // so that it can be reproduced
  Canvas canvas(surface);
  for (const auto& mark : drawing.marks) std::visit(canvas, mark);
  canvas.finish();
  return file;
}

void paint(const Drawing& drawing, std::span<std::uint8_t> rgb) {
  std::vector<std::uint32_t> pixels(rgb.size() / 3);
  for (std::size_t i = 0; i < rgb.size(); ++i) pixels[i / 3] = pixels[i / 3] << 8U | rgb[i];
  const auto width = static_cast<int>(drawing.width), height = static_cast<int>(drawing.height);
  auto* bytes = reinterpret_cast<unsigned char*>(pixels.data());
  Canvas canvas(cairo_image_surface_create_for_data(bytes, CAIRO_FORMAT_RGB24, width, height, 4 * width), 1);
  for (const auto& mark : drawing.marks) std::visit(canvas, mark);
  canvas.finish();
  for (std::size_t i = 0; i < rgb.size(); ++i) rgb[i] = pixels[i / 3] >> (16 - i % 3 * 8);
}

}  // namespace hydrate::drawing
