// The options of the commands that import and export networks.
#include "app/main/options.hpp"

namespace hydrate {
namespace {

void add_import(CLI::App& program, Options& options) {
  auto& command = *program.add_subcommand("import", "Quantises a trained network");
  ImportOptions& import = options.import;
  command
      .add_option("source", import.source, "An ONNX file, or a ResNet's .safetensors or Hugging Face name")
      ->required();
  command
      .add_option("--calibrate", import.calibration,
                  "Typical inputs: a folder of images or clips, or a table")
      ->type_name("DIR|FILE")
      ->required();
  command.add_option("-o,--output", import.output, "The network file to write")
      ->type_name("FILE")
      ->required();
  command.add_option("--check", import.check, "Labelled data, to compare top-1 with the float network's on")
      ->type_name("DATA");
  command.add_flag("--prune", import.prune, "Makes two of each four weights zero, for nnpe.sparse");
  command.add_flag("--keep-layers", import.keep_layers, "Splits no layer for the sake of accuracy");
  const auto add_colours = [&](const char* name, std::vector<double>& values, const char* meaning) {
    command.add_option(name, values, meaning)->type_name("R,G,B")->delimiter(',')->allow_extra_args(false);
  };
  command
      .add_option("--input-scale", import.input_scale, "White's value before --mean and --std; by default 1")
      ->type_name("X");
  add_colours("--mean", import.mean, "Subtracted from a picture's colours");
  add_colours("--std", import.spread, "Divides them");
  add_number(command, "--photo", import.photo_side, "PIXELS",
             "Scales a photo's shorter side to this, before the cut", 1, 65535);
  add_network_changes(command, options.shared);
  command
      .add_flag("--video-pipeline", import.video_pipeline,
                "Gives an ONNX file a seeded LSTM and HD classifier")
      ->excludes("--cnn-alone");
  add_design_option(command, options.run.design);
  add_common_options(command, options.shared);
}

void add_export(CLI::App& program, Options& options) {
  auto& command = *program.add_subcommand("export", "Writes a quantised network as ONNX, exact in every bit");
  ExportOptions& exported = options.exported;
  add_network_option(command, options.shared);
  command.add_option("-o,--output", exported.output, "The ONNX file to write")->type_name("FILE")->required();
  command
      .add_option("--test-data", exported.test_data, "Writes an input there, and hydrate's outputs for it")
      ->type_name("DIR");
  command.add_flag("--every-layer", exported.every_layer, "Makes each layer's result an output");
  add_design_option(command, exported.design);
  add_common_options(command, options.shared);
}

}  // namespace

void add_network_commands(CLI::App& program, Options& options) {
  add_import(program, options);
  add_export(program, options);
}

}  // namespace hydrate
