// What the compiler's passes share.
#pragma once

#include <string_view>

#include "model/compiler/program.hpp"

namespace hydrate {

struct Builder {
  const Network& network;
  const Design& design;
  bool with_values = false;
  Program program;

  // Regions start on a 4 KiB border, so that constant and changing data never share a page.
  Address allocate(std::int64_t bytes);

  // Room for activations, padded so that whole vectors and beats may be read.
  Slots activation_slots(std::int64_t elements, std::int64_t count);

  template <typename MakeBytes>
  Address add_constant(std::int64_t bytes, MakeBytes make_bytes) {
    const Address address = allocate(bytes);
    if (with_values) program.image.push_back({address, make_bytes()});
    return address;
  }

  std::int64_t add_task(TaskInfo task);
  std::int64_t beats(std::int64_t bytes) const { return ceil_div(bytes, design.bus_bytes()); }

  // Refuses the network unless `key`, which has the value `has`, is at least `needs`.
  void require(std::string_view what, std::string_view key, std::int64_t has, std::int64_t needs) const;
  // Refuses it unless a ring can hold twice this many descriptors.
  void require_ring(std::int64_t descriptors) const;
};

void compile_cnn(Builder& builder);
// Adds the tables that all kLstm layers share, if there is one.
void prepare_steps(Builder& builder);
// Adds a kLstm layer's descriptors to the CNN's. Both its tensors lie in memory.
void compile_steps(Builder& builder, int layer, Address input, Address output);
void compile_lstm(Builder& builder);
void compile_classifier(Builder& builder);
void compile_stream(Builder& builder);

}  // namespace hydrate
