#include <csignal>

#include "model/kernels/hypervector.hpp"
#include "model/learning/damage.hpp"
#include "model/learning/enrolment.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/network_file.hpp"
#include "testbench/tests/learning/course.hpp"
#include "testbench/tests/support.hpp"

namespace hydrate::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

// Three classes that overlap, in features of very different sizes.
std::string rows_text(int seed, const char* pattern = "{0},{1}\n") {
  std::mt19937 dice(seed);
  std::string text;
  for (int row = 0; row < 300; ++row) {
    std::vector<double> values(24);
    for (int i = 0; i < 24; ++i)
      values[i] = (i < 12 ? 1000 : 0.001) * ((i % 3 == row % 3) + dice() % 200 / 100.0);
    text +=
        fmt::format(fmt::runtime(pattern), fmt::join(values, ","), Course::kClasses.at(row % 3), row % 3 + 1);
  }
  return text;
}

TEST_CASE("without retraining an exemplar is its samples' majority, and near levels are alike") {
  std::mt19937 dice(1);
  std::vector<Steps> inputs(20, Steps(3, Bytes(37)));
  Labelling labelling;
  for (Steps& steps : inputs) {
    for (Bytes& step : steps) std::ranges::generate(step, dice);
    labelling.add_label(dice() % 2 == 0 ? "even" : "odd", "");
  }
  const Classifier hd = enrol(inputs, labelling, {512, 0}).classifier;
  for (int d = 0; d < 512; ++d) {
    int ones = 0, votes = 0;
    for (std::size_t sample = 0; sample < inputs.size(); ++sample) {
      if (labelling.labels[sample] != 1) continue;
      for (const Bytes& step : inputs[sample]) ones += encode(hd, step)[d / 8] >> (d % 8) & 1;
      votes += 3;
    }
    REQUIRE((hd.exemplars[64 + d / 8] >> (d % 8) & 1) == majority(ones, votes, d));
  }
  const auto apart = [&](int a, int b) {
    return hamming_distance(ByteView(hd.levels).subspan(64 * a, 64), ByteView(hd.levels).subspan(64 * b, 64));
  };
  CHECK(apart(100, 101) < 10);
  CHECK(apart(100, 180) == apart(100, 140) + apart(140, 180));
  CHECK(apart(0, 255) >= 256);
}

TEST_CASE("a clip's windows end with it, keep the spacing, and repeat the first frame of a short one") {
  const Network network{.window = 3, .spacing = 4};
  using Frames = std::vector<std::int64_t>;
  CHECK(window_frames(network, 9) == Frames{0, 4, 8});
  CHECK(window_frames(network, 20) == Frames{11, 15, 19});
  CHECK(window_frames(network, 21) == Frames{0, 4, 8, 12, 16, 20});
  CHECK(window_frames(network, 7) == Frames{0, 2, 6});
  CHECK(window_frames(network, 1) == Frames{0, 0, 0});
}

