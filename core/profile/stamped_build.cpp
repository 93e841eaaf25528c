#include "core/profile/stamped_build.h"

#include <algorithm>

#include <fmt/format.h>

#include <utility>
#include "core/ir/index.h"
#include "core/ir/thread_walk.h"
#include "core/profile/embedded.h"

namespace warpglass::profile {
namespace {

using estimate::Activity;

constexpr int record_words = 1 << 19;
constexpr int rate_words = 4;  // at the record's start

// Less work than this, in nodes of expressions, goes to the stamp before it.
constexpr double least_weight = 96;

// About how much a statement does, and the line that does the most.
struct Weight {
    double all = 0;
    double most = 0;
    bool uses_a_unit = false;
    Span span;
};

void weigh(const thread::Statement& statement, double runs, Weight& weight) {
    const bool uses_a_unit =
        is_one_of<thread::Multiply, thread::TensorCopy>(statement) ||
        std::ranges::any_of(thread::own_accesses(statement), [](const thread::Access& access) {
            return access.address.buffer->scope == Scope::global;
        });
    double own = uses_a_unit ? least_weight : 0;
    thread::for_each_expr(statement,
                          [&](const Expr& expr) { own += expr->reads_memory ? std::min(expr->size, 8) : 0; });
    weight.all += own * runs;
    weight.uses_a_unit = weight.uses_a_unit || uses_a_unit;
    if (own * runs > weight.most && statement.span.line > 0) {
        weight.most = own * runs;
        weight.span = statement.span;
    }
    if (const auto* loop = std::get_if<thread::For>(&statement.node)) {
        runs *= static_cast<double>(loop->stop->bounds.high - loop->start->bounds.low) /
                static_cast<double>(loop->step);
    }
    for (const thread::Block* block : thread::child_blocks(statement)) {
        for (const thread::Statement& inner : *block) {
            weigh(inner, std::abs(runs), weight);
        }
    }
}

bool is_tma_load(const thread::Statement& statement) {
    const auto* copy = std::get_if<thread::TensorCopy>(&statement.node);
    return copy != nullptr && copy->barrier;
}

class Stamper {
public:
    Stamper(thread::Kernel& kernel, BufferRef record)
        : kernel_(kernel), waits_(kernel), record_(std::move(record)) {}

    std::vector<Site> stamp_kernel() && {
        const std::vector<ThreadRange> groups = estimate::warp_groups_of(kernel_);
        thread::Block body{stamp({kernel_.span})};
        append(body, stamped(std::move(kernel_.body)));
        body.push_back(stamp({}));
        body.push_back(call("warpglass_stamp_rate", {address(record_, 2)}));

        const int64_t words = std::ssize(groups) * std::ssize(sites_);
        Expr first_word = integer(rate_words);
        Expr frames = integer(0);
        for (int64_t word = rate_words; const ThreadRange& group : groups) {
            const Expr leads = operation(Op::equal, {use(kernel_.thread_index), integer(group.first)});
            first_word = select(leads, integer(std::exchange(word, word + std::ssize(sites_))), first_word);
            frames = select(leads, integer(record_words / words), frames);
        }
        kernel_.body = {{thread::Declare{frame_}, kernel_.span},
                        {thread::Declare{frames_left_}, kernel_.span},
                        {thread::Let{frame_bytes_, integer(4 * words)}, kernel_.span},
                        call("warpglass_begin_stamps", {address(frame_, 0),
                                                        address(frames_left_, 0),
                                                        {load(record_, {first_word}), true, true},
                                                        {frames}}),
                        call("warpglass_stamp_rate", {address(record_, 0)})};
        append(kernel_.body, std::move(body));
        kernel_.tensors.push_back(record_);
        return std::move(sites_);
    }

private:
    static ForeignArgument address(const BufferRef& buffer, int index) {
        return {load(buffer, {integer(index)}), true, true};
    }

    thread::Statement call(std::string callee, std::vector<ForeignArgument> arguments) const {
        return {ForeignCall{std::move(callee), std::move(arguments)}, kernel_.span};
    }

    thread::Statement stamp(const Site& site) {
        sites_.push_back(site);
        is_in_a_multiply_ = false;
        return call(fmt::format("warpglass_stamp<{}>", sites_.size() - 1),
                    {{load(frame_, {integer(0)})}, {load(frames_left_, {integer(0)})}});
    }

    bool waits(const thread::Statement& statement) const {
        return waits_.activity_of(statement) != Activity::work;
    }

    // A loop with no wait is one stretch.
    bool is_entered(const thread::Statement& statement) const {
        const auto* branch = std::get_if<thread::If>(&statement.node);
        return !waits(statement) &&
               (is_one_of<thread::ForEachTile>(statement) || (branch != nullptr && branch->role) ||
                thread::holds(statement, [&](const thread::Statement& inner) { return waits(inner); }));
    }

    void enter(thread::Statement& statement) {
        for (thread::Block* child : thread::child_blocks(statement)) {
            is_in_a_multiply_ = is_in_a_multiply_ && is_one_of<thread::Step>(statement);
            *child = stamped(std::move(*child));
            is_in_a_multiply_ = is_in_a_multiply_ && is_one_of<thread::Step>(statement);
            if (is_one_of<thread::For, thread::While, thread::ForEachTile>(statement)) {
                child->insert(child->begin(),
                              call("warpglass_next_frame",
                                   {address(frame_, 0), address(frames_left_, 0), {use(frame_bytes_)}}));
            }
        }
    }

