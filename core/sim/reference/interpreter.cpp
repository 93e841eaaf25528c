#include "core/sim/reference/interpreter.h"

#include <algorithm>
#include <bitset>
#include <list>
#include <numeric>

#include <utility>
#include "core/ir/tile_walk.h"
#include "core/isa/target.h"
#include "core/sim/reference/barriers.h"
#include "core/sim/reference/control_flow.h"
#include "core/sim/reference/effects.h"
#include "core/sim/reference/outline.h"
#include "core/sim/reference/role_order.h"

namespace warpglass::reference {
namespace {

// A `while` loop is taken to be endless once it has passed both of these, and a block once it passes the
// third.
constexpr int64_t most_while_iterations = 2'000;
constexpr int64_t most_while_work = 1'000'000'000;
constexpr int64_t most_block_work = 200'000'000'000;

constexpr int64_t statement_work = 100;
constexpr int64_t work_between_cancel_checks = 2'000'000;
constexpr size_t most_queued_tasks = 256;

using ThreadSet = std::bitset<max_block_threads>;

ThreadSet set_of(const Lanes& lanes) {
    ThreadSet threads;
    for (const int thread : lanes) {
        threads.set(thread);
    }
    return threads;
}

// A statement list in progress.
struct Frame {
    const tile::Block* body = nullptr;
    size_t next = 0;
    Lanes lanes;
    Mode mode;
    std::optional<int64_t> awaited_phase;  // of the named barrier at `next`, once the lanes have arrived

    const tile::Statement* loop = nullptr;  // set if the list is a loop's body
    int64_t iteration = 0;                  // the next one
    int64_t work_before = 0;
    Lanes team;  // the lanes that entered the loop, which `start` and `stop` follow
    Column start;
    Column stop;
    IterationLocals locals;
};

struct Task {
    const tile::Role* role = nullptr;  // if it is one
    Variables variables;
    ThreadSet threads;
    std::vector<Var> outer_counters;  // of the loops around the place where it began
    std::vector<Frame> frames;
    std::list<Task> children;  // in the order of the program

    bool finished() const { return frames.empty() && children.empty(); }

    std::vector<Var> counters() const {
        std::vector<Var> all = outer_counters;
        for (const Frame& frame : frames) {
            if (const auto* loop =
                    frame.loop != nullptr ? std::get_if<tile::For>(&frame.loop->node) : nullptr) {
                all.push_back(loop->variable);
            }
        }
        return all;
    }
};

class Interpreter;

// The blocks that run together. It is one block, unless they reach one another.
struct Cluster {
    std::vector<Interpreter> blocks;
    UndefinedReads undefined_reads;
    int64_t arrivals = 0;  // at its barrier, in all phases
};

class Interpreter {
public:
    Interpreter(const Device& device, const tile::Kernel& kernel, const std::array<int64_t, 3>& block,
                Cluster& cluster, const Observer* observer)
        : kernel_(kernel),
          cluster_(cluster),
          memory_(device, kernel, cluster.undefined_reads),
          observer_(observer),
          role_order_(kernel) {
        if (observer != nullptr && observer->transferred) {
            memory_.keep_transfers();
        }
        Lanes lanes(kernel_.threads);
        std::iota(lanes.begin(), lanes.end(), 0);
        root_.frames = {{.body = &kernel_.body, .lanes = lanes}};
        root_.variables[kernel_.thread_index.get()].by_thread.bits.assign(lanes.begin(), lanes.end());
        for (size_t axis = 0; axis < block.size(); ++axis) {
            root_.variables[kernel_.block_indices[axis].get()].by_thread = Column::of(block[axis]);
        }
    }

    // Runs until it ends or must wait. Returns whether it got further.
    bool advance() {
        for (bool advanced = false;; advanced = true) {
            hindrance_.reset();
            if (root_.finished() || stopped_ || !take_turn(root_)) {
                return advanced;
            }
            if (memory_.tally().work - checked_at_ > work_between_cancel_checks) {
                checked_at_ = memory_.tally().work;
                memory_.device().progress.stop_if_cancelled();
            }
        }
    }

    bool is_stopped() const { return stopped_; }

