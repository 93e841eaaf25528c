#include "core/eval/kernels/trace.h"

#include <algorithm>

#include "core/eval/device/builder.h"
#include "core/eval/device/elements.h"
#include "core/eval/kernels/outline.h"
#include "core/eval/kernels/parameters.h"
#include "core/eval/python/evaluate.h"
#include "core/ir/index.h"
#include "core/ir/listing.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

constexpr int max_factories = 16;

// A function on the way to the kernel, and what it is called with.
struct Stage {
    Function* function = nullptr;
    Arguments arguments;
};

// No Python name has a space.
constexpr const char* table_key = "its table";
constexpr const char* slot_key = "its slot";
constexpr const char* stack_key = "its targets";

class Reached : public std::exception {
public:
    explicit Reached(Stage reached) : stage(std::move(reached)) {}
    Stage stage;
};

// The elements from the first to the last.
Expr span_of(const Buffer& strided) {
    Expr span = integer(1, DType::int64);
    Expr is_filled = boolean(true);
    for (size_t axis = 0; axis < strided.shape.size(); ++axis) {
        span = span + (cast(strided.shape[axis], DType::int64) - 1) * strided.strides[axis];
        is_filled = both(is_filled, less(integer(0), strided.shape[axis]));
    }
    return select(is_filled, span, integer(0, DType::int64));
}

// One with strides is a view of the flat memory that it spans.
Value declare_tensor(Interpreter& in, LaunchArgument& argument, Buffer declared,
                     bool is_behind_pointers = false) {
    const auto tensor = std::make_shared<Buffer>(std::move(declared));
    tensor->name = in.builder->unique_name(argument.name);
    tensor->span = in.span;
    if (!tensor->strides.empty()) {
        tensor->alias_of = std::make_shared<Buffer>(
            Buffer{.name = tensor->name,
                   .dtype = tensor->dtype,
                   .shape = {span_of(*tensor)},
                   .span = in.span,
                   .may_overlap = is_behind_pointers,
                   .pointee_pitch = is_behind_pointers ? tensor->strides[0] : nullptr});
    }
    argument.tensor = storage_of(tensor);
    argument.shape = tensor->shape;
    return in.make(BufferValue{tensor, true});
}

void declare_argument(Interpreter& in, LaunchArgument& argument, const Value& annotation) {
    if (const auto* type = annotation.as<TensorType>();
        type != nullptr && type->buffer.scope == Scope::global) {
        bind_name(in, argument.name, declare_tensor(in, argument, type->buffer));
    } else if (is_pointer_type(annotation)) {
        argument.is_pointer = true;
        Record pointer = *annotation.as<Record>();
        pointer.fields["name"] = {in.text(argument.name)};
        bind_name(in, argument.name, in.make(std::move(pointer)));
    } else if (const auto dtype = dtype_in(annotation)) {
        argument.scalar = make_variable(argument.name, *dtype);
        bind_name(in, argument.name, in.symbolic(use(argument.scalar)));
    } else {
        require_known(in, annotation);
        in.fail(Code::unsupported,
                say("The argument `{0}` must be annotated as `T.Tensor(shape, dtype)`, or with a dtype.",
                    argument.name));
    }
}

// All that a tensor of pointers leads to, one after another, each from a multiple of 16 bytes.
Buffer stacked(Buffer target, const Expr& count) {
    const int unit = 128 / storage_bits(target.dtype);
    const bool is_dense = target.strides.empty();
    target.strides.resize(target.shape.size());
    Expr size = integer(1, DType::int64);
    for (size_t axis = target.shape.size(); axis-- > 0;) {
        const Expr extent = cast(target.shape[axis], DType::int64);
        target.strides[axis] = is_dense ? size : target.strides[axis];
        size = simplify(is_dense ? size * extent : size + ((extent - 1) * target.strides[axis]));
    }
    const Expr pitch = provably_multiple(size, unit) ? size : (size + (unit - 1)) / unit * unit;
    target.strides.insert(target.strides.begin(), simplify(pitch));
    target.shape.insert(target.shape.begin(), count);
    target.shape_origins.clear();
    return target;
}

