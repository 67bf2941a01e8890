#pragma once

#include <filesystem>
#include <memory>

#include "model/media/picture.hpp"

namespace hydrate {

// A video in the container that its name's extension gives, with that one's usual codec. It appears whole or
// not at all.
class VideoWriter {
 public:
  // Refuses at once a file that cannot be written.
  VideoWriter(const std::filesystem::path& path, int width, int height, double frames_a_second);
  ~VideoWriter();

  void write(const Picture& picture);
  void publish();

 private:
  class Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace hydrate
