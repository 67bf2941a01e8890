// How accuracy answers to the hypervectors' length, to noise, to bit flips and to the bit loss.
#pragma once

#include "app/learning/lesson.hpp"

namespace hydrate {

struct Curve {
  std::string name;
  std::vector<std::vector<double>> trials;  // for each value of the study; empty where it has no point
  bool is_papers = false;
};

struct Chart {
  std::string figure, unit;  // "accuracy", "%"
  std::vector<Curve> curves;
};

struct StudyResult {
  std::vector<Chart> charts;
  std::vector<std::string> notes;
};

struct StudyInputs {
  const Lesson& lesson;
  const Material& check;
  std::vector<double> values;
  int repeats = 1;
  const training::Request& training;
  const Progress& progress;
};

struct Study {
  const char* name;
  const char* axis;  // what the values are, with their unit
  bool logarithmic;
  std::vector<double> usual_values;
  double least, most;
  StudyResult (*run)(const StudyInputs& inputs);
  bool trains = false;
};

const std::vector<Study>& studies();

}  // namespace hydrate
