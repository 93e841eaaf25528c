#include "core/xray/block_trace.h"

#include <algorithm>
#include <set>

#include "core/ir/walk.h"
#include "core/sim/machine/descriptor.h"
#include "core/sim/machine/multiply_tables.h"
#include "core/xray/origins.h"

namespace warpglass::xray {
namespace {

using machine::Block;
using machine::chunk_bytes;
using machine::Warp;

constexpr int64_t most_traced_work = 4'000'000;
constexpr size_t most_tensor_requests = 64;  // of one warp, on one line
constexpr size_t most_shared_requests = 512;
constexpr size_t most_tensor_chunks = 4096;
constexpr size_t most_fields = size_t{1} << 18;
constexpr size_t most_operand_values = size_t{1} << 16;

struct Gathered {
    AccessTrace trace;
    std::map<int, std::vector<Request>> requests;  // by warp
    std::set<int64_t> chunks;                      // that TMA or the tensor cores touch, by their first bytes
    std::set<std::tuple<int64_t, int>> fields;
};

// Rows that lie one below the other make one box.
std::vector<Box> boxes_of(const std::set<int64_t>& chunks, const machine::Array& array) {
    const Shape shape = array.tensor >= 0 && !array.shape.empty() ? array.shape : Shape{array.elements};
    std::vector<std::pair<int64_t, int64_t>> runs;
    for (const int64_t byte : chunks) {
        const int64_t end = std::min((byte + chunk_bytes) * 8 / array.element_bits, array.elements);
        for (int64_t first = byte * 8 / array.element_bits; first < end; first = runs.back().second) {
            if (runs.empty() || runs.back().second != first || first % shape.back() == 0) {
                runs.emplace_back(first, first);
            }
            runs.back().second = std::min(end, (first / shape.back() + 1) * shape.back());
        }
    }
    std::vector<Box> boxes;
    for (const auto& [first, end] : runs) {
        Box box{unflatten(first, shape), Shape(shape.size(), 1)};
        box.extents.back() = end - first;
        if (const size_t axis = shape.size() - 2; shape.size() > 1 && !boxes.empty()) {
            Box next = boxes.back();
            next.first[axis] += std::exchange(next.extents[axis], 1);
            if (next == box) {
                ++boxes.back().extents[axis];
                continue;
            }
        }
        boxes.push_back(std::move(box));
    }
    return boxes;
}

std::optional<Box> box_in_tensor(const TracedOperand& operand) {
    const BufferRef& tensor = operand.values.front().source.tensor;
    if (!tensor) {
        return std::nullopt;
    }
    const int bits = storage_bits(tensor->dtype);
    const Shape shape = static_shape(*tensor);
    Box box{shape, Shape(shape.size())};
    std::set<int64_t> places;
    for (const OperandValue& value : operand.values) {
        if (value.source.tensor != tensor || value.source.bits != bits || value.source.bit % bits != 0) {
            return std::nullopt;
        }
        places.insert(value.source.bit / bits);
    }
    for (const int64_t place : places) {
        const Shape coordinates = unflatten(place, shape);
        std::ranges::transform(box.first, coordinates, box.first.begin(), std::ranges::min);
        std::ranges::transform(box.extents, coordinates, box.extents.begin(), std::ranges::max);
    }
    std::ranges::transform(box.extents, box.first, box.extents.begin(),
                           [](int64_t last, int64_t first) { return last - first + 1; });
    return element_count(box.extents) == std::ssize(places) ? std::optional(box) : std::nullopt;
}

class BlockTracer final : public machine::Observer {
public:
    explicit BlockTracer(const ForeignCode& code)
        : code_(code),
          program_(code.translation->program),
          origins_(program_, [this](int operation, int array, AccessKind kind, const Piece& field) {
              Gathered& access = access_at(operation, array, kind, Agent::threads);
              if (access.fields.size() < most_fields &&
                  access.fields.emplace(field.bit_offset, field.thread).second) {
                  access.trace.fields.push_back(field);
              }
          }) {}

    void executes(const Block& block, const Warp& warp, int operation) override {
        const flat::Instruction* const instruction = flat_instruction(program_, operation);
        const std::vector<Access> accesses =
            instruction != nullptr ? accesses_of(block, warp, *instruction) : std::vector<Access>();
        for (size_t index = 0; warp.rank == 0 && index < accesses.size(); ++index) {
            const auto& [array, kind, request] = accesses[index];
            Gathered& access = access_at(operation, array, kind, Agent::threads);
            std::vector<Request>& own = access.requests[warp.number];
            if (own.size() ==
                (program_.arrays[array].tensor >= 0 ? most_tensor_requests : most_shared_requests)) {
                access.trace.truncated = true;
            } else if (std::ranges::find(own, request) == own.end()) {
                own.push_back(request);
            }
        }
        origins_.follow(block, warp, operation, accesses);
    }