// The table's record keeps the stack, so every use of it must describe the same tensor.
Value pointee(Interpreter& in, LaunchArgument& argument, const Record& entry, Buffer declared) {
    Names& table = entry.fields.at(table_key).value.as<Record>()->fields;
    Buffer stack = stacked(std::move(declared), to_index(in, one_or_many(table.at("shape").value)[0]));
    if (!argument.tensor) {
        table[stack_key] = {declare_tensor(in, argument, stack, true)};
        in.remark(Severity::note, Code::slow_path,
                  say("Each access picks its pointer from `{0}` again, and TMA is not used. A run takes and "
                      "gives the targets as one tensor of shape {1}.",
                      argument.name, "(" + exprs_text(stack.shape) + ")"));
    }
    const BufferRef first = table.at(stack_key).value.as<BufferValue>()->buffer;
    if (first->dtype != stack.dtype || !std::ranges::equal(first->shape, stack.shape, provably_equal) ||
        !std::ranges::equal(first->strides, stack.strides, provably_equal)) {
        in.fail(Code::unsupported, say("The pointers of `{0}` must all lead to tensors of one shape and "
                                       "dtype, and line {1} gives another.",
                                       argument.name, first->span.line));
    }
    Values index(first->shape.size(), in.make(Slice{}));
    index[0] = entry.fields.at(slot_key).value;
    const Value region = index_buffer(in, first, in.tuple(std::move(index)));
    if (auto* target = region.as<RegionValue>()) {
        target->is_pointee = true;
    }
    return region;
}

std::optional<Value> passed_for(const Interpreter& in, const std::string& name) {
    const auto passed = in.parameters->offered.find(name);
    return passed != in.parameters->offered.end() ? std::optional(passed->second) : std::nullopt;
}

// In the eager style, and in a factory, an annotation may be any of Python's own.
bool binds_at_launch(const Value& annotation) {
    return annotation.kind == Kind::tensor_type || annotation.kind == Kind::dtype ||
           is_pointer_type(annotation);
}

void bind_parameter(Interpreter& in, const Function& function, size_t index, bool is_kernel) {
    const Node& parameter = (*function.node)[0][index];
    const std::optional<Value>& fallback = function.defaults[index];
    in.at(parameter);
    if (parameter.kind == NodeKind::rest_parameter || parameter.kind == NodeKind::options_parameter) {
        bind_name(in, parameter.text,
                  parameter.kind == NodeKind::rest_parameter ? in.tuple({}) : in.make(Dict{}));
        return;
    }
    // An annotation is evaluated outside the function, where its parameters do not hide any name.
    const auto outside = [&] {
        const Temporarily<Environment*> closure(in.frame->environment, function.closure);
        return evaluate(in, parameter[0]);
    };
    const Value annotation = is_kernel && parameter.children[0] != nullptr ? in.tolerate(outside) : Value{};
    in.at(parameter);
    const bool awaits_annotation = is_kernel && annotates(*function.node, parameter.text);
    if (!awaits_annotation && function.role != FunctionRole::prim_func && !binds_at_launch(annotation)) {
        bind_name(in, parameter.text, in.parameters->choose(parameter.text, fallback));
        return;
    }
    const std::optional<Value> passed = passed_for(in, parameter.text);
    LaunchArgument& argument =
        in.builder->arguments.emplace_back(LaunchArgument{parameter.text, passed, fallback});
    if (awaits_annotation) {
        bind_name(in, parameter.text, passed.value_or(fallback.value_or(in.unknown(parameter.text))));
    } else {
        declare_argument(in, argument, annotation);
    }
}

