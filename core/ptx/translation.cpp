// Functions, calls and branches. A call is inlined.
#include "core/ptx/translation.h"

#include <algorithm>
#include <utility>

#include "core/ptx/decoder.h"
#include "core/sim/flat/simulation.h"

namespace warpglass::ptx {
namespace {

constexpr int64_t most_blocks = std::numeric_limits<int32_t>::max();

// A name in angle brackets, as TileLang gives to the code that it adds, is no file. A kernel that starts
// there may go on in a library's macro, so its own file is the one that has most of it.
const Location* first_location(const Module& module, const Function& kernel) {
    std::map<int, std::pair<int, const Location*>> uses;
    bool starts_in_no_file = false;
    for (const Statement& statement : kernel.body) {
        if (statement.location < 0) {
            continue;
        }
        const Location* location = &module.locations[statement.location];
        while (location->caller >= 0) {
            location = &module.locations[location->caller];
        }
        const auto file = module.files.find(location->file);
        if (file == module.files.end()) {
            return nullptr;
        }
        if (file->second.ends_with('>')) {
            starts_in_no_file = true;
        } else if (starts_in_no_file) {
            ++uses.try_emplace(location->file, 0, location).first->second.first;
        } else {
            return location;
        }
    }
    const auto most = std::ranges::max_element(uses, {}, [](const auto& use) { return use.second.first; });
    return most != uses.end() ? most->second.second : nullptr;
}

// Triton counts columns from 0, and CUDA from 1.
Span span_of(const Location& location) {
    const int column = std::clamp(location.column, 1, 1 << 20);
    return {location.line, column, location.line, column};
}

const OpcodeFamily* find_family(const Decoder& in) {
    const std::optional<Type> type = in.next_type();
    const std::span<const OpcodeFamily> arithmetic =
        type && is_float(type->dtype) ? float_families() : integer_families();
    for (const std::span<const OpcodeFamily> families :
         {arithmetic, bit_families(), conversion_families(), memory_families(), warp_families(),
          barrier_families(), copy_families(), matrix_families(), wmma_families(),
          tensor_memory_families()}) {
        if (const auto found = std::ranges::find(families, in.family(), &OpcodeFamily::name);
            found != families.end()) {
            return &*found;
        }
    }
    return nullptr;
}

class Translator {
public:
    Translator(const Module& module, const Function& kernel, Builder& out)
        : module_(module), out_(out), home_(first_location(module, kernel)) {}

    void function(const Function& called) {
        const auto [known, is_new] = flows_.try_emplace(&called);
        if (is_new) {
            known->second = flow_of(module_, called);
        }
        Frame frame{.function = called, .flow = known->second, .span = out_.span()};
        calls_.push_back(&called);
        const std::vector<BasicBlock>& blocks = frame.flow.blocks;
        const auto end = static_cast<int>(called.body.size());
        for (size_t number = 0; number < blocks.size(); ++number) {
            const BasicBlock& block = blocks[number];
            if (block.first == end) {
                continue;
            }
            out_.place(label_at(frame, block.first));
            for (int index = block.first; index < block.end; ++index) {
                statement(frame, index);
            }
            if (block.falls_through &&
                (number + 1 == blocks.size() || blocks[number + 1].first != block.end || block.end == end)) {
                out_.jump(label_at(frame, block.end));
            }
        }
        out_.place(label_at(frame, end));
        calls_.pop_back();
    }

private:
    struct Frame {
        const Function& function;
        const Flow& flow;
        Span span;  // the latest in the kernel's own file
        std::map<int, Label> labels;
    };

    Label label_at(Frame& frame, int position) {
        const auto found = frame.labels.find(position);
        return found != frame.labels.end() ? found->second : frame.labels[position] = out_.new_label();
    }

    Label label_of(Frame& frame, Decoder& in, const Operand& name) {
        const Symbol* label = in.symbol_of(name);
        if (label == nullptr || label->kind != SymbolKind::label) {
            in.refuse_operands();
        }
        return label_at(frame, label->position);
    }

