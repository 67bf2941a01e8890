// libFuzzer's entry to each file reader. HYDRATE_READER names one, and scripts/fuzz runs them all.
#include <xxhash.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>

#include "app/explore/sweep.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/number_rows.hpp"
#include "model/design/design.hpp"
#include "model/import/data_set.hpp"
#include "model/import/idx_file.hpp"
#include "model/import/model_config.hpp"
#include "model/import/resnet_reader.hpp"
#include "model/network/description.hpp"
#include "model/network/layer_table.hpp"
#include "model/network/network_file.hpp"
#include "model/onnx/onnx_reader.hpp"
#include "model/power/readings.hpp"
#include "model/power/technology.hpp"
#include "synthesis/liberty_merge.hpp"
#include "testbench/traces/survey.hpp"

namespace hydrate {
namespace {

using Path = const std::filesystem::path&;

template <typename Number>
std::string bytes_of(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

// Few mutations would get past a header's sizes and checksum. So an input that begins as JSON is given the
// right header; its first line is the metadata, and the rest are the values.
std::string with_hyd_header(const std::string& input, std::size_t json_bytes) {
  constexpr std::uint64_t kHeaderBytes = 32;
  return "\x89HYD\r\n\x1A\n" + bytes_of<std::uint32_t>(1) + bytes_of<std::uint32_t>(json_bytes) +
         bytes_of(kHeaderBytes + input.size()) + bytes_of(XXH3_64bits(input.data(), input.size())) + input;
}

std::string with_safetensors_header(const std::string& input, std::size_t json_bytes) {
  return bytes_of<std::uint64_t>(json_bytes) + input;
}

void read_labelled(Path file, bool takes_pictures) {
  read_data_set(file, {.frame = {{1, 1, 3}}, .takes_pictures = takes_pictures}, 10);
}

void read_any_onnx(Path file) {
  read_onnx(file, {.with_values = false});
  read_onnx(file);
}

struct Reader {
  std::function<void(Path)> read;
  std::function<std::string(const std::string&, std::size_t)> with_header;
};

const Reader& chosen_reader() {
  static const std::map<std::string, Reader> readers{
      {"checkpoint_config", {[](Path file) { read_model_config({.config = file, .preprocessor = file}); }}},
      {"description", {[](Path file) { read_description(file, 64); }}},
      {"design", {[](Path file) { open_design(file); }}},
      {"hyd", {load_network, with_hyd_header}},
      {"idx", {[](Path file) { read_idx(file, 3); }}},
      {"labelled_files", {[](Path file) { read_labelled(file, true); }}},
      {"labelled_rows", {[](Path file) { read_labelled(file, false); }}},
      {"layer_table", {[](Path file) { read_layer_table(file); }}},
      {"liberty", {[](Path file) { liberty_text(merge_liberty({file})); }}},
      {"meter", {read_meter}},
      {"number_rows", {read_number_rows}},
      {"onnx", {read_any_onnx}},
      {"power_report", {read_power_report}},
      {"safetensors", {[](Path file) { read_resnet({.weights = file}); }, with_safetensors_header}},
      {"sweep", {[](Path file) { open_sweep(file); }}},
      {"technology", {[](Path file) { open_technology(file); }}},
      {"trace", {survey}}};
  const char* name = std::getenv("HYDRATE_READER");
  if (name == nullptr || !readers.contains(name)) {
    std::fputs("HYDRATE_READER must name a folder of testbench/fuzz/seeds\n", stderr);
    std::exit(2);
  }
  return readers.at(name);
}

void try_input(std::string input) {
  static const Reader& reader = chosen_reader();
  static const ScratchFolder folder;
  if (const auto line_end = input.find('\n');
      reader.with_header && input.starts_with('{') && line_end != std::string::npos)
    input = reader.with_header(input, line_end + 1);
  std::filesystem::remove(folder / "input");  // a file that is overwritten may be flushed to the disk
  std::ofstream(folder / "input", std::ios::binary) << input;
  try {
    reader.read(folder / "input");
  } catch (const InputError& refusal) {  // any other exception is a fault
    static const bool shows_refusals = std::getenv("HYDRATE_SHOW_REFUSALS") != nullptr;
    if (shows_refusals) std::puts(refusal.what());
  }
}

}  // namespace
}  // namespace hydrate

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  hydrate::try_input({data, data + size});
  return 0;
}
