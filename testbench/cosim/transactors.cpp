#include "testbench/cosim/transactors.hpp"

#include <algorithm>
#include <utility>

namespace hydrate {

ApbTransactor::ApbTransactor(const RtlModel& model, const Clock& clock, bool single_engine)
    : clock_(clock),
      single_engine_(single_engine),
      select_(model.pin("s_apb_psel")),
      enable_(model.pin("s_apb_penable")),
      write_(model.pin("s_apb_pwrite")),
      address_(model.pin("s_apb_paddr")),
      write_data_(model.pin("s_apb_pwdata")),
      read_data_(model.pin("s_apb_prdata")) {}

void ApbTransactor::access(RegisterAccess& access) {
  pending_ = access;
  sc_core::wait(clock_.until(access.cycle + 1));
  if (!access.write) access.value = read_data_.get();
}

void ApbTransactor::drive(Cycle now) {
  if (!pending_ || now < pending_->cycle) return;
  select_.set(now <= pending_->cycle + 1);
  enable_.set(now == pending_->cycle + 1);
  write_.set(pending_->write);
  address_.set((single_engine_ ? 0 : pending_->engine * kEngineWindowBytes) +
               static_cast<std::uint32_t>(pending_->offset));
  write_data_.set(pending_->value);
  if (!select_) pending_.reset();
}

void PixelTransactor::drive() {
  valid_.set(next_ < rgb_.size());
  if (!valid_) return;
  first_.set(next_ == 0);
  std::copy_n(&rgb_[next_], 3, pixel_.bytes().begin());
  next_ += 3;
}

EngineTracer::EngineTracer(const RtlModel& model, const Context& context, int engine, int place, int places)
    : observer_(context.observers),
      engine_(engine),
      item_bytes_(context.design.activation_bytes()),
      retired_(model.pin("trace_retired_o").part(place, places)),
      tag_(model.pin("trace_tag_o").part(place, places)),
      faults_(model.pin("trace_faults_o").part(place, places)),
      counters_(model.pin("trace_counters_o").part(place, places)),
      item_(model.pin("trace_item_o").part(place, places)) {
  if (engine == Design::kNnpeEngine && !context.design.stream.enabled) {
    layer_ = {model.pin("trace_offset_o"), model.pin("trace_bytes_o"), model.pin("trace_data_o")};
  }
  if (engine == context.design.hd_engine())
    slice_ = {model.pin("trace_slice_valid_o"), model.pin("trace_slice_o")};
}

void EngineTracer::sample(Cycle next) {
  if (item_ && layer_) {
    const std::size_t offset = layer_->offset.get() * item_bytes_;
    const std::size_t bytes =
        std::min<std::size_t>(layer_->bytes.get() * item_bytes_, layer_->data.bytes().size());
    computed_.insert(computed_.end(), layer_->data.bytes().begin(), layer_->data.bytes().begin() + bytes);
    computed_stamps_.push_back({static_cast<std::int64_t>(offset), static_cast<std::int64_t>(bytes), next});
  } else if (item_) {
    stored_stamps_.push_back({.cycle = next});
  }
  if (slice_ && slice_->valid) {
    const ByteView bits = slice_->bits.bytes();
    computed_stamps_.push_back({std::ssize(computed_), std::ssize(bits), next});
    computed_.insert(computed_.end(), bits.begin(), bits.end());
  }
  if (!retired_) return;

  if (layer_) pack_outputs();
  // What is stored shows how long an item is.
  for (std::int64_t offset = 0; Stamp & stamp : stored_stamps_) {
    stamp.bytes = ceil_div(std::ssize(stored_), std::ssize(stored_stamps_));
    stamp.offset = std::exchange(offset, offset + stamp.bytes);
  }
  Retirement retirement{engine_,       static_cast<int>(tag_.get()),
                        next,          {},
                        computed_,     stored_,
                        faults_.get(), computed_stamps_,
                        stored_stamps_};
  for (std::size_t index = 0; index < kCounters.size(); ++index) {
    std::memcpy(&(retirement.counters.*kCounters[index].member), &counters_.bytes()[8 * index], 8);
  }
  observer_.on_retirement(retirement);
  forget();
}

// A descriptor's outputs may lie apart in their tensor, and retire packed.
void EngineTracer::pack_outputs() {
  struct Item {
    Stamp* stamp;
    std::int64_t first;  // in computed_, which is in the order of time
  };
  std::vector<Item> items;
  items.reserve(computed_stamps_.size());
  for (std::int64_t first = 0; Stamp & stamp : computed_stamps_)
    items.push_back({&stamp, std::exchange(first, first + stamp.bytes)});
  std::ranges::stable_sort(items, {}, [](const Item& item) { return item.stamp->offset; });
  Bytes packed;
  for (const auto& [stamp, first] : items) {
    stamp->offset = std::ssize(packed);
    packed.insert(packed.end(), computed_.begin() + first, computed_.begin() + first + stamp->bytes);
  }
  computed_ = std::move(packed);
}

void EngineTracer::forget() {
  computed_.clear();
  stored_.clear();
  computed_stamps_.clear();
  stored_stamps_.clear();
}

}  // namespace hydrate
