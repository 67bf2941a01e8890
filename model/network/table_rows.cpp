#include "model/network/table_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/network/given_sizes.hpp"
#include "model/network/naming_file.hpp"

namespace hydrate {
namespace {

constexpr int kFewestKnownNames = 3;  // that make a row a header
constexpr std::size_t kMostListed = 8;

struct Column {
  const char* name;
  std::set<std::string> spellings;  // as plain_name() gives them
  std::int64_t TableRow::*size;
  bool is_optional = false;

  std::vector<std::size_t> places_in(const CsvCells& header) const {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < header.cells.size(); ++place) {
      if (spellings.contains(plain_name(header.cells[place]))) places.push_back(place);
    }
    return places;
  }
};

// In SCALE-Sim's order, which begins with the layer's name.
using Form = std::vector<Column>;

const Form& convolution_form() {
  static const Form form{{"IFMAP Height", {"ifmapheight", "ifmaph", "h"}, &TableRow::height},
                         {"IFMAP Width", {"ifmapwidth", "ifmapw", "w"}, &TableRow::width},
                         {"Filter Height", {"filterheight", "filterh", "r"}, &TableRow::filter_height},
                         {"Filter Width", {"filterwidth", "filterw", "s"}, &TableRow::filter_width},
                         {"Channels", {"channels", "numchannels", "c"}, &TableRow::channels},
                         {"Num Filter", {"numfilter", "numfilters", "filters"}, &TableRow::filters},
                         {"Strides", {"strides", "stride", "strideheight", "strideh"}, &TableRow::stride_y},
                         {"Stride Width", {"stridewidth", "stridew"}, &TableRow::stride_x, true}};
  return form;
}

const Form& gemm_form() {
  static const Form form{{"M", {"m"}, &TableRow::height},
                         {"N", {"n"}, &TableRow::filters},
                         {"K", {"k"}, &TableRow::channels},
                         {"Batch", {"batch", "batchsize"}, &TableRow::groups, true}};
  return form;
}

const Form* form_of(const CsvCells& header) {
  for (const Form* form : {&convolution_form(), &gemm_form()}) {
    const auto is_named = [&](const Column& column) { return !column.places_in(header).empty(); };
    if (std::ranges::count_if(*form, is_named) >= kFewestKnownNames) return form;
  }
  return nullptr;
}

std::string_view cell_at(const CsvCells& line, std::size_t place) {
  return place < line.cells.size() ? line.cells[place] : std::string_view();
}

bool begins_with_digit(std::string_view cell) {
  return !cell.empty() && std::isdigit(static_cast<unsigned char>(cell[0])) != 0;
}

// As B, or hidden_2.
bool is_letters(std::string_view cell) {
  const auto belongs = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  const std::string name = plain_name(cell);
  return !begins_with_digit(cell) && std::ranges::all_of(cell, belongs) && name != "nan" && name != "inf";
}

std::optional<int> whole_number(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  const bool may_be_thousands = cell.size() > 4 && cell[cell.size() - 4] == '.';
  const double value = may_be_thousands ? 0 : decimal_number(cell).value_or(0);
  if (value < 1 || value > std::numeric_limits<int>::max() || value != std::floor(value)) return std::nullopt;
  return static_cast<int>(value);
}

std::string listed(const std::vector<std::string>& items) {
  const auto shown = std::span(items).first(std::min(items.size(), kMostListed));
  return fmt::format(
      "{}{}", fmt::join(shown, ", "),
      shown.size() < items.size() ? fmt::format(" and {} more", items.size() - shown.size()) : "");
}

class RowReader {
 public:
  RowReader(const CsvCells& header, GivenSizes& sizes)
      : header_(header), form_(*form_of(header)), sizes_(sizes) {
    place_columns();
    const auto name = std::ranges::find_if(header.cells, [](const std::string& cell) {
      return plain_name(cell).starts_with("layer") || plain_name(cell) == "name";
    });
    name_place_ = name == header.cells.end() ? 0 : name - header.cells.begin();
    if (columns_.contains(name_place_)) name_place_ = std::string::npos;
  }

  TableRows read(std::span<const CsvCells> lines) {
    for (const CsvCells& line : lines) {
      if (line.number == header_.number) continue;
      if (line.number < header_.number || is_title(line)) {
        const auto text = std::ranges::find_if_not(line.cells, &std::string::empty);
        if (text != line.cells.end()) titles_.push_back(fmt::format("{} ('{}')", line.number, *text));
        continue;
      }
      table_.layers.push_back(
          naming_place(fmt::format("row {}", line.number), [&] { return layer_in(line); }));
      find_unused_cells(line);
    }
    if (!letters_.empty())
      refuse("it gives sizes as letters: {0}; give their values with --size {1}=N", fmt::join(letters_, ", "),
             fmt::join(letters_, "=N,"));
    if (table_.layers.empty()) refuse("it has no row of sizes below its header");
    note("These rows are titles, comments or totals, and no layers", titles_);
    note("These columns are not used", {unused_columns_.begin(), unused_columns_.end()});
    note("These cells are under no heading, and are not used", stray_cells_);
    if (has_sparsity_)
      table_.notes.emplace_back("The table's sparsity is not used: nnpe.sparse prunes to 2:4 throughout.");
    return std::move(table_);
  }

