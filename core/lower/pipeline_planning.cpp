// Which copies of a pipelined loop may be issued ahead. A copy qualifies only if moving it, and giving each
// iteration a stage of its own, keeps every dependence of the serial loop.
#include <algorithm>
#include <set>

#include "core/ir/tile_walk.h"
#include "core/lower/addressing.h"
#include "core/lower/load_selection.h"

namespace warpglass {
namespace {

// Each stage's phase is one bit of a register.
constexpr int most_stages = 31;

bool overwrites(const tile::Statement& statement, const BufferRef& buffer) {
    const auto* copy = std::get_if<tile::Copy>(&statement.node);
    const auto* fill = std::get_if<tile::Fill>(&statement.node);
    const tile::Region* target = copy != nullptr ? &copy->target : fill != nullptr ? &fill->target : nullptr;
    return target != nullptr && target->buffer == buffer && is_whole(*target);
}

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
            has_escaped_ =
                has_escaped_ || (is_left_over && std::holds_alternative<tile::Break>(statement.node));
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

class PipelinePlanner {
public:
    PipelinePlanner(Lowering& lowering, const tile::Statement& statement)
        : lowering_(lowering), statement_(statement), loop_(std::get<tile::For>(statement.node)) {}

    void plan() {
        Pipeline pipeline{.stages = loop_.stages};
        for (const tile::Statement& statement : loop_.body) {
            const auto* let = std::get_if<tile::Let>(&statement.node);
            if (let != nullptr && is_known_ahead(let->value)) {
                pipeline.bindings.push_back(let);
            } else if (const Var bound = tile::variable_bound_by(statement)) {
                late_.insert(bound);
            } else if (is_load(lowering_, statement)) {
                if (std::optional<Message> reason = obstacle(statement)) {
                    lowering_.unpipelined[&statement] = std::move(*reason);
                } else {
                    pipeline.copies.push_back(&statement);
                }
            }
            note_nested_loads(statement);
        }
        for (const tile::Statement* copy : pipeline.copies) {
            const BufferRef& buffer = std::get<tile::Copy>(copy->node).target.buffer;
            const Storage before = lowering_.storage.at(buffer);
            keep_in_shared(lowering_, buffer, *before.memory, std::max(before.stages, pipeline.stages));
        }
        if (!pipeline.copies.empty()) {
            lowering_.pipelines[&statement_] = std::move(pipeline);
        } else {
            const Message reason = lowering_.target->has_cp_async
                                       ? say("only an asynchronous T.copy from global to shared memory can "
                                             "be issued ahead, and none here qualifies")
                                       : say("{0} has no asynchronous copies", lowering_.target->name);
            lowering_.diagnostics.push_back(
                {Severity::note, Code::slow_path, statement_.span,
                 say("This loop runs without its {0} stages: {1}.", loop_.stages, reason)});
        }
    }

private:
    void note_nested_loads(const tile::Statement& outer) {
        for (const tile::Block* child : tile::child_blocks(outer)) {
            tile::for_each_statement(*child, [&](const tile::Statement& statement) {
                if (is_load(lowering_, statement)) {
                    lowering_.unpipelined[&statement] =
                        say("it stands under a condition or in an inner loop");
                }
            });
        }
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
        bool is_plain = loop_.step > 0;
        tile::for_each_statement(loop_.body, [&](const tile::Statement& statement) {
            is_plain = is_plain && !std::holds_alternative<tile::Break>(statement.node) &&
                       !std::holds_alternative<tile::Role>(statement.node) && !tile::may_wait(statement) &&
                       !tile::orders_memory(statement);
        });
        return is_plain ? std::nullopt
                        : std::optional(say("the loop counts down, or has a `break`, a role, a barrier or an "
                                            "ordered atomic of its own"));
    }

    std::optional<Message> obstacle_in_target(const tile::Statement& statement,
                                              const tile::Region& target) const {
        const BufferRef& buffer = target.buffer;
        if (!is_whole(target) || is_viewed(lowering_, buffer)) {
            return say("it fills only part of `{0}`, or `{0}` has a view", buffer->name);
        }
        const tile::Block before(loop_.body.data(), &statement);
        const tile::Block after(&statement + 1, loop_.body.data() + loop_.body.size());
        if (tile::reads(before, buffer) || tile::writes(before, buffer)) {
            return say("`{0}` is used earlier in the iteration", buffer->name);
        }
        bool is_loaded_again = false;
        tile::for_each_statement(after, [&](const tile::Statement& later) {
            is_loaded_again = is_loaded_again || (is_load(lowering_, later) &&
                                                  std::get<tile::Copy>(later.node).target.buffer == buffer);
        });
        if (is_loaded_again) {
            return say("`{0}` is loaded again later in the iteration", buffer->name);
        }
        if (LeftOverReads(statement_, buffer).found_in(lowering_.source.body)) {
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
        if (plan_load(lowering_, statement).engine == LoadEngine::threads) {
            return say("it is not an asynchronous copy");
        }
        if (tile::writes(loop_.body, copy.source.buffer)) {
            return say("the loop also writes `{0}`", copy.source.buffer->name);
        }
        if (!std::all_of(copy.source.offsets.begin(), copy.source.offsets.end(),
                         [&](const Expr& offset) { return is_known_ahead(offset); })) {
            return say("where it reads depends on what the loop computes");
        }
        const std::optional<Message> in_loop = obstacle_in_loop();
        return in_loop ? in_loop : obstacle_in_target(statement, copy.target);
    }

    Lowering& lowering_;
    const tile::Statement& statement_;
    const tile::For& loop_;
    std::set<Var> late_;  // bound in the loop to what cannot be computed ahead
};

}  // namespace

void plan_pipelines(Lowering& lowering) {
    tile::for_each_statement(lowering.source.body, [&](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        if (loop == nullptr || loop->stages <= 1 || lowering.uniformity.diverges(statement)) {
            return;
        }
        ensure(loop->stages <= most_stages, "each stage of a pipeline has a bit for its phase");
        PipelinePlanner(lowering, statement).plan();
    });
    for (const auto& [loop, pipeline] : lowering.pipelines) {
        for (const tile::Statement* copy : pipeline.copies) {
            lowering.unpipelined.erase(copy);
        }
    }
}

}  // namespace warpglass
