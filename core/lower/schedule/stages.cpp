// Which copies of a pipelined loop may be issued ahead. A copy qualifies only if moving it, and giving each
// iteration a stage of its own, keeps every dependence of the serial loop.
#include <algorithm>
#include <set>

#include "core/analysis/iterations.h"
#include "core/analysis/ranges.h"
#include "core/analysis/uniformity.h"
#include "core/lower/schedule/passes.h"
#include "core/lower/select/copy_selection.h"

namespace warpglass {
namespace {

// Each stage's phase is one bit of a register.
constexpr int most_stages = 31;

// Whether code outside the loop may read what the loop last put in the buffer.
class LeftOverReads {
public:
    LeftOverReads(const tile::Statement& loop, BufferRef buffer) : loop_(loop), buffer_(std::move(buffer)) {}

    bool found_in(const tile::Block& kernel) {
        walk(kernel, false);
        return found_;
    }

private:
    bool walk(const tile::Block& block, bool is_left_over) {
        for (const tile::Statement& statement : block) {
            if (&statement == &loop_) {
                is_left_over = true;
                continue;
            }
            for (const tile::Access& access : tile::own_accesses(statement)) {
                found_ = found_ || (is_left_over && access.reads && access.buffer == buffer_);
            }
            // A break may skip the statement that would have overwritten it.
            has_escaped_ = has_escaped_ || (is_left_over && is_one_of<tile::Break>(statement));
            is_left_over = has_escaped_ || (is_left_over && !overwrites(statement, buffer_));
            for (const tile::Block* child : tile::child_blocks(statement)) {
                if (walk(*child, is_left_over) && !is_left_over) {
                    is_left_over = true;
                    walk(*child, true);  // as a later iteration would see it
                }
            }
        }
        return is_left_over;
    }

    const tile::Statement& loop_;
    BufferRef buffer_;
    bool found_ = false;
    bool has_escaped_ = false;
};

void report_not_ahead(const Context& context, const tile::Statement& load, const Message& reason) {
    const Message message = say("This copy is not issued ahead of its iteration: {0}.", reason);
    if (std::get<tile::Copy>(load.node).plan.method == CopyMethod::threads) {
        context.remarks.explain(load.step, message);
    } else {
        context.remarks.note(load.step, load.span, message);
    }
}

class LoopStages {
public:
    LoopStages(tile::Kernel& kernel, const Context& context, tile::Statement& statement)
        : kernel_(kernel),
          context_(context),
          statement_(statement),
          loop_(std::get<tile::For>(statement.node)) {}

    void assign() {
        ensure(loop_.stages <= most_stages, "each stage of a pipeline has a bit for its phase");
        for (tile::Statement& statement : loop_.body) {
            const auto* let = std::get_if<tile::Let>(&statement.node);
            if (const Var bound = tile::variable_bound_by(statement);
                bound && (let == nullptr || !is_known_ahead(let->value))) {
                late_.insert(bound);
            } else if (is_load(kernel_, statement)) {
                place(statement);
            }
        }
        if (std::ranges::none_of(loop_.body, &tile::Statement::lag)) {
            const Message reason = context_.target.has_cp_async
                                       ? say("only an asynchronous T.copy from global to shared memory can "
                                             "be issued ahead, and none here qualifies")
                                       : say("{0} has no asynchronous copies", context_.target.name);
            context_.remarks.report(
                {Severity::note, Code::slow_path, statement_.span,
                 say("This loop runs without its {0} stages: {1}.", loop_.stages, reason)});
        }
    }

private:
    void place(tile::Statement& load) {
        if (const std::optional<Message> reason = obstacle(load)) {
            report_not_ahead(context_, load, *reason);
            return;
        }
        load.lag = 1 - loop_.stages;
        int& stages = kernel_.storage.at(std::get<tile::Copy>(load.node).target.buffer).stages;
        stages = std::max(stages, loop_.stages);
        context_.remarks.explain(load.step, say("It is issued ahead, into one of {0} stages.", loop_.stages));
    }

