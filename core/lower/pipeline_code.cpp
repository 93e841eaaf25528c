// A pipelined loop with S stages, for any trip count n from zero up:
//
//     for i in 0 .. S - 2:  if i < n: issue(i)
//     for i in 0 .. n - 1:
//         wait(i)
//         if i + S - 1 < n: issue(i + S - 1)      into the stage that iteration i - 1 used
//         body(i)
//
// Every issue is guarded and every wait has its issue, so nothing is left in flight and nothing can hang.
// Where the body is only wgmmas, they stay in flight into the next iteration, and the issue comes after them.
#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/block_code.h"
#include "core/lower/gemm_code.h"
#include "core/lower/load_code.h"
#include "core/lower/path_record.h"

namespace warpglass {
namespace {

class PipelineCode {
public:
    PipelineCode(const Site& site, const tile::Statement& statement, Expr start, Expr stop)
        : site_(site),
          loop_(std::get<tile::For>(statement.node)),
          pipeline_{site.lowering.pipelines.at(&statement).stages,
                    own_staged_copies(site.lowering, statement),
                    site.lowering.pipelines.at(&statement).bindings},
          loads_(site, pipeline_.copies, pipeline_.stages),
          start_(std::move(start)),
          stop_(std::move(stop)) {}

    thread::Block generate() {
        loads_.record_path();
        const int stages = pipeline_.stages;
        const Var early = make_index("stage", stages - 1);
        thread::Block code = site_.repeat(early, issue(start_ + use(early) * loop_.step, use(early)));

        const Var trip = make_index("trip", max_dynamic_size);
        const Var stage = make_index("stage", stages);
        thread::Block body{
            site_.at(
                thread::Let{trip, simplify(cast((use(loop_.variable) - start_) / loop_.step, DType::int32))}),
            site_.at(thread::Let{stage, use(trip) % stages})};
        append(body, loads_.wait(use(stage), use(trip) / stages));
        thread::Block refill =
            issue(use(loop_.variable) + (stages - 1) * loop_.step, (use(trip) + (stages - 1)) % stages);
        thread::Block after;
        use_stage(use(stage));
        if (can_overlap()) {
            append(body, overlapped_multiplies(after));
            append(body, std::move(refill));
        } else {
            Site inside = site_;
            inside.in_loop = true;
            append(body, std::move(refill));
            append(body, lower_block(inside, loop_.body, pipeline_.copies));
        }
        use_stage(nullptr);
        code.push_back(
            site_.at(thread::For{loop_.variable, start_, stop_, loop_.step, false, std::move(body)}));
        append(code, std::move(after));
        return code;
    }

private:
    bool is_staged(const tile::Statement& statement) const {
        return std::find(pipeline_.copies.begin(), pipeline_.copies.end(), &statement) !=
               pipeline_.copies.end();
    }

    void use_stage(const Expr& stage) const {
        for (const tile::Statement* copy : pipeline_.copies) {
            site_.lowering.storage.at(std::get<tile::Copy>(copy->node).target.buffer).stage = stage;
        }
    }

    // The loads of the iteration in which the loop's variable has this value, if there is one.
    thread::Block issue(const Expr& value, const Expr& stage) const {
        Iteration ahead;
        thread::Block body;
        const auto rebind = [&](const Var& variable, const Expr& to) {
            Variable copy = *variable;
            copy.name += "_ahead";
            const Var fresh = std::make_shared<const Variable>(std::move(copy));
            body.push_back(site_.as_step({site_.at(thread::Let{fresh, to})}));
            ahead.values.emplace_back(variable, use(fresh));
        };
        rebind(loop_.variable, simplify(cast(value, loop_.variable->dtype)));
        for (const tile::Let* binding : pipeline_.bindings) {
            rebind(binding->variable, ScalarCode(site_, ahead).value(binding->value));
        }
        append(body, loads_.issue(ahead, stage));
        thread::Block code = site_.when(simplify(less(value, stop_)), std::move(body));
        append(code, loads_.commit());
        return code;
    }

    bool can_overlap() const {
        const auto is_gemm = [](const tile::Statement& statement) {
            return std::holds_alternative<tile::Gemm>(statement.node);
        };
        return site_.lowering.rules.overlap && loads_.uses_only_tma() &&
               std::any_of(loop_.body.begin(), loop_.body.end(), is_gemm) &&
               std::all_of(loop_.body.begin(), loop_.body.end(), [&](const tile::Statement& statement) {
                   const auto* let = std::get_if<tile::Let>(&statement.node);
                   const bool is_binding = std::find(pipeline_.bindings.begin(), pipeline_.bindings.end(),
                                                     let) != pipeline_.bindings.end();
                   return is_staged(statement) || is_binding ||
                          (can_stay_in_flight(site_.lowering, statement) &&
                           site_.lowering.gemms.at(&statement).threads == site_.threads);
               });
    }

    // Waits only for the previous iteration's wgmmas, whose stage is the one to be refilled.
    thread::Block overlapped_multiplies(thread::Block& after_loop) const {
        thread::Block code;
        std::vector<BufferRef> accumulators;
        for (const tile::Statement& statement : loop_.body) {
            if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
                accumulators.push_back(site_.lowering.storage.at(gemm->c.buffer).lowered);
                append(code, record_operation(site_, statement, [&](const Site& site) {
                           site.explain(say("It stays in flight while the next iteration starts."),
                                        &Rules::overlap);
                           return lower_gemm(site, statement, true);
                       }));
            } else if (!is_staged(statement)) {
                append(code, lower_block(site_, {statement}));
            }
        }
        const int groups = static_cast<int>(accumulators.size());
        code.push_back(site_.at(thread::Step{"wait for the previous multiplies",
                                             {site_.at(thread::Wait{thread::Queue::wgmma, groups})}}));
        after_loop.push_back(
            site_.at(thread::Step{"wait for the last multiplies",
                                  {site_.at(thread::Wait{thread::Queue::wgmma, 0, accumulators})}}));
        return code;
    }

    const Site& site_;
    const tile::For& loop_;
    Pipeline pipeline_;
    LoadGroup loads_;
    Expr start_;
    Expr stop_;
};

}  // namespace

std::vector<const tile::Statement*> own_staged_copies(const Lowering& lowering, const tile::Statement& loop) {
    const auto found = lowering.pipelines.find(&loop);
    std::vector<const tile::Statement*> copies =
        found == lowering.pipelines.end() ? Pipeline{}.copies : found->second.copies;
    std::erase_if(copies, [&](const tile::Statement* copy) { return lowering.feed_of(*copy) != nullptr; });
    return copies;
}

thread::Block lower_pipeline(const Site& site, const tile::Statement& statement, const Expr& start,
                             const Expr& stop) {
    return PipelineCode(site, statement, start, stop).generate();
}

}  // namespace warpglass
