#include "testbench/cosim/layer_replay.hpp"

#include <algorithm>

#include "model/base/error.hpp"
#include "model/base/spelling.hpp"
#include "model/kernels/elements.hpp"
#include "testbench/cosim/places.hpp"

namespace hydrate {
namespace {

const TaskInfo& find_task(const Program& program, const std::string& name) {
  std::vector<std::string> names;
  for (const TaskInfo& task : program.tasks) {
    if (task.name == name) return task;
    names.push_back(task.name);
  }
  refuse("there is no layer '{}'; the nearest is '{}'", name, nearest(name, names));
}

// Its bytes, with the widest elements.
std::int64_t largest_tensor(const Network& network) {
  const auto elements = [](const Layer& layer) { return layer.output.shape.elements(); };
  return round_up(sizeof(float) * elements(std::ranges::max(network.layers, {}, elements)), 4096);
}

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

std::int64_t LayerReplay::scratch_bytes(const Network& network) { return 2 * largest_tensor(network); }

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
  } else if (engine == Design::kNnpeEngine && !task_.loads_tables) {
    co_await driver.run(cnn_job(cpu), completion);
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
        job.descriptors.insert(job.descriptors.begin(), jobs_.projection(frame_ + step));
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
  return layer == 0 ? values_.features[step] : values_.window.hidden[layer - 1][step];
}

// What earlier layers would have left on chip, the layer's first descriptor loads from scratch memory.
Job LayerReplay::cnn_job(Processor& cpu) const {
  const Program& program = workload_.program;
  Job job = jobs_.job(Design::kNnpeEngine, frame_);
  std::erase_if(job.descriptors, [&](const Descriptor& band) {
    return program.tasks[band.get<Header>().tag].layer != task_.layer;
  });
  const auto provide = [&](TensorId tensor, std::int64_t& address, std::int64_t& beats, Address scratch) {
    const Bytes bytes = elements_of(values_.tensors[tensor], workload_.design.activation_bytes());
    if (beats == 0) {
      address = scratch;
      beats = ceil_div(std::ssize(bytes), workload_.design.bus_bytes());
    }
    cpu.write_memory(address, bytes);
  };
  const Layer& layer = network_.layers[task_.layer];
  job.descriptors[0].edit<Header>([&](Header& header) {
    const Address scratch = program.memory_bytes - scratch_bytes(network_);
    provide(layer.input, header.load0_address, header.load0_beats, scratch);
    if (layer.residual) {
      provide(*layer.residual, header.load1_address, header.load1_beats, scratch + largest_tensor(network_));
    }
  });
  return job;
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
