#include <catch2/catch.hpp>
#include <numeric>

#include "model/import/accuracy.hpp"
#include "model/import/calibration.hpp"
#include "model/import/data_set.hpp"
#include "model/import/input_format.hpp"
#include "testbench/tests/import/tiny_resnet.hpp"
#include "testbench/tests/media/recordings.hpp"

namespace hydrate::test {
namespace {

using Catch::Contains;
using namespace std::string_literals;

Network taking(const Shape& frame, bool pictures = true) {
  return {.frame = {frame}, .takes_pictures = pictures};
}

int first_colour(const Sample& sample) { return std::get<Picture>(sample).rgb[0]; }

}  // namespace

TEST_CASE("calibration takes every image, spreads the rest over a clip, and lists what it skips") {
  const ScratchFolder folder;
  std::filesystem::create_directories(folder / "deep/er");
  write_grey_clip(folder / "deep/er/still.y4m", {255});
  std::vector<int> levels(200);
  std::iota(levels.begin(), levels.end(), 0);
  write_grey_clip(folder / "deep/clip.y4m", levels);
  write_file(folder / "notes.md", "words");
  std::filesystem::create_symlink(folder / "gone", folder / "link");

  const Calibration found = load_calibration(folder.path(), taking({8, 8, 3}), 5);
  CHECK(found.stills == 1);
  CHECK(found.clips == 1);
  CHECK(found.is_scant());
  CHECK(found.unused == 0);
  REQUIRE(found.samples.size() == 5);
  CHECK(first_colour(found.samples[0]) == 255);
  for (int quarter = 0; quarter < 4; ++quarter)
    CHECK(first_colour(found.samples[1 + quarter]) / 50 == quarter);
  REQUIRE(found.skipped.size() == 2);
  CHECK_THAT(found.skipped[0], Contains("link: is not a plain file"));
  CHECK_THAT(found.skipped[1], Contains("notes.md: cannot be decoded"));
}

TEST_CASE("calibration counts the files beyond its limit, and refuses a folder without pictures") {
  const ScratchFolder folder;
  const auto loading = [](const std::filesystem::path& path) {
    return refusal([&] { load_calibration(path, taking({8, 8, 3}), 9); });
  };
  CHECK_THAT(loading(folder / "absent"), Contains("absent: cannot be read"));
  CHECK_THAT(loading(folder.path()), Contains("holds no image or clip"));
  for (int i = 0; i < 7; ++i) write_grey_clip(folder / fmt::format("{}.y4m", i), {i});
  const Calibration found = load_calibration(folder.path(), taking({8, 8, 3}), 3);
  CHECK(found.samples.size() == 3);
  CHECK(found.unused == 4);
}

TEST_CASE("photos are mirrored if most of them fit, and grey pictures never") {
  Calibration found{.samples = {Picture{2, 1, {1, 2, 3, 4, 5, 6}}}};
  add_mirror_images(found, taking({1, 2, 1}), 9);
  add_mirror_images(found, taking({1, 2, 3}), 1);
  CHECK(found.samples.size() == 1);
  add_mirror_images(found, taking({1, 2, 3}), 9);
  CHECK(std::get<Picture>(found.samples.at(1)).rgb == Bytes{4, 5, 6, 1, 2, 3});
}

TEST_CASE("labels are read as spreadsheets and scripts write them") {
  const ScratchFolder folder;
  write_file(folder / "a.jpg", "");
  write_file(folder / "b, c.jpg", "");
  write_file(folder / "labels.csv",
             GENERATE("file;label\na.jpg;3\nb, c.jpg;0\n", "file\tlabel\na.jpg\t3\nb, c.jpg\t0\n",
                      "file,label\na.jpg,3\n\"b, c.jpg\",0",
                      "\xEF\xBB\xBF"
                      "File, Label\r\na.jpg, 3\r\n\r\n\"b, c.jpg\",0\r\n,\r\n",
                      "Test set\n\n,label,note,file\n0,3.0,\"two\nlines\",a.jpg\n1,0.0,,\"b, c.jpg\"\n"));
  const DataSet data = read_data_set(folder / "labels.csv", taking({8, 8, 3}), 4);
  CHECK(data.files == std::vector{folder / "a.jpg", folder / "b, c.jpg"});
  CHECK(data.labels == std::vector{3, 0});
}

TEST_CASE("a bad table of labels is refused with its row") {
  const ScratchFolder folder;
  write_file(folder / "a.jpg", "");
  const auto [contents, cause] = GENERATE(table<const char*, const char*>({
      {"", "a header that names the columns file and label"},
      {"a.jpg,1\n", "a header that names the columns file and label"},
      {"file,label,label\n", "row 1: two columns are named label"},
      {"file,label\n", "no rows below its header"},
      {"file,label\r\n\r\na.jpg,4\r\n", "row 3: label '4' is not a class number from 0 to 3"},
      {"file,label\na.jpg,1.5\n", "row 2: label '1.5'"},
      {"file,label\na.jpg,cat\n", "row 2: label 'cat'"},
      {"file,label\na.jpg\n", "row 2: there is no label"},
      {"file,label\nb.jpg,1\n", "row 2: there is no file"},
      {"file,label,note\na.jpg,1,\"open\na.jpg,2,\n", "row 2: a quotation mark"},
  }));
  write_file(folder / "labels.csv", contents);
  CHECK_THAT(refusal([&] { read_data_set(folder / "labels.csv", taking({8, 8, 3}), 4); }), Contains(cause));
}

TEST_CASE("a row's label is in the column of that name, or else in the last") {
  const ScratchFolder folder;
  write_file(folder / "rows.csv",
             GENERATE("0.5,2,1\n-1,4,0\n", "Label;a;b\n1;0,5;2\n0;-1;4\n",
                      ",a,b,class\n0,0.5,2,1.0\n1,-1,4,0.0\n", "\u6E29\u5EA6,b,kind\n0.5,2,1\n-1,4,0\n"));
  for (const std::optional<int> classes : {std::optional(2), std::optional<int>()}) {
    const DataSet data = read_data_set(folder / "rows.csv", taking({1, 1, 2}, false), classes);
    REQUIRE(data.size() == 2);
    CHECK(std::get<Floats>(data.samples[0]) == Floats{0.5, 2});
    CHECK(std::get<Floats>(data.samples[1]) == Floats{-1, 4});
    CHECK(data.labels == (classes ? std::vector{1, 0} : std::vector<int>{}));
  }
}

TEST_CASE("rows may be a sequence's steps or a picture's pixels, and others are refused") {
  const ScratchFolder folder;
  const auto read = [&](const std::string& text, const Network& network, std::optional<int> classes) {
    write_file(folder / "rows.csv", text);
    return read_data_set(folder / "rows.csv", network, classes);
  };
  const DataSet steps = read("5,6\n7,8\n9,9\n", taking({2, 1, 2}, false), std::nullopt);
  CHECK(std::get<Floats>(steps.samples.at(0)) == Floats{5, 6, 7, 8});
  CHECK_THAT(steps.notes.at(0), Contains("last row is left out"));
  CHECK(first_colour(read("200,0,0,9,1\n", taking({2, 2, 1}), 2).samples.at(0)) == 200);

  const auto cause = [&](const std::string& text) {
    return refusal([&] { read(text, taking({1, 1, 2}, false), 2); });
  };
  CHECK_THAT(cause("5,6\n"), Contains("no column of labels"));
  CHECK_THAT(cause("5,6,7,1\n"), Contains("have 4 numbers, but the network takes 2"));
  CHECK_THAT(cause("5,6,1\n5,6,2\n"), Contains("row 2: label '2'"));
  CHECK_THAT(cause("label,inputs\n1,6,0\n"), Contains("its header has 2 cells, but its rows have 3"));
  std::string label_first;
  for (int row = 0; row < 100; ++row) label_first += fmt::format("{},9,0\n", row % 2);
  CHECK_THAT(cause(label_first), Contains("every row ends in 0"));
  CHECK_THAT(refusal([&] {
               read(label_first, taking({1, 1, 2}, false), std::nullopt);
             }),
             Contains("every row ends in 0"));
  CHECK_THAT(cause("1,6,0.5\n"), Contains("the last holds no class numbers"));
  std::string numbered;
  for (int row = 1; row < 10; ++row) numbered += fmt::format("{},9,{}\n", row, row % 2);
  CHECK_THAT(cause(numbered), Contains("the first counts the rows"));
}

TEST_CASE("only a network whose largest score is its class has an accuracy") {
  Network network = taking({1, 1, 2}, false);
  network.layers.push_back({.output = {{1, 1, 3}}});
  network.host_nodes = {"prob (Softmax)"};
  CHECK(count_classes(network) == 3);
  network.host_nodes = {"pick (ArgMin)"};
  CHECK_THAT(refusal([&] { count_classes(network); }), Contains("pick (ArgMin)"));
  network.layers[0].output.shape = {2, 1, 3};
  CHECK_THAT(refusal([&] { count_classes(network); }), Contains("not one score for each"));
}

TEST_CASE("a folder of IDX files gives its training set to calibrate on, and its test set with labels") {
  const ScratchFolder folder;
  const std::string two_pictures = "\0\0\10\3\0\0\0\2\0\0\0\1\0\0\0\2"s;
  write_file(folder / "train-images-idx3-ubyte", two_pictures + "aaaa");
  write_file(folder / "t10k-images.idx3-ubyte", two_pictures + "bc\xFF\0"s);
  write_file(folder / "t10k-labels.idx1-ubyte", "\0\0\10\1\0\0\0\2\1\0"s);
  const Network grey = taking({1, 2, 1});
  CHECK(first_colour(load_calibration(folder.path(), grey, 9).samples.at(1)) == 'a');
  const DataSet data = read_data_set(folder.path(), grey, 2);
  CHECK(std::get<Picture>(data.samples.at(0)).rgb == Bytes{'b', 'b', 'b', 'c', 'c', 'c'});
  CHECK(data.labels == std::vector{1, 0});
  CHECK(std::get<Floats>(read_data_set(folder.path(), taking({1, 1, 2}, false), 2).samples.at(1)) ==
        Floats{1, 0});

  CHECK_THAT(refusal([&] {
               read_data_set(folder.path(), taking({2, 2, 1}), 2);
             }),
             Contains("have 2x1 pixels"));
  write_file(folder / "t10k-labels.idx1-ubyte", "\0\0\10\1\0\0\0\1\1"s);
  CHECK_THAT(refusal([&] { read_data_set(folder.path(), grey, 2); }), Contains("1 labels for 2 pictures"));
  write_file(folder / "t10k-images.idx3-ubyte", two_pictures + "b");
  CHECK_THAT(refusal([&] { read_data_set(folder.path(), grey, 2); }), Contains("its header says 4"));
}

TEST_CASE("a picture's format is chosen, or else assumed by its colours and size") {
  const auto settled = [](const Network& outline, const InputChoices& choices = {}) {
    FloatNetwork network{outline};
    settle_input(network, choices);
    return network;
  };
  const Network photos = taking({224, 224, 3});
  CHECK(settled(photos).outline.photo == PhotoSize{256, 256});
  CHECK(settled(photos).input.mean[0] == 0.485);
  CHECK(!settled(taking({32, 32, 3})).outline.photo);
  CHECK(settled(taking({28, 28, 1})).input.spread[0] == 1);
  const FloatNetwork chosen = settled(photos, {.mean = {127.5}, .scale = 255, .photo_side = 232});
  CHECK(chosen.input.mean[2] == 0.5);
  CHECK(chosen.input.spread[2] == 1.0 / 255);
  CHECK(chosen.outline.photo == PhotoSize{232, 232});

  CHECK_THAT(refusal([&] { settled(photos, {.mean = {124}}); }), Contains("add --input-scale 255"));
  CHECK_THAT(refusal([&] { settled(photos, {.spread = {0}}); }), Contains("--std: must be from"));
  CHECK_THAT(refusal([&] { settled(photos, {.spread = {1, 1}}); }), Contains("--std: has 2 values"));
  CHECK_THAT(refusal([&] { settled(photos, {.photo_side = 200}); }), Contains("--photo"));
  CHECK_THAT(refusal([&] { settled(taking({1, 1, 2}, false), {.scale = 2}); }), Contains("rows of numbers"));
}

}  // namespace hydrate::test
