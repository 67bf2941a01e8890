#include "model/control/stream_host.hpp"

#include "model/network/evaluation.hpp"
#include "model/network/forecast.hpp"

namespace hydrate {

StreamHost::StreamHost(const Design& design, const Network& network)
    : design_(design),
      network_(network),
      first_(design.stream.stages.front()),
      last_(design.stream.stages.back()),
      ends_(design) {
  if (network.forecasts()) return;
  const Levels levels = input_levels(design, network, 0);
  for (int byte = levels.base; byte < 256; ++byte) levels_[byte] = levels.of(byte);
  sums_ = lower_stage(design, network, design.stream.stages.size() - 1).sums;
}

Bytes StreamHost::on_host(Bytes tensor, int first, int end) const {
  std::vector<Bytes> tensors(end + 1);
  tensors[first] = std::move(tensor);
  for (int index = first; index < end; ++index) {
    std::optional<Convolution> none;
    tensors[index + 1] = evaluate(network_, network_.layers[index], tensors, none);
  }
  return std::move(tensors.back());
}

std::int64_t StreamHost::pack(const Bytes& sample, ByteSpan frame) const {
  const auto put_all = [&](const auto& values, auto code_of) {
    auto value = values.begin();
    for (std::int64_t pixel = 0; pixel < first_.input.pixels(); ++pixel) {
      for (int channel = 0; channel < first_.input.channels; ++channel)
        put_bits(frame, 8 * pixel * ends_.pixel_bytes + channel * first_.input_bits, first_.input_bits,
                 code_of(*value++));
    }
  };
  if (!network_.forecasts()) {
    put_all(on_host(sample, 0, first_.layer), [&](std::uint8_t byte) { return levels_[byte]; });
    return 0;
  }
  const ForecastFrame seen(network_, floats_of_bytes(sample));
  put_all(seen.inputs(), [&](float value) { return fixed_format(design_).nearest(value); });
  return seen.clipped(fixed_format(design_));
}

FrameOutputs StreamHost::unpack(const Bytes& sample, ByteView results) const {
  const std::int64_t pixel_bits = 8 * ends_.result_bytes / last_.output.pixels();
  const auto result = [&](std::int64_t pixel, int channel) {
    return take_signed_bits(results, pixel * pixel_bits + channel * last_.output_bits, last_.output_bits);
  };
  FrameOutputs outputs{.sample = sample};
  if (network_.forecasts()) {
    const ForecastFrame frame(network_, floats_of_bytes(sample));
    for (int channel = 0; channel < last_.output.channels; ++channel)
      outputs.forecast.push_back(frame.forecast(channel, fixed_format(design_).real(result(0, channel))));
    return outputs;
  }
  Bytes tensor;
  for (std::int64_t pixel = 0; pixel < last_.output.pixels(); ++pixel) {
    for (int channel = 0; channel < last_.output.channels; ++channel)
      tensor.push_back(byte_of_sum(network_, network_.layers[last_.layer], channel,
                                   sums_[channel](result(pixel, channel))));
  }
  outputs.tensors[network_.last_tensor()] =
      on_host(std::move(tensor), last_.layer + 1, network_.last_tensor());
  return outputs;
}

}  // namespace hydrate
