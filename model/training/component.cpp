#include "model/training/component.hpp"

#include <dlfcn.h>
#include <malloc.h>

#include <climits>

#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/numbers.hpp"
#include "model/base/process.hpp"
#include "model/import/parallel.hpp"

namespace hydrate::training {
namespace {

void* component() {
  const std::filesystem::path file = own_program().parent_path() / "libhydrate_torch.so";
  void* library = dlopen(file.c_str(), RTLD_LAZY);
  if (!library) {
    throw ToolError(fmt::format(
        "training needs hydrate's LibTorch component; install LibTorch, and build again ({})", dlerror()));
  }
  return library;
}

template <typename Outcome, typename Task>
Outcome call(const char* symbol, const Task& job) {
  // Each step frees and takes the same large arrays, and the kernel would clear their pages every time.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  const auto run = reinterpret_cast<void (*)(const Task&, Outcome&)>(dlsym(component(), symbol));
  Outcome result;
  try {
    run(job, result);
  } catch (const InputError&) {
    throw;
  } catch (const std::domain_error& error) {
    std::filesystem::remove(job.plan.checkpoint);
    refuse("training has diverged: {}; try a lower --rate", error.what());
  } catch (const std::runtime_error& error) {
    throw ToolError(
        fmt::format("LibTorch has failed: {}. Its state is in {}; without that file it starts anew",
                    error.what(), job.plan.checkpoint));
  }
  return result;
}

}  // namespace

void require_component() { component(); }

Result learn(const Job& job) { return call<Result>("hydrate_distil", job); }
ChainResult learn(const ChainJob& job) { return call<ChainResult>("hydrate_learn_chain", job); }
ForecastResult learn(const ForecastJob& job) { return call<ForecastResult>("hydrate_learn_forecaster", job); }

Plan plan_for(Settings settings, int usual_batch, int usual_epochs, std::int64_t examples,
              const std::string& subject, const Progress& progress) {
  constexpr std::int64_t kLeastSteps = 100;
  auto& [epochs, batch, rate, distillation, bit_weight, seed, trackers, whole] = settings;
  if (batch == 0) batch = usual_batch;
  if (epochs == 0)
    epochs = std::max(usual_epochs, static_cast<int>(ceil_div(kLeastSteps, ceil_div(examples, batch))));
  const std::filesystem::path folder = cache_folder() / "training";
  std::error_code ignored;  // writing names the cause
  std::filesystem::create_directories(folder, ignored);
  const std::string name =
      hash_of(fmt::format("{} {} {} {} {} {} {} {} {} {}", HYDRATE_VERSION, epochs, batch, rate, distillation,
                          bit_weight, seed, trackers, whole, subject));
  return {settings, thread_count(), folder / name,
          [&progress](std::int64_t done, std::int64_t steps) { progress("training", done, steps); }};
}

}  // namespace hydrate::training
