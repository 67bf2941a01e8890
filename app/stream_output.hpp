// What the commands say of a folded stream.
#pragma once

#include "app/json.hpp"
#include "app/table.hpp"
#include "model/control/measurement.hpp"
#include "model/design/design.hpp"
#include "model/network/network.hpp"

namespace hydrate {

Table stage_table(const Design& design);
Json stream_json(const Design& design);

// From a lone frame's being on chip until its last result is.
double pipeline_latency_ms(const Design& design);

std::vector<std::string> stream_notes(const Design& design, const Network& network,
                                      const Measurement& measurement);

}  // namespace hydrate