    // Code of another file counts as the line that calls it.
    void locate(Frame& frame, const Statement& one) {
        frame.span = home_ == nullptr ? one.span : frame.span;
        int at = home_ == nullptr ? -1 : one.location;
        for (int depth = 0; at >= 0 && depth < most_inlinings; at = module_.locations[at].caller, ++depth) {
            if (module_.locations[at].file == home_->file && module_.locations[at].line > 0) {
                frame.span = span_of(module_.locations[at]);
                break;
            }
        }
        out_.locate(frame.span, &one);
    }

    void statement(Frame& frame, int index) {
        const Statement& one = frame.function.body[index];
        locate(frame, one);
        if (++statements_ > most_operations) {
            refuse(Code::limit, frame.span,
                   say("With its calls inlined, the kernel has more than {0} operations. Run it on a GPU.",
                       most_operations));
        }
        Decoder in(out_, frame.flow, one);
        Operand guard = one.guard.value_or(Operand{.bits = 1});
        const bool when = !std::exchange(guard.is_negated, false);
        const Slot condition = in.value(guard, predicate_type);
        if (in.family() == "bra") {
            in.ignore({"uni"});
            out_.jump(label_of(frame, in, in.operand(0)), condition, when);
        } else if (one.guard) {
            const Label after = out_.new_label();
            out_.jump(after, condition, !when);
            instruction(frame, in);
            out_.place(after);
        } else {
            instruction(frame, in);
        }
        in.finish();
        out_.free_temporaries();
        const auto free_if_last = [&](int symbol) {
            if (const RegisterUse& use = frame.flow.registers.at(symbol);
                use.is_passing && use.last == index) {
                out_.free_register(symbol);
            }
        };
        for_each_symbol(guard, free_if_last);
        for (const Operand& operand : one.operands) {
            for_each_symbol(operand, free_if_last);
        }
    }

    void instruction(Frame& frame, Decoder& in) {
        const std::string_view name = in.family();
        watch_products(frame, in.statement());
        if (name == "call" || name == "ret" || name == "brx") {
            in.ignore({"uni"});
        }
        if (name == "call") {
            call(frame, in);
        } else if (name == "exit" || (name == "ret" && calls_.size() == 1)) {
            out_.emit({flat::Exit{}});
        } else if (name == "ret") {
            out_.jump(label_at(frame, static_cast<int>(frame.function.body.size())));
        } else if (name == "trap" || name == "brkpt") {
            out_.emit({flat::Trap{}});
        } else if (name == "brx") {
            branch_by_index(frame, in);
        } else if (const OpcodeFamily* family = find_family(in)) {
            family->translate(in);
        } else {
            in.lacks();
        }
    }

    void watch_products(const Frame& frame, const Statement& one) {
        flat::UseResults use{.copies = family_of(one) == "mov"};
        for (size_t index = 0; index < one.operands.size() && family_of(one) != "wgmma"; ++index) {
            for_each_symbol(one.operands[index], [&](int symbol) {
                if (frame.flow.registers.at(symbol).holds_products) {
                    (index == 0 ? use.targets : use.sources).push_back(out_.slot_of(symbol, false));
                }
            });
        }
        if (!use.sources.empty() || !use.targets.empty()) {
            out_.emit({std::move(use)}, 1);
        }
    }

    void branch_by_index(Frame& frame, Decoder& in) {
        in.take_one({"idx"});
        const Symbol* list = in.symbol_of(in.operand(1));
        if (list == nullptr || list->kind != SymbolKind::label_list) {
            in.refuse_operands();
        }
        std::vector<Label> labels;
        for (const Operand& label : list->values) {
            labels.push_back(label_of(frame, in, label));
        }
        out_.jump_by_index(in.value(0, word_type), labels);
    }