    // Throws the deadlock, if it has not ended.
    Tally conclude() {
        if (!root_.finished()) {
            throw UserError(hindrance_.value_or(Diagnostic{.message = verbatim("no task can go on")}));
        }
        return std::move(memory_.tally());
    }

private:
    // Returns whether the task, or any of its children, got further.
    bool take_turn(Task& task) {
        bool advanced = false;
        ThreadSet busy;
        for (auto child = task.children.begin(); child != task.children.end();) {
            const auto goes_first = [&](const Task& earlier) {
                return child->role != nullptr && earlier.role != nullptr &&
                       role_order_.must_follow(*child->role, *earlier.role);
            };
            if ((child->threads & busy).none() && std::none_of(task.children.begin(), child, goes_first) &&
                take_turn(*child)) {
                advanced = true;
            }
            busy |= child->threads;
            child = child->finished() ? task.children.erase(child) : std::next(child);
        }
        return (!stopped_ && !task.frames.empty() && may_step(task, busy) && step(task)) || advanced;
    }

    static bool may_step(const Task& task, const ThreadSet& busy) {
        if (task.children.empty()) {
            return true;
        }
        const Frame& frame = task.frames.back();
        const tile::Statement* next =
            frame.next < frame.body->size() ? &(*frame.body)[frame.next] : frame.loop;
        return task.children.size() < most_queued_tasks &&
               (next == nullptr || !touches_memory(*next) || (set_of(frame.lanes) & busy).none());
    }

    bool step(Task& task) {
        memory_.tally().work += statement_work;
        Frame& frame = task.frames.back();
        if (frame.next == frame.body->size() || frame.lanes.empty()) {
            if (frame.loop == nullptr || !begin_iteration(task, frame)) {
                if (frame.loop != nullptr && std::holds_alternative<tile::Parallel>(frame.loop->node)) {
                    observe(task, *frame.loop, frame.team);
                }
                task.frames.pop_back();
            }
            return true;
        }
        const tile::Statement& statement = (*frame.body)[frame.next];
        const Evaluator evaluator(memory_, task.variables, frame.mode, statement.span);
        const auto* named = std::get_if<tile::NamedBarrier>(&statement.node);
        if (named != nullptr && !frame.awaited_phase) {
            frame.awaited_phase = barriers_.arrive(*named, evaluator, frame.lanes);
            return true;
        }
        if (is_one_of<tile::SyncCluster>(statement) && !frame.awaited_phase) {
            frame.awaited_phase = cluster_.arrivals / cluster_threads();
            cluster_.arrivals += std::ssize(frame.lanes);
            return true;
        }
        if (const auto hindrance =
                tile::may_wait(statement) ? hindrance_at(statement, evaluator, frame) : std::nullopt) {
            hindrance_ = hindrance_ ? hindrance_ : hindrance;
            return false;
        }
        frame.awaited_phase.reset();
        ++frame.next;
        // The lanes are copied since the frame moves when another is pushed.
        const Step step{task, statement, evaluator, frame.lanes};
        std::vector<Transfer>* transfers = memory_.transfers();
        if (transfers != nullptr) {
            transfers->clear();
        }
        const Outline* outline = memory_.device().outline;
        if (outline == nullptr || !outline->run(statement, evaluator, step.lanes)) {
            std::visit([&](const auto& node) { run(node, step); }, statement.node);
        }
        if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node); gemm != nullptr && gemm->barrier) {
            barriers_.arrive({*gemm->barrier}, evaluator, {step.lanes.front()});
        }
        if (transfers != nullptr && !evaluator.mode().phantom && tile::child_blocks(statement).empty()) {
            const std::vector<Transfer> made = std::exchange(*transfers, {});
            observer_->transferred(observation_of(task, statement, step.lanes), made);
        }
        if (observer_ != nullptr && !evaluator.mode().in_parallel && !evaluator.mode().phantom &&
            tile::child_blocks(statement).empty()) {
            observe(task, statement, step.lanes);
        }
        return true;
    }

    int64_t cluster_threads() const { return std::ssize(cluster_.blocks) * kernel_.threads; }

    std::optional<Diagnostic> hindrance_at(const tile::Statement& wait, const Evaluator& evaluator,
                                           const Frame& frame) {
        if (const auto* named = std::get_if<tile::NamedBarrier>(&wait.node)) {
            return barriers_.hindrance(*named, frame.awaited_phase.value(), evaluator, frame.lanes);
        }
        if (const auto* phase = std::get_if<tile::BarrierWait>(&wait.node)) {
            return barriers_.hindrance(*phase, evaluator, frame.lanes);
        }
        if (cluster_.arrivals / cluster_threads() > frame.awaited_phase.value()) {
            return std::nullopt;
        }
        return Diagnostic{.code = Code::deadlock,
                          .span = wait.span,
                          .message = say("Only {0} of the cluster's {1} threads reach this sync, so they "
                                         "wait forever. Let every thread of every block reach it.",
                                         cluster_.arrivals % cluster_threads(), cluster_threads())};
    }

