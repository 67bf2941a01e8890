#include "app/explore/journal.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "app/explore/results_json.hpp"
#include "model/base/error.hpp"

namespace hydrate {
namespace {

constexpr int kJournalFormat = 1;
constexpr const char* kFinished = "finished_budget";

// A line without its break was cut short, or is still being written.
bool whole_line(std::istream& file, std::string& line) { return std::getline(file, line) && !file.eof(); }

std::string line_of(const PointRecord& record) {
  Json breaches = Json::array();
  for (const auto& [what, needed, allowed, reason] : record.breaches)
    breaches.push_back({{"what", what}, {"needed", needed}, {"allowed", allowed}, {"reason", reason}});
  return one_line({{"index", record.point},
                   {"simulated", record.simulated},
                   {"fits", record.fits},
                   {"figures", record.figures},
                   {"breaches", breaches}});
}

std::optional<PointRecord> record_of(const std::string& line) {
  try {
    const Json json = Json::parse(line);
    PointRecord record{json.at("index"), json.at("simulated"), json.at("fits"), json.at("figures")};
    for (const Json& breach : json.at("breaches"))
      record.breaches.push_back(
          {breach.at("what"), breach.at("needed"), breach.at("allowed"), breach.at("reason")});
    return record;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::optional<std::int64_t> finished_budget_of(const std::string& line) {
  const Json json = Json::parse(line, nullptr, false);
  if (!json.contains(kFinished) || !json[kFinished].is_number_integer()) return std::nullopt;
  return json[kFinished].get<std::int64_t>();
}

}  // namespace

Journal::Journal(std::filesystem::path path, const Fingerprint& inputs)
    : path_(std::move(path)),
      header_(one_line({{"format", kJournalFormat}, {"inputs", inputs}})),
      out_(std::fopen(path_.c_str(), "ae"),
           std::fclose) {  // "e": a child that outlives us must not keep the lock
  if (!out_) refuse("{}: cannot be written: {}", path_.string(), std::strerror(errno));
  if (flock(fileno(out_.get()), LOCK_EX | LOCK_NB) != 0) {
    refuse("{}: {}", path_.string(),
           errno == EWOULDBLOCK ? "another run is using this folder; wait for it, or choose another --out"
                                : fmt::format("cannot be locked: {}", std::strerror(errno)));
  }

  in_.open(path_, std::ios::binary);
  std::string line;
  const bool has_header = whole_line(in_, line);
  if (has_header ? line != header_ : !header_.starts_with(line)) refuse_header(line);
  for (size_ = has_header ? std::ssize(line) + 1 : 0; whole_line(in_, line); size_ += std::ssize(line) + 1) {
    if (const auto record = record_of(line)) {
      note(*record);
    } else if (const auto budget = finished_budget_of(line)) {
      finished_budget_ = *budget;
    } else {
      ++damaged_lines_;
    }
  }
  std::filesystem::resize_file(path_, size_);
  if (!has_header) append(header_);
}

void Journal::refuse_header(const std::string& line) const {
  const Json header = Json::parse(line, nullptr, false);
  if (!header.contains("inputs") || !header.contains("format") || header["format"] != kJournalFormat)
    refuse("{}: not a journal that this program reads; choose another --out", path_.string());
  const Json now = Json::parse(header_)["inputs"];
  std::vector<std::string> changed;
  for (const auto& [name, hash] : now.items()) {
    if (header["inputs"].contains(name) && header["inputs"][name] != hash) changed.push_back(name);
  }
  refuse(
      "{}: these results cannot be resumed, since {} changed. They are untouched: choose another --out, or "
      "remove the folder",
      path_.parent_path().string(),
      changed.empty() ? "the inputs" : fmt::to_string(fmt::join(changed, " and ")));
}

void Journal::check_budget(std::int64_t budget) const {
  if (budget >= finished_budget_) return;
  refuse(
      "{}: these results need a search.budget of at least {}, and the sweep has {}. They are untouched: "
      "raise it, or choose another --out",
      path_.parent_path().string(), finished_budget_, budget);
}

void Journal::finish(std::int64_t budget) {
  if (budget <= finished_budget_) return;
  finished_budget_ = budget;
  append(one_line({{kFinished, budget}}));
}

void Journal::append(const std::string& line) {
  if (std::fputs((line + '\n').c_str(), out_.get()) < 0 || std::fflush(out_.get()) != 0)
    refuse("{}: cannot be written: {}", path_.string(), std::strerror(errno));
  size_ += std::ssize(line) + 1;
}

// Of the line that begins at the file's present size.
void Journal::note(const PointRecord& record) {
  entries_.push_back({record.point, static_cast<std::uint64_t>(size_), 0});
  simulations_ += record.simulated ? 1 : 0;
}

void Journal::add(const PointRecord& record) {
  note(record);
  append(line_of(record));
}

void Journal::absorb(const std::filesystem::path& other, std::int64_t& offset) {
  std::ifstream file(other, std::ios::binary);
  std::string line;
  if (!whole_line(file, line) || line != header_) return;
  offset = std::max(offset, std::ssize(line) + 1);
  for (file.seekg(offset); whole_line(file, line); offset += std::ssize(line) + 1) {
    if (const auto record = record_of(line)) add(*record);
  }
}

// A point is there twice where a kill came between absorbing a task's journal and removing it.
void Journal::settle() {
  if (sorted_ == records()) return;
  std::ranges::sort(entries_.begin() + sorted_, entries_.end(), {}, &Line::point);
  std::ranges::inplace_merge(entries_, entries_.begin() + sorted_, {}, &Line::point);
  const auto same = [](const Line& one, const Line& other) { return one.point == other.point; };
  entries_.erase(std::unique(entries_.begin(), entries_.end(), same), entries_.end());
  sorted_ = records();
}

Journal::Line* Journal::find(PointIndex point) {
  settle();
  const auto found = std::ranges::lower_bound(entries_, point, {}, &Line::point);
  return found != entries_.end() && found->point == point ? &*found : nullptr;
}

Journal::Line& Journal::entry(PointIndex point) {
  Line* found = find(point);
  if (!found) throw std::logic_error("a visited point is not in the journal");
  return *found;
}

bool Journal::was_visited(PointIndex point) {
  const Line* found = find(point);
  return found && found->visited != 0;
}

PointRecord Journal::read(PointIndex point) {
  in_.clear();
  in_.seekg(static_cast<std::streamoff>(entry(point).offset));
  std::string line;
  std::getline(in_, line);
  auto record = record_of(line);
  if (!record || record->point != point) refuse("{}: it was changed while in use", path_.string());
  return std::move(*record);
}

void Journal::for_each_visited(const std::function<void(const PointRecord&)>& take) {
  settle();
  for (const Line& line : entries_) {
    if (line.visited != 0) take(read(line.point));
  }
}

}  // namespace hydrate
