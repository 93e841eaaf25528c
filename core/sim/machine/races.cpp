#include "core/sim/machine/races.h"

#include <algorithm>

#include "core/sim/machine/naming.h"

namespace warpglass::machine {
namespace {

Message name_agent(const Program& program, Agent agent, const Site& site) {
    const ThreadRange owner = Agents(program).owner(agent);
    if (owner.count == 0) {
        return say("a TMA load");
    }
    const int first = program.own_thread(owner.first);
    Message threads = owner.count == 1 ? say("thread {0}", first)
                                       : say("warp {0} (threads {1}-{2})", first / warp_size, first,
                                             first + owner.count - 1);
    switch (site.engine) {
    case Engine::cp_async:
        return say("a cp.async of {0}", threads);
    case Engine::tma:
        return say("a TMA store of {0}", threads);
    case Engine::wgmma:
        return say("a wgmma of {0}", threads);
    case Engine::tcgen05:
        return say("a tcgen05 instruction of {0}", threads);
    default:
        return threads;
    }
}

Message name_accessor(const Program& program, const BlockList& blocks, const Stamp& stamp) {
    const Message who = name_agent(program, stamp.agent, program.sites[stamp.site]);
    return program.grid == std::array<int64_t, 3>{1, 1, 1}
               ? who
               : say("{0} in block {1}", who, name_block(program, blocks.number(stamp.block)));
}

Message name_access(const Message& who, const Site& site, const Array& array) {
    if (site.kind == AccessKind::atomic && array.element_bits >= 8) {
        return say("{0} updates it atomically on line {1}", who, site.span.line);
    }
    return is_load(site.kind) ? say("{0} reads it on line {1}", who, site.span.line)
                              : say("{0} writes it on line {1}", who, site.span.line);
}

bool is_async(const Site& site) {
    return site.engine != Engine::thread && site.engine != Engine::mbarrier;
}

// Where that of `advice` would name what only TileLang has, or a rule for our own code.
std::optional<Message> flat_advice(const Race& race, const Site& earlier, const Site& later, bool in_tensor) {
    if (race.conflict.lacks_fence) {
        return say(
            "TMA and the tensor cores see a thread's write only after a fence.proxy.async between the two.");
    }
    if (std::minmax(earlier.kind, later.kind) == std::minmax(AccessKind::load, AccessKind::atomic)) {
        return say(
            "The read may come before or after the atomic. If either will do, as for the first guess of an "
            "`atomicCAS` loop, read through a `volatile` pointer. Otherwise order the two.");
    }
    if (in_tensor && race.conflict.earlier.block != race.later.block) {
        return say(
            "Blocks run in any order. Give each block its own elements, or order the two with a release and "
            "an acquire, such as a `__threadfence()` on each side of an atomic.");
    }
    return std::nullopt;
}

Message advice(const Race& race, const Program& program, const Site& earlier, const Site& later,
               bool in_tensor) {
    if (const auto other =
            program.flat != nullptr ? flat_advice(race, earlier, later, in_tensor) : std::nullopt) {
        return *other;
    }
    if (race.conflict.lacks_fence && is_load(earlier.kind)) {
        return say(
            "TMA can overwrite what a thread is still reading, unless that thread's fence.proxy.async comes "
            "between its read and the barrier.");
    }
    if (race.conflict.lacks_fence) {
        return say(
            "TMA and wgmma see a thread's write only after that thread's fence.proxy.async, which must come "
            "before the barrier.");
    }
    if (earlier.kind == AccessKind::partial_store && later.kind == AccessKind::partial_store) {
        return say(
            "Each rewrites the whole byte, so one can undo the other. Let one thread store all the elements "
            "of a byte.");
    }
    if (in_tensor && race.conflict.earlier.block != race.later.block) {
        return program.has_global_atomics()
                   ? say("Blocks run in any order, and only an atomic that releases, read by one that "
                         "acquires, orders "
                         "them. Set `memory_order` on both, with a `T.sync_threads` where one thread does it "
                         "for others, or give each block its own elements.")
                   : say("Blocks run in any order. Give each block its own elements, or use an atomic.");
    }
    if (is_async(earlier)) {
        return say("The first is asynchronous and may not have finished. Wait for it before the second.");
    }
    if (!is_load(earlier.kind) && !is_load(later.kind) && earlier.span == later.span) {
        return say("Either value may remain. Let one thread write each element, or use an atomic.");
    }
    if (earlier.span == later.span && program.flat != nullptr) {
        return say(
            "Both are on one line. Let one thread update each byte, use an atomic, or put a barrier between "
            "the two.");
    }
    if (earlier.span == later.span) {
        return say(
            "Both are one statement, so no barrier can come between them. Let one thread update each "
            "element, or use `T.reduce_sum` or an atomic.");
    }
    return say("Nothing orders the two. Put a barrier between them.");
}

const Array& array_of(const Program& program, const Site& site, int64_t byte, int tensor_array) {
    if (site.array >= 0 || tensor_array >= 0) {
        return program.arrays[site.array >= 0 ? site.array : tensor_array];
    }
    return array_on_chip(program, byte);
}

}  // namespace

void RaceLog::add(Race race) {
    if (seen_.insert(std::minmax(race.span.line, race.other_line)).second) {
        races_.push_back(std::move(race));
    }
}

Message describe_access(const Program& program, const BlockList& blocks, const Stamp& stamp, int64_t byte,
                        int tensor_array) {
    const Site& site = program.sites[stamp.site];
    const Array& array = array_of(program, site, byte, tensor_array);
    const Message who = name_accessor(program, blocks, stamp);
    const Message what = name_elements(array, byte - array.base_byte);
    return is_load(site.kind) ? say("{0} reads {1} on line {2}", who, what, site.span.line)
                              : say("{0} writes {1} on line {2}", who, what, site.span.line);
}

Diagnostic describe(const Race& race, const Program& program, const BlockList& blocks) {
    if (!race.message.id.empty()) {
        Diagnostic found{.code = Code::race, .span = race.span, .message = race.message};
        if (race.other_line != 0) {
            found.related.push_back(
                {{race.other_line, 1, race.other_line, 1}, say("The race's other side is here.")});
        }
        return found;
    }
    const auto array_at = [&](const Site& site) -> const Array& {
        return array_of(program, site, race.conflict.byte, race.tensor_array);
    };
    const auto told = [&](const Stamp& stamp) {
        const Site& site = program.sites[stamp.site];
        return name_access(name_accessor(program, blocks, stamp), site, array_at(site));
    };
    const Site& earlier = program.sites[race.conflict.earlier.site];
    const Site& later = program.sites[race.later.site];
    const Array& array = array_at(later);
    const Array& other = array_at(earlier);
    const int64_t byte = race.conflict.byte - array.base_byte;
    Message place = name_elements(array, byte);
    if (other.buffer != array.buffer) {
        place = say("{0}, whose memory is also {1}", place,
                    name_elements(other, race.conflict.byte - other.base_byte));
    }
    if (array.buffer->is_ours && other.buffer->is_ours) {
        return {.code = Code::internal,
                .span = race.span,
                .message = say(
                    "warpglass made a race on its own buffer `{0}`: {1}, and {2}. Your kernel may well be "
                    "right; please report this.",
                    array.buffer->name, told(race.conflict.earlier), told(race.later))};
    }
    const Message remedy = advice(race, program, earlier, later, array.tensor >= 0);
    return {.code = Code::race,
            .span = race.span,
            .message =
                array.is_raw
                    ? say("There is a race on {0}: {1}, and {2}. {3}", place, told(race.conflict.earlier),
                          told(race.later), remedy)
                    : say("There is a race on byte {0} of `{1}`, which holds {2}: {3}, and {4}. {5}", byte,
                          array.buffer->name, place, told(race.conflict.earlier), told(race.later), remedy),
            .related = {{(race.span == later.span ? earlier : later).span,
                         say("The other access: {0}.",
                             describe_access(program, blocks,
                                             race.span == later.span ? race.conflict.earlier : race.later,
                                             race.conflict.byte, race.tensor_array))}}};
}

}  // namespace warpglass::machine
