// Users' text in a drawing or a page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/drawing/drawing.hpp"

namespace hydrate::drawing {

// Valid UTF-8, with control characters spelt out, and U+FFFD for whatever is no character.
std::string legible(std::string_view text);

// Each line on its own, so that the breaks stay.
std::string by_lines(std::string_view text, std::string (*convert)(std::string_view));

// Legible, and safe between tags and in a quoted attribute, in HTML and in XML.
std::string markup_text(std::string_view text);

double text_width(std::string_view text, const Lettering& lettering = {});

// Broken at spaces where it can be. What needs more lines loses its middle, since names often differ at the
// end.
std::vector<std::string> wrapped(std::string_view text, double width, int most_lines,
                                 const Lettering& lettering = {});

}  // namespace hydrate::drawing
