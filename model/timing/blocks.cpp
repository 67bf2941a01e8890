#include "model/timing/blocks.hpp"

#include "model/timing/stream_engine.hpp"

namespace hydrate {

std::unique_ptr<Engine> make_engine(const EngineSetup& setup) {
  if (setup.number == Design::kPreEngine) return std::make_unique<Pre>(setup);
  if (setup.number == Design::kNnpeEngine && setup.design.stream.enabled)
    return std::make_unique<StreamEngine>(setup);
  if (setup.number == Design::kNnpeEngine) return std::make_unique<Nnpe>(setup);
  if (setup.number == setup.design.hd_engine()) return std::make_unique<Hd>(setup);
  if (setup.number == setup.design.post_engine()) return std::make_unique<Post>(setup);
  return std::make_unique<Lstm>(setup);
}

}  // namespace hydrate