Value run_stage(Interpreter& in, const Stage& stage, bool is_kernel) {
    const Function& function = *stage.function;
    review_jit_options(in, function.options);
    in.parameters->offered =
        values_passed(function, function.role == FunctionRole::prim_func ? Arguments{} : stage.arguments);
    if (std::vector<NamedValues> configurations = configurations_of(in, function, stage.arguments);
        !configurations.empty()) {
        in.parameters->offered.insert(configurations[0].begin(), configurations[0].end());
        in.parameters->configurations = std::move(configurations);
    }
    in.builder->tracing = is_kernel;
    return run_function(in, function, is_kernel, [&] {
        for (size_t index = 0; index < function.defaults.size(); ++index) {
            bind_parameter(in, function, index, is_kernel);
        }
    });
}

Function* function_given_by(Interpreter& in, const Function& factory, const Value& result) {
    for (const Value& part : one_or_many(result)) {
        if (auto* function = part.as<Function>()) {
            return function;
        }
    }
    if (in.last_prim_func == nullptr) {
        require_known(in, result);
        in.fail(say("`{0}` gives no kernel with these parameters. Return a `@T.prim_func` function from it.",
                    factory.node->text));
    }
    return in.last_prim_func;
}

bool defines_a_kernel_after(const Function& factory, const Function& kernel) {
    const Span own = kernel.node->span;
    const int line =
        kernel.module == factory.module && own.line < factory.node->span.end_line ? own.end_line + 1 : 0;
    bool found = false;
    syntax::walk((*factory.node)[1], [&](const Node& node) {
        found = found || (node.kind == NodeKind::function && node.span.line >= line &&
                          (builds_a_kernel(node) || is_eager(node)));
        return !found;
    });
    return found;
}

// Once its last kernel is defined, the rest of a function that returns nothing is host code.
Function* run_factory(Interpreter& in, const Stage& stage) {
    const Function& factory = *stage.function;
    try {
        return function_given_by(in, factory, run_stage(in, stage, false));
    } catch (const UserError& error) {
        if (in.last_prim_func == nullptr || !factory.module->is_main || returns_a_value(*factory.node) ||
            defines_a_kernel_after(factory, *in.last_prim_func)) {
            throw;
        }
        in.span = error.diagnostic().span;
        in.note_unused(say("The host code from here on is not evaluated: {0}", error.diagnostic().message));
        return in.last_prim_func;
    }
}

// The caller passes the arguments in order, but for the outputs that `out_idx` names.
void take_launch_arguments(Interpreter& in, const Arguments& passed, const Arguments& options,
                           tile::Program& program) {
    std::vector<LaunchArgument>& arguments = in.builder->arguments;
    const auto count = static_cast<int64_t>(arguments.size());
    std::vector<bool> is_output(arguments.size());
    for (const Argument& option : options) {
        for (const Value& position : option.name == "out_idx" ? one_or_many(option.value) : Values{}) {
            if (position.is_whole() && (position.integer < -count || position.integer >= count)) {
                refuse(Code::evaluation, option.span,
                       say("`out_idx` names argument {0}, but the kernel has only {1}.", position.integer,
                           count));
            }
            if (position.is_whole()) {
                const auto index = static_cast<size_t>(floor_mod(position.integer, count));
                if (arguments[index].tensor && !is_output[index]) {
                    is_output[index] = true;
                    program.results.push_back(arguments[index].tensor->name);
                }
            }
        }
    }
    auto next = passed.begin();
    for (size_t index = 0; index < arguments.size(); ++index) {
        LaunchArgument& argument = arguments[index];
        if (!is_output[index] && next != passed.end() && next->name.empty()) {
            argument.passed = (next++)->value;
        }
        if (!is_output[index] && (argument.tensor || argument.scalar)) {
            program.arguments.push_back(argument.tensor ? argument.tensor->name : argument.name);
        }
    }
}

void warn_of_uncleared_results(Interpreter& in, const tile::Program& program) {
    for (const BufferRef& tensor : program.tensors) {
        std::optional<Span> update;
        bool is_set = std::ranges::count(program.arguments, tensor->name) > 0;
        for (const tile::Kernel& kernel : program.kernels) {
            tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
                if (!is_set && tile::child_blocks(statement).empty() && tile::writes({statement}, tensor)) {
                    is_set = !tile::reads({statement}, tensor);
                    update = update.value_or(statement.span);
                }
            });
        }
        if (update && !is_set) {
            const Temporarily<Span> span(in.span, *update);
            in.warn_of_tilelang(
                say("`{0}` is updated but never set. It starts as zeros here, but TileLang leaves it "
                    "as it was in memory. Clear it first, or let the caller pass it.",
                    tensor->name));
        }
    }
}

