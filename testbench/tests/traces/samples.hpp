// The traces in traces/, and ways to edit them.
#pragma once

#include <algorithm>
#include <catch2/catch.hpp>
#include <filesystem>
#include <string>

#include "model/base/files.hpp"
#include "testbench/tests/app/program.hpp"

namespace hydrate::test {

inline const Arguments kSamples{"inference", "training", "fault"};

inline std::filesystem::path sample(const std::string& name) {
  return data_folder() / "traces" / (name + ".trace");
}

// The command, on the samples' design and network.
inline Finished on_tiny(const std::string& command, Arguments arguments) {
  arguments.insert(arguments.begin(), {command, "--design", data_folder() / "traces/design.toml", "--network",
                                       data_folder() / "traces/network.toml"});
  return run_program(arguments);
}

// A sample, with a cursor in it.
class Edited {
 public:
  explicit Edited(const std::string& name = "inference") : text(read_file(sample(name))) {}

  // Moves behind the next `words`.
  Edited& after(const std::string& words) {
    cursor_ = text.find(words, cursor_);
    REQUIRE(cursor_ != text.npos);
    cursor_ += words.size();
    return *this;
  }
  Edited& line_start() {
    cursor_ = text.rfind('\n', cursor_ - 1) + 1;
    return *this;
  }
  Edited& insert(const std::string& words) {
    text.insert(cursor_, words);
    return *this;
  }
  Edited& replace_word(const std::string& word) {
    text.replace(cursor_, text.find_first_of(" \n", cursor_) - cursor_, word);
    return *this;
  }
  Edited& change_digit() {
    text[cursor_] = text[cursor_] == '0' ? '1' : '0';
    return *this;
  }
  Edited& remove_line() {
    line_start();
    text.erase(cursor_, text.find('\n', cursor_) + 1 - cursor_);
    return *this;
  }
  Edited& cut() {
    text.resize(cursor_);
    return *this;
  }

  std::int64_t line() const { return 1 + std::count(text.begin(), text.begin() + cursor_, '\n'); }

  Finished replay(Arguments arguments = {}) const {
    const ScratchFolder folder;
    write_file(folder / "edited.trace", text);
    arguments.insert(arguments.begin(), {"replay", folder / "edited.trace"});
    return run_program(arguments);
  }

  std::string text;

 private:
  std::size_t cursor_ = 0;
};

// A copy of the RTL whose post-processor is not told of its doorbell.
inline void copy_deaf_rtl(const std::filesystem::path& folder) {
  std::filesystem::copy(data_folder() / "rtl", folder, std::filesystem::copy_options::recursive);
  std::string top = read_file(folder / "hydrate.sv");
  const std::string select = "selected == 3'(N)";
  REQUIRE(top.find(select) != top.npos);
  top.insert(top.find(select), "!((N) == POST && s_apb_paddr[11:0] == 8) && ");
  write_file(folder / "hydrate.sv", top);
}

}  // namespace hydrate::test
