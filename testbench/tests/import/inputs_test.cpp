#include <catch2/catch.hpp>
#include <numeric>

#include "model/import/calibration.hpp"
#include "model/import/labels.hpp"
#include "testbench/tests/import/tiny_resnet.hpp"
#include "testbench/tests/media/recordings.hpp"

namespace hydrate::test {

using Catch::Contains;

TEST_CASE("calibration takes every image, spreads the rest over a clip, and lists what it skips") {
  const ScratchFolder folder;
  std::filesystem::create_directories(folder / "deep/er");
  write_grey_clip(folder / "deep/er/still.y4m", {255});
  std::vector<int> levels(200);
  std::iota(levels.begin(), levels.end(), 0);
  write_grey_clip(folder / "deep/clip.y4m", levels);
  write_file(folder / "notes.md", "words");
  std::filesystem::create_symlink(folder / "gone", folder / "link");

  const Calibration found = load_calibration(folder.path(), 8, no_progress, 5);
  CHECK(found.images == 1);
  CHECK(found.clips == 1);
  CHECK(found.is_scant());
  CHECK(found.files_not_opened == 0);
  REQUIRE(found.pictures.size() == 5);
  CHECK(found.pictures[0].rgb[0] == 255);
  for (int quarter = 0; quarter < 4; ++quarter) CHECK(found.pictures[1 + quarter].rgb[0] / 50 == quarter);
  REQUIRE(found.skipped.size() == 2);
  CHECK_THAT(found.skipped[0], Contains("link: is not a plain file"));
  CHECK_THAT(found.skipped[1], Contains("notes.md: cannot be decoded"));
}

TEST_CASE("calibration counts the files beyond its limit, and refuses a folder without pictures") {
  const ScratchFolder folder;
  const auto loading = [](const std::filesystem::path& path) {
    return refusal([&] { load_calibration(path, 8, no_progress); });
  };
  CHECK_THAT(loading(folder / "absent"), Contains("absent: cannot be read as a folder"));
  CHECK_THAT(loading(folder.path()), Contains("holds no image or clip"));
  for (int i = 0; i < 7; ++i) write_grey_clip(folder / fmt::format("{}.y4m", i), {i});
  const Calibration found = load_calibration(folder.path(), 8, no_progress, 3);
  CHECK(found.pictures.size() == 3);
  CHECK(found.files_not_opened == 4);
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
  CHECK(read_labels(folder / "labels.csv", 4) ==
        std::vector<LabelledImage>{{folder / "a.jpg", 3}, {folder / "b, c.jpg", 0}});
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
  CHECK_THAT(refusal([&] { read_labels(folder / "labels.csv", 4); }), Contains(cause));
}

}  // namespace hydrate::test
