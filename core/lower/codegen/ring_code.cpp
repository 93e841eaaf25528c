// The waits and arrivals by which threads go round a ring of stages.
#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/codegen/statement_code.h"

namespace warpglass {
namespace {

const std::string& name_of(const tile::Ring& ring) {
    return ring.buffers.front()->name;
}

void use_stage(const tile::Ring& ring, const Expr& stage, std::map<BufferRef, Expr>& stages) {
    for (const BufferRef& buffer : ring.buffers) {
        stages[buffer] = stage;
    }
}

bool fills(const Site& site, const tile::Ring& ring) {
    return ring.transposes ? site.threads.first > site.kernel().threads
                           : site.threads.first == site.kernel().threads;
}

// In each thread: the stages that it has acquired, modulo twice their number.
thread::Address count_of(const Site& site, const tile::Ring& ring) {
    return site.counter(ring.full, name_of(ring) + "_count");
}

// Names the count, so that its bounds are known.
Expr read_count(const Site& site, const tile::Ring& ring, thread::Block& code) {
    const Var count = make_index(name_of(ring) + "_taken", int64_t{2} * ring.stages);
    code.push_back(site.at(thread::Let{count, load(count_of(site, ring).buffer, {integer(0)})}));
    return use(count);
}

}  // namespace

// A ring that is used again keeps each stage's phase in one bit of a register.
thread::Block lower_wait(const Site& site, const tile::WaitForLoads& wait,
                         std::map<BufferRef, Expr>& stages) {
    const tile::Ring& ring = site.kernel().rings[wait.ring];
    thread::Block body;
    if (ring.has_cp_async()) {
        body.push_back(site.at(thread::Wait{thread::Queue::cp_async, std::max(ring.stages - 2, 0)}));
    }
    if (ring.full && ring.is_reused) {
        const thread::Address place = site.counter(ring.full, name_of(ring) + "_phases");
        const Expr phases = load(place.buffer, {place.index});
        body.push_back(
            site.at(thread::MbarrierWait{{site.lowered(ring.full), wait.stage},
                                         simplify(binary(Op::shift_right, phases, wait.stage) % 2)}));
        body.push_back(site.at(thread::Store{
            place, binary(Op::bit_xor, phases, binary(Op::shift_left, integer(1), wait.stage))}));
    } else if (ring.full) {
        body.push_back(
            site.at(thread::MbarrierWait{{site.lowered(ring.full), wait.stage}, simplify(wait.round % 2)}));
    }
    if (ring.stages > 1) {
        use_stage(ring, wait.stage, stages);
    }
    return site.as_step(std::move(body), "wait for the loads");
}

// A new barrier lets a wait for parity 1 pass, so the producer's first round finds every stage empty.
thread::Block lower_acquire(const Site& site, const tile::Acquire& acquire,
                            std::map<BufferRef, Expr>& stages) {
    const tile::Ring& ring = site.kernel().rings[acquire.ring];
    thread::Block code;
    const Expr count = read_count(site, ring, code);
    const Var stage = make_index(name_of(ring) + "_stage", ring.stages);
    code.push_back(site.at(thread::Let{stage, simplify(count % ring.stages)}));
    code.push_back(
        site.at(thread::Store{count_of(site, ring), simplify((count + 1) % (int64_t{2} * ring.stages))}));
    use_stage(ring, use(stage), stages);

    const bool is_producer = fills(site, ring);
    const Expr parity = simplify(count / ring.stages);
    const thread::MbarrierWait wait{
        {site.lowered(is_producer ? ring.empty : ring.full), simplify(use(stage))},
        is_producer ? simplify(integer(1) - parity) : parity};
    append(code,
           site.as_step({site.at(wait)}, is_producer ? "wait for an empty stage" : "wait for the loads"));
    return code;
}

thread::Block lower_reacquire(const Site& site, const tile::Reacquire& again) {
    const tile::Ring& ring = site.kernel().rings[again.ring];
    thread::Block code;
    const Expr count = (read_count(site, ring, code) + (2 * ring.stages - 1)) % (int64_t{2} * ring.stages);
    const thread::MbarrierWait wait{{site.lowered(ring.full), simplify(count % ring.stages)},
                                    simplify(count / ring.stages)};
    append(code, site.as_step({site.at(wait)}, "keep the work above from sinking past the next wait"));
    return code;
}

thread::Block lower_release(const Site& site, const tile::Release& release) {
    const tile::Ring& ring = site.kernel().rings[release.ring];
    thread::Block code;
    const Expr stage =
        simplify((read_count(site, ring, code) + (ring.stages - 1 - release.earlier)) % ring.stages);
    const int blocks = ring.is_multicast ? site.kernel().cluster_size : 1;
    const Expr member = simplify(site.thread_index() % (fills(site, ring) ? 1 : ring.threads_an_arrival));
    const thread::MbarrierArrive arrive{
        .barrier = {site.lowered(fills(site, ring) ? ring.full : ring.empty), stage},
        .peer = blocks > 1 ? member : nullptr};
    append(code,
           site.as_step(site.when(simplify(less(member, blocks)), {site.at(arrive)}), "release the stage"));
    return code;
}

}  // namespace warpglass
