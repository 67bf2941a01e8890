#include "testbench/cosim/layer_replay.hpp"

#include <algorithm>

#include "model/base/error.hpp"
#include "model/base/spelling.hpp"
#include "model/kernels/elements.hpp"
#include "model/network/graph.hpp"
#include "testbench/cosim/places.hpp"

namespace hydrate {
namespace {

const TaskInfo& find_task(const Program& program, const std::string& name) {
  std::vector<std::string> names;
  for (const TaskInfo& task : program.tasks) {
    if (task.name == name) return task;
    if (!task.continues) names.push_back(task.name);
  }
  refuse("there is no layer '{}'; the nearest is '{}'", name, nearest(name, names));
}

std::int64_t scratch_bytes(const Design& design) { return round_up(design.nnpe.buffer_kib * 1024, 4096); }

}  // namespace

LayerReplay::LayerReplay(const Workload& workload, const Network& network, const std::string& layer,
                         std::int64_t frame, const FrameValues& values, Observers& observers)
    : workload_(workload),
      network_(network),
      task_(find_task(workload.program, layer)),
      frame_(frame),
      values_(values),
      observer_(observers),
      jobs_(workload.program, workload.design, workload.training_frames) {}

void LayerReplay::make_room(Program& program, const Design& design) {
  program.memory_bytes += scratch_bytes(design);
  program.tasks.push_back({"replayed input", Design::kNnpeEngine, true});
}

void LayerReplay::boot(Processor& cpu) { cpu.spawn(run(cpu)); }

Task LayerReplay::run(Processor& cpu) {
  const Program& program = workload_.program;
  const int engine = task_.engine;
  for (const Segment& segment : program.image) cpu.write_memory(segment.address, segment.bytes);
  const bool trained = workload_.training_frames > 0 && frame_ >= workload_.training_frames;
  if (trained) cpu.write_memory(program.exemplars[program.classes], values_.exemplar);

  DescriptorFaults none;
  Driver driver(cpu, engine, program.rings[engine], observer_, none);
  Completion completion;
  co_await driver.open(completion.status);
  if (auto tables = jobs_.tables(engine, trained)) co_await driver.run(*tables, completion);

  if (engine == Design::kPreEngine) {
    co_await driver.stage(jobs_.job(engine, frame_));
    co_await driver.launch();
    co_await driver.await_armed();
    cpu.port().start_camera(cpu.now() + 1);
    co_await driver.await_completion(completion);
  } else if (is_graph_layer()) {
    const std::vector<TensorId> inputs = tensors_read(network_.layers[task_.layer]);
    for (const TensorId id : inputs) co_await provide(cpu, driver, id);
    co_await driver.run(layer_job(), completion);
  } else if (!task_.loads_tables) {
    const std::int64_t first = engine == workload_.design.post_engine() ? frame_ : frame_ * program.window;
    for (int step = 0; step < (engine == workload_.design.post_engine() ? 1 : program.window); ++step) {
      Job job = jobs_.job(engine, first + step);
      // Votes from earlier frames are not at hand, so a training frame votes alone.
      if (engine == workload_.design.hd_engine()) {
        job.descriptors[0].edit<HdTask>([&](HdTask& task) {
          task.first_step = step == 0;
          task.votes = step + 1;
        });
      }
      // Nor are earlier frames' projections.
      if (engine == Design::lstm_engine(0) && workload_.design.lstm_projects(0) && step + 1 < program.window)
        job.descriptors.insert(job.descriptors.begin(), jobs_.projection(jobs_.turn_of(frame_, step)));
      cpu.write_memory(job.descriptors[0].get<Header>().load0_address,
                       elements_of(input(step), element_bytes(workload_.design, engine - 1)));
      co_await driver.run(job, completion);
    }
  }
  cpu.halt();
}

ByteView LayerReplay::input(int step) const {
  if (task_.engine == workload_.design.post_engine()) return bytes_of(values_.window.distances);
  const int layer = task_.engine - Design::lstm_engine(0);
  return layer == 0 || !network_.is_video_pipeline() ? values_.features[step]
                                                     : values_.window.hidden[layer - 1][step];
}

bool LayerReplay::is_graph_layer() const {
  const int last_engine = network_.is_video_pipeline() ? Design::kNnpeEngine : Design::lstm_engine(0);
  return !task_.loads_tables && task_.engine >= Design::kNnpeEngine && task_.engine <= last_engine;
}

// What earlier layers would have left on chip is loaded from scratch memory.
Task LayerReplay::provide(Processor& cpu, Driver& driver, TensorId id) const {
  const Program& program = workload_.program;
  const Design& design = workload_.design;
  const Bytes bytes = elements_of(values_.tensors[id], design.activation_bytes());
  const TensorHome& home = program.homes[id];
  if (!home.buffer) {
    cpu.write_memory(id == 0 ? program.frames[frame_] : home.address, bytes);
    co_return;
  }
  const Header header{.tag = std::ssize(program.tasks) - 1,
                      .load0_address = program.memory_bytes - scratch_bytes(design),
                      .load0_beats = ceil_div(std::ssize(bytes), design.bus_bytes())};
  cpu.write_memory(header.load0_address, bytes);
  const Job load{{Descriptor().set(header).set(NnpeTask{.input_buffer = *home.buffer})}, frame_};
  Completion completion;
  co_await driver.run(load, completion);
}

Job LayerReplay::layer_job() const {
  const std::vector<EngineJob> all =
      network_.is_video_pipeline() ? std::vector{EngineJob{task_.engine, jobs_.job(task_.engine, frame_)}}
                                   : jobs_.sample(frame_);
  Job own{.frame = frame_};
  for (const auto& [engine, job] : all) {
    for (std::size_t index = 0; engine == task_.engine && index < job.descriptors.size(); ++index) {
      if (workload_.program.tasks[job.descriptors[index].get<Header>().tag].layer != task_.layer) continue;
      own.descriptors.push_back(job.descriptors[index]);
      if (!job.steps.empty()) own.steps.push_back(job.steps[index]);
    }
  }
  return own;
}

std::unique_ptr<FrameSource> still(Picture picture) {
  struct Still : FrameSource {
    std::optional<Picture> next() override { return std::exchange(picture, std::nullopt); }
    std::optional<Picture> picture;
  };
  auto clip = std::make_unique<Still>();
  clip->picture = std::move(picture);
  return clip;
}

}  // namespace hydrate
