// Accuracy by class, and which classes are taken for which.
#pragma once

#include <map>

#include "app/drawing/drawing.hpp"
#include "app/learning/lesson.hpp"
#include "model/learning/scores.hpp"

namespace hydrate {

// It leaves out the classes that no sample has or is given.
class Confusion {
 public:
  Confusion(const Labelling& labelling, std::span<const int> found);

  std::string name(int number) const;

  Json classes_json() const;
  Json matrix_json() const;  // in the same order; null if it is very large
  void print(Printout& out) const;
  std::map<std::string, std::string> files() const;

 private:
  std::int64_t count(int label, int found) const;
  Table class_table(std::span<const int> numbers) const;
  Table matrix() const;
  drawing::Drawing picture() const;

  std::vector<std::string> names_;
  std::vector<ClassScore> scores_;
  std::vector<int> shown_;
};

}  // namespace hydrate
