#include "model/control/jobs.hpp"

#include "model/base/error.hpp"

namespace hydrate {
namespace {

constexpr std::int64_t kMostVotes = 65535;

void relocate(std::int64_t& address, const Slots& slots, Address slot) {
  if (address >= slots.base && address < slots.base + slots.pitch) address += slot - slots.base;
}

}  // namespace

Jobs::Jobs(const Program& program, const Design& design, int training_frames)
    : program_(program), design_(design), training_frames_(training_frames) {
  if (!classifies()) {
    if (training_frames > 0) refuse("the network has no HD classifier, so it cannot train a class");
    return;
  }
  if (classes() == 0) refuse("the network has no exemplar to classify with: train one first");
  if (classes() > design.hd.max_classes) {
    refuse("the exemplar memory of design '{}' is full: a new class needs hd.max_classes of at least {}",
           design.name, classes());
  }
  if (std::int64_t{training_frames} * program.window > kMostVotes) {
    refuse("an exemplar can be trained on at most {} frames, since its vote counters have 16 bits",
           kMostVotes / program.window);
  }
}

std::optional<Job> Jobs::tables(int engine, bool resumed) const {
  if (engine == Design::kNnpeEngine && !program_.cnn_tables.empty()) return Job{program_.cnn_tables};
  if (!has_steps(engine)) return std::nullopt;
  if (engine != design_.hd_engine() && !is_video_pipeline()) {
    if (engine != Design::lstm_engine(0) || program_.lstm_tables.empty()) return std::nullopt;
    return Job{program_.lstm_tables};
  }
  if (engine != design_.hd_engine()) {
    const int layer = engine - Design::lstm_engine(0);
    Job job{{program_.lstm_tables[layer]}};
    if (design_.lstm_projects(layer) && program_.window > 1 && !resumed)
      job.descriptors.push_back(program_.warm_projection);
    return job;
  }
  if (!classifies()) return std::nullopt;
  Descriptor tables = program_.hd_tables;
  if (resumed) tables.edit<Header>([&](Header& header) { header.load2_beats = exemplar_beats(); });
  return Job{{tables}};
}

std::int64_t Jobs::first(int engine, std::int64_t frame) const {
  if (engine == design_.post_engine()) return std::max<std::int64_t>(frame, training_frames_);
  return has_steps(engine) ? frame * program_.window : frame;
}

Job Jobs::job(int engine, std::int64_t number) const {
  const std::int64_t steps = has_steps(engine) ? program_.window : 1;
  return {descriptors(engine, number), number / steps, static_cast<int>(number % steps)};
}

std::vector<EngineJob> Jobs::sample(std::int64_t frame) const {
  std::vector<EngineJob> jobs;
  std::vector<int> steps_taken(program_.tasks.size());  // by tag
  for (const Descriptor& descriptor : program_.cnn) {
    const auto header = descriptor.get<Header>();
    const int engine = program_.tasks[header.tag].engine;
    if (jobs.empty() || jobs.back().engine != engine) jobs.push_back({engine, {.frame = frame}});
    Job& last = jobs.back().job;
    last.descriptors.push_back(descriptor);
    if (engine != Design::kNnpeEngine)
      last.steps.push_back(header.execute != 0 ? steps_taken[header.tag]++ : kNoStep);
  }
  if (!classifies()) return jobs;
  jobs.push_back({design_.hd_engine(), job(design_.hd_engine(), frame)});
  if (frame >= training_frames_) jobs.push_back({design_.post_engine(), job(design_.post_engine(), frame)});
  return jobs;
}

std::vector<Descriptor> Jobs::descriptors(int engine, std::int64_t number) const {
  if (engine == Design::kPreEngine) {
    return {Descriptor(program_.capture).edit<Header>([&](Header& header) {
      header.store_address = program_.frames[number];
    })};
  }
  if (engine == Design::kNnpeEngine) return cnn(number);
  if (engine == design_.hd_engine()) return hd_step(number);
  if (engine == design_.post_engine()) return rank(number);
  return lstm_step(engine - Design::lstm_engine(0), number);
}

// A job waits for its input, and for the readers of the slot that it will overwrite.
std::vector<Dependency> Jobs::dependencies(int engine, std::int64_t number) const {
  const std::int64_t window = program_.window;
  if (engine == Design::kPreEngine) return {{Design::kNnpeEngine, number + 1 - program_.frames.count}};
  if (engine == Design::kNnpeEngine) {
    // Features are last read by the first step of the window that they open. They are kept until that window
    // has its result, so that the software can go back to it after a fault.
    const std::int64_t overwritten = number + program_.history - program_.features.count;
    return {{Design::kPreEngine, number + 1},
            {Design::lstm_engine(0), overwritten * window + 1},
            {design_.post_engine(), overwritten + 1}};
  }
  if (engine == design_.post_engine()) return {{design_.hd_engine(), (number + 1) * window}};

  const std::int64_t frame = number / window;
  const bool last_step = number % window == window - 1;
  if (engine == design_.hd_engine()) {
    return {{engine - 1, number + 1},
            {design_.post_engine(), last_step ? frame + 1 - program_.distances.count : 0}};
  }
  // A window's earlier steps start with its frame, and so overlap the NNPE.
  const int layer = engine - Design::lstm_engine(0);
  const Dependency input = layer > 0
                               ? Dependency{engine - 1, number + 1}
                               : Dependency{last_step ? Design::kNnpeEngine : Design::kPreEngine, frame + 1};
  return {input, {engine + 1, number + 1 - program_.hidden[layer].count}};
}

std::vector<Descriptor> Jobs::cnn(std::int64_t frame) const {
  std::vector<Descriptor> job = program_.cnn;
  for (Descriptor& descriptor : job) {
    descriptor.edit<Header>([&](Header& header) {
      for (std::int64_t* address : {&header.load0_address, &header.load1_address}) {
        relocate(*address, program_.frames, program_.frames[frame]);
        relocate(*address, program_.features, features(frame));
      }
      relocate(header.store_address, program_.features, features(frame));
    });
  }
  return job;
}

// The warm window's features are all alike, and so share one projection.
Address Jobs::projection_address(std::int64_t turn) const {
  return turn < program_.history ? program_.warm_projection.get<Header>().store_address
                                 : program_.projections[turn];
}

Descriptor Jobs::projection(std::int64_t turn) const {
  return Descriptor(program_.projection).edit<Header>([&](Header& header) {
    header.load0_address = program_.features[turn];
    header.store_address = projection_address(turn);
  });
}

// A frame's features are projected for the step that first uses them: its own window's last.
std::vector<Descriptor> Jobs::lstm_step(int layer, std::int64_t number) const {
  const std::int64_t frame = number / program_.window;
  const std::int64_t step = number % program_.window;
  const std::int64_t turn = turn_of(frame, step);
  Descriptor descriptor = program_.lstm_step[layer];
  descriptor.edit<LstmTask>([&](LstmTask& task) { task.first_step = step == 0; });
  descriptor.edit<Header>([&](Header& header) {
    header.load0_address = layer == 0 ? program_.features[turn] : program_.hidden[layer - 1][number];
    if (design_.lstm_projects(layer)) header.load0_address = projection_address(turn);
    header.load1_address = step == 0 ? program_.zero_state : program_.hidden[layer][number - 1];
    header.store_address = program_.hidden[layer][number];
  });
  if (design_.lstm_projects(layer) && step == program_.window - 1) return {projection(turn), descriptor};
  return {descriptor};
}

std::vector<Descriptor> Jobs::hd_step(std::int64_t number) const {
  const std::int64_t window = program_.window;
  const std::int64_t training_steps = training_frames_ * window;
  const bool training = number < training_steps;
  const bool appends = number + 1 == training_steps;
  Descriptor descriptor = program_.hd_step;
  descriptor.edit<HdTask>([&](HdTask& task) {
    task.train = training;
    task.first_step = (training ? number : number % window) == 0;
    task.classes = classes();
    task.votes = training ? number + 1 : 0;
  });
  descriptor.edit<Header>([&](Header& header) {
    header.load0_address = is_video_pipeline() ? program_.hidden.back()[number] : program_.features.base;
    header.store_address =
        training ? program_.exemplars[program_.classes] : program_.distances[number / window];
    if (appends) header.store_bytes = program_.exemplar_bytes;
    if (!training && number % window == window - 1) header.store_bytes = 4 * classes();
  });
  if (!appends) return {descriptor};

  // The new exemplar lies behind the others in memory, where software can save it. This puts it on chip.
  Descriptor reload = program_.hd_tables;
  reload.edit<Header>([&](Header& header) {
    header.load0_beats = header.load1_beats = 0;
    header.load2_beats = exemplar_beats();
  });
  return {descriptor, reload};
}

std::vector<Descriptor> Jobs::rank(std::int64_t frame) const {
  Descriptor descriptor = program_.rank;
  descriptor.set(PostTask{classes(), frame & 0xFFFFFFFF}).edit<Header>([&](Header& header) {
    header.load0_address = program_.distances[frame];
    header.load0_beats = ceil_div(4 * classes(), design_.bus_bytes());
    header.store_address = program_.results[frame];
  });
  return {descriptor};
}

}  // namespace hydrate
