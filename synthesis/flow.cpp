#include "synthesis/flow.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>
#include <utility>

#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/process.hpp"
#include "synthesis/border_buffers.hpp"
#include "synthesis/yosys_netlist.hpp"
#include "synthesis/yosys_scripts.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

std::string describe(const RtlModule& module) {
  std::string text = module.top;
  for (const auto& [name, value] : module.parameters) text += fmt::format(" {}={}", name, value);
  return text;
}

// Gives one part at a time, from the cache or from Yosys. Threads may share it.
class PartMaker {
 public:
  explicit PartMaker(const Flow& flow) : flow_(flow), rtl_(read_sources(flow.rtl_folder)) {
    make_cache_folder(folder_);
    const std::string script = cells_script(flow);
    const std::string library = flow.library ? flow.library->file.filename() : "";
    cells_ = folder_ / (hash_of(run_tool({"yosys", "-V"}, folder_) + script + library) + ".il");
    if (fs::exists(cells_)) return;
    const ScratchFolder work;
    link_library(work);
    run_tool({"yosys", "-q", "-p", script}, work.path());
    write_file(cells_, read_file(work / "cells.il"));
  }

  PartNetlist make(const RtlModule& module) const {
    const SourceFiles job = part_job(rtl_, module, flow_);
    const std::string identity = hash_of(cells_.filename().string() + identity_of(job));
    const fs::path kept = folder_ / fmt::format("{}-{}.cbor", module.top, identity);
    if (!fs::exists(kept)) write_file(kept, run_yosys(module, job));
    try {
      PartNetlist netlist = unpack_netlist(read_file(kept));
      netlist.identity = identity;
      return netlist;
    } catch (const nlohmann::json::exception&) {
      refuse("{}: this file of the cache is damaged; remove it", kept.string());
    }
  }

 private:
  void link_library(const ScratchFolder& work) const {
    if (flow_.library) fs::create_symlink(flow_.library->file, work / "cells.lib");
  }

  std::string run_yosys(const RtlModule& module, const SourceFiles& job) const {
    const ScratchFolder work;
    write_sources(work.path(), job);
    link_library(work);
    fs::create_symlink(cells_, work / "cells.il");
    try {
      // A port of the wrong width is the only sign of some constructs that Yosys misreads.
      run_tool({"yosys", "-q", "-w", "Replacing memory", "-e", "Resizing cell port", "-c", "part.tcl"},
               work.path());
      return pack_netlist(read_file(work / "part.json"), module.top);
    } catch (const ToolError& error) {
      throw ToolError(fmt::format("{}: {}", describe(module), error.what()));
    }
  }

  const Flow& flow_;
  SourceFiles rtl_;
  fs::path folder_ = cache_folder() / "synthesis";
  fs::path cells_;
};

// Makes each distinct part once, as its parent's netlist reveals it.
class PartTree {
 public:
  PartTree(const Flow& flow, const Progress& progress) : flow_(flow), progress_(progress), maker_(flow) {}

  std::shared_ptr<const PartNetlist> make(const RtlModule& top) {
    ask(top);
    {
      std::vector<std::jthread> workers(flow_.threads());
      for (std::jthread& worker : workers) worker = std::jthread([this] { work(); });
    }
    if (failure_) std::rethrow_exception(failure_);
    return link(top);
  }

 private:
  struct Entry {
    std::shared_ptr<PartNetlist> netlist;
    bool linked = false;
  };

  bool is_synthesised(const NetlistCell& cell) const {
    return cell.part && cell.type != "clock_gate" && !(flow_.library && cell.type == "ram");
  }

  void ask(const RtlModule& module) {
    if (parts_.try_emplace(describe(module)).second) due_.push_back(module);
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return failure_ || !due_.empty() || done_ == std::ssize(parts_); });
      if (failure_ || due_.empty()) return;
      const RtlModule module = due_.front();
      due_.pop_front();
      try {
        lock.unlock();
        const auto netlist = std::make_shared<PartNetlist>(maker_.make(module));
        lock.lock();
        parts_[describe(module)].netlist = netlist;
        for (const NetlistCell& cell : netlist->cells) {
          if (is_synthesised(cell)) ask(module_of(cell));
        }
        progress_("synthesising parts", ++done_, std::ssize(parts_));
      } catch (...) {
        if (!lock) lock.lock();
        if (!failure_) failure_ = std::current_exception();
      }
      changed_.notify_all();
    }
  }

  std::shared_ptr<const PartNetlist> link(const RtlModule& module) {
    auto& [netlist, linked] = parts_.at(describe(module));
    if (std::exchange(linked, true)) return netlist;
    for (NetlistCell& cell : netlist->cells) {
      if (!is_synthesised(cell)) continue;
      cell.part = link(module_of(cell));
      netlist->identity = hash_of(netlist->identity + cell.part->identity);
    }
    if (flow_.library) buffer_borders(*netlist, *flow_.library);
    return netlist;
  }

  const Flow& flow_;
  const Progress& progress_;
  PartMaker maker_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, Entry> parts_;
  std::deque<RtlModule> due_;
  std::int64_t done_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

std::shared_ptr<const PartNetlist> synthesise(const RtlModule& top, const Flow& flow,
                                              const Progress& progress) {
  return PartTree(flow, progress).make(top);
}

}  // namespace hydrate