    Slot argument_value(Decoder& in, const Operand& argument) {
        const Symbol* symbol = in.symbol_of(argument);
        if (symbol == nullptr || symbol->kind != SymbolKind::parameter) {
            return in.value(argument, wide_type);
        }
        const Slot slot = out_.temporary();
        out_.emit(
            {flat::Transfer{in.address_of(argument, flat::Space::local, AccessKind::load, Engine::thread),
                            false,
                            sizeof(Bits),
                            false,
                            {slot}}});
        return slot;
    }

    // What the driver provides.
    void host_call(Decoder& in, const std::string& name, const std::vector<Operand>& arguments) {
        const uint16_t site = out_.site(AccessKind::load);
        if (name == "vprintf" && arguments.size() == 2) {
            out_.emit(
                {flat::Printf{argument_value(in, arguments[0]), argument_value(in, arguments[1]), site}});
        } else if (name == "__assertfail" && !arguments.empty()) {
            out_.emit({flat::FailAssertion{argument_value(in, arguments[0]), site}});
        } else {
            refuse(Code::unsupported, out_.span(),
                   say("The kernel calls `{0}`, which this file does not define. Run it on a GPU.",
                       source_name(name)));
        }
    }

    // Returns the registers among the parameters, each with its argument.
    std::vector<std::pair<Slot, const Operand*>> bind(Decoder& in, const std::vector<int>& parameters,
                                                      const std::vector<Operand>& arguments) {
        if (parameters.size() != arguments.size()) {
            in.refuse_operands();
        }
        std::vector<std::pair<Slot, const Operand*>> registers;
        for (size_t index = 0; index < parameters.size(); ++index) {
            const Symbol* given = in.symbol_of(arguments[index]);
            if (module_.symbols[parameters[index]].kind == SymbolKind::reg) {
                registers.emplace_back(out_.slot_of(parameters[index], false), &arguments[index]);
            } else if (given != nullptr && given->kind == SymbolKind::parameter) {
                out_.placement().bind(parameters[index],
                                      out_.placement().place(arguments[index].symbol, out_.span()));
            } else {
                in.lacks();
            }
        }
        return registers;
    }

    void call(const Frame& frame, Decoder& in) {
        static const std::vector<Operand> none;
        const size_t at = in.operand(0).kind == Operand::Kind::list ? 1 : 0;
        const Symbol* callee = in.symbol_of(in.operand(at));
        const std::vector<Operand>& arguments = in.count() > at + 1 ? in.operand(at + 1).parts : none;
        if (callee == nullptr || callee->kind != SymbolKind::function) {
            refuse(Code::unsupported, frame.span,
                   say("The simulator lacks calls through a pointer. Run the kernel on a GPU."));
        }
        if (callee->position < 0) {
            host_call(in, callee->name, arguments);
            return;
        }
        const Function& called = module_.functions[callee->position];
        if (std::ranges::count(calls_, &called) > 0 || std::ssize(calls_) > deepest_nesting) {
            refuse(Code::unsupported, frame.span,
                   say("The simulator lacks recursion, and calls over {0} deep, as that of `{1}`. Run the "
                       "kernel on a GPU.",
                       deepest_nesting, source_name(called.name)));
        }
        for (const auto& [slot, argument] : bind(in, called.parameters, arguments)) {
            out_.copy(slot, in.value(*argument, wide_type));
        }
        const auto results = bind(in, called.results, at == 1 ? in.operand(0).parts : none);
        function(called);
        out_.locate(frame.span, &in.statement());
        for (const auto& [slot, result] : results) {
            out_.copy(in.target(*result), slot);
        }
    }

    static constexpr int most_inlinings = 256;

