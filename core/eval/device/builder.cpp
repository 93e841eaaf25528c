#include "core/eval/device/builder.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/syntax/lexer.h"

namespace warpglass::eval {
namespace {

// The largest power of two that is sure to divide the value.
int64_t alignment_of(const Expr& value) {
    constexpr int64_t largest = int64_t{1} << 30;
    int64_t alignment = 1;
    while (is_integer(value->dtype) && alignment < largest && provably_multiple(value, alignment * 2)) {
        alignment *= 2;
    }
    return alignment;
}

}  // namespace

void Builder::require_kernel(std::string_view operation) const {
    if (!in_kernel()) {
        in_.fail(Code::unsupported,
                 operation.empty()
                     ? say("This runs on the device, so it must stand inside `with T.Kernel(...)`.")
                     : say("`T.{0}` must stand inside `with T.Kernel(...)`.", operation));
    }
}

bool Builder::is_open(int block) const {
    return block == 0 || std::any_of(blocks_.begin(), blocks_.end(),
                                     [&](const OpenBlock& open) { return open.number == block; });
}

bool Builder::any_since(int block, Construct least) const {
    return std::any_of(blocks_.begin(), blocks_.end(),
                       [&](const OpenBlock& open) { return open.number > block && open.construct >= least; });
}

bool Builder::is_conditional_since(int block) const {
    return any_since(block, Construct::role);
}

int Builder::control() const {
    const auto found = std::find_if(blocks_.rbegin(), blocks_.rend(), [](const OpenBlock& open) {
        return open.construct >= Construct::branch;
    });
    return found != blocks_.rend() ? found->number : 0;
}

bool Builder::repeats(int inner, int since) const {
    return std::ranges::any_of(blocks_, [&](const OpenBlock& open) {
        return open.construct >= Construct::loop && open.number > since && open.first <= inner;
    });
}

std::vector<Expr> Builder::conditions() const {
    std::vector<Expr> known;
    for (const OpenBlock& open : blocks_) {
        if (open.condition) {
            known.push_back(open.condition);
        }
    }
    return known;
}

bool Builder::in_parallel() const {
    return any_since(0, Construct::parallel);
}

bool Builder::in_role() const {
    return std::ranges::find(blocks_, Construct::role, &OpenBlock::construct) != blocks_.end();
}

std::optional<Construct> Builder::innermost_loop() const {
    const auto found = std::find_if(blocks_.rbegin(), blocks_.rend(),
                                    [](const OpenBlock& open) { return open.construct >= Construct::loop; });
    return found != blocks_.rend() ? std::optional(found->construct) : std::nullopt;
}

tile::Block Builder::capture(Construct construct, const std::function<void()>& fill, Expr condition,
                             int head) {
    if (blocks_.size() >= syntax::max_nesting) {
        syntax::refuse_nesting(in_.span);
    }
    ++blocks_opened_;
    blocks_.push_back({blocks_opened_, construct, std::move(condition), head > 0 ? head : blocks_opened_});
    {
        const Temporarily<Span> span(in_.span, in_.span);
        const Temporarily<Span> statement(in_.statement, in_.statement);
        fill();
    }
    OpenBlock ended = std::move(blocks_.back());
    blocks_.pop_back();
    ended_variables_.insert(ended.variables.begin(), ended.variables.end());
    if (construct == Construct::kernel) {
        ended_buffers_.insert(kernel.buffers.begin(), kernel.buffers.end());
    }
    return std::move(ended.statements);
}

void Builder::check_lifetimes(const tile::Statement& statement) const {
    tile::for_each_expr(statement, [&](const Expr& expr) {
        in_.step(expr->size / 4);
        for_each_node(expr, [&](const Expr& node) {
            if (node->kind == ExprKind::variable && ended_variables_.contains(node->variable)) {
                in_.fail(
                    say("This uses `{0}` outside the block that gave it its value. Keep the value in a "
                        "`T.alloc_var`.",
                        node->variable->name));
            }
            if (node->kind == ExprKind::load && node->buffer->scope == Scope::barrier) {
                in_.fail(say("`{0}` is a barrier, which can only be waited for and arrived at.",
                             node->buffer->name));
            }
        });
    });
    for (const tile::Access& access :
         ended_buffers_.empty() ? std::vector<tile::Access>{} : tile::own_accesses(statement)) {
        if (ended_buffers_.contains(access.buffer)) {
            in_.fail(
                say("`{0}` belongs to an earlier `T.Kernel`. Pass data between kernels in `T.alloc_global`.",
                    access.buffer->name));
        }
    }
}

void Builder::emit(tile::Node node, std::string_view operation) {
    require_kernel(operation);
    in_.reserve(sizeof(tile::Statement));
    tile::Statement statement{std::move(node), in_.statement, std::string(operation)};
    if (tile::is_collective(statement) && in_parallel()) {
        in_.fail(Code::unsupported, say("`T.{0}` needs all threads, so it cannot stand inside a `T.Parallel` "
                                        "loop. Move it out, or loop with `T.serial`.",
                                        operation));
    }
    check_lifetimes(statement);
    blocks_.back().statements.push_back(std::move(statement));
}

void Builder::append(tile::Block statements) {
    std::move(statements.begin(), statements.end(), std::back_inserter(blocks_.back().statements));
}

std::shared_ptr<Variable> Builder::declare(Variable variable) {
    require_kernel({});
    auto declared = std::make_shared<Variable>(std::move(variable));
    blocks_.back().variables.push_back(declared);
    return declared;
}

Expr Builder::let(const std::string& name, const Expr& value) {
    const Var variable = declare({name, value->dtype, value->bounds, alignment_of(value)});
    emit(tile::Let{variable, value});
    return use(variable);
}

std::shared_ptr<Buffer> Builder::allocate(Buffer buffer) {
    auto made = std::make_shared<Buffer>(std::move(buffer));
    if (made->scope != Scope::global) {
        kernel.buffers.push_back(made);
    } else if (!made->alias_of) {
        program.tensors.push_back(made);
    }
    return made;
}

std::string Builder::unique_name(const std::string& name) {
    const int uses = ++buffer_names_[name];
    return uses == 1 ? name : unique_name(name + "_" + std::to_string(uses));
}

BufferRef Builder::scratch(const std::string& name, DType dtype, Scope scope, const Shape& shape) {
    Buffer buffer{
        .name = unique_name(name), .dtype = dtype, .scope = scope, .span = in_.statement, .is_ours = true};
    for (const int64_t extent : shape) {
        buffer.shape.push_back(integer(extent));
    }
    return allocate(std::move(buffer));
}

Expr Builder::thread_axis(size_t axis) const {
    int64_t below = 1;
    for (size_t lower = 0; lower < axis; ++lower) {
        below *= thread_extents.at(lower);
    }
    return simplify(use(kernel.thread_index) / below % thread_extents.at(axis));
}

}  // namespace warpglass::eval
