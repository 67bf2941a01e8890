#include "model/media/clips.hpp"

#include <xxhash.h>

#include <catch2/catch.hpp>
#include <cstdlib>

#include "model/base/error.hpp"
#include "testbench/tests/media/encoder.hpp"
#include "testbench/tests/media/local_server.hpp"
#include "testbench/tests/media/recordings.hpp"
#include "testbench/tests/support.hpp"

namespace hydrate::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Catch::Contains;
using Colour = std::array<int, 3>;

constexpr Colour kWhite{255, 255, 255};
constexpr Colour kBlack{0, 0, 0};

std::vector<Picture> frames_of(const fs::path& path, int width = 16, int height = 16) {
  std::vector<Picture> frames;
  const auto clip = open_video(path, width, height);
  while (auto frame = clip->next()) frames.push_back(std::move(*frame));
  CHECK_FALSE(clip->next());
  return frames;
}

bool shows(const Picture& picture, int x, int y, const Colour& colour) {
  const auto near = [](int wanted, int found) { return std::abs(wanted - found) <= 4; };
  return std::equal(colour.begin(), colour.end(), &picture.rgb.at(3 * (y * picture.width + x)), near);
}

std::string refusal(const fs::path& path) {
  try {
    frames_of(path);
  } catch (const InputError& error) {
    CHECK_THAT(error.what(), Catch::StartsWith(path.string() + ": "));
    return error.what();
  }
  return "accepted";
}

double mean_difference(const Picture& a, const Picture& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.rgb.size(); ++i) sum += std::abs(a.rgb[i] - b.rgb[i]);
  return sum / static_cast<double>(a.rgb.size());
}

}  // namespace

TEST_CASE("an image of the right size comes out unchanged, whatever its name") {
  const ScratchFolder folder;
  const Picture picture = generated_clip(21, 13)->next().value_or(Picture{});
  const std::string name = GENERATE("plain.ppm", "frame%03d.ppm", "a b*.ppm", "http:x", "pipe:0");
  write_ppm(folder / name, picture);
  const fs::path before = fs::current_path();
  fs::current_path(folder.path());
  const auto frames = frames_of(name, 21, 13);
  fs::current_path(before);
  REQUIRE(frames.size() == 1);
  CHECK(frames[0].rgb == picture.rgb);
}

TEST_CASE("a wide greyscale image is cut about its centre") {
  const ScratchFolder folder;
  std::string image = "P5 48 16 255\n";
  for (int y = 0; y < 16; ++y) image += std::string(12, '\0') + std::string(24, 30) + std::string(12, '\xFF');
  write_file(folder / "wide.pgm", image);
  CHECK(frames_of(folder / "wide.pgm", 8, 8).at(0).rgb == Bytes(192, 30));
}

TEST_CASE("every frame is delivered, in order") {
  const ScratchFolder folder;
  write_grey_clip(folder / "steps.y4m", {10, 200, 90});
  std::vector<int> levels;
  for (const Picture& frame : frames_of(folder / "steps.y4m")) levels.push_back(frame.rgb[0]);
  CHECK(levels == std::vector{10, 200, 90});

  for (const char* name : {"delayed.mp4", "delayed.mkv", "delayed.avi"}) {
    encode(folder / name, {.b_frames = 2});
    CHECK(frames_of(folder / name).size() == 20);
  }
}

TEST_CASE("the colour range and matrix are the file's") {
  const ScratchFolder folder;
  write_grey_clip(folder / "limited.y4m", {16, 235}, "LIMITED");
  CHECK(shows(frames_of(folder / "limited.y4m").at(0), 8, 8, kBlack));
  CHECK(shows(frames_of(folder / "limited.y4m").at(1), 8, 8, kWhite));

  encode(folder / "601.mkv", {.codec = AV_CODEC_ID_FFV1, .yuv = {81, 90, 240}});
  encode(folder / "709.mkv", {.codec = AV_CODEC_ID_FFV1, .yuv = {63, 102, 240}, .matrix = AVCOL_SPC_BT709});
  for (const char* name : {"601.mkv", "709.mkv"})
    CHECK(shows(frames_of(folder / name).at(0), 8, 8, {255, 0, 0}));
}

TEST_CASE("pixels that are not square are stretched") {
  const ScratchFolder folder;
  encode(folder / "narrow.mp4", {.pixel_shape = {1, 2}});
  const Picture picture = frames_of(folder / "narrow.mp4", 32, 32).at(0);
  CHECK(shows(picture, 4, 12, kWhite));
  CHECK(shows(picture, 12, 12, kBlack));
}

TEST_CASE("a clip is turned as its metadata says") {
  const ScratchFolder folder;
  const auto [degrees, width, height, x, y] = GENERATE(table<double, int, int, int, int>(
      {{0, 64, 32, 4, 4}, {90, 32, 64, 27, 4}, {180, 64, 32, 59, 27}, {270, 32, 64, 4, 59}}));
  encode(folder / "turned.mp4", {.clockwise_degrees = degrees});
  CHECK(shows(frames_of(folder / "turned.mp4", width, height).at(0), x, y, kWhite));
}

