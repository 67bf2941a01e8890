// Verilated RTL behind the sockets of the TLM modules that it stands in for.
#pragma once

#include <filesystem>
#include <memory>

#include "testbench/cosim/rtl_clock.hpp"
#include "tlm/accelerator.hpp"

namespace hydrate {

std::unique_ptr<Accelerator> make_rtl_accelerator(const Context& context,
                                                  const std::filesystem::path& library, const RtlHost& host);
std::unique_ptr<Block> make_rtl_block(const Context& context, int engine,
                                      const std::filesystem::path& library, const RtlHost& host);
std::unique_ptr<Bus> make_rtl_bus(const Context& context, const std::filesystem::path& library,
                                  const RtlHost& host);

}  // namespace hydrate