 private:
  // SCALE-Sim goes by position alone, so its tables' headings may be wrong: many have IFMAP Width twice.
  void place_columns() {
    const Column* unclear = nullptr;
    bool in_order = true;
    for (std::size_t usual = 1; const Column& column : form_) {
      const std::vector<std::size_t> places = column.places_in(header_);
      if (places.size() == 1) columns_[places[0]] = &column;
      if (places.size() > 1 || (places.empty() && !column.is_optional)) unclear = unclear ? unclear : &column;
      if (!column.is_optional && !places.empty() && std::ranges::count(places, usual) == 0) in_order = false;
      ++usual;
    }
    if (unclear == nullptr) return;
    for (std::size_t usual = 1; in_order && !form_[usual - 1].is_optional; ++usual) {
      const Column* column = &form_[usual - 1];
      in_order = !cell_at(header_, usual).empty() && columns_.emplace(usual, column).first->second == column;
    }
    if (!in_order || unclear->is_optional)
      refuse("row {}: the header must name the column '{}' once", header_.number, unclear->name);
    table_.notes.push_back(fmt::format(
        "The header does not name '{}' once, so the columns are read in SCALE-Sim's order.", unclear->name));
  }

  bool is_title(const CsvCells& line) const {
    if (line.cells[0].starts_with('#') || line.cells == header_.cells) return true;
    if (const std::string name = plain_name(cell_at(line, name_place_)); name == "total" || name == "totals")
      return true;
    bool has_gap = false;
    for (const auto& [place, column] : columns_) {
      if (begins_with_digit(cell_at(line, place))) return false;
      has_gap = has_gap || (!column->is_optional && cell_at(line, place).empty());
    }
    return has_gap;
  }

  TableRow layer_in(const CsvCells& line) {
    TableRow row{.number = line.number, .name = std::string(cell_at(line, name_place_)), .stride_x = 0};
    for (const auto& [place, column] : columns_) {
      const std::string_view cell = cell_at(line, place);
      if (!cell.empty() || !column->is_optional) row.*column->size = size_in(cell, column->name);
    }
    if (row.stride_x == 0) row.stride_x = row.stride_y;
    if (&form_ == &convolution_form() && row.name.find("DP") != std::string::npos)
      row.groups = std::exchange(row.channels, 1);
    return row;
  }

  int size_in(std::string_view cell, const char* column) {
    if (cell.empty()) refuse("there is no {}", column);
    if (is_letters(cell)) {
      const std::optional<int> given = sizes_.find(std::string(cell));
      if (!given) letters_.emplace(cell);
      return given.value_or(1);
    }
    const std::optional<int> size = whole_number(std::string(cell));
    if (!size)
      refuse("{} must be a positive whole number below 2^31, in plain digits, not '{}'", column, cell);
    return *size;
  }

  void find_unused_cells(const CsvCells& line) {
    for (std::size_t place = 0; place < line.cells.size(); ++place) {
      const std::string& cell = line.cells[place];
      if (cell.empty() || place == name_place_ || columns_.contains(place)) continue;
      if (cell.starts_with('#')) return;
      const std::string_view heading = cell_at(header_, place);
      if (plain_name(heading).starts_with("sparsity")) {
        has_sparsity_ = has_sparsity_ || cell != "1:1";
      } else if (heading.empty()) {
        stray_cells_.push_back(fmt::format("'{}' in row {}", cell, line.number));
      } else {
        unused_columns_.emplace(heading);
      }
    }
  }

  void note(std::string_view what, const std::vector<std::string>& items) {
    if (!items.empty()) table_.notes.push_back(fmt::format("{}: {}.", what, listed(items)));
  }

  const CsvCells& header_;
  const Form& form_;
  GivenSizes& sizes_;
  std::map<std::size_t, const Column*> columns_;  // by place
  std::size_t name_place_ = 0;
  TableRows table_;
  std::set<std::string> letters_, unused_columns_;
  std::vector<std::string> titles_, stray_cells_;
  bool has_sparsity_ = false;
};

}  // namespace

TableRows read_table_rows(const std::filesystem::path& path, const std::vector<std::string>& sizes) {
  GivenSizes given(sizes);
  auto lines = read_headed_rows(path, [](const CsvCells& line) { return form_of(line) != nullptr; });
  return naming_file(path, [&] {
    if (!lines) {
      refuse(
          "it has no header of a layer table: either 'Layer name, IFMAP Height, IFMAP Width, Filter Height, "
          "Filter Width, Channels, Num Filter, Strides' or 'Layer, M, N, K'");
    }
    for (CsvCells& line : lines->filled) std::ranges::transform(line.cells, line.cells.begin(), trimmed);
    TableRows table = RowReader(lines->filled[lines->header], given).read(lines->filled);
    given.refuse_unused();
    return table;
  });
}

}  // namespace hydrate
