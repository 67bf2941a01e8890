// The HyDRATE paper's figures (its abstract, Table 2 and section V), beside the model's.
#pragma once

#include <string>
#include <vector>

#include "app/report/comparison.hpp"
#include "model/network/network.hpp"

namespace hydrate {

constexpr double kClaimTolerance = 1.25;  // a factor, either way

struct Claim {
  std::string what;
  std::string unit;
  double paper = 0;
  Ranged model;
  std::string reason;
  bool paper_is_least = false;  // the paper says "more than"
  bool assumed = false;         // the model's figure takes a result of the paper's as an input

  // Only the model's central figure counts, so a wide range gains nothing.
  bool agrees() const;
  const char* verdict() const { return assumed ? "assumed" : agrees() ? "reproduced" : "not reproduced"; }
};

// ResNet-50, the LSTM and the classifier at the paper's sizes, whatever their weights.
bool is_paper_workload(const Network& network);

// Those whose designs are in the comparison as shipped. None for another workload.
std::vector<Claim> paper_claims(const Comparison& comparison);

}  // namespace hydrate
