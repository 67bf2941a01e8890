#include "app/learning/confusion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/drawing/text.hpp"

namespace hydrate {
namespace {

constexpr std::size_t kMostPrinted = 26;  // classes
constexpr std::size_t kMostInMatrix = 256;

Json share(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? Json(static_cast<double>(part) / whole) : Json();
}

std::string share_cell(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? fmt::format("{:.1f}", 100.0 * part / whole) : "";
}

drawing::Colour shade(double depth) {
  drawing::Colour colour = 0;
  for (const int shift : {16, 8, 0})
    colour |= std::lround(std::lerp(255.0, drawing::kBlue >> shift & 0xFF, depth)) << shift;
  return colour;
}

}  // namespace

Confusion::Confusion(const Labelling& labelling, std::span<const int> found)
    : names_(labelling.class_names), scores_(class_scores(labelling, found)) {
  for (int number = 0; number < std::ssize(scores_); ++number) {
    if (scores_[number].samples + scores_[number].chosen > 0) shown_.push_back(number);
  }
}

std::string Confusion::name(int number) const {
  return names_[number].empty() ? std::to_string(number) : names_[number];
}

std::int64_t Confusion::count(int label, int found) const {
  return scores_[label].taken_for.contains(found) ? scores_[label].taken_for.at(found) : 0;
}

Json Confusion::classes_json() const {
  Json classes;
  for (const int number : shown_) {
    const std::int64_t right = count(number, number);
    classes.push_back({{"class", number},
                       {"name", name(number)},
                       {"samples", scores_[number].samples},
                       {"right", right},
                       {"recall", share(right, scores_[number].samples)},
                       {"precision", share(right, scores_[number].chosen)}});
  }
  return classes;
}

Json Confusion::matrix_json() const {
  Json rows;
  for (const int label : std::span(shown_).first(shown_.size() <= kMostInMatrix ? shown_.size() : 0)) {
    rows.push_back(Json::array());
    for (const int found : shown_) rows.back().push_back(count(label, found));
  }
  return rows;
}

Table Confusion::class_table(std::span<const int> numbers) const {
  Table table{2, {"Class", "most often mistaken for", "samples", "recall %", "precision %"}};
  for (const int number : numbers) {
    const auto& [samples, chosen, taken_for] = scores_[number];
    const auto wrong = [&](const auto& entry) { return entry.first == number ? 0 : entry.second; };
    const auto rival = std::ranges::max_element(taken_for, {}, wrong);
    const std::int64_t right = count(number, number);
    table.rows.push_back({name(number), right < samples ? name(rival->first) : "", std::to_string(samples),
                          share_cell(right, samples), share_cell(right, chosen)});
  }
  return table;
}

Table Confusion::matrix() const {
  Table table{1, {"Label, and the class found"}};
  for (const int label : shown_) {
    const std::string letter(1, static_cast<char>('a' + table.rows.size()));
    table.header.push_back(letter);
    Table::Row& row = table.rows.emplace_back(1, letter + "  " + name(label));
    for (const int found : shown_)
      row.push_back(count(label, found) == 0 ? "." : std::to_string(count(label, found)));
  }
  return table;
}

void Confusion::print(Printout& out) const {
  if (shown_.size() <= kMostPrinted) {
    out.add(class_table(shown_));
    return out.add(matrix());
  }
  std::vector<int> worst = shown_;
  std::ranges::stable_sort(worst, {},
                           [&](int number) { return count(number, number) - scores_[number].samples; });
  out.add(class_table(std::span(worst).first(kMostPrinted)));
  out.notes.emplace_back("The table has the classes with the most mistakes; --json and --out have them all.");
}

drawing::Drawing Confusion::picture() const {
  using namespace drawing;
  constexpr double kCell = 26, kTop = 46, kLongestName = 220;
  double left = 0;
  std::vector<std::string> labels;
  for (const int number : shown_) {
    labels.push_back(fmt::format("{}  {}", wrapped(name(number), kLongestName, 1).front(), number));
    left = std::max(left, text_width(labels.back()) + 8);
  }
  const double side = kCell * std::size(shown_);
  Drawing drawing{std::max(left + side + 4, 420.0), kTop + side + 4};
  drawing.write({1, 10}, "Samples by label (rows) and class found (columns), shaded by recall",
                {.bold = true});
  for (std::size_t row = 0; row < shown_.size(); ++row) {
    const double top = kTop + kCell * row;
    drawing.write({left - 6, top + kCell / 2}, labels[row], {Anchor::kEnd});
    drawing.write({left + kCell * (row + 0.5), kTop - 10}, std::to_string(shown_[row]),
                  {Anchor::kMiddle, kMuted, 11});
    drawing.fill({left, top, left + side - 1, top + kCell - 1}, kStripe);
    for (const auto& [found, samples] : scores_[shown_[row]].taken_for) {
      const double x = left + kCell * (std::ranges::find(shown_, found) - shown_.begin());
      const double depth = 0.1 + 0.9 * samples / scores_[shown_[row]].samples;
      drawing.fill({x, top, x + kCell - 1, top + kCell - 1}, shade(depth));
      drawing.write({x + kCell / 2, top + kCell / 2}, std::to_string(samples),
                    {Anchor::kMiddle, depth > 0.65 ? kWhite : kInk, 10});
    }
  }
  return drawing;
}

std::map<std::string, std::string> Confusion::files() const {
  Table pairs{2, {"label", "class", "samples"}};
  for (const int label : shown_) {
    for (const auto& [found, samples] : scores_[label].taken_for)
      pairs.rows.push_back({name(label), name(found), std::to_string(samples)});
  }
  const drawing::Drawing drawn = picture();
  return {{"classes.csv", class_table(shown_).csv()},
          {"confusion.csv", pairs.csv()},
          {"confusion.svg", drawing::svg(drawn, "Confusion matrix")},
          {"confusion.pdf", drawing::pdf(drawn, "Confusion matrix")}};
}

}  // namespace hydrate