    // ptxas moves nothing across a clock read, so arithmetic that it would interleave stays one stretch.
    thread::Block stamped(thread::Block block) {
        thread::Block result;
        std::optional<Weight> open;  // the stretch of work that the last stamp began
        for (thread::Statement& statement : block) {
            Weight weight{.span = kernel_.span};
            if (waits(statement) && is_in_a_multiply_ &&
                waits_.activity_of(statement) == Activity::multiplies) {
                sites_.back().activity =
                    Activity::multiplies;  // a wgmma's issue itself waits for the earlier ones
                open.reset();
            } else if (waits(statement)) {
                result.push_back(stamp({statement.span.line > 0 ? statement.span : kernel_.span,
                                        waits_.activity_of(statement)}));
                open.reset();
            } else if (is_entered(statement)) {
                enter(statement);
                open.reset();
            } else if (weigh(statement, 1, weight); weight.all >= least_weight) {
                if (!open ||
                    ((open->uses_a_unit || weight.uses_a_unit) && open->span.line != weight.span.line)) {
                    result.push_back(stamp({weight.span}));
                    open = weight;
                }
                open = weight.most > open->most ? weight : open;
                Site& site = sites_.back();
                site = {open->span, Activity::work,
                        site.multiplies || thread::holds(statement, is_one_of<thread::Multiply>),
                        site.starts_tma_loads || thread::holds(statement, is_tma_load)};
                is_in_a_multiply_ = site.multiplies;
            }
            result.push_back(std::move(statement));
        }
        return result;
    }

    thread::Kernel& kernel_;
    estimate::Waits waits_;
    BufferRef record_;
    std::vector<Site> sites_;
    bool is_in_a_multiply_ = false;  // the last stamp is a multiply's, and surely ran
    Var frame_bytes_ = make_variable("frame_bytes", DType::int32);
    BufferRef frame_ =
        std::make_shared<const Buffer>(Buffer{"frame", DType::uint64, Scope::local, {integer(1)}});
    BufferRef frames_left_ =
        std::make_shared<const Buffer>(Buffer{"frames_left", DType::int32, Scope::local, {integer(1)}});
};

}  // namespace

StampedBuild with_stamps(LaunchPlan plan, const BoundPlan& bound) {
    StampedBuild build;
    for (const BoundLaunch& launch : bound.launches) {
        const auto record = std::make_shared<const Buffer>(
            Buffer{"stamps", DType::uint32, Scope::global, {integer(rate_words + record_words)}});
        plan.tensors.insert(plan.tensors.end() - static_cast<ptrdiff_t>(plan.workspaces), record);
        build.sites.push_back(
            Stamper(plan.launches[launch.launch].variants[launch.variant].kernel, record).stamp_kernel());
    }
    plan.foreign_sources.push_back({std::string(embedded::stamps_cuh), {}});
    build.plan = std::move(plan);
    return build;
}

// A word of 0 is a site that the frame did not come to.
Stamps read_stamps(const std::vector<Site>& sites, const thread::Kernel& kernel, const Tensor& record) {
    constexpr uint32_t least_nanoseconds = 5000;  // the timer ticks rarely
    const auto word = [&](size_t index) {
        return static_cast<uint32_t>(element_of(record, static_cast<int64_t>(index)));
    };
    const std::vector<ThreadRange> groups = estimate::warp_groups_of(kernel);
    const uint32_t nanoseconds = word(3) - word(1);
    Stamps found;
    found.timeline.hertz = nanoseconds < least_nanoseconds ? 0
                                                           : 1e9 * static_cast<double>(word(2) - word(0)) /
                                                                 static_cast<double>(nanoseconds);
    for (size_t lane = 0; lane < groups.size(); ++lane) {
        std::vector<std::pair<double, const Site*>> stamps;
        for (size_t frame = 0; frame < record_words / (groups.size() * sites.size()); ++frame) {
            for (size_t site = 0; site < sites.size(); ++site) {
                if (const uint32_t clock =
                        word(rate_words + (((frame * groups.size()) + lane) * sites.size()) + site)) {
                    stamps.emplace_back(std::max(static_cast<int32_t>(clock - word(0)), 0), &sites[site]);
                }
            }
        }
        std::ranges::stable_sort(stamps, {}, [](const auto& stamp) { return stamp.first; });
        estimate::Lane& shown =
            found.timeline.lanes.emplace_back(estimate::Lane{estimate::name_of_warps(groups[lane])});
        std::vector<const Site*>& seen = found.sites.emplace_back();
        for (size_t at = 0; at + 1 < stamps.size(); ++at) {
            const auto [start, site] = stamps[at];
            shown.add({start, stamps[at + 1].first, site->span.line, site->activity});
            add_once(seen, site);
        }
        found.timeline.is_cut =
            found.timeline.is_cut || (!stamps.empty() && stamps.back().second != &sites.back());
    }
    return found;
}

}  // namespace warpglass::profile
