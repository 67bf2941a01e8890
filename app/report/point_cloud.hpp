// The points of a Pareto plot on one network, stored by column so that a large sweep stays small.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/explore/results.hpp"
#include "app/report/comparison.hpp"

namespace hydrate {

// Numbers each distinct string in the order in which it is first met.
class Vocabulary {
 public:
  int number(const std::string& word);
  int find(const std::string& word) const;  // past the last, for one that it has not met
  const std::vector<std::string>& words() const { return words_; }

 private:
  std::map<std::string, int> numbers_;
  std::vector<std::string> words_;
};

// The page's script knows this order. kBeside is a report's design among a sweep's points.
enum class Standing { kDominated, kInfeasible, kFront, kBeside };

struct CloudPoint {
  std::string name;
  std::int64_t number = 0;  // in the sweep; 0 for a design of the report
  Standing standing = Standing::kDominated;
  int front = 0;                // that it competes for, among the cloud's words
  std::vector<int> texts;       // by column, among the cloud's words; -1 for none
  std::vector<double> figures;  // by column; NaN for none

  double figure(int column) const;
};

// Past it a page grows slow, so the points that are on no front are sampled evenly.
constexpr std::size_t kMostCloudPoints = 100'000;

struct PointCloud {
  std::string network;
  Vocabulary text_columns, figure_columns, words;
  std::vector<CloudPoint> points;
  std::int64_t sweep_points = 0;  // that the sweep has on this network
  std::int64_t unsimulated = 0;   // of those; they are not among the points
  std::int64_t stride = 1;        // of the sample
  std::size_t sampled = 0;

  void add(const SweepPoint& point);
  // After the sweep's points. Without any, the designs have fronts of their own, in latency and energy.
  void add(const Comparison& comparison);

  std::string text(const CloudPoint& point, const std::string& column) const;
  std::string json() const;
};

// "Latency (ms)" for latency_ms.
std::string figure_title(const std::string& name);

}  // namespace hydrate
