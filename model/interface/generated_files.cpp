#include "model/interface/generated_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "model/design/stage_fields.hpp"
#include "model/interface/activity.hpp"
#include "model/interface/descriptor.hpp"
#include "model/interface/registers.hpp"

namespace hydrate {
namespace {

constexpr const char* kNotice = "Written by hydrate-interface from model/interface. Edit the lists there.";

std::vector<PartInfo> parts() {
  return {Header::info(),   Tiles::info(),  PreTask::info(), NnpeTask::info(),
          LstmTask::info(), HdTask::info(), PostTask::info()};
}

std::string upper(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return text;
}

std::string rtl_constant(const std::string& name, auto value) {
  return fmt::format("  localparam integer {} = {};\n", name, value);
}

std::string rtl_struct(const PartInfo& part) {
  std::string members;
  int bits = 0;
  for (const FieldInfo& field : part.fields) {
    const int width = std::abs(field.bits);
    const std::string range = width > 1 ? fmt::format("[{}:0] ", width - 1) : "";
    // A packed struct lists its highest member first.
    members.insert(0, fmt::format("    logic {}{};\n", range, field.name));
    bits += width;
  }
  return "\n" + rtl_constant(upper(part.name) + "_OFFSET", part.offset) +
         rtl_constant(upper(part.name) + "_BITS", bits) +
         fmt::format("  typedef struct packed {{\n{}  }} {}_t;\n", members, part.name);
}

std::string rtl_package() {
  std::string text = fmt::format("// {}\npackage interface_pkg;\n\n", kNotice);
  const auto constant = [&](const std::string& name, auto value) { text += rtl_constant(name, value); };
  constant("DESCRIPTOR_BYTES", kDescriptorBytes);
  constant("DESCRIPTOR_SEAL", fmt::format("32'h{:x}", kDescriptorSeal));
  constant("RING_INDEX_BITS", kRingIndexBits);
  constant("COUNTER_BITS", kCounterBits);
  constant("COUNTERS", kCounters.size());
  text += "\n";
  for (const RegisterInfo& info : kRegisters) {
    text += fmt::format("  localparam logic [11:0] REG_{} = 12'h{:03x};\n", info.name,
                        static_cast<std::uint32_t>(info.offset));
  }
  text += "\n";
  for (int index = 0; const Counter& counter : kCounters) constant(upper(counter.name), index++);

  for (const PartInfo& part : parts()) text += rtl_struct(part);
  return text + "\nendpackage\n";
}

std::string stream_package() {
  std::string text = fmt::format("// {}\npackage stream_interface_pkg;\n\n", kNotice);
  int count = 0;
  for (const auto& field : stage_fields({}, {})) text += rtl_constant(field.first, count++);
  return text + rtl_constant("FIELDS", count) + rtl_constant("MOST_STAGES", kMostStages) +
         rtl_struct(StreamTask::info()) + "\nendpackage\n";
}

std::string manual_page() {
  std::string text = fmt::format(
      "<!-- {} -->\n# Registers and descriptors\n\n## Registers\n\n"
      "Engine *n* has these 32-bit registers at {:#x} x *n* on the control bus. Engines are numbered along "
      "the\n"
      "pipeline: pre, nnpe, one per LSTM layer, hd, post.\n\n"
      "| Offset | Name | Access | Meaning |\n|---|---|---|---|\n",
      kNotice, kEngineWindowBytes);
  for (const RegisterInfo& info : kRegisters) {
    text += fmt::format("| {:#04x} | `{}` | {} | {} |\n", static_cast<std::uint32_t>(info.offset), info.name,
                        info.access, info.meaning);
  }
  text += fmt::format(
      "\n## Activity counters\n\nEach has {} bits. The model updates them a phase at a time, so they equal "
      "the "
      "RTL's whenever the engine is idle.\n\n| Offset | Name | Counts |\n|---|---|---|\n",
      kCounterBits);
  for (int index = 0; const Counter& counter : kCounters) {
    text +=
        fmt::format("| {:#04x} | `{}` | {} |\n", static_cast<std::uint32_t>(counter_register(index++, false)),
                    counter.name, counter.meaning);
  }
  text += fmt::format(
      "\n## Descriptors\n\nA descriptor is {} bytes, little-endian. It holds the header, the tiles (nnpe and "
      "lstm) "
      "and its engine's part.\nIts last word makes the XOR of all its 32-bit words {:#x}. A descriptor is "
      "bad if that "
      "fails, or if it executes\nwith a loop count that is zero or beyond the engine's memories, or with "
      "buffers "
      "that clash.\n",
      kDescriptorBytes, kDescriptorSeal);
  std::vector<PartInfo> all = parts();
  all.push_back(StreamTask::info());
  for (const PartInfo& part : all) {
    text += fmt::format("\n### {}\n\n| First bit | Bits | Field | Meaning |\n|---|---|---|---|\n", part.name);
    for (int bit = part.offset; const FieldInfo& field : part.fields) {
      text += fmt::format("| {} | {}{} | `{}` | {} |\n", bit, std::abs(field.bits),
                          field.bits < 0 ? ", signed" : "", field.name, field.meaning);
      bit += std::abs(field.bits);
    }
  }
  return text;
}

}  // namespace

std::vector<GeneratedFile> generated_files() {
  return {{"rtl/common/interface_pkg.sv", rtl_package()},
          {"rtl/stream/stream_interface_pkg.sv", stream_package()},
          {"docs/interface.md", manual_page()}};
}

}  // namespace hydrate
