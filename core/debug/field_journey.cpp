#include "core/debug/field_journey.h"

#include <algorithm>
#include <bit>

#include "core/debug/snapshot.h"
#include "core/ir/tile_walk.h"
#include "core/run/problem.h"
#include "core/sim/reference/reference.h"

namespace warpglass::debug {
namespace {

constexpr int64_t most_tensor_bytes = int64_t{256} << 20;
constexpr size_t most_kept_values = size_t{8} << 20;

struct Write {
    const tile::Statement* statement = nullptr;
    Transfer transfer;
};

class FieldFollower {
public:
    FieldFollower(const Report& report, const RunOptions& options, std::array<int64_t, 3> block)
        : report_(report),
          options_(options),
          block_(block),
          entries_(list_buffers(report)),
          problem_(pose_problem(report, options)) {}

    // The first is the tensor's own element.
    std::vector<FlowStop> follow(const FlowStop& start, const Field& field) {
        const std::vector<BufferRef>& tensors = report_.program.value().tensors;
        const auto number =
            static_cast<size_t>(std::ranges::find(tensors, start.buffer, &Buffer::name) - tensors.begin());
        if (number == tensors.size() || problem_.tensors[number].shape.size() != start.box.first.size()) {
            return {};
        }
        Tensor& tensor = problem_.tensors[number];
        int64_t position = 0;
        for (size_t axis = 0; axis < tensor.shape.size(); ++axis) {
            position = (position * tensor.shape[axis]) + start.box.first[axis];
        }
        if (position >= element_count(tensor.shape)) {
            return {};
        }
        size_t kept = 0;
        run([&](const Write& write) {
            kept += writes_.emplace_back(write).transfer.values.size();
            return kept < most_kept_values;
        });
        const Bits word = element_of(tensor, position);
        const Bits mask = ((Bits{1} << field.bits) - 1) << field.lowest_bit;
        stops_ = {start};
        stops_[0].value = field_text(word, field.lowest_bit, field.bits);
        store_element(tensor.bytes.data(), tensor.dtype, position, word ^ mask);
        size_t next = 0;
        run([&](const Write& write) {
            ++next;
            return next <= writes_.size() && compare(writes_[next - 1], write);
        });
        return stops_;
    }

private:
    static Message field_text(Bits word, int lowest, int bits) {
        return say("bits {0}–{1} are {2}", lowest, lowest + bits - 1,
                   (word >> lowest) & ((Bits{1} << bits) - 1));
    }

    void run(const std::function<bool(const Write&)>& go_on) const {
        bool goes_on = true;
        const auto transferred = [&](const Observation& seen, const std::vector<Transfer>& transfers) {
            for (const Transfer& transfer : transfers) {
                if (goes_on && transfer.writes && transfer.buffer != nullptr &&
                    transfer.buffer->scope != Scope::local) {
                    goes_on = go_on({&seen.statement, transfer});
                }
            }
        };
        const Reference reference(report_.program.value(), problem_.bound.scalars, problem_.tensors,
                                  {.arch = report_.arch,
                                   .progress = options_.progress,
                                   .observer = Observer{.block = block_,
                                                        .after = [&](const Observation&) { return goes_on; },
                                                        .transferred = transferred}});
    }

    // Returns false once the value has spread, or the two runs have parted.
    bool compare(const Write& usual, const Write& changed) {
        const Transfer& left = usual.transfer;
        const Transfer& right = changed.transfer;
        if (usual.statement != changed.statement || left.positions != right.positions ||
            left.values.size() != right.values.size()) {
            return false;
        }
        const auto index =
            static_cast<size_t>(std::ranges::mismatch(left.values, right.values).in1 - left.values.begin());
        if (index == left.values.size() || left.positions[index] < 0) {
            return true;
        }
        const auto entry = std::ranges::find_if(
            entries_, [&](const BufferEntry& one) { return one.buffer.get() == left.buffer; });
        if (is_one_of<tile::Gemm, tile::Reduce, tile::Scan, tile::WarpMultiply>(*usual.statement) ||
            entry == entries_.end()) {
            return false;
        }
        FlowStop stop{entry->name,
                      {unflatten(left.positions[index], entry->shape), Shape(entry->shape.size(), 1)},
                      usual.statement->span,
                      1};
        const Bits flipped =
            (left.values[index] ^ right.values[index]) & (~Bits{0} >> (64 - storage_bits(entry->dtype)));
        const int lowest = std::countr_zero(flipped);
        const bool is_still_packed = is_integer(entry->dtype) && is_one_of<tile::Copy>(*usual.statement) &&
                                     stops_.back().value.id == stops_.front().value.id;
        stop.value = is_still_packed ? field_text(left.values[index], lowest, std::popcount(flipped))
                                     : say("= {0}", value_text(left.values[index], entry->dtype, 5));
        if (const auto known = std::ranges::find(stops_, stop.buffer, &FlowStop::buffer);
            known == stops_.end()) {
            stops_.push_back(std::move(stop));
        } else if (known->box == stop.box && known != stops_.begin()) {
            known->value =
                say("{0}, then {1}", known->value, value_text(left.values[index], entry->dtype, 5));
        }
        return true;
    }

    const Report& report_;
    const RunOptions& options_;
    std::array<int64_t, 3> block_;
    std::vector<BufferEntry> entries_;
    Problem problem_;
    std::vector<Write> writes_;
    std::vector<FlowStop> stops_;
};

}  // namespace

std::vector<FlowStop> follow_field(const Report& report, const RunOptions& options,
                                   std::vector<FlowStop> stops, const Field& field,
                                   std::array<int64_t, 3> block) {
    int64_t bytes = 0;
    for (const BufferEntry& entry : list_buffers(report)) {
        bytes = saturating_add(
            bytes, entry.scope == Scope::global ? padded_bytes(entry.dtype, element_count(entry.shape)) : 0);
    }
    if (report.foreign || element_count(stops.front().box.extents) != 1 || bytes > most_tensor_bytes) {
        return stops;
    }
    std::vector<FlowStop> found;
    try {
        found = FieldFollower(report, options, block).follow(stops.front(), field);
    } catch (const UserError&) {
        return stops;  // a size has no value yet
    }
    if (found.size() < 2) {
        return stops;
    }
    const std::string anchor = std::ranges::find(stops, 0, &FlowStop::direction)->buffer;
    for (FlowStop& onward : follow_element(report, found.back().buffer, found.back().box.first, block)) {
        if (onward.direction > 0 && std::ranges::count(found, onward.buffer, &FlowStop::buffer) == 0) {
            // An operand's registers hold what its buffer last did.
            const bool is_operand =
                element_count(onward.box.extents) == 1 && onward.buffer.find('@') != std::string::npos;
            const Message& last = found.back().value;
            onward.value =
                is_operand && !last.arguments.empty() ? say("= {0}", last.arguments.back()) : Message();
            found.push_back(std::move(onward));
        }
    }
    const auto own = std::ranges::find(found, anchor, &FlowStop::buffer);
    for (auto stop = found.begin(); stop != found.end(); ++stop) {
        stop->direction = stop == own ? 0 : (stop < own ? -1 : 1);
    }
    return own == found.end() ? stops : found;
}

}  // namespace warpglass::debug