void offer_dynamic_sizes(Interpreter& in, const LaunchArgument& argument) {
    const auto* host = argument.passed ? argument.passed->as<Opaque>() : nullptr;
    if (host == nullptr || !host->shape || host->shape->size() != argument.shape.size()) {
        return;
    }
    for (size_t axis = 0; axis < host->shape->size(); ++axis) {
        if (const Expr& extent = argument.shape[axis]; extent->kind == ExprKind::variable) {
            in.parameters->offered.emplace(extent->variable->name, whole((*host->shape)[axis]));
        }
    }
}

std::set<const Variable*> variables_used(const tile::Program& program) {
    std::set<const Variable*> used;
    const auto note = [&](const Expr& expr) {
        for_each_node(expr, [&](const Expr& node) {
            if (node->kind == ExprKind::variable) {
                used.insert(node->variable.get());
            }
        });
    };
    for (const BufferRef& tensor : program.tensors) {
        std::for_each(tensor->shape.begin(), tensor->shape.end(), note);
    }
    for (const tile::Kernel& kernel : program.kernels) {
        std::for_each(kernel.grid.begin(), kernel.grid.end(), note);
        tile::for_each_statement(
            kernel.body, [&](const tile::Statement& statement) { tile::for_each_expr(statement, note); });
    }
    return used;
}

// Only accesses lead back to a strided view, so a tensor that has none takes its declared shape.
void drop_unused_strides(const tile::Program& program, LaunchArgument& argument) {
    const auto uses = [&](const tile::Kernel& kernel) {
        return tile::reads(kernel.body, argument.tensor) || tile::writes(kernel.body, argument.tensor);
    };
    if (argument.shape != argument.tensor->shape && std::ranges::none_of(program.kernels, uses)) {
        Buffer dense = *argument.tensor;
        dense.shape = argument.shape;
        argument.tensor = std::make_shared<Buffer>(std::move(dense));
    }
}

void bind_launch_values(Interpreter& in, tile::Program& program) {
    std::vector<BufferRef> tensors;
    for (LaunchArgument& argument : in.builder->arguments) {
        if (argument.tensor) {
            drop_unused_strides(program, argument);
            tensors.push_back(argument.tensor);
            offer_dynamic_sizes(in, argument);
        }
    }
    program.tensors.insert(program.tensors.begin(), tensors.begin(), tensors.end());
    const std::set<const Variable*> used =
        in.parameters->dynamic_sizes().empty() ? std::set<const Variable*>{} : variables_used(program);
    for (const Var& size : in.parameters->dynamic_sizes()) {
        if (used.contains(size.get())) {
            program.scalars.push_back(size);
            in.parameters->choose_at_launch(*size, std::nullopt);
        }
    }
    for (const LaunchArgument& argument : in.builder->arguments) {
        if (argument.scalar) {
            program.scalars.push_back(argument.scalar);
            if (argument.passed) {
                in.parameters->offered[argument.name] = *argument.passed;
            }
            in.parameters->choose_at_launch(*argument.scalar, argument.fallback);
        }
    }
}

}  // namespace

