// What train, enroll and study start from, and how they end.
#pragma once

#include <chrono>

#include "app/json.hpp"
#include "app/learning/commands.hpp"
#include "app/table.hpp"
#include "model/training/training.hpp"

namespace hydrate {

struct Lesson {
  Design design;
  Network network;  // with the spacing and the input ranges that the data calls for
  Material material;
  std::optional<Material> check;  // with the same classes
  EnrolSettings enrolment;
  std::vector<std::string> notes;

  PhotoSize camera() const { return {design.camera.width, design.camera.height}; }
  // "528 clips of train"
  std::string source() const;
};

// Checks every file before it returns. `vet` may refuse the network first.
Lesson prepare_lesson(const SharedOptions& shared, const LearningOptions& options, bool renews_lstm,
                      const Progress& progress, const std::function<void(const Network&)>& vet = {});

// Without its camera and enrolment, which are the lesson's.
training::Request training_request(const LearningOptions& options, const Progress& progress);

// The file to write, which may be the one that --network names, as long as nothing else changes that
// meanwhile.
class NetworkOutput {
 public:
  NetworkOutput(const std::filesystem::path& file, const SharedOptions& shared);
  void save(Network& network) const;  // under the file's name

 private:
  std::filesystem::path file_;
  std::optional<std::string> replaced_digest_;
};

// What a command prints, in both forms.
class Printout {
 public:
  Json json;
  std::vector<std::string> notes;

  void add(const std::string& title, const std::string& text) { head_.rows.push_back({title, text}); }
  void add(const Table& table) { tables_ += '\n' + table.text(); }
  void describe(const Lesson& lesson, const Network& taught, const Enrolment& enrolment);
  void describe(const training::Effort& effort, int epochs, const std::string& subject);
  Outcome finish(const SharedOptions& shared, ExitStatus status = kSuccess);

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  Table head_{2, {"", ""}};
  std::string tables_;
};

void check_class_name(const std::string& name);

std::string percent(double share);
// "528 clips", or images or rows
std::string counted(const Network& network, const Material& material);

// On a design that the network does not fit.
void note_misfit(std::vector<std::string>& notes, const Network& network, const Design& design);

}  // namespace hydrate
