#include "core/debug/fault_recorder.h"

#include <algorithm>

#include "core/debug/reference_block.h"
#include "core/debug/wording.h"
#include "core/inspect/buffer_view.h"
#include "core/sim/machine/naming.h"

namespace warpglass::debug {
namespace {

constexpr size_t most_races = 64;

std::optional<int> thread_named_in(const Message& message) {
    const std::vector<std::string> threads = arguments_of(message, "thread {0}", 0);
    return threads.empty() ? std::nullopt : std::optional(std::stoi(threads.front()));
}

}  // namespace

std::optional<Spot> spot_of(const Setting& setting, const std::optional<Element>& element) {
    if (!element) {
        return std::nullopt;
    }
    const std::vector<BufferEntry> entries = list_buffers(*setting.report);
    const auto entry = std::ranges::find(entries, element->buffer, &BufferEntry::buffer);
    return entry == entries.end() ? std::nullopt
                                  : std::optional(Spot{entry->name, element->position, element->stage});
}

void FaultRecorder::touched(const Touch& touch) {
    last_arrays_[touch.site] = touch.array;
    if (execution_.state().marks.reads_unwritten(touch) && !unwritten_.contains(touch.site) &&
        execution_.chosen_block().has_warp(touch.thread / warp_size)) {
        unwritten_[touch.site] = {.touch = touch};
        unwritten_now_.push_back(touch);
    }
}

void FaultRecorder::advanced() {
    const Tick& tick = execution_.last();
    const State& state = execution_.state();
    for (const Touch& touch : unwritten_now_) {
        unwritten_[touch.site].moment = execution_.now();
    }
    unwritten_now_.clear();
    const std::vector<machine::Race>& races = state.block.races.races();
    for (; races_seen_ < std::min(races.size(), most_races); ++races_seen_) {
        note_race(races[races_seen_]);
    }
    if (tick.instruction >= 0) {
        const machine::Operation& operation = state.block.program.operations[tick.instruction];
        const Event event{execution_.now(), tick.warp, operation.span.line};
        on_line_[{tick.warp, event.line}] = event;
        if (is_arrival(operation) && !state.finished) {
            arrivals_[execution_.last_barrier()] = event;
        }
    }
    if (tick.warp >= 0 && state.block.warps[tick.warp].state == machine::WarpState::ended) {
        ends_[tick.warp] = {execution_.now(), tick.warp, tick.line};
    }
    if (!state.stop.empty()) {
        note_stop();
    }
}

Witness FaultRecorder::access_of(const machine::Stamp& stamp, int64_t byte) const {
    const machine::Program& program = execution_.program();
    Witness witness{.what = describe_access(program, execution_.blocks(), stamp, byte),
                    .line = program.sites[stamp.site].span.line};
    const machine::Block& block = execution_.state().block;
    const bool is_here = std::ranges::count(block.warps, stamp.block, &machine::Warp::position) > 0;
    if (!is_here) {
        witness.other_block = execution_.blocks().number(stamp.block);
    } else if (const ThreadRange owner = machine::Agents(program).owner(stamp.agent); owner.count == 1) {
        witness.thread = owner.first % (execution_.chosen_block().warps * warp_size);
    }
    return witness;
}

Witness FaultRecorder::instruction_of(const Event& event) const {
    return {.what = say("{0} executes line {1}", name_warp(execution_, event.warp), event.line),
            .line = event.line,
            .moment = event.moment,
            .warp = event.warp};
}

void FaultRecorder::note_race(const machine::Race& race) {
    Fault fault{.diagnostic = describe(race, execution_.program(), execution_.blocks()),
                .moment = execution_.now(),
                .warp = std::max(0, execution_.last().warp)};
    if (race.message.id.empty()) {
        const int64_t byte = race.conflict.byte;
        fault.witnesses = {access_of(race.conflict.earlier, byte), access_of(race.later, byte)};
        fault.witnesses.back().moment = fault.moment;
        fault.witnesses.back().warp = fault.warp;
        const int named = execution_.program().sites[race.later.site].array;
        const int array = named >= 0 ? named : last_arrays_[race.later.site];
        fault.spot =
            spot_of(execution_.setting(), elements_.element_at(array, fault.warp * warp_size, byte * 8));
        if (!fault.witnesses.front().other_block) {
            unplaced_[faults_.size()] = race.conflict;
        }
    } else {
        // Its message names lines, and no byte. The other side is what last happened on the other line.
        const Tick& tick = execution_.last();
        const int here =
            tick.instruction >= 0 ? execution_.program().operations[tick.instruction].span.line : tick.line;
        const int there = here == race.span.line && race.other_line != 0 ? race.other_line : race.span.line;
        std::optional<Event> latest;
        for (const auto& [key, event] : on_line_) {
            latest = key.second == there && (!latest || event.moment > latest->moment) ? event : latest;
        }
        if (latest) {
            fault.witnesses.push_back(instruction_of(*latest));
        }
        fault.witnesses.push_back(tick.warp >= 0 ? instruction_of({fault.moment, fault.warp, here})
                                                 : Witness{say("the block ends"),
                                                           execution_.setting().source().span.line,
                                                           fault.moment, fault.warp});
    }
    faults_.push_back(std::move(fault));
}

void FaultRecorder::note_stop() {
    const Diagnostic& stop = execution_.state().stop.front();
    Fault fault{.diagnostic = stop, .moment = execution_.now(), .warp = std::max(0, execution_.last().warp)};
    if (execution_.last().warp < 0) {
        add_waits(fault);
    } else {
        add_declaration(fault);
        Witness witness = instruction_of({fault.moment, fault.warp, stop.span.line});
        witness.thread = thread_named_in(stop.message);
        if (witness.thread) {
            witness.what = say("{0} executes line {1}", say("thread {0}", *witness.thread), witness.line);
        }
        fault.witnesses.push_back(std::move(witness));
    }
    faults_.push_back(std::move(fault));
}

// Each group of stuck warps, and who last did what it waits for.
void FaultRecorder::add_waits(Fault& fault) const {
    const machine::Block& block = execution_.state().block;
    std::map<int, std::vector<int>> stuck;  // by operation
    for (const machine::Warp& warp : block.warps) {
        if (is_waiting(warp)) {
            stuck[warp.next - 1].push_back(warp.number);
        }
    }
    for (const auto& [position, warps] : stuck) {
        const machine::Warp& warp = block.warps[warps.front()];
        const int line = block.current(warp).span.line;
        Witness witness = instruction_of(on_line_.at({warp.number, line}));
        witness.what = say("{0}: {1} on line {2}", name_warps(execution_, warps),
                           describe_wait(execution_, block, warp), line);
        fault.warp = line == fault.diagnostic.span.line ? warp.number : fault.warp;
        fault.witnesses.push_back(std::move(witness));
        if (const auto arrival = arrivals_.find(warp.awaited);
            warp.state == machine::WarpState::at_mbarrier && arrival != arrivals_.end()) {
            fault.witnesses.push_back(instruction_of(arrival->second));
            fault.witnesses.back().what =
                say("{0} is the last to arrive at `{1}`, on line {2}",
                    name_warp(execution_, arrival->second.warp),
                    name_barrier(execution_, block, warp.awaited), arrival->second.line);
        }
    }
    if (!ends_.empty() && !stuck.empty()) {
        std::vector<int> ended;
        for (const auto& [warp, event] : ends_) {
            ended.push_back(warp);
        }
        const Event& end = ends_.begin()->second;
        fault.witnesses.push_back(instruction_of(end));
        fault.witnesses.back().what =
            say("{0}: ended after line {1}", name_warps(execution_, ended), end.line);
    }
    std::ranges::stable_sort(fault.witnesses, {}, &Witness::moment);
}

// The messages of an overrun and of an uninitialised read name the buffer first.
void FaultRecorder::add_declaration(Fault& fault) const {
    const Diagnostic& diagnostic = fault.diagnostic;
    if ((diagnostic.code != Code::out_of_bounds && diagnostic.code != Code::uninitialized) ||
        diagnostic.message.arguments.empty()) {
        return;
    }
    const Setting& setting = execution_.setting();
    const std::string& name = diagnostic.message.arguments.front().verbatim;
    for (const auto* buffers : {&setting.source().buffers, &setting.report->program->tensors}) {
        const auto found = std::ranges::find(*buffers, name, &Buffer::name);
        if (found != buffers->end() && (*found)->span.line > 0 && fault.witnesses.empty()) {
            const int line = (*found)->span.line;
            fault.witnesses.push_back(
                {.what = diagnostic.code == Code::uninitialized
                             ? say("line {1} allocates `{0}`, and gives it no values", name, line)
                             : say("line {1} gives `{0}` its shape", name, line),
                 .line = line});
        }
    }
}

void FaultRecorder::find_earlier_accesses(const State& start, const Progress& progress) {
    execution_.restore(start);
    std::vector<size_t> found;
    const Execution::Listener listener = [&](const Touch& touch) {
        for (const auto& [index, conflict] : unplaced_) {
            if (touch.accessor != nullptr && touch.accessor->stamp == conflict.earlier &&
                conflict.byte >= touch.bit / 8 && conflict.byte * 8 < touch.bit + touch.bits) {
                faults_[index].witnesses.front().warp = touch.thread / warp_size;
                found.push_back(index);
            }
        }
    };
    while (!unplaced_.empty() && execution_.advance(listener)) {
        progress.stop_if_cancelled();
        for (const size_t index : found) {
            faults_[index].witnesses.front().moment = execution_.now();
            unplaced_.erase(index);
        }
        found.clear();
    }
}

// Reading what was never written is a fault only if the value matters, which the reference follows. And an
// index outside one axis is masked in the simulator, or lands on another element.
void FaultRecorder::ask_reference(const State& start, const Progress& progress) {
    const std::optional<Diagnostic> met =
        run_reference(execution_, {.after = [](const Observation&) { return true; }}, progress).fault;
    if (!met || met->code == Code::timeout || !has_moment(met->code)) {
        return;
    }
    Fault fault{.diagnostic = *met};
    add_declaration(fault);
    if (met->code != Code::uninitialized || !place_unwritten_read(fault)) {
        place_statement(fault, start, progress);
    }
    faults_.push_back(std::move(fault));
}

bool FaultRecorder::place_unwritten_read(Fault& fault) {
    const machine::Program& program = execution_.program();
    const Setting& setting = execution_.setting();
    const std::string& name = fault.diagnostic.message.arguments.at(0).verbatim;
    const UnwrittenRead* first = nullptr;
    for (const auto& [number, read] : unwritten_) {
        const machine::Site& site = program.sites[number];
        if (setting.statement_line(site.span.line) == setting.statement_line(fault.diagnostic.span.line) &&
            program.arrays[site.array].buffer->name == name &&
            (first == nullptr || read.moment < first->moment)) {
            first = &read;
        }
    }
    if (first == nullptr) {
        return false;
    }
    const Touch& touch = first->touch;
    const int thread = touch.thread - execution_.chosen_block().first_thread();
    const std::optional<Element> element = elements_.element_at(touch.array, touch.thread, touch.bit);
    fault.moment = first->moment;
    fault.warp = touch.thread / warp_size;
    fault.spot = spot_of(setting, element);
    fault.witnesses.push_back(
        {.what = say("{0} reads `{1}` on line {2}", say("thread {0}", thread),
                     element ? name_element(setting, *element) : name, fault.diagnostic.span.line),
         .line = fault.diagnostic.span.line,
         .moment = fault.moment,
         .warp = fault.warp,
         .thread = thread});
    return true;
}

// Finds the first execution of the fault's statement that the reference did not get through.
void FaultRecorder::place_statement(Fault& fault, const State& start, const Progress& progress) {
    const Setting& setting = execution_.setting();
    const int line = setting.statement_line(fault.diagnostic.span.line);
    std::optional<Counters> last_passed;
    run_reference(execution_,
                  {.after =
                       [&](const Observation& seen) {
                           if (seen.statement.span.line == line) {
                               last_passed.emplace();
                               for (const auto& [variable, value] : seen.loops) {
                                   (*last_passed)[variable.get()] = value;
                               }
                           }
                           return true;
                       }},
                  progress);
    execution_.restore(start);
    const CounterReader counters(execution_);
    WarpSet passed = last_passed ? 0 : machine::all_lanes;
    Event event{.warp = execution_.chosen_block().first_warp(), .line = fault.diagnostic.span.line};
    for (bool found = false; !found && execution_.advance(); progress.stop_if_cancelled()) {
        machine::for_each_lane(execution_.last().entering, [&](int warp) {
            if (!found && execution_.chosen_block().has_warp(warp) &&
                execution_.state().scheduler.walk(warp).line == line) {
                const bool is_last_passed = last_passed && may_be_same(counters.of_warp(warp), *last_passed);
                found = (passed & machine::lane_bit(warp)) != 0 && !is_last_passed;
                passed |= is_last_passed ? machine::lane_bit(warp) : 0;
                event = {execution_.now(), warp, event.line};
            }
        });
    }
    fault.moment = event.moment;
    fault.warp = event.warp;
    fault.witnesses.push_back(instruction_of(event));
    fault.witnesses.back().what = say("the block is about to execute line {0}", event.line);
}

std::vector<Fault> FaultRecorder::finish(const State& start, const Progress& progress) && {
    if (faults_.empty() && execution_.setting().foreign == nullptr) {
        ask_reference(start, progress);
    } else if (!unplaced_.empty()) {
        find_earlier_accesses(start, progress);
    }
    return std::move(faults_);
}

}  // namespace warpglass::debug