tile::Program trace_program(Interpreter& in, Function& chosen, const KernelCall* call) {
    size_t stages_used = 0;
    const auto next_arguments = [&] {
        return call != nullptr && stages_used < call->stages.size() ? call->stages[stages_used++]
                                                                    : Arguments{};
    };
    Arguments options = call != nullptr ? call->options : Arguments{};
    review_jit_options(in, options);
    Stage stage{&chosen, next_arguments()};
    for (int factories = 0;; ++factories) {
        const Function& function = *stage.function;
        in.span = function.module->is_main ? header_of(*function.node) : in.span;
        options.insert(options.end(), function.options.begin(), function.options.end());
        if (function.role != FunctionRole::plain || is_eager(*function.node)) {
            break;
        }
        if (factories == max_factories) {
            in.fail(Code::limit,
                    say("More than {0} factories lead to this kernel. Return it sooner.", max_factories));
        }
        try {
            in.last_prim_func = nullptr;
            stage = {run_factory(in, stage), next_arguments()};
            if (call != nullptr && stages_used == call->stages.size()) {
                // The autotuner was handed this function.
                std::copy_if(call->options.begin(), call->options.end(),
                             std::back_inserter(stage.function->options),
                             [](const Argument& option) { return option.name == "configs"; });
            }
        } catch (const Reached& reached) {
            stage = reached.stage;
        }
    }
    const Value returned = run_stage(in, stage, true);
    tile::Program program = std::move(in.builder->program);
    program.name = chosen.node->text;
    if (program.kernels.empty()) {
        in.fail(say("`{0}` launches nothing. Put its work under `with T.Kernel(...)`.",
                    stage.function->node->text));
    }
    const bool is_prim_func = stage.function->role == FunctionRole::prim_func;
    take_launch_arguments(in, is_prim_func ? stage.arguments : next_arguments(),
                          is_prim_func ? options : Arguments{}, program);
    for (const Value& part : one_or_many(returned)) {
        if (const auto* tensor = part.as<BufferValue>();
            tensor != nullptr && tensor->buffer->scope == Scope::global) {
            program.results.push_back(storage_of(tensor->buffer)->name);
        }
    }
    bind_launch_values(in, program);
    warn_of_uncleared_results(in, program);
    return program;
}

void reach_kernel(Interpreter& in, Function& function, const Arguments& arguments) {
    if (in.builder->tracing) {
        in.fail(Code::unsupported, say("A kernel cannot call the kernel `{0}`. Make that one a `@T.macro`.",
                                       function.node->text));
    }
    throw Reached({&function, arguments});
}

bool is_pointer_type(const Value& value) {
    return value.kind == Kind::record && value.as<Record>()->type == pointer_record;
}

std::optional<Value> pointer_in_table(Interpreter& in, const Value& table, const Value& index) {
    if (!is_pointer_type(table) || !table.as<Record>()->fields.contains("shape")) {
        return std::nullopt;
    }
    const Value slot = snapshot(in, "slot", in.symbolic(to_index(in, index)));
    return in.make(Record{std::string(pointer_record), {{table_key, {table}}, {slot_key, {slot}}}});
}

Value give_pointer_a_tensor(Interpreter& in, const Value& pointer, Buffer declared) {
    const Record* given = is_pointer_type(pointer) ? pointer.as<Record>() : nullptr;
    const bool is_entry = given != nullptr && given->fields.contains(table_key);
    const auto name = given != nullptr && !given->fields.contains("shape")
                          ? find_attribute(in, is_entry ? given->fields.at(table_key).value : pointer, "name")
                          : std::nullopt;
    for (LaunchArgument& argument : in.builder->arguments) {
        if (argument.is_pointer && name && text_of(*name) == argument.name &&
            (is_entry || !argument.tensor)) {
            return is_entry ? pointee(in, argument, *given, std::move(declared))
                            : declare_tensor(in, argument, std::move(declared));
        }
    }
    require_known(in, pointer);
    in.fail(Code::unsupported, say("A tensor can be made once from an argument that is annotated `T.ptr`, or "
                                   "from an element of a tensor of those."));
}

void annotate_argument(Interpreter& in, const Node& statement) {
    for (LaunchArgument& argument : in.builder->arguments) {
        if (statement[0].kind == NodeKind::name && argument.name == statement[0].text && !argument.tensor &&
            !argument.scalar && !argument.is_pointer && !in.surveying) {
            const Value annotation = evaluate(in, statement[1]);
            in.at(statement);
            declare_argument(in, argument, annotation);
        }
    }
}

}  // namespace warpglass::eval