TEST_CASE("bits flip at the rate that is asked for, and a weight stays one") {
  Dice dice(1);
  const Bytes zeros(10'000);
  Bytes bytes = zeros;
  flip_bits(bytes, 0.3, dice);
  CHECK(hamming_distance(bytes, zeros) == Approx(24'000).margin(500));
  std::vector<std::int8_t> weights{0, 1, -64, 8};
  flip_weight_bits(weights, 1, dice);
  CHECK(weights == std::vector<std::int8_t>{-64, -32, 0, -4});
}

TEST_CASE("rows are enrolled under their labels, however those are written") {
  const ScratchFolder folder;
  const std::string train = folder / "train.csv", test = folder / "test.csv", network = folder / "rows.hyd";
  const auto [pattern, last_name] = GENERATE(
      table<const char*, const char*>({{"{0},{1}\n", "red"}, {"{1},{0}\r\n", "red"}, {"{0},{2}.\n", "3"}}));
  write_file(train, rows_text(1, pattern));
  write_file(test, rows_text(2, pattern));
  const auto made = run_program({"enroll", train, "-o", network, "--check", test, "--json"}).json();
  CHECK(made["class_names"].back() == last_name);
  CHECK(made["training_accuracy"] >= made["bundled_training_accuracy"]);
  const auto scored = run_program({"eval", test, "--network", network, "--json"}).json();
  CHECK(scored["accuracy"] > 0.95);
  CHECK(scored["accuracy"] == made["check"]["accuracy"]);

  // The simulated hardware makes the same mistakes.
  int wrong = 0;
  const auto results = run_program({"run", test, "--network", network, "--json"}).json()["results"];
  for (int row = 0; row < 300; ++row)
    wrong += results[row]["class_name"] != Course::kClasses.at(row % 3) &&
             results[row]["class_name"] != std::to_string(row % 3 + 1);
  CHECK(wrong == std::ssize(scored["mistakes"]));
}

TEST_CASE("named columns go by their names, and a doubtful column of labels is refused") {
  const ScratchFolder folder;
  const std::string train = folder / "train.csv", test = folder / "test.csv", network = folder / "rows.hyd";
  write_file(train, "sample_id,a,b,c,label\n7,9,0,0,x\n8,0,9,0,y\n9,0,0,9,z\n");
  write_file(test, "Label,C,A,B\nx,0,9,0\ny,0,0,9\nz,9,0,0\n");
  run_program({"enroll", train, "-o", network, "--json"}).json();
  CHECK(run_program({"eval", test, "--network", network, "--json"}).json()["accuracy"] == 1);
  check_refused(run_program({"enroll", "--add", "w", test, "--network", network}), {"several labels"});
  check_refused(run_program({"enroll", "--add", train, test, "--network", network}), {"name first"});
  write_file(train, "5,0,1,0\n6,1,0,1\n5,0,0,1\n");
  check_refused(run_program({"enroll", train, "-o", network}), {"the first looks more like labels"});
  write_file(train, "a,b,label\nN/A,1,x\n2,3,y\n");
  check_refused(run_program({"enroll", train, "-o", network}), {"row 2, column 1"});
}

TEST_CASE("ISOLET is learnt in one pass, and better with retraining") {
  const auto isolet = outside_data("isolet");
  if (!isolet) return;
  const ScratchFolder folder;
  const auto accuracy = [&](const char* passes) -> double {
    return run_program({"enroll", *isolet / "train.csv.gz", "-o", folder / "isolet.hyd", "--retrain", passes,
                        "--check", *isolet / "test.csv.gz", "--json"})
        .json()["check"]["accuracy"];
  };
  CHECK(accuracy("0") >= 0.86);
  CHECK(accuracy("20") >= 0.93);
}

TEST_CASE("eval gives a clip the class of run's last frame, from any way of listing it") {
  const Course course;
  CHECK(course.teach("enroll")["spacing"] == 3);
  fs::copy(course.clip(0, 5), course.test + "/blue/stray.avi");
  const auto scored =
      course.json({"eval", course.test, "--network", course.network, "--out", course.folder / "out"});
  CHECK(scored["samples"] == 7);
  CHECK(scored["confusion"] == nlohmann::json::parse("[[2, 0, 1], [0, 2, 0], [0, 0, 2]]"));
  CHECK(scored["per_class"][0]["recall"] == 2.0 / 3);
  CHECK(scored["per_class"][2]["precision"] == 2.0 / 3);
  CHECK_THAT(scored["mistakes"].at(0)["sample"], Contains("stray.avi"));
  CHECK_THAT(read_file(course.folder / "out/confusion.csv"), Contains("blue,red,1"));
  CHECK(
      course.json({"run", course.clip(1, 5), "--network", course.network})["results"].back()["class_name"] ==
      "green");

  fs::create_directory(course.folder / "lists");
  fs::rename(course.test, course.folder / "UCF-101");
  const std::string list = course.folder / "lists/testlist01.txt";
  write_file(list,
             GENERATE("red/v_red_g05_c01.avi\r\nblue/stray.avi\r\n",
                      "\xEF\xBB\xBFred\\v_red_g05_c01.avi 3\n\nblue/stray.avi 1",
                      "File;Label\n../UCF-101/red/v_red_g05_c01.avi;RED\n../UCF-101/blue/stray.avi;blue\n"));
  CHECK(course.json({"eval", list, "--network", course.network})["accuracy"] == 0.5);
}

TEST_CASE("eval's windows have the very distances that the simulated hardware finds") {
  const Course course;
  course.teach("enroll");
  const Network network = load_network(course.network);
  const std::string file = course.clip(2, 6), outputs = course.folder / "outputs.csv";
  course.json({"run", file, "--network", course.network, "--outputs", outputs});
  setenv("HYDRATE_CACHE", course.cache.c_str(), 1);
  DataSet data;
  data.files = {file};
  const auto inputs = classifier_inputs(
      network, features_of(network, checked(data, network, no_progress), {40, 36}, no_progress));
  std::vector<int> distances(3);
  const std::vector<Steps> encoded = encodings(network.classifier, inputs);
  for (const Bytes& step : encoded[0]) {
    for (int number = 0; number < 3; ++number)
      distances[number] +=
          hamming_distance(step, ByteView(network.classifier.exemplars).subspan(32 * number, 32));
  }
  CHECK_THAT(read_file(outputs), Contains(fmt::format("\n11,{}", fmt::join(distances, ","))));
}

TEST_CASE("features come from the cache, unless the clip has changed or the entry is damaged") {
  const Course course;
  course.teach("enroll");
  const auto accuracy = [&] {
    return course.json({"eval", course.test, "--network", course.network})["accuracy"];
  };
  const auto times = [&] {
    std::map<fs::path, fs::file_time_type> all;
    for (const auto& entry : fs::directory_iterator(course.cache + "/features"))
      all[entry] = entry.last_write_time();
    return all;
  };
  CHECK(accuracy() == 1);
  const auto first = times();
  CHECK(accuracy() == 1);
  CHECK(times() == first);
  for (const auto& [file, time] : first) write_file(file, read_file(file) + "7");
  CHECK(accuracy() == 1);
  write_clip(course.clip(0, 5), 1, 9);
  CHECK(accuracy() == 5.0 / 6);
}

TEST_CASE("unreadable clips are all named before any features are computed") {
  const Course course;
  write_file(course.train + "/red/.DS_Store", "clutter");
  write_file(course.train + "/red/notes.mp4", "no video");
  const std::string cut = course.clip(2, 3), whole = read_file(cut);
  write_file(cut, whole.substr(0, whole.find("idx1") - 9));
  check_refused(course.run({"enroll", course.train, "--network", "small", "-o", course.network}),
                {"2 of the 13 files", "notes.mp4", cut});
  for (const auto& entry : fs::directory_iterator(course.cache + "/features")) CHECK(entry.file_size() < 20);
  CHECK_FALSE(fs::exists(course.network));

  fs::remove(cut);
  fs::remove(course.train + "/red/notes.mp4");
  CHECK_THAT(course.teach("enroll")["notes"].dump(), Contains(".DS_Store"));
  check_refused(course.run({"enroll", course.folder.path(), "--network", "small", "-o", course.network}),
                {"name one part"});
  fs::rename(course.test + "/red", course.test + "/rod");
  check_refused(course.run({"eval", course.test, "--network", course.network}),
                {"no class 'rod'", "nearest is 'red'"});
  CHECK(course.json({"eval", course.test, "--network", course.network, "--without", "rod"})["samples"] == 4);
  write_file(course.folder / "list.txt", "train/red/v_red_g01_c01.avi 0\ntrain/red/v_red_g02_c01.avi 1\n");
  check_refused(course.run({"eval", course.folder / "list.txt", "--network", course.network}),
                {"line 2", "several labels"});
}

TEST_CASE("a network keeps the camera that it has learnt from") {
  const Course course;
  course.teach("enroll", {"--without", "blue"});
  const auto plain =
      run_program({"eval", course.test, "--network", course.network, "--without", "blue", "--json"},
                  {"HYDRATE_CACHE=/dev/null/unwritable"})
          .json();
  CHECK(plain["accuracy"] == 1);
  CHECK_THAT(course.json({"run", "--network", course.network, "--set", "camera.width=64"})["notes"].dump(),
             Contains("camera of 40x36"));
  check_refused(run_program({"enroll", "--add", "blue", course.clip(2, 1), "--network", course.network}),
                {"camera of 40x36"});
  check_refused(course.run({"enroll", "--add", "blue", course.train, "--network", course.network}),
                {"has subfolders"});
}

TEST_CASE("clips of one group are held out together") {
  const Course course;
  write_clip(course.train + "/red/v_red_g04_c02.avi", 0, 9);
  const auto made = course.teach("enroll", {"--hold-out", "0.25"});
  CHECK(made["samples"] == 9);
  CHECK(made["check"]["samples"] == 4);
  CHECK_THAT(course.teach("enroll", {"--check", course.train})["notes"].dump(),
             Contains("13 of the files to check on"));
}

TEST_CASE("an enroll that is killed while it writes leaves the old file whole") {
  const Course course;
  course.teach("enroll", {"--without", "blue"});
  const std::string before = read_file(course.network);
  const char* what = GENERATE(R"("$2" -o "$1")", R"(--add blue "$2/blue")");
  // The limit on a file's size ends it by a signal.
  const ProcessResult killed =
      course.shell(fmt::format(R"(ulimit -f 8; exec "$0" enroll {} --network "$1" --design small)", what),
                   {course.network, course.train});
  CHECK(killed.status == 128 + SIGXFSZ);
  CHECK(std::ranges::any_of(fs::directory_iterator(course.folder.path()),
                            [](auto& file) { return file.path().extension() == ".part"; }));
  CHECK(read_file(course.network) == before);
}

TEST_CASE("a class that is added in situ is recognised, and the RTL makes the same exemplar") {
  const Course course;
  course.teach("enroll", {"--without", "blue"});
  const Network before = load_network(course.network);
  const auto add = [&](Arguments more) {
    more.insert(more.begin(), {"enroll", "--add", "blue", course.clip(2, 1), course.clip(2, 2), "--network",
                               course.network, "--design", "small", "--json"});
    return run_program(more);
  };
  const auto compared = add({"--cosim", "-o", course.folder / "compared.hyd"}).json();
  CHECK(compared["compared"] > 0);
  const auto in_rtl = add({"--rtl", "all", "-o", course.folder / "rtl.hyd"}).json();
  const auto added = add({}).json();
  CHECK(added["training_frames"] == 8);
  CHECK(added["energy_mj"] > 0);
  for (const char* key : {"trained_exemplar", "time_ms", "energy_mj"}) CHECK(added[key] == in_rtl[key]);

  const Network after = load_network(course.network);
  CHECK(after.spacing == 3);
  CHECK(Bytes(after.classifier.exemplars.begin(), after.classifier.exemplars.end() - 32) ==
        before.classifier.exemplars);
  CHECK(course.json({"eval", course.test, "--network", course.network})["accuracy"] == 1);
  check_refused(add({}), {"has a class 'blue' already"});
}

TEST_CASE("a spaced window co-simulates, with kept projections and through a reset") {
  const Course course;
  course.teach("enroll");
  Arguments more = GENERATE(Arguments{}, Arguments{"--only", "lstm0", "--at-frame", "10"},
                            Arguments{"--reset-at", "400000"});
  more.insert(more.begin(),
              {"cosim", "--design", "small", "--network", course.network, "--frames", "16", "--json", "--rtl",
               "lstm", "--set", GENERATE("lstm.keep_projections=false", "lstm.keep_projections=true")});
  const auto result = run_program(more).json();
  CHECK(result["mismatches"] == 0);
  CHECK(result["compared"] > 0);
}

}  // namespace
}  // namespace hydrate::test
