// PTX manual, "bar, barrier", "barrier.cluster", "mbarrier" and "setmaxnreg".
#include <utility>

#include "core/ptx/decoder.h"

namespace warpglass::ptx {
namespace {

using UpdateKind = flat::MbarrierUpdate::Kind;

void translate_cluster_barrier(Decoder& in) {
    in.ignore({"aligned", "release", "relaxed", "acquire"});
    in.gather(in.out.constant(machine::all_lanes));
    in.out.emit({flat::ClusterBarrier{in.take_one({"arrive", "wait"}) == 1}});
}

void give_votes(Decoder& in) {
    const size_t mode = in.take_one({"popc", "and", "or"});
    in.take_type();
    const flat::ReadVotes read{in.out.temporary(), in.out.temporary()};
    in.out.emit({read});
    in.give(in.out.calculate(
        [mode](Bits given, Bits yes) { return std::array<Bits, 3>{yes, yes == given, yes != 0}[mode]; },
        read.given, read.yes));
}

// `bar` is `barrier.aligned`: all lanes must be at the one statement.
void translate_barrier(Decoder& in) {
    Builder& out = in.out;
    if (in.take("cluster")) {
        translate_cluster_barrier(in);
        return;
    }
    if (in.take("warp")) {
        in.take_one({"sync"});
        sync_warp(in, in.value(0, word_type));
        return;
    }
    in.ignore({"cta"});
    const size_t kind = in.take_one({"sync", "arrive", "red"});
    const bool votes = kind == 2;
    const bool may_pair = !in.take("aligned") && in.family() == "barrier" && kind == 0;
    const size_t first = votes ? 1 : 0;
    flat::BlockBarrier barrier{.number = in.value(first, word_type), .waits = kind != 1};
    if (in.count() > (votes ? 3 : 1)) {
        barrier.threads = in.value(first + 1, word_type);
    }
    if (votes) {
        barrier.vote = in.value(barrier.threads ? 3 : 2, predicate_type);
    }
    if (may_pair) {
        out.copy(barrier_slots[0], std::exchange(barrier.number, barrier_slots[0]));
        out.copy(barrier_slots[1],
                 barrier.threads.value_or(out.constant(out.translation().program.first_thread(1))));
        barrier.threads = barrier_slots[1];
    }
    in.gather(out.constant(machine::all_lanes),
              may_pair ? flat::Pairing::block_barrier : flat::Pairing::none);
    out.emit({barrier});
    if (may_pair) {
        out.emit({flat::Part{}}, 1);
    }
    if (votes) {
        give_votes(in);
    }
}

// The state that an arrival returns is the number of its phase, so a test takes it as it takes a parity.
void translate_mbarrier_test(Decoder& in, flat::Space space) {
    in.take("parity");
    const flat::MbarrierTest test{in.address(1, space, AccessKind::load, Engine::mbarrier),
                                  in.value(2, word_type), in.target(0)};
    if (in.count() > 3) {
        in.operand(3);  // how long it may be suspended
    }
    in.out.emit({test});
}

void translate_mbarrier(Decoder& in) {
    Builder& out = in.out;
    in.ignore({"b64", "release", "relaxed", "acquire", "cta", "cluster", "noComplete"});
    const flat::Space space = in.take_space();
    if (in.take_any({"test_wait", "try_wait"})) {
        translate_mbarrier_test(in, space);
        return;
    }
    const bool expects = in.take("expect_tx");
    const std::optional<size_t> verb = in.take_any({"init", "inval", "arrive", "arrive_drop", "complete_tx"});
    if (!verb && !expects) {
        in.lacks();
    }
    const auto kind = verb ? static_cast<UpdateKind>(*verb) : UpdateKind::arrive;
    const bool arrives = verb && (kind == UpdateKind::arrive || kind == UpdateKind::drop);
    const size_t at = arrives && in.operand(0).kind != Operand::Kind::address ? 1 : 0;
    flat::MbarrierUpdate update{
        .kind = kind,
        .barrier = in.address(at, space, kind == UpdateKind::init ? AccessKind::store : AccessKind::load,
                              Engine::mbarrier),
        .count = out.constant(arrives ? 1 : 0),
        .bytes = out.constant(0)};
    if (expects || kind == UpdateKind::complete_bytes) {
        update.bytes = in.value(at + 1, word_type);
    } else if (kind == UpdateKind::init || (arrives && in.count() > at + 1)) {
        update.count = in.value(at + 1, word_type);
    }
    if (at == 1 && in.operand(0).name != "_") {
        update.phase = in.target(0);
    }
    out.emit({update});
}

// Every cluster runs here, so none can be cancelled: the answer is always zeros, which say so.
void translate_launch_control(Decoder& in) {
    constexpr int answer_bytes = 16;
    Builder& out = in.out;
    const Slot zero = out.constant(0);
    if (in.take_one({"try_cancel", "query_cancel"}) == 1) {
        const int count = in.take_vector();
        in.take_rest();
        in.halves(1);
        for (const Slot target : in.targets(0, count)) {
            out.copy(target, zero);
        }
        return;
    }
    in.ignore({"async", "mbarrier::complete_tx::bytes", "b128"});
    const flat::Space space = in.take_space();
    const bool tells_all = in.take("multicast::cluster::all");
    for (int rank = 0; rank < (tells_all ? volume_of(out.cluster()) : 1); ++rank) {
        const auto address = [&](size_t index, AccessKind kind) {
            flat::Address found = in.address(index, space, kind, Engine::mbarrier);
            found.base = tells_all ? with_rank(out, found.base, out.constant(rank)) : found.base;
            return found;
        };
        out.emit(
            {flat::Transfer{address(0, AccessKind::store), true, answer_bytes / 2, false, {zero, zero}}});
        out.emit({flat::MbarrierUpdate{.kind = UpdateKind::complete_bytes,
                                       .barrier = address(1, AccessKind::load),
                                       .count = zero,
                                       .bytes = out.constant(answer_bytes)}});
    }
}

void translate_budget(Decoder& in) {
    in.ignore({"sync", "aligned", "u32"});
    const bool grows = in.take_one({"dec", "inc"}) == 1;
    in.gather(in.out.constant(machine::all_lanes));
    in.out.emit_own(RegisterBudget{in.immediate(0, 24, max_thread_registers + 1), grows});
}

}  // namespace

void sync_warp(Decoder& in, Slot mask) {
    in.out.copy(barrier_slots[0], mask);
    in.gather(barrier_slots[0], flat::Pairing::warp_barrier);
    in.out.emit_own(machine::op::SyncWarp{barrier_slots[0]});
    in.out.emit({flat::Part{}}, 1);
}

std::span<const OpcodeFamily> barrier_families() {
    static constexpr auto families =
        std::to_array<OpcodeFamily>({{"bar", translate_barrier},
                                     {"barrier", translate_barrier},
                                     {"mbarrier", translate_mbarrier},
                                     {"clusterlaunchcontrol", translate_launch_control},
                                     {"setmaxnreg", translate_budget}});
    return families;
}

}  // namespace warpglass::ptx
