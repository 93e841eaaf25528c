#include "core/sim/machine/program_builder.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/ir/thread_launch.h"
#include "core/isa/tensor_memory.h"
#include "core/support/diagnostic.h"

namespace warpglass::machine {
namespace {

constexpr int widest_move_words = 4;
constexpr int load_cost = 16;
constexpr int64_t column_bytes = tensor_memory_lanes * tensor_memory_cell_bits / 8;

Array sized_array(const BufferRef& buffer, int64_t elements) {
    const int element_bits =
        buffer->scope == Scope::barrier ? mbarrier_bytes * 8 : storage_bits(buffer->dtype);
    const bool padded = element_bits < 8 || buffer->scope == Scope::local;
    return {.buffer = buffer,
            .element_bits = element_bits,
            .elements = elements,
            .bits = round_up(elements * element_bits, padded ? register_word_bits : 1)};
}

Array on_chip_array(const BufferRef& buffer) {
    return sized_array(buffer, element_count(static_shape(*buffer)));
}

}  // namespace

ProgramBuilder::ProgramBuilder(const LaunchPlan& plan, const BoundPlan& bound, const BoundLaunch& launch)
    : plan_(plan), bound_(bound) {
    const thread::Kernel& kernel = plan.launches.at(launch.launch).variants.at(launch.variant).kernel;
    program_.kernel = &kernel;
    program_.grid = launch.grid;
    program_.tensor_memory_bytes = thread::tensor_columns_of(kernel) * column_bytes;
    program_.scalars = bound.scalars;
    atomic_loads_ = thread::AtomicLoads(kernel);
}

void ProgramBuilder::begin_rank(int rank) {
    const thread::Kernel& kernel = *program_.kernel;
    rank_ = rank;
    program_.entries.push_back(position());
    bind(kernel.cluster_rank, constant_slot(rank));
    bind(kernel.thread_index, thread_index_slot);
    Slot slot = first_block_index_slot;
    for (const Var& index : kernel.block_indices) {
        bind(index, slot++);
    }
    for (const Var& scalar : kernel.scalars) {
        const auto found = bound_.scalars.find(scalar->name);
        ensure(found != bound_.scalars.end(), "a kernel's scalar is not bound");
        bind(scalar, constant_slot(found->second));
    }
}

void ProgramBuilder::bind(const Var& variable, Slot slot) {
    if (variable) {
        variables_[variable.get()] = slot;
        live_.push_back({.index = program_.variables.size()});
        program_.variables.push_back({.variable = variable, .slot = slot, .first = position()});
    }
}

void ProgramBuilder::close_scope(size_t scope) {
    for (; live_.size() > scope; live_.pop_back()) {
        const auto [is_array, index] = live_.back();
        (is_array ? program_.arrays[index].end : program_.variables[index].end) = position();
    }
}

int ProgramBuilder::emit(Action action, int cost) {
    program_.operations.push_back({provenance_, std::move(action), span_, open_whiles_ > 0 ? cost : 0});
    return position() - 1;
}

void ProgramBuilder::skip_to_here(int from) {
    std::visit(
        [this](auto& action) {
            if constexpr (requires { action.skip; }) {
                action.skip = position();
            }
        },
        program_.operations[from].action);
}

int ProgramBuilder::open_frame() {
    program_.frame_count = std::max(program_.frame_count, depth_ + 1);
    return depth_++;
}

void ProgramBuilder::release(Mark mark) {
    top_ = mark;
    if (!computed_.empty()) {
        computed_ = {};
    }
}

Slot ProgramBuilder::new_slot() {
    program_.slot_count = std::max(program_.slot_count, top_.slots + 1);
    return top_.slots++;
}

Slot ProgramBuilder::constant_slot(Bits bits) {
    const auto [found, is_new] = constants_.emplace(bits, ~static_cast<Slot>(program_.constants.size()));
    if (is_new) {
        program_.constants.emplace_back().fill(bits);
    }
    return found->second;
}

Slot ProgramBuilder::compute(Op op, DType result, DType operand, std::initializer_list<Slot> inputs,
                             Slot target) {
    op::Compute action{.op = op,
                       .result = result,
                       .operand = operand,
                       .arity = static_cast<uint8_t>(inputs.size()),
                       .target = target};
    std::copy(inputs.begin(), inputs.end(), action.inputs.begin());
    emit(action);
    return target;
}

Slot ProgramBuilder::value_of(const Expr& expr) {
    if (expr->kind == ExprKind::constant) {
        return constant_slot(expr->bits);
    }
    if (expr->kind == ExprKind::variable) {
        const auto found = variables_.find(expr->variable.get());
        ensure(found != variables_.end(), "thread IR uses a variable that nothing binds");
        return found->second;
    }
    if (const auto found = computed_.find(expr); found != computed_.end()) {
        return found->second;
    }
    Slot slot = 0;
    if (expr->kind == ExprKind::load) {
        ensure(expr->arguments.size() == 1, "a load in thread IR has one index");
        const AccessKind kind =
            atomic_loads_.covers(expr->buffer) ? AccessKind::atomic_load : AccessKind::load;
        const Place source = place_of({expr->buffer, expr->arguments[0]}, kind);
        slot = new_slot();
        emit(op::Load{.target = slot, .source = source}, load_cost);
    } else {
        slot = operation_value(expr);
    }
    computed_.emplace(expr, slot);
    return slot;
}

Slot ProgramBuilder::operation_value(const Expr& expr) {
    const std::vector<Expr>& operands = expr->arguments;
    const DType dtype = operands.back()->dtype;
    if (expr->op == Op::select) {
        return lazy_choice(operands[0], operands[1], operands[2]);
    }
    if (expr->op == Op::logical_and && operands[1]->reads_memory) {
        return lazy_choice(operands[0], operands[1], boolean(false));
    }
    if (expr->op == Op::logical_or && operands[1]->reads_memory) {
        return lazy_choice(operands[0], boolean(true), operands[1]);
    }
    const Slot left = value_of(operands[0]);
    if (operands.size() == 1) {
        return compute(expr->op, expr->dtype, dtype, {left}, new_slot());
    }
    if (operands.size() == 3) {
        const Slot middle = value_of(operands[1]);
        const Slot last = value_of(operands[2]);
        return compute(expr->op, expr->dtype, dtype, {left, middle, last}, new_slot());
    }
    // Indices are full of these, and the host divides slowly. Both hold for negative values too.
    const int64_t divisor = is_integer(dtype) ? as_integer(operands[1]).value_or(0) : 0;
    if (expr->op == Op::floor_divide && is_power_of_two(divisor)) {
        const Slot count = constant_slot(std::countr_zero(static_cast<Bits>(divisor)));
        return compute(Op::shift_right, dtype, dtype, {left, count}, new_slot());
    }
    if (expr->op == Op::floor_modulo && is_power_of_two(divisor)) {
        return compute(Op::bit_and, dtype, dtype, {left, constant_slot(divisor - 1)}, new_slot());
    }
    const Slot right = value_of(operands[1]);
    return compute(expr->op, expr->dtype, dtype, {left, right}, new_slot());
}

// Only a load can tell whether it was evaluated, so arms without one are computed by all lanes.
Slot ProgramBuilder::lazy_choice(const Expr& condition, const Expr& then_value, const Expr& else_value) {
    const Slot test = value_of(condition);
    Slot first = 0;
    Slot second = 0;
    if (then_value->reads_memory || else_value->reads_memory) {
        const int frame = open_frame();
        const int branch = emit(op::Branch{.condition = test, .depth = frame});
        first = masked_value(then_value);
        skip_to_here(branch);
        const int otherwise = emit(op::Otherwise{.depth = frame});
        second = masked_value(else_value);
        skip_to_here(otherwise);
        emit(op::Join{.depth = frame});
        close_frame();
    } else {
        first = value_of(then_value);
        second = value_of(else_value);
    }
    return compute(Op::select, then_value->dtype, then_value->dtype, {test, first, second}, new_slot());
}

// What only some lanes computed must not be reused by the others.
Slot ProgramBuilder::masked_value(const Expr& expr) {
    const Slot first_masked = top_.slots;
    const Slot slot = value_of(expr);
    std::erase_if(computed_, [&](const auto& entry) { return entry.second >= first_masked; });
    return slot;
}

int ProgramBuilder::add_array(Array array) {
    const auto number = static_cast<int>(program_.arrays.size());
    arrays_[{array.buffer.get(), rank_}] = number;
    array.rank = rank_;
    program_.arrays.push_back(std::move(array));
    return number;
}

int ProgramBuilder::declare(const BufferRef& registers) {
    Array array = on_chip_array(registers);
    top_.register_words = round_up(top_.register_words, widest_move_words);
    array.base_byte = top_.register_words * register_word_bytes;
    top_.register_words += array.bits / register_word_bits;
    program_.register_words = std::max(program_.register_words, top_.register_words);
    std::erase_if(arrays_, [&](const auto& entry) { return entry.first.first->alias_of == registers; });
    array.first = position();
    live_.push_back({.is_array = true, .index = program_.arrays.size()});
    return add_array(std::move(array));
}

int ProgramBuilder::array_of(const BufferRef& buffer) {
    if (const auto found = arrays_.find({buffer.get(), rank_}); found != arrays_.end()) {
        return found->second;
    }
    if (buffer->scope == Scope::global) {
        return add_array(global_array(buffer));
    }
    if (buffer->scope == Scope::tensor_memory) {
        return add_array(tensor_memory_array(buffer));
    }
    if (buffer->scope != Scope::local) {
        return add_array(shared_array(buffer));
    }
    ensure(buffer->alias_of != nullptr, "thread IR uses registers that nothing declares");
    const int owner = array_of(buffer->alias_of);
    Array view = on_chip_array(buffer);
    view.base_byte = program_.arrays[owner].base_byte;
    ensure(view.bits <= program_.arrays[owner].bits, "a view is larger than its registers");
    return add_array(std::move(view));
}

Array ProgramBuilder::global_array(const BufferRef& buffer) const {
    const auto found = std::find(plan_.tensors.begin(), plan_.tensors.end(), storage_of(buffer));
    ensure(found != plan_.tensors.end(), "thread IR uses a tensor that the plan lacks");
    const auto tensor = static_cast<int>(found - plan_.tensors.begin());
    Shape shape = bound_.tensor_shapes.at(tensor);
    const int64_t owner_bits = sized_array(*found, element_count(shape)).bits;
    const auto sizes_of = [&](const std::vector<Expr>& exprs) {
        Shape sizes;
        for (const Expr& extent : exprs) {
            const auto size = evaluate(extent, [&](const Variable& scalar) {
                const auto value = bound_.scalars.find(scalar.name);
                return value == bound_.scalars.end() ? std::nullopt : std::optional(value->second);
            });
            sizes.push_back(static_cast<int64_t>(size.value_or(0)));
        }
        return sizes;
    };
    shape = buffer->alias_of ? sizes_of(buffer->shape) : shape;
    Array array = sized_array(buffer, element_count(shape));
    array.bits = std::min(array.bits, owner_bits);
    array.tensor = tensor;
    array.shape = std::move(shape);
    array.strides = sizes_of(buffer->strides);
    return array;
}

Array ProgramBuilder::shared_array(const BufferRef& buffer) {
    const auto& all = program_.kernel->shared;
    const auto allocation_of = [&](const BufferRef& wanted) {
        return std::find_if(all.begin(), all.end(), [&](const auto& one) { return one.buffer == wanted; });
    };
    auto found = allocation_of(buffer);
    found = found == all.end() ? allocation_of(storage_of(buffer)) : found;
    ensure(found != all.end(), "thread IR uses shared memory that is not allocated");
    ensure(found->byte_offset >= 0 && found->byte_offset + found->bytes <= program_.kernel->shared_bytes,
           "an allocation lies outside the kernel's shared memory");
    Array array = on_chip_array(buffer);
    array.bits = std::min(array.bits, found->bytes * 8);
    array.base_byte = program_.shared_base(rank_) + found->byte_offset;
    array.allocation = &*found;
    if (buffer->scope == Scope::barrier) {
        array.first_mbarrier = program_.mbarrier_count;
        program_.mbarrier_count += static_cast<int>(array.elements);
    }
    return array;
}

Array ProgramBuilder::tensor_memory_array(const BufferRef& buffer) const {
    const auto& all = program_.kernel->tensor_memory;
    const auto found =
        std::find_if(all.begin(), all.end(), [&](const auto& one) { return one.buffer == buffer; });
    ensure(found != all.end(), "thread IR uses tensor memory that is not allocated");
    Array array = on_chip_array(buffer);
    array.base_byte = program_.tensor_memory_base(rank_) + (found->first_column * column_bytes);
    array.shape = {tensor_memory_lanes, found->columns};
    return array;
}

Place ProgramBuilder::place_of(const BufferRef& buffer, Slot index, AccessKind kind, Engine engine) {
    const int array = array_of(buffer);
    const auto [found, is_new] = sites_.emplace(std::tuple(span_.line, buffer.get(), rank_, kind, engine),
                                                static_cast<uint16_t>(program_.sites.size()));
    if (is_new) {
        constexpr int most = std::numeric_limits<uint16_t>::max();
        if (program_.sites.size() > most) {
            refuse(Code::limit, span_,
                   say("The kernel has more than {0} memory operands, which is more than the simulator "
                       "tracks. Unroll less, or run it on a GPU.",
                       most));
        }
        program_.sites.push_back({.span = span_, .array = array, .kind = kind, .engine = engine});
    }
    return {.array = array, .index = index, .site = found->second};
}

Place ProgramBuilder::place_in(int rank, const Place& place) {
    const Site site = program_.sites[place.site];
    const BufferRef buffer = program_.arrays[place.array].buffer;
    const int own = std::exchange(rank_, rank);
    const Place moved = place_of(buffer, place.index, site.kind, site.engine);
    rank_ = own;
    return moved;
}

Place ProgramBuilder::place_of(const thread::Address& address, AccessKind kind, Engine engine) {
    return place_of(address.buffer, value_of(address.index), kind, engine);
}

}  // namespace warpglass::machine
