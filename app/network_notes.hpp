// What a reader of any figure should know about the network behind it.
#pragma once

#include <string>
#include <vector>

#include "model/design/design.hpp"
#include "model/network/network.hpp"

namespace hydrate {

struct PartOrigin {
  const char* key;  // as Origin names it
  const char* title;
  std::string origin;
};

// Of the parts that the network has.
std::vector<PartOrigin> origins_of(const Network& network);
// "CNN: seeded; LSTM: seeded; exemplars: seeded"
std::string origins_text(const Network& network);

// Of a video pipeline that has learnt its classes.
std::optional<PhotoSize> taught_camera(const Network& network);
// Empty unless the design has another.
std::string camera_note(const Network& network, const Design& design);

// Sentences on what runs on the host, and on what was assumed in reading the network.
std::vector<std::string> notes_on_network(const Network& network);

}  // namespace hydrate
