// Descriptors and tables for the classifier and the post-processor.
#include <algorithm>

#include "model/base/error.hpp"
#include "model/compiler/builder.hpp"
#include "model/compiler/slices.hpp"

namespace hydrate {

void compile_classifier(Builder& builder) {
  const Design& design = builder.design;
  const Classifier& hd = builder.network.classifier;
  Program& program = builder.program;
  const auto features = static_cast<int>(builder.network.classifier_inputs());
  builder.require("its classifier", "hd.dimensions", design.hd.dimensions, hd.dimensions);
  builder.require("its classifier", "hd.max_features", design.hd.max_features, features);
  builder.require("its classifier", "hd.max_classes", design.hd.max_classes, hd.classes);
  if (hd.dimensions % std::max(design.hd.encoder_bits, design.hd.decoder_bits) != 0) {
    refuse(
        "network '{}' has {} HD dimensions, which hd.encoder_bits = {} and hd.decoder_bits = {} must divide",
        builder.network.name, hd.dimensions, design.hd.encoder_bits, design.hd.decoder_bits);
  }

  const std::int64_t bytes = hd.dimensions / 8;
  const int slice_bytes = slice_bits(design.hd) / 8;
  const int word_bytes = design.hd.decoder_bits / 8;
  const Address positions =
      builder.add_constant(features * bytes, [&] { return transposed(hd.positions, features, slice_bytes); });
  const Address levels =
      builder.add_constant(kHdLevels * bytes, [&] { return transposed(hd.levels, kHdLevels, slice_bytes); });
  // Each exemplar starts on a beat, so that a trained one can be stored behind the others.
  const std::int64_t pitch = round_up(bytes, std::max(design.bus_bytes(), word_bytes));
  const Address exemplars = builder.add_constant(design.hd.max_classes * pitch, [&] {
    Bytes table(hd.classes * pitch);
    for (int index = 0; index < hd.classes; ++index) {
      std::copy_n(&hd.exemplars[index * bytes], bytes, &table[index * pitch]);
    }
    return table;
  });
  program.classes = hd.classes;
  program.exemplar_bytes = bytes;
  program.exemplars = {exemplars, pitch, design.hd.max_classes};
  program.distances = builder.activation_slots(4 * design.hd.max_classes, 2);
  program.results = builder.activation_slots(4 * kResultWords, 2);

  program.hd_tables.set(Header{.tag = builder.add_task({"hd tables", design.hd_engine(), true}),
                               .load0_address = positions,
                               .load0_beats = builder.beats(features * bytes),
                               .load1_address = levels,
                               .load1_beats = builder.beats(kHdLevels * bytes),
                               .load2_address = exemplars,
                               .load2_beats = builder.beats(hd.classes * pitch)});
  program.hd_step
      .set(Header{.tag = builder.add_task({"classify", design.hd_engine()}),
                  .execute = 1,
                  .load0_beats = builder.beats(features * design.activation_bytes())})
      .set(HdTask{.features = features,
                  .slices = bytes / slice_bytes,
                  .words = bytes / word_bytes,
                  .exemplar_pitch = pitch / word_bytes,
                  .exemplar_quads = ceil_div(bytes, 4)});
  program.rank.set(Header{.tag = builder.add_task({"rank", design.post_engine()}),
                          .execute = 1,
                          .store_bytes = 4 * kResultWords});
}

}  // namespace hydrate
