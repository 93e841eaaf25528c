// Control flow that is spelt as calls: `with T.If(c), T.Then():`, and T.thread_return.
#include <array>

#include "core/eval/device/control.h"
#include "core/eval/language/language.h"

namespace warpglass::eval {
namespace {

Value open_branch(Call& call) {
    const Expr condition = to_condition(call.in, call["condition"]);
    return call.in.make(Context{[&in = call.in, condition](const auto& body) {
        tile::If branch{condition};
        const Temporarily<tile::If*> open(in.builder->open_branch, &branch);
        const tile::Block others = in.builder->capture(Construct::branch, [&] { body(Value{}); });
        if (!others.empty()) {
            refuse(Code::unsupported, others.front().span,
                   say("Under `T.If`, a statement must stand in `T.Then` or `T.Else`."));
        }
        in.builder->emit(std::move(branch));
    }});
}

template <tile::Block tile::If::* Side>
Value fill_side(Call& call) {
    return call.in.make(Context{[&in = call.in](const auto& body) {
        tile::If* branch = in.builder->open_branch;
        if (branch == nullptr || !(branch->*Side).empty()) {
            in.fail(say("`T.Then` and `T.Else` stand once each, directly under `T.If`."));
        }
        const Temporarily<tile::If*> closed(in.builder->open_branch, nullptr);
        branch->*Side = in.builder->capture(Construct::branch, [&] { body(Value{}); });
    }});
}

// It is a `continue` of the kernel's body.
Value leave_kernel(Call& call) {
    if (call.in.builder->innermost_loop() || call.in.builder->in_role()) {
        call.fail(Code::unsupported, say("`T.thread_return` cannot stand in a loop or a role. Use `break`, "
                                         "and put the rest under an `if`."));
    }
    call.in.builder->emit(tile::Break{}, continue_marker);
    return {};
}

constexpr auto branch_rows = std::to_array<Builtin>({
    {"If", "condition", open_branch, "An `if`, written as `with`; it holds a `Then` and perhaps an `Else`."},
    {"Then", "", fill_side<&tile::If::then_body>, "The side of an `If` where its condition holds."},
    {"Else", "", fill_side<&tile::If::else_body>,
     "The side of an `If` that runs where its condition is false."},
    {"thread_return", "", leave_kernel, "Skips the rest of the kernel."},
});

}  // namespace

Builtins branch_builtins() {
    return branch_rows;
}

}  // namespace warpglass::eval
