#include "app/trace_commands.hpp"
#include "model/base/error.hpp"
namespace hydrate {
struct Recordings::Parts {};
Recordings::Recordings(const RunOptions&, const Design&, const Technology&) {}
Recordings::~Recordings() = default;
std::vector<Observer*> Recordings::attach(const Program&) { return {}; }
void Recordings::finish(const RunResult&) {}
Outcome replay_command(const ReplayOptions&, bool, const Progress&) { refuse("not written"); }
}  // namespace hydrate
