// What the compiler makes of a network and a design: descriptors, and a memory image.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/base/numbers.hpp"
#include "model/compiler/output_part.hpp"
#include "model/design/design.hpp"
#include "model/interface/descriptor.hpp"
#include "model/network/network.hpp"

namespace hydrate {

// Buffers in memory that are used in turn.
struct Slots {
  Address base = 0;
  std::int64_t pitch = 0;
  std::int64_t count = 1;

  Address operator[](std::int64_t turn) const { return base + turn % count * pitch; }
};

// What a descriptor's tag stands for.
struct TaskInfo {
  std::string name;
  int engine = 0;
  bool loads_tables = false;            // and belongs to no frame
  int layer = 0;                        // nnpe: its place in the network
  OutputPart part;                      // nnpe: empty if it only loads, or carries its sums on
  std::optional<Address> first_weight;  // in memory
  bool projects = false;                // lstm: it outputs the input's projection
  bool continues = false;               // nnpe: it is not its layer's first
  double real_weights = 1;  // nnpe: the share of the lanes' weights that are no filling of a bundle or a pass
};

struct Segment {
  Address address = 0;
  Bytes bytes;
};

// A tensor lies whole from the start of one of the NNPE's buffers, or else in memory.
struct TensorHome {
  std::optional<int> buffer;
  Address address = 0;
};

// The result that the post-processor stores.
constexpr int kResultWords = 5;

// Descriptors refer to slot 0 of each buffer; the drivers move them to the slot whose turn it is.
struct Program {
  std::vector<TaskInfo> tasks;
  std::vector<Segment> image;  // empty where values are not computed
  Address memory_bytes = 0;
  Cycle estimated_cycles = 0;  // of the CNN, by the compiler's own rule, which it minimises

  // What nnpe.resident_rows holds.
  struct Residence {
    int layers = 0;
    std::int64_t rows = 0;
    std::int64_t rows_for_all = 0;
  } residence;

  int window = 0;
  int spacing = 1;  // these two as in Network
  int history = 0;
  int classes = 0;
  std::int64_t exemplar_bytes = 0;

  std::vector<Slots> rings;  // per engine
  Slots frames, features, projections, distances, results, exemplars;
  std::vector<Slots> hidden;  // per LSTM layer
  Address zero_state = 0;

  // Where each of outputs_of(network) lies; the last is slot 0 of `features`.
  std::vector<Address> outputs;

  std::vector<TensorHome> homes;  // per tensor

  Descriptor capture;
  std::vector<Descriptor> cnn_tables;
  std::vector<Descriptor> cnn;  // all layers', in order; an LSTM layer's are for the first LSTM engine
  std::vector<Descriptor> lstm_tables, lstm_step;  // per LSTM layer
  Descriptor warm_projection, projection;          // the first is of the features that fill the first window
  Descriptor hd_tables, hd_step;
  Descriptor rank;
};

// Refuses a network that the design is too small for, and names the key to raise.
Program compile(const Network& network, const Design& design, bool with_values);

// Of a stream, whose frames lie in `frames` and whose results go to `features`.
Descriptor batch_descriptor(const Design& design, const Program& program, std::int64_t frames);

}  // namespace hydrate