    void issues(const Block& block, const Warp& warp, const machine::PendingBox& box) override {
        const bool loads = box.copy->barrier.has_value();
        const machine::Array& shared = block.array(box.copy->shared);
        if (loads) {
            origins_.follow_load(block, box);
        }
        if (shared.rank != 0) {
            return;
        }
        const bool reduces = program_.sites[box.copy->tensor.site].kind == machine::AccessKind::atomic;
        const AccessKind store = reduces ? AccessKind::atomic : AccessKind::write;
        Gathered& near = access_at(warp.next - 1, box.copy->shared.array, loads ? store : AccessKind::read,
                                   Agent::copy_engine);
        Gathered& far = access_at(warp.next - 1, box.copy->tensor.array, loads ? AccessKind::read : store,
                                  Agent::copy_engine);
        const bool has_room = far.chunks.size() < most_tensor_chunks;
        for (const machine::BoxChunk& chunk : chunks_of(block, box)) {
            near.chunks.insert(chunk.shared_byte - shared.base_byte);
            if (chunk.inside > 0 && has_room) {
                far.chunks.insert(chunk.global_byte);
            }
        }
        far.trace.truncated = !has_room;
    }

    void multiplies(const Block& block, const Warp& warp, const machine::op::Multiply& multiply) override {
        const int operation = warp.next - 1;
        const auto* const in_registers =
            std::get_if<flat::Multiply>(&flat_instruction(program_, operation)->action);
        const bool is_first = warp.rank == 0 && multiplied_.emplace(operation, warp.number).second;
        for (const bool is_b : {false, true}) {
            if (warp.rank == 0 && (is_b ? multiply.b : multiply.a).descriptor != nullptr) {
                take_from_shared(block, warp, multiply, is_b, is_first);
            } else if (is_first && in_registers != nullptr) {
                take_from_registers(block, warp, multiply, *in_registers, is_b);
            }
        }
        if (in_registers != nullptr) {
            origins_.forget(warp, in_registers->result.slots);
        }
    }

    TracedBlock finish() && {
        TracedBlock traced{.operands = std::move(operands_)};
        for (TracedOperand& operand : traced.operands) {
            operand.box = operand.values.empty() ? std::nullopt : box_in_tensor(operand);
        }
        const flat::Layout& layout = *program_.flat;
        std::vector<int> arrays = layout.shared.front();
        std::ranges::remove_copy(layout.tensors, std::back_inserter(arrays),
                                 layout.tensors[layout.constant_tensor]);
        for (const int number : arrays) {
            const machine::Array& array = program_.arrays[number];
            TracedBuffer& buffer = traced.buffers.emplace_back(TracedBuffer{array.buffer, array.base_byte});
            for (auto& [key, access] : accesses_) {
                if (std::get<0>(key) == number) {
                    for (auto& [warp, requests] : access.requests) {
                        std::ranges::move(requests, std::back_inserter(access.trace.requests));
                    }
                    access.trace.boxes = boxes_of(access.chunks, array);
                    buffer.accesses.push_back(std::move(access.trace));
                }
            }
        }
        return traced;
    }

private:
    Gathered& access_at(int operation, int array, AccessKind kind, Agent agent) {
        const Span span = program_.operations[operation].span;
        Gathered& found = accesses_[{array, span.line, kind, agent}];
        const std::string& opcode = code_.translation->statements[operation]->opcode;
        if (found.trace.instructions.empty()) {
            found.trace = {.span = span, .title = opcode, .kind = kind, .agent = agent};
        }
        add_once(found.trace.instructions, opcode);
        return found;
    }

    // Room for one more matrix, unless it is known already. `identity` tells it from the others.
    std::pair<TracedOperand*, OperandValue*> new_matrix(const Warp& warp,
                                                        const machine::MultiplyTables& tables, bool is_b,
                                                        bool in_registers, std::array<int64_t, 3> identity) {
        const Span span = program_.operations[warp.next - 1].span;
        const auto [place, is_new] =
            operand_numbers_.try_emplace({span.line, tables.row, is_b, in_registers}, operands_.size());
        if (is_new) {
            operands_.push_back(
                {span, is_b, tables.row,
                 is_b ? Shape{0, tables.row->k, tables.row->n} : Shape{0, tables.rows, tables.kept}});
        }
        TracedOperand& operand = operands_[place->second];
        operand.is_followed = operand.is_followed && !(origins_.is_spent() && operand.values.empty());
        if (operand.values.size() >= most_operand_values || (origins_.is_spent() && operand.is_followed) ||
            !matrices_.emplace(place->second, identity).second) {
            return {};
        }
        const size_t first = operand.values.size();
        ++operand.shape[0];
        operand.values.resize(element_count(operand.shape));
        return {&operand, &operand.values[first]};
    }

