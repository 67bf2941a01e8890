#include "model/training/component.hpp"

#include <dlfcn.h>
#include <malloc.h>

#include <climits>

#include "model/base/error.hpp"
#include "model/base/process.hpp"

namespace hydrate::training {
namespace {

decltype(&hydrate_distil) entry() {
  const std::filesystem::path file = own_program().parent_path() / "libhydrate_torch.so";
  void* library = dlopen(file.c_str(), RTLD_LAZY);
  if (!library) {
    throw ToolError(fmt::format(
        "training needs hydrate's LibTorch component; install LibTorch, and build again ({})", dlerror()));
  }
  return reinterpret_cast<decltype(&hydrate_distil)>(dlsym(library, "hydrate_distil"));
}

}  // namespace

void require_component() { entry(); }

Result distil(const Job& job) {
  // Each step frees and takes the same large arrays, and the kernel would clear their pages every time.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  const auto run = entry();
  Result result;
  try {
    run(job, result);
  } catch (const InputError&) {
    throw;
  } catch (const std::domain_error& error) {
    std::filesystem::remove(job.checkpoint);
    refuse("training has diverged: {}; try a lower --rate", error.what());
  } catch (const std::runtime_error& error) {
    throw ToolError(
        fmt::format("LibTorch has failed: {}. Its state is in {}; without that file it starts anew",
                    error.what(), job.checkpoint));
  }
  return result;
}

}  // namespace hydrate::training
