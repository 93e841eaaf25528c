#include "core/ptx/builder.h"

#include <algorithm>

namespace warpglass::ptx {

Builder::Builder(const Module& module, const Function& kernel, const Launch& launch, Translation& out)
    : module_(module),
      launch_(launch),
      cluster_(cluster_of(kernel, launch)),
      out_(out),
      placement_(module, kernel, launch, out),
      span_(out.kernel.span) {
    out.program.slot_count = first_register_slot;
}

void Builder::add(machine::Action action, int cost) {
    if (out_.program.operations.size() >= most_operations) {
        refuse(Code::limit, span_,
               say("With its calls inlined, the kernel has more than {0} operations. Run it on a GPU.",
                   most_operations));
    }
    out_.program.operations.push_back({{}, std::move(action), span_, cost});
    out_.statements.push_back(statement_);
}

void Builder::emit(flat::Instruction instruction, int cost) {
    add(machine::op::Flat{&out_.instructions.emplace_back(std::move(instruction))}, cost);
}

void Builder::emit_own(machine::Action action) {
    add(std::move(action), 32);
}

Slot Builder::constant(Bits bits) {
    std::vector<machine::Value>& all = out_.program.constants;
    const auto [found, is_new] = constants_.emplace(bits, ~static_cast<Slot>(all.size()));
    if (is_new) {
        all.emplace_back().fill(bits);
    }
    return found->second;
}

Slot Builder::constant(const std::function<Bits(int lane)>& of_lane) {
    machine::Value value{.uniform = false};
    for (int lane = 0; lane < warp_size; ++lane) {
        value.lanes[lane] = of_lane(lane);
    }
    const auto [found, is_new] =
        lane_constants_.emplace(value.lanes, ~static_cast<Slot>(out_.program.constants.size()));
    if (is_new) {
        out_.program.constants.push_back(value);
    }
    return found->second;
}

Slot Builder::new_slot() {
    return out_.program.slot_count++;
}

Slot Builder::slot_of(int symbol, bool is_passing) {
    const auto [found, is_new] = registers_.emplace(symbol, out_.registers.size());
    if (is_new) {
        out_.registers.push_back({symbol, is_passing ? spare_slot() : new_slot(),
                                  is_passing ? static_cast<int>(out_.statements.size()) : 0});
    }
    return out_.registers[found->second].slot;
}

void Builder::free_register(int symbol) {
    if (const auto found = registers_.find(symbol); found != registers_.end()) {
        RegisterSlot& freed = out_.registers[found->second];
        freed.end = static_cast<int>(out_.statements.size());
        free_slots_.push_back(freed.slot);
        registers_.erase(found);
    }
}

Slot Builder::spare_slot() {
    if (free_slots_.empty()) {
        return new_slot();
    }
    const Slot slot = free_slots_.back();
    free_slots_.pop_back();
    return slot;
}

Slot Builder::temporary() {
    return temporaries_.emplace_back(spare_slot());
}

void Builder::free_temporaries() {
    free_slots_.insert(free_slots_.end(), temporaries_.begin(), temporaries_.end());
    temporaries_.clear();
}

uint16_t Builder::site(AccessKind kind, Engine engine) {
    std::vector<machine::Site>& all = out_.program.sites;
    const auto [found, is_new] =
        sites_.emplace(std::tuple(span_.line, kind, engine), static_cast<uint16_t>(all.size()));
    if (is_new) {
        constexpr int most = std::numeric_limits<uint16_t>::max();
        if (all.size() > most) {
            refuse(Code::limit, span_,
                   say("The kernel has more than {0} memory operands, which is more than the simulator "
                       "tracks. Unroll less, or run it on a GPU.",
                       most));
        }
        all.push_back({.span = span_, .array = -1, .kind = kind, .engine = engine});
    }
    return found->second;
}

Slot Builder::calculate_columns(flat::Calculate::Function function, const Slots& inputs) {
    flat::Calculate made{.target = temporary(), .function = std::move(function)};
    made.inputs.fill(inputs.front());
    std::ranges::copy(inputs, made.inputs.begin());
    emit({std::move(made)}, 1);
    return temporaries_.back();
}

Slot Builder::exchange(flat::Exchange::Function function, const Slots& inputs, Slot mask) {
    flat::Exchange made{.target = temporary(), .mask = mask, .function = std::move(function)};
    std::ranges::copy(inputs, made.inputs.begin());
    emit({std::move(made)}, 4);
    return temporaries_.back();
}

void Builder::copy(Slot target, Slot source) {
    move(target, calculate([](Bits bits) { return bits; }, source));
}

void Builder::move(Slot target, Slot source) {
    Slot* made = nullptr;
    if (!temporaries_.empty() && source == temporaries_.back() && !out_.instructions.empty()) {
        auto& last = out_.instructions.back().action;
        if (auto* calculation = std::get_if<flat::Calculate>(&last)) {
            made = &calculation->target;
        } else if (auto* exchanged = std::get_if<flat::Exchange>(&last)) {
            made = &exchanged->target;
        }
    }
    if (made != nullptr && *made == source) {
        *made = target;
    } else {
        copy(target, source);
    }
}

Label Builder::new_label() {
    labels_.push_back(0);
    return static_cast<Label>(labels_.size() - 1);
}

// Lanes that fall into a label jump to it, which is where they meet those that are there already.
void Builder::place(Label label) {
    jump(label);
    labels_[static_cast<size_t>(label)] = static_cast<int>(out_.program.operations.size());
}

void Builder::jump(Label label, Slot condition, bool when) {
    emit({flat::Jump{condition, when, static_cast<int>(label)}}, 1);
}

void Builder::jump_by_index(Slot index, const std::vector<Label>& labels) {
    flat::JumpByIndex made{.index = index};
    for (const Label label : labels) {
        made.targets.push_back(static_cast<int>(label));
    }
    emit({std::move(made)});
}

void Builder::finish() {
    placement_.finish();
    for (flat::Instruction& instruction : out_.instructions) {
        if (auto* plain = std::get_if<flat::Jump>(&instruction.action)) {
            plain->target = labels_[plain->target];
        } else if (auto* indexed = std::get_if<flat::JumpByIndex>(&instruction.action)) {
            for (int& target : indexed->targets) {
                target = labels_[target];
            }
        }
    }
    machine::Program& program = out_.program;
    program.mbarrier_count =
        program.uses(Engine::mbarrier) ? most_block_mbarriers * out_.kernel.cluster_size : 0;
    if (int64_t{program.slot_count} * program.warp_count() * int64_t{sizeof(machine::Value)} >
        most_register_bytes) {
        refuse(Code::limit, out_.kernel.span,
               say("The kernel has {0} live registers, which is more than the simulator can hold for so many "
                   "threads.",
                   program.slot_count));
    }
}

}  // namespace warpglass::ptx