    void take_from_shared(const Block& block, const Warp& warp, const machine::op::Multiply& multiply,
                          bool is_b, bool is_first) {
        const machine::MultiplyTables& tables = *multiply.tables;
        const machine::op::MultiplyOperand& operand = is_b ? multiply.b : multiply.a;
        const machine::Place& place = operand.place;
        const thread::Descriptor* const descriptor = operand.descriptor;
        const machine::Array& array = block.array(place);
        const int64_t start = array.base_byte + block.value(warp, place.index).integer(0);
        const int first =
            operand.first + (is_b ? 0 : warp.own_number % (tables.row->m / tables.rows) * tables.rows);
        const bool is_unseen =
            read_matrices_.insert({program_.operations[warp.next - 1].span.line, start, first}).second;
        OperandValue* const values =
            is_first ? new_matrix(warp, tables, is_b, false, {start, first}).second : nullptr;
        if (!is_unseen && values == nullptr) {
            return;
        }
        Gathered& access = access_at(warp.next - 1, place.array, AccessKind::read, Agent::tensor_core);
        const int bits = (is_b ? tables.b : tables.a).slot_bits;
        const int run = chunk_bytes * 8 / bits;
        const int count = is_b ? tables.row->n : tables.rows;
        const int depth = is_b ? tables.row->k : tables.kept;
        for (int at = 0; at < count * depth; ++at) {
            const auto [mn, k] = std::div(at, depth);
            const auto [row, along] =
                descriptor->mn_major ? std::pair(k, first + mn) : std::pair(first + mn, k);
            const int64_t byte = machine::chunk_address(*descriptor, start, row, along / run);
            if (along % run == 0) {
                access.chunks.insert(byte - array.base_byte);
            }
            if (values != nullptr) {
                values[is_b ? (k * count) + mn : at].source =
                    origins_.in_shared((byte * 8) + (int64_t{along % run} * bits), bits);
            }
        }
    }

    std::string register_name(machine::Slot slot, int operation) const {
        const std::vector<ptx::RegisterSlot>& all = code_.translation->registers;
        const auto found = std::ranges::find_if(all, [&](const ptx::RegisterSlot& one) {
            return one.slot == slot && one.first <= operation && operation < one.end;
        });
        return found != all.end() ? code_.module.symbols[found->symbol].name : "";
    }

    void take_from_registers(const Block& block, const Warp& warp, const machine::op::Multiply& multiply,
                             const flat::Multiply& scattered, bool is_b) {
        const machine::OperandTable& table = is_b ? multiply.tables->b : multiply.tables->a;
        const int64_t word = block.value(warp, (is_b ? multiply.b : multiply.a).place.index).integer(0) /
                             machine::register_word_bytes;
        const flat::Staged& staged = *std::ranges::find(scattered.inputs, word, &flat::Staged::first_word);
        const int width = staged.is_wide ? 64 : 32;
        const int bits = std::max(storage_bits(table.dtype), nibble_bits);
        const auto source_at = [&](int lane, int slot) {
            const int bit = slot * table.slot_bits;
            return origins_.in_register(warp, lane, staged.slots[bit / width],
                                        ((bit % width) + table.bit_shift) / nibble_bits * nibble_bits,
                                        table.bit_shift > 0 ? nibble_bits : bits);
        };
        const auto [operand, values] = new_matrix(warp, *multiply.tables, is_b, true,
                                                  {warp.number, staged.slots.front(), source_at(0, 0).bit});
        if (operand == nullptr) {
            return;
        }
        const int slots = table.words * 32 / table.slot_bits;
        const int earlier = matrices_of_warps_[{operand - operands_.data(), warp.number}]++;
        for (int at = 0; at < slots * warp_size; ++at) {
            const auto [slot, lane] = std::div(at, warp_size);
            values[table.positions[at]] = {source_at(lane, slot), warp.own_thread(lane),
                                           (earlier * slots) + slot};
        }
        for (int own = 0;
             own < table.words && std::ssize(operand->registers) == (earlier * table.words) + own; ++own) {
            operand->registers.push_back(register_name(staged.slots[own * 32 / width], warp.next - 1));
        }
    }

    const ForeignCode& code_;
    const machine::Program& program_;
    Origins origins_;
    std::map<std::tuple<int, int, AccessKind, Agent>, Gathered> accesses_;  // by array and line
    std::set<std::pair<int, int>> multiplied_;                              // operations, with their warps
    std::set<std::array<int64_t, 3>> read_matrices_;
    std::vector<TracedOperand> operands_;
    std::map<std::tuple<int, const Instruction*, bool, bool>, size_t> operand_numbers_;
    std::set<std::pair<size_t, std::array<int64_t, 3>>> matrices_;
    std::map<std::pair<size_t, int>, int> matrices_of_warps_;
};

}  // namespace

TracedBlock trace_block(const ForeignCode& code, const std::array<int64_t, 3>& block,
                        const Progress& progress, std::vector<Diagnostic>* faults) {
    BlockTracer tracer(code);
    const WatchedBlock outcome =
        WatchedRun(code, {.progress = progress}).run(block, tracer, most_traced_work);
    TracedBlock traced = std::move(tracer).finish();
    traced.is_cut = outcome.is_cut;
    if (faults != nullptr) {
        *faults = outcome.races;
        if (outcome.fault) {
            faults->push_back(*outcome.fault);
        }
    }
    return traced;
}

}  // namespace warpglass::xray
