// Printing and assertions on the device.
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/eval/device/elements.h"
#include "core/eval/device/regions.h"
#include "core/eval/language/language.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

class Line {
public:
    Line& operator<<(const std::string& text) {
        print_.texts.back() += text;
        return *this;
    }
    Line& operator<<(const Expr& value) {
        print_.values.push_back(value);
        print_.texts.emplace_back();
        return *this;
    }
    Line& list(const std::vector<Expr>& values) {
        for (const Expr& value : values) {
            *this << (&value == values.data() ? "" : ", ") << value;
        }
        return *this;
    }
    const Print& print() const { return print_; }

private:
    Print print_{.texts = {""}};
};

// "block 3, thread 5: message ", with only the axes that the grid has.
Line opening(Call& call, bool names_thread) {
    const tile::Kernel& kernel = call.in.builder->kernel;
    std::vector<Expr> block;
    for (size_t axis = kernel.grid.size(); axis-- > 0;) {
        if (axis == 0 || !block.empty() || !is_constant(kernel.grid.at(axis), 1)) {
            block.insert(block.begin(), use(kernel.block_indices.at(axis)));
        }
    }
    Line line;
    (line << (block.size() > 1 ? "block (" : "block ")).list(block) << (block.size() > 1 ? ")" : "");
    if (names_thread) {
        line << ", thread " << use(kernel.thread_index);
    }
    const std::string message = call.text("msg");
    return line << ":" << (message.empty() ? "" : " " + message);
}

// One thread prints a tile, in order. A thread's own array is printed by each.
void print_elements(Call& call, RegionValue region) {
    Interpreter& in = call.in;
    Builder& builder = *in.builder;
    const std::string name = region.buffer->name;
    const bool by_each = region.buffer->scope == Scope::local || builder.in_parallel();
    const int64_t printer =
        (call.integer("warp_group_id") * warpgroup_size) + (call.integer("warp_id") * warp_size);
    if (printer < 0 || printer >= builder.kernel.threads) {
        call.fail(Code::resources, say("Thread {0} is to print this, but the block has only {1}.", printer,
                                       builder.kernel.threads));
    }
    const Line start = opening(call, region.buffer->scope == Scope::local);
    in.span = call.span;
    if (region.buffer->scope == Scope::fragment && !by_each) {
        const BufferRef gathered = builder.scratch(name + "_printed", region.buffer->dtype, Scope::shared,
                                                   static_shape(*region.buffer));
        builder.emit(tile::Copy{tile::whole(region.buffer), tile::whole(gathered)}, call.row.name);
        region.buffer = gathered;
    }
    when(in, by_each ? boolean(true) : equal(use(builder.kernel.thread_index), printer), [&] {
        for_each_position(in, region, true, call.row.name, [&](const std::vector<Expr>& position) {
            const std::vector<Expr> indices = indices_in(region, position);
            Line line = start;
            (line << " " + name + "[").list(indices) << "] = " << guarded_load(in, region.buffer, indices);
            builder.emit(line.print(), call.row.name);
        });
    });
}

Value print_value(Call& call) {
    Builder& builder = *call.in.builder;
    builder.require_kernel(call.row.name);
    const Value object = call["obj"];
    if (object.kind == Kind::region || (object.kind == Kind::buffer && !is_device_scalar(object))) {
        print_elements(call, region_value(call.in, operand_of(call, "obj")));
        return {};
    }
    Line line = opening(call, true);
    if (object.kind == Kind::text) {
        line << " " + to_display(object);
    } else if (!object.is_none()) {
        const Expr value = to_expr(call.in, call["obj"]);
        const bool is_named = !call.text("msg").empty() || value->kind == ExprKind::constant;
        const std::string name =
            object.kind == Kind::buffer ? object.as<BufferValue>()->buffer->name : to_text(value);
        line << (is_named ? " " : " " + name + " = ") << value;
    }
    builder.emit(line.print(), call.row.name);
    return {};
}

Value device_assertion(Call& call) {
    call.has("no_stack_info");  // a failure always names its line
    const std::string message = call.text("msg");
    emit_assertion(call.in, to_condition(call.in, call["condition"]), message);
    return {};
}

constexpr auto inspection_rows = std::to_array<Builtin>({
    {"print", "obj=None, msg='', warp_group_id=0, warp_id=0", print_value,
     "Prints a value or a message from each thread, or a tile's elements from the first thread of the named "
     "warp."},
    {"device_assert", "condition, msg='', no_stack_info=False", device_assertion,
     "Stops a checked run where the condition fails, and names the line and the thread."},
});

}  // namespace

void emit_assertion(Interpreter& in, const Expr& condition, const std::string& message) {
    in.builder->emit(Assert{condition, message.empty() ? to_text(condition) : message}, "device_assert");
}

Builtins inspection_builtins() {
    return inspection_rows;
}

}  // namespace warpglass::eval
