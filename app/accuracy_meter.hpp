// The accuracy that a network has on each of many designs.
#pragma once

#include <map>
#include <mutex>
#include <tuple>

#include "model/catalogue/catalogue.hpp"
#include "model/design/design.hpp"
#include "model/learning/features.hpp"

namespace hydrate {

// Of a design, only the camera's size and hd.dimensions change a value. May be used from many threads.
class AccuracyMeter {
 public:
  // Refuses a network that is not trained, and data that does not suit it.
  AccuracyMeter(const NetworkRequest& request, const std::filesystem::path& data, const Progress& progress);

  double on(const Design& design, const Progress& progress = no_progress) const;

  std::vector<std::string> notes() const;
  std::string digest() const { return digest_of(material_); }  // of the data

 private:
  Network network_;
  Material material_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<int, int>, std::vector<Steps>>
      inputs_;                                                 // of the classifier, by the pictures' size
  mutable std::map<std::tuple<int, int, int>, double> known_;  // and by the dimensions
};

}  // namespace hydrate