TEST_CASE("a photograph is turned as its EXIF orientation says") {
  const ScratchFolder folder;
  const auto [orientation, x, y] = GENERATE(table<char, int, int>(
      {{1, 4, 4}, {2, 59, 4}, {3, 59, 27}, {4, 4, 27}, {5, 4, 4}, {6, 27, 4}, {7, 27, 59}, {8, 4, 59}}));
  encode(folder / "plain.mjpeg", {.codec = AV_CODEC_ID_MJPEG, .frames = 1});
  std::string exif =
      "\xFF\xE1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s;
  exif.append(1, orientation).append(6, '\0');
  write_file(folder / "photo.jpg", read_file(folder / "plain.mjpeg").insert(2, exif));
  const int width = orientation < 5 ? 64 : 32;
  CHECK(shows(frames_of(folder / "photo.jpg", width, 96 - width).at(0), x, y, {235, 235, 235}));
}

TEST_CASE("a file that is not a video is refused with the cause") {
  const ScratchFolder folder;
  const auto refusal_of = [&](const char* name, const std::string& contents) {
    write_file(folder / name, contents);
    return refusal(folder / name);
  };
  std::string prose;
  for (int line = 0; line < 100; ++line) prose += "These are words, and not a film.\n";
  CHECK_THAT(refusal(folder / "absent.mp4"), Contains("No such file"));
  CHECK_THAT(refusal(folder.path()), Contains("is a folder"));
  CHECK_THAT(refusal_of("empty.mp4", ""), Contains("is empty"));
  CHECK_THAT(refusal_of("notes.txt", prose), Contains("is text"));
  CHECK_THAT(refusal_of("notes.mp4", prose), Contains("cannot be decoded"));
  CHECK_THAT(refusal_of("notes.jpg", prose), Contains("cannot be decoded"));
  CHECK_THAT(refusal_of("sound.au",
                        ".snd\0\0\0\x18\0\0\x01\0\0\0\0\x02\0\0\x1F\x40\0\0\0\x01"s + std::string(256, 1)),
             Contains("has no video stream"));
  CHECK_THAT(refusal_of("nothing.y4m", "YUV4MPEG2 W16 H16 F25:1 C444\n"), Contains("holds no frames"));
}

TEST_CASE("a playlist opens no connection") {
  const ScratchFolder folder;
  const LocalServer server({});
  write_file(folder / "list.m3u8",
             fmt::format("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}/part.ts\n#EXT-X-ENDLIST\n",
                         server.address()));
  CHECK_THAT(refusal(folder / "list.m3u8"), Contains("cannot be decoded"));
  CHECK_THAT(refusal(server.address() + "/clip.mp4"), Contains("No such file"));
  CHECK(server.requests() == 0);
}

TEST_CASE("a file that is cut short is refused") {
  const ScratchFolder folder;
  const fs::path path = folder / GENERATE("cut.avi", "cut.mkv", "cut.mp4", "cut.mjpeg");
  const bool is_still = path.extension() == ".mjpeg";
  encode(path, {.codec = AV_CODEC_ID_MJPEG, .frames = is_still ? 1 : 200});
  const std::string whole = read_file(path);
  write_file(path, whole.substr(0, is_still ? whole.size() - 20 : whole.size() / 2));
  CHECK_THAT(refusal(path), Contains("cannot be decoded"));
}

TEST_CASE("raw frames that end within a frame are refused") {
  const ScratchFolder folder;
  write_grey_clip(folder / "cut.y4m", {1, 2, 3});
  fs::resize_file(folder / "cut.y4m", fs::file_size(folder / "cut.y4m") - 100);
  CHECK_THAT(refusal(folder / "cut.y4m"), Contains("frame 3 cannot be decoded: the file is cut short"));
}

TEST_CASE("a damaged frame is refused by its number") {
  const ScratchFolder folder;
  encode(folder / "clip.avi");
  std::string clip = read_file(folder / "clip.avi");
  std::size_t frame_start = 0;
  for (int frame = 0; frame < 13; ++frame) frame_start = clip.find("\0\0\x01\xB6"s, frame_start + 1);
  write_file(folder / "clip.avi", clip.replace(frame_start + 8, 12, 12, '\0'));
  CHECK_THAT(refusal(folder / "clip.avi"), Contains("frame 13 cannot be decoded"));
}

TEST_CASE("real clips decode whole") {
  const auto clips = outside_data("clips");
  if (!clips) return;
  CHECK(frames_of(*clips / "v_Diving_g01_c01.avi").size() == 259);
  CHECK(frames_of(*clips / "v_JumpingJack_g01_c01.avi").size() == 93);
  CHECK(frames_of(*clips / "v_PushUps_g01_c01.avi").size() == 56);
}

TEST_CASE("a generated clip moves, and changes its scene every third frame") {
  const int side = GENERATE(8, 33, 224);
  const auto clip = generated_clip(side, side);
  Picture last = clip->next().value_or(Picture{});
  double within_scenes = 0, between_scenes = 0;
  for (int frame = 1; frame <= 30; ++frame) {
    Picture picture = clip->next().value_or(Picture{});
    REQUIRE(std::ssize(picture.rgb) == 3 * side * side);
    CHECK(picture.rgb != last.rgb);
    (frame % 3 == 0 ? between_scenes : within_scenes) += mean_difference(picture, last);
    last = std::move(picture);
  }
  CHECK(between_scenes / 10 > 1.5 * within_scenes / 20);
}

TEST_CASE("a generated clip depends on its seed alone") {
  const auto digest = [](std::uint32_t seed) {
    const Picture picture = generated_clip(64, 48, seed)->next().value_or(Picture{});
    return XXH32(picture.rgb.data(), picture.rgb.size(), 0);
  };
  CHECK(digest(1) == 0xEC0EDC9C);
  CHECK(digest(2) != digest(1));
}

}  // namespace hydrate::test
