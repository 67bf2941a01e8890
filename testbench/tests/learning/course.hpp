// Labelled clips for the small network, in a folder with a cache of its own.
#pragma once

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

#include "model/base/files.hpp"
#include "model/base/process.hpp"
#include "model/media/video_writer.hpp"
#include "testbench/tests/app/program.hpp"

namespace hydrate::test {

// Of one strong colour, with a bar that moves.
inline void write_clip(const std::filesystem::path& file, int colour, int seed, int frames = 12) {
  constexpr int kWidth = 40, kHeight = 36;
  std::filesystem::create_directories(file.parent_path());
  std::mt19937 dice(10 * seed + colour);
  const unsigned strong = 210 + dice() % 15, weak = 30 + dice() % 15, start = dice() % 3;
  VideoWriter writer(file, kWidth, kHeight, 25);
  for (int frame = 0; frame < frames; ++frame) {
    Picture picture{kWidth, kHeight, Bytes(3 * kWidth * kHeight)};
    for (int i = 0; i < std::ssize(picture.rgb); ++i)
      picture.rgb[i] = (i / 3 + start + 3 * frame) % kWidth < 5 ? 128 : i % 3 == colour ? strong : weak;
    writer.write(picture);
  }
  writer.publish();
}

struct Course {
  static constexpr std::array kClasses{"red", "green", "blue"};

  Course() {
    for (int colour = 0; colour < 3; ++colour) {
      for (int group = 1; group <= 6; ++group) write_clip(clip(colour, group), colour, group);
    }
  }

  // Groups 5 and 6 are for testing.
  std::string clip(int colour, int group) const {
    return fmt::format("{0}/{1}/v_{1}_g0{2}_c01.avi", group > 4 ? test : train, kClasses.at(colour), group);
  }

  // On the small design.
  Finished run(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--design", "small"});
    return run_program(arguments, {"HYDRATE_CACHE=" + cache});
  }
  nlohmann::json json(Arguments arguments) const {
    arguments.emplace_back("--json");
    return run(arguments).json();
  }
  nlohmann::json teach(const std::string& command, Arguments more = {}) const {
    more.insert(more.begin(), {command, train, "--network", "small", "-o", network});
    return json(more);
  }

  // The script has the program as $0, and these arguments.
  ProcessResult shell(const std::string& script, const Arguments& arguments) const {
    Arguments all{"env", "HYDRATE_CACHE=" + cache, "bash", "-c", script, HYDRATE_PROGRAM};
    all.insert(all.end(), arguments.begin(), arguments.end());
    return run_process(all, folder.path());
  }

  ScratchFolder folder;
  std::string train = folder / "train", test = folder / "test", cache = folder / "cache";
  std::string network = folder / "taught.hyd";
};

}  // namespace hydrate::test