    Interpreter& peer_of(const Expr& peer, const Evaluator& evaluator, int thread) {
        const Column rank = evaluator.value(peer, {thread});
        evaluator.deciding(rank);
        if (rank.integer(0) < 0 || rank.integer(0) >= std::ssize(cluster_.blocks)) {
            refuse(Code::out_of_bounds, evaluator.span(),
                   say("This names the block of rank {0}, but the cluster has {1} blocks.", rank.integer(0),
                       cluster_.blocks.size()));
        }
        return cluster_.blocks[rank.integer(0)];
    }

    void observe(Task& task, const tile::Statement& statement, const Lanes& lanes) {
        if (observer_ != nullptr) {
            stopped_ = !observer_->after(observation_of(task, statement, lanes));
        }
    }

    Observation observation_of(Task& task, const tile::Statement& statement, const Lanes& lanes) {
        Observation seen{.statement = statement,
                         .threads = lanes,
                         .read = [this](const BufferRef& buffer, int64_t element, int thread) {
                             return memory_.peek(buffer, element, thread);
                         }};
        const Evaluator evaluator(memory_, task.variables, {}, statement.span);
        for (const Var& counter : task.counters()) {
            seen.loops.emplace_back(counter, evaluator.value(use(counter), {lanes.front()}).integer(0));
        }
        return seen;
    }

    struct Step {
        Task& task;
        const tile::Statement& statement;
        const Evaluator& evaluator;
        Lanes lanes;
    };

    template <typename Effect>
    static void run(const Effect& effect, const Step& step) {
        if constexpr (tile::is_scheduled_kind<Effect>) {
            throw InternalError("the reference runs a program as it was written");
        } else {
            execute(effect, step.evaluator, step.lanes);
        }
    }

    static void run(const Print& /*shown by the target*/, const Step& /*step*/) {}
    static void run(const RegisterBudget& /*budget*/, const Step& /*step*/) {}
    static void run(const tile::Directive& /*nothing is ever in flight*/, const Step& /*step*/) {}
    static void run(const tile::SyncThreads& /*sync*/, const Step& /*step*/) {}
    static void run(const tile::SyncCluster& /*passed*/, const Step& /*step*/) {}
    static void run(const tile::NamedBarrier& /*passed*/, const Step& /*step*/) {}
    static void run(const tile::BarrierWait& /*passed*/, const Step& /*step*/) {}

    void run(const tile::BarrierArrive& arrive, const Step& step) {
        if (!arrive.peer) {
            barriers_.arrive(arrive, step.evaluator, step.lanes);
            return;
        }
        for (const int thread : step.lanes) {
            peer_of(arrive.peer, step.evaluator, thread).barriers_.arrive(arrive, step.evaluator, {thread});
        }
    }

    void run(const tile::PeerCopy& copy, const Step& step) {
        const int thread = step.lanes.front();
        Interpreter& peer = peer_of(copy.peer, step.evaluator, thread);
        execute(copy, step.evaluator, thread, peer.memory_);
        if (copy.barrier) {
            peer.barriers_.arrive({*copy.barrier}, step.evaluator, {thread});
        }
    }

    static void run(const tile::Role& role, const Step& step) {
        Lanes lanes = step.lanes;
        std::erase_if(lanes, [&](int thread) {
            return thread < role.threads.first || thread >= role.threads.first + role.threads.count;
        });
        spawn(role.body, lanes, step, &role);
    }

    static void spawn(const tile::Block& body, const Lanes& lanes, const Step& step,
                      const tile::Role* role = nullptr) {
        if (!lanes.empty() && !body.empty()) {
            step.task.children.push_back(
                {.role = role,
                 .variables = step.task.variables,
                 .threads = set_of(lanes),
                 .outer_counters = step.task.counters(),
                 .frames = {{.body = &body, .lanes = lanes, .mode = step.evaluator.mode()}}});
        }
    }

    static void enter(const tile::Block& body, Lanes lanes, Mode mode, const Step& step) {
        if (!lanes.empty() && !body.empty()) {
            step.task.frames.push_back({.body = &body, .lanes = std::move(lanes), .mode = mode});
        }
    }