    bool is_known_ahead(const Expr& expr) const {
        bool known = true;
        for_each_node(expr, [&](const Expr& node) {
            known = known && !late_.contains(node->variable) &&
                    !(node->buffer && tile::writes(loop_.body, node->buffer));
        });
        return known;
    }

    std::optional<Message> obstacle_in_loop() const {
        const bool is_plain =
            loop_.step > 0 && !tile::any_statement(loop_.body, [](const tile::Statement& statement) {
                return is_one_of<tile::Break, tile::Role>(statement) || tile::may_wait(statement) ||
                       tile::orders_memory(statement);
            });
        return is_plain ? std::nullopt
                        : std::optional(say("the loop counts down, or has a `break`, a role, a barrier or an "
                                            "ordered atomic of its own"));
    }

    std::optional<Message> obstacle_in_target(const tile::Statement& statement,
                                              const tile::Region& target) const {
        const BufferRef& buffer = target.buffer;
        if (!is_whole(target) || is_viewed(kernel_, buffer)) {
            return say("it fills only part of `{0}`, or `{0}` has a view", buffer->name);
        }
        const auto place = loop_.body.begin() + (&statement - loop_.body.data());
        const tile::Block before(loop_.body.begin(), place);
        const tile::Block after(place + 1, loop_.body.end());
        if (tile::reads(before, buffer) || tile::writes(before, buffer)) {
            return say("`{0}` is used earlier in the iteration", buffer->name);
        }
        if (tile::any_statement(after, [&](const tile::Statement& later) {
                return is_load(kernel_, later) && std::get<tile::Copy>(later.node).target.buffer == buffer;
            })) {
            return say("`{0}` is loaded again later in the iteration", buffer->name);
        }
        if (LeftOverReads(statement_, buffer).found_in(kernel_.body)) {
            return say("`{0}` is also read after the loop", buffer->name);
        }
        return std::nullopt;
    }

    std::optional<Message> obstacle(const tile::Statement& statement) const {
        const auto& copy = std::get<tile::Copy>(statement.node);
        if (copy.barrier) {
            return say("it has a barrier of its own");
        }
        if (copy.deferred) {
            return say("the kernel waits for it by itself");
        }
        if (copy.plan.method == CopyMethod::threads) {
            return say("it is not an asynchronous copy");
        }
        if (tile::writes(loop_.body, copy.source.buffer)) {
            return say("the loop also writes `{0}`", copy.source.buffer->name);
        }
        if (!std::ranges::all_of(copy.source.offsets,
                                 [&](const Expr& offset) { return is_known_ahead(offset); })) {
            return say("where it reads depends on what the loop computes");
        }
        const std::optional<Message> in_loop = obstacle_in_loop();
        return in_loop ? in_loop : obstacle_in_target(statement, copy.target);
    }

    tile::Kernel& kernel_;
    const Context& context_;
    const tile::Statement& statement_;
    tile::For& loop_;
    std::set<Var> late_;  // bound in the loop to what cannot be computed ahead
};

// `is_nested`: the block stands within the body of a pipelined loop, and is no such body itself.
void assign_within(tile::Kernel& kernel, const Context& context, const Uniformity& uniformity,
                   tile::Block& block, bool in_pipeline, bool is_nested) {
    for (tile::Statement& statement : block) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        const bool is_pipelined = loop != nullptr && loop->stages > 1 && !uniformity.diverges(statement);
        if (is_pipelined) {
            LoopStages(kernel, context, statement).assign();
        } else if (is_nested && is_load(kernel, statement)) {
            report_not_ahead(context, statement, say("it stands under a condition or in an inner loop"));
        }
        for (tile::Block* child : tile::child_blocks(statement)) {
            assign_within(kernel, context, uniformity, *child, in_pipeline || is_pipelined,
                          in_pipeline && !is_pipelined);
        }
    }
}

}  // namespace

tile::Kernel assign_stages(tile::Kernel kernel, const Context& context) {
    assign_within(kernel, context, Uniformity(kernel), kernel.body, false, false);
    return kernel;
}

}  // namespace warpglass
