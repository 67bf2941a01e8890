// Pictures into a run from pipes and cameras, and out of it with their classes.
#include "model/media/clips.hpp"
#include "testbench/tests/learning/course.hpp"

namespace hydrate::test {
namespace {

namespace fs = std::filesystem;

std::vector<Picture> pictures_of(const fs::path& file, int width, int height) {
  std::vector<Picture> pictures;
  for (const auto video = open_video(file, width, height); auto picture = video->next();)
    pictures.push_back(*picture);
  return pictures;
}

TEST_CASE("the written video has every frame, with a caption under the camera's picture") {
  const Course course;
  course.teach("enroll");
  const fs::path file = course.folder / GENERATE("out.mp4", "out.AVI", "out.mkv");
  const bool drops = file.extension() == ".mkv";
  const auto run = course.json({"run", course.clip(2, 5), "--network", course.network, "--video-out", file,
                                "--set", "camera.width=320", "--set", "camera.height=240", "--set",
                                "nnpe.units=1", "--set", drops ? "camera.fps=2600" : "camera.fps=0"});
  CHECK((run["dropped_frames"] > 0) == drops);
  CHECK(open_video(file, 8, 8)->rate() == 25);
  const std::vector<Picture> pictures = pictures_of(file, 320, 240);
  REQUIRE(pictures.size() == 12);
  const auto count = [&](int top, int rows, const auto& matches) {
    int found = 0;
    for (int i = 3 * 320 * top; i < 3 * 320 * (top + rows); i += 3) found += matches(&pictures[0].rgb[i]);
    return found;
  };
  CHECK(count(0, 100, [](auto* rgb) { return rgb[2] > rgb[0] + 60; }) > 25'000);
  CHECK(count(218, 22, [](auto* rgb) { return rgb[0] > rgb[2] + 60; }) > 30);          // the class, in yellow
  CHECK(count(218, 22, [](auto* rgb) { return rgb[0] > 180 && rgb[2] > 180; }) > 30);  // the latency
}

TEST_CASE("a video that cannot be written is refused, and leaves nothing") {
  const Course course;
  const auto write = [&](const std::string& file) {
    return course.run({"run", course.clip(0, 1), "--network", "small", "--video-out", file});
  };
  check_refused(write(course.folder / "out.txt"), {"names no kind of video"});
  check_refused(write(course.folder / "out.m3u8"), {"names no kind of video"});
  check_refused(write(course.clip(0, 1)), {"is an input"});
  CHECK(std::distance(fs::directory_iterator(course.folder.path()), {}) == 2);
}

TEST_CASE("a pipe gives the results of its file") {
  const Course course;
  const char* script = GENERATE(R"(cat "$1" | "$0" run - "${@:2}")", R"("$0" run <(cat "$1") "${@:2}")");
  const ProcessResult piped =
      course.shell(script, {course.clip(1, 1), "--network", "small", "--design", "small", "--json"});
  INFO(piped.output);
  CHECK(nlohmann::json::parse(piped.output.substr(piped.output.find('{')))["output_digest"] ==
        course.json({"run", course.clip(1, 1), "--network", "small"})["output_digest"]);
  check_refused(on_small("cosim", {"-"}), {"needs a file"});
}

TEST_CASE("a camera runs until Ctrl-C, which leaves a whole video") {
  const ScratchFolder folder;
  check_refused(on_small("run", {"/dev/null"}), {"cannot be opened as a camera"});
  const auto run = on_small("run", {"/dev/zero", "--video-out", folder / "out.mp4", "--json"},
                            {"LD_PRELOAD=" MOCK_CAMERA,
                             "ASAN_OPTIONS=verify_asan_link_order=0:detect_stack_use_after_return=0"})
                       .json();
  CHECK(run["frames"] == 6);
  CHECK(pictures_of(folder / "out.mp4", 40, 36).size() == 6);
}

}  // namespace
}  // namespace hydrate::test