    void run(const tile::If& branch, const Step& step) {
        const Column condition = step.evaluator.value(branch.condition, step.lanes);
        const Mark mark = step.evaluator.deciding(condition);
        const bool follows_both = mark && can_follow_both_sides(branch);
        if (mark && !follows_both) {
            lose_writes(breaks_out(step.statement) ? kernel_.body : tile::Block{step.statement}, mark,
                        memory_);
        }
        std::array<Lanes, 2> sure;
        std::array<Lanes, 2> unsure;
        for (size_t lane = 0; lane < step.lanes.size(); ++lane) {
            (follows_both && condition.doubt(lane).any() ? unsure : sure)[condition.at(lane)].push_back(
                step.lanes[lane]);
        }
        if (!sure[0].empty() && !sure[1].empty() && waits_at_barrier(branch) && !breaks_out(step.statement)) {
            spawn(branch.then_body, sure[1], step);
            spawn(branch.else_body, sure[0], step);
            return;
        }
        const std::array sides{&branch.else_body, &branch.then_body};
        const Mode mode = step.evaluator.mode();
        Mode taken = mode;
        taken.uncertain.add(mark);
        Mode phantom = taken;
        phantom.phantom = true;
        for (const size_t side : {0, 1}) {
            enter(*sides[1 - side], unsure[side], phantom, step);
            enter(*sides[side], unsure[side], taken, step);
            enter(*sides[side], std::move(sure[side]), mode, step);
        }
    }

    static void run(const tile::Break& /*leave*/, const Step& step) {
        const ThreadSet leaving = set_of(step.lanes);
        for (auto frame = step.task.frames.rbegin(); frame != step.task.frames.rend(); ++frame) {
            std::erase_if(frame->lanes, [&](int thread) { return leaving[thread]; });
            if (frame->loop != nullptr) {
                break;
            }
        }
    }

    // The frame starts at its end, so that the first iteration begins as the later ones do.
    Frame& enter_loop(const tile::Block& body, const Step& step) {
        return step.task.frames.emplace_back(Frame{.body = &body,
                                                   .next = body.size(),
                                                   .lanes = step.lanes,
                                                   .mode = step.evaluator.mode(),
                                                   .loop = &step.statement,
                                                   .work_before = memory_.tally().work,
                                                   .team = step.lanes});
    }

    void run(const tile::While& loop, const Step& step) { enter_loop(loop.body, step); }

    void run(const tile::For& loop, const Step& step) {
        Frame& frame = enter_loop(loop.body, step);
        frame.start = step.evaluator.value(loop.start, step.lanes);
        frame.stop = step.evaluator.value(loop.stop, step.lanes);
        Mark mark = step.evaluator.deciding(frame.start);
        mark.add(step.evaluator.deciding(frame.stop));
        if (mark) {
            lose_writes(loop.body, mark, memory_);
        }
    }

    void run(const tile::Parallel& loop, const Step& step) {
        Frame& frame = enter_loop(loop.body, step);
        frame.mode.in_parallel = true;
        step.evaluator.find_shared_values(step.lanes);
        frame.locals = IterationLocals(loop, step.evaluator, step.lanes);
    }

    // Returns false where the loop has ended for every lane.
    bool begin_iteration(Task& task, Frame& frame) {
        const tile::Statement& statement = *frame.loop;
        const Evaluator evaluator(memory_, task.variables, frame.mode, statement.span);
        if (const auto* parallel = std::get_if<tile::Parallel>(&statement.node)) {
            distribute_iterations(*parallel, frame, evaluator);
        } else if (frame.lanes.empty()) {
            return false;
        } else if (const auto* counted = std::get_if<tile::For>(&statement.node)) {
            count_on(*counted, frame, evaluator);
        } else {
            test_again(std::get<tile::While>(statement.node), frame, evaluator);
        }
        if (memory_.tally().work > most_block_work) {
            does_not_end(frame);
        }
        ++frame.iteration;
        frame.next = 0;
        return !frame.lanes.empty();
    }