    const Module& module_;
    Builder& out_;
    const Location* home_;
    std::map<const Function*, Flow> flows_;
    std::vector<const Function*> calls_;
    size_t statements_ = 0;
};

// The blocks of a cluster must be neighbours in the order in which blocks run.
TileOrder cluster_by_cluster(const Extents& grid, const Extents& cluster) {
    TileOrder order{.tile = make_index("block", volume_of(grid)), .tiles = integer(volume_of(grid))};
    const auto digit = [&](int64_t below, int64_t extent) {
        return operation(Op::floor_modulo,
                         {operation(Op::floor_divide, {use(order.tile), integer(below)}), integer(extent)});
    };
    int64_t within = 1;
    int64_t between = volume_of(cluster);
    for (size_t axis = 0; axis < grid.size(); ++axis) {
        const int64_t clusters = grid.at(axis) / cluster.at(axis);
        order.indices.at(axis) = operation(
            Op::add, {operation(Op::multiply, {digit(between, clusters), integer(cluster.at(axis))}),
                      digit(within, cluster.at(axis))});
        within *= cluster.at(axis);
        between *= clusters;
    }
    return order;
}

thread::Kernel kernel_of(const Module& module, const Function& function, const Launch& launch) {
    const Location* home = first_location(module, function);
    const Extents cluster = cluster_of(function, launch);
    const auto resident = function.directives.find("minnctapersm");
    thread::Kernel kernel{
        .name = function.name,
        .span = home != nullptr ? span_of(*home) : function.span,
        .threads = static_cast<int>(volume_of(launch.block)),
        .cluster_size = static_cast<int>(volume_of(cluster)),
        .resident_blocks = resident != function.directives.end() ? static_cast<int>(resident->second[0]) : 0};
    if (ceil_div(kernel.threads, warp_size) * kernel.cluster_size > machine::most_cluster_warps ||
        volume_of(launch.grid) > most_blocks) {
        refuse(Code::limit, kernel.span,
               say("The simulator runs up to {0} blocks, and {1} warps in a cluster. Use a smaller launch.",
                   most_blocks, machine::most_cluster_warps));
    }
    if (cluster[0] != kernel.cluster_size) {
        kernel.tile_order = cluster_by_cluster(launch.grid, cluster);
    }
    return kernel;
}

// It comes last in the program, when the local variables are known.
void add_prologue(Builder& out, Label start) {
    Translation& made = out.translation();
    out.locate(made.kernel.span, nullptr);
    made.program.entries.assign(made.kernel.cluster_size, static_cast<int>(made.program.operations.size()));
    const Extents cluster = out.cluster();
    const Slot first = machine::first_block_index_slot;
    out.move(rank_slot, out.calculate(
                            [cluster](Bits x, Bits y, Bits z) {
                                return (x % cluster[0]) +
                                       (cluster[0] * ((y % cluster[1]) + (cluster[1] * (z % cluster[2]))));
                            },
                            first, first + 1, first + 2));
    out.move(shared_base_slot, out.calculate([](Bits rank) { return rank << flat::rank_shift; }, rank_slot));
    for (const int array : made.layout.local) {
        out.emit_own(machine::op::Declare{array});
    }
    out.jump(start);
}

}  // namespace

std::optional<std::string> source_file(const Module& module, const Function& kernel) {
    const Location* home = first_location(module, kernel);
    return home != nullptr ? std::optional(module.files.at(home->file)) : std::nullopt;
}

std::unique_ptr<const Translation> translate(const Module& module, const Function& kernel,
                                             const Launch& launch, std::optional<flat::Dither> dither) {
    auto made = std::make_unique<Translation>();
    made->layout.dither = std::move(dither);
    made->kernel = kernel_of(module, kernel, launch);
    made->program = {.kernel = &made->kernel, .grid = launch.grid, .flat = &made->layout};
    Builder out(module, kernel, launch, *made);
    const Label start = out.new_label();
    out.place(start);
    Translator(module, kernel, out).function(kernel);
    out.emit({flat::Exit{}});
    add_prologue(out, start);
    out.finish();
    return made;
}

Simulation simulate(const Translation& translation, std::vector<Tensor>& tensors,
                    const SimulatorOptions& options) {
    const size_t given = tensors.size();
    const std::shared_ptr<void> dropping(nullptr, [&](void*) { tensors.resize(given); });
    tensors.insert(tensors.end(), translation.variables.begin(), translation.variables.end());
    return flat::simulate(translation.program, tensors, options);
}

}  // namespace warpglass::ptx