    static void distribute_iterations(const tile::Parallel& loop, Frame& frame, const Evaluator& evaluator) {
        if (frame.iteration > 0) {
            frame.locals.end_iterations(frame.team);
        }
        const int64_t first = frame.iteration * std::ssize(frame.team);
        const int64_t count =
            std::clamp<int64_t>(element_count(loop.extents) - first, 0, std::ssize(frame.team));
        frame.lanes.assign(frame.team.begin(), frame.team.begin() + count);
        int64_t stride = 1;
        for (size_t axis = loop.extents.size(); count > 0 && axis-- > 0; stride *= loop.extents[axis]) {
            Column indices = Column::sized(count);
            int64_t index = first / stride % loop.extents[axis];
            int64_t held_for = first % stride;
            for (Bits& bits : indices.bits) {
                bits = index;
                if (++held_for == stride) {
                    held_for = 0;
                    index = index + 1 == loop.extents[axis] ? 0 : index + 1;
                }
            }
            evaluator.bind(loop.variables[axis], std::move(indices), frame.lanes);
        }
    }

    static void count_on(const tile::For& loop, Frame& frame, const Evaluator& evaluator) {
        const auto counter = [&](size_t member) {
            return saturating_add(frame.start.integer(member), frame.iteration * loop.step);
        };
        const auto goes_on = [&](size_t member) {
            return loop.step > 0 ? counter(member) < frame.stop.integer(member)
                                 : counter(member) > frame.stop.integer(member);
        };
        Column counters;
        if (frame.start.uniform() && frame.stop.uniform()) {
            counters = Column::of(counter(0));
            frame.lanes.resize(goes_on(0) ? frame.lanes.size() : 0);
        } else {
            const ThreadSet inside = set_of(frame.lanes);
            frame.lanes.clear();
            for (size_t member = 0; member < frame.team.size(); ++member) {
                if (inside[frame.team[member]] && goes_on(member)) {
                    frame.lanes.push_back(frame.team[member]);
                    counters.bits.push_back(counter(member));
                }
            }
        }
        if (!frame.lanes.empty()) {
            evaluator.bind(loop.variable, std::move(counters), frame.lanes);
        }
    }

    void test_again(const tile::While& loop, Frame& frame, const Evaluator& evaluator) {
        const Column condition = evaluator.value(loop.condition, frame.lanes);
        if (const Mark mark = evaluator.deciding(condition)) {
            lose_writes(loop.body, mark, memory_);
        }
        size_t kept = 0;
        for (size_t lane = 0; lane < frame.lanes.size(); ++lane) {
            frame.lanes[kept] = frame.lanes[lane];
            kept += condition.at(lane);
        }
        frame.lanes.resize(kept);
        if (frame.iteration > most_while_iterations &&
            memory_.tally().work - frame.work_before > most_while_work) {
            does_not_end(frame);
        }
    }

    [[noreturn]] static void does_not_end(const Frame& frame) {
        refuse(Code::timeout, frame.loop->span,
               say("This loop is still going after {0} iterations. Check that its condition can become "
                   "false, or "
                   "run a smaller problem.",
                   frame.iteration));
    }

    const tile::Kernel& kernel_;
    Cluster& cluster_;
    Task root_;
    int64_t checked_at_ = 0;  // the work at the last look for a cancellation
    BlockMemory memory_;
    const Observer* observer_;
    RoleOrder role_order_;
    bool stopped_ = false;  // by the observer
    Barriers barriers_;
    std::optional<Diagnostic> hindrance_;  // the first wait that failed in this round of turns
};

}  // namespace

Tally run_block(const Device& device, const tile::Kernel& kernel, const std::array<int64_t, 3>& block,
                const Observer* observer) {
    const int size = kernel.cluster_rank ? kernel.cluster_size : 1;
    const int64_t own_rank = block[0] % size;
    if (own_rank != 0 && observer == nullptr) {
        return {};
    }
    Cluster cluster;
    cluster.blocks.reserve(size);
    for (int rank = 0; rank < size; ++rank) {
        cluster.blocks.emplace_back(device, kernel,
                                    std::array{block[0] - own_rank + rank, block[1], block[2]}, cluster,
                                    rank == own_rank ? observer : nullptr);
    }
    while (std::ranges::count_if(cluster.blocks, &Interpreter::advance) > 0) {
        if (cluster.blocks[own_rank].is_stopped()) {
            return {};
        }
    }
    Tally total = cluster.blocks.front().conclude();
    for (int rank = 1; rank < size; ++rank) {
        const Tally tally = cluster.blocks[rank].conclude();
        total.work += tally.work;
        total.flops += tally.flops;
        add_wraps(tally, total.deciding_wraps);
    }
    return total;
}

}  // namespace warpglass::reference
