// The two sides do not run in the same order: copies are issued iterations ahead, and warps drift apart. So
// each warp's share of a statement is kept with the counters of the loops around it, and must agree with some
// execution of that line in the reference that has the same counters.
#include "core/debug/difference.h"

#include <algorithm>
#include <cmath>

#include "core/debug/fault_recorder.h"
#include "core/debug/reference_block.h"
#include "core/debug/snapshot.h"
#include "core/debug/wording.h"
#include "core/ir/tile_walk.h"

namespace warpglass::debug {
namespace {

struct Written {
    int64_t position = 0;
    Bits bits = 0;
    int thread = 0;  // within the block
    int stage = -1;
};

// What one warp wrote to one buffer in one statement, or what a copy brought.
struct Effect {
    BufferRef buffer;
    int line = 0;
    int warp = 0;
    Moment moment;
    Counters counters;
    std::vector<Written> values;

    bool agrees = false;
    std::optional<size_t> parts_at;  // with the execution in the reference that came closest
    ObservedValue expected;
};

bool agrees(Bits actual, const ObservedValue& expected, DType dtype) {
    if (!expected.definite || actual == expected.bits) {
        return true;
    }
    const double left = to_double(actual, dtype);
    const double right = to_double(expected.bits, dtype);
    if (!is_float(dtype)) {
        return std::max(1.0, std::fabs(left - right)) <= expected.error;
    }
    return (std::isnan(left) && std::isnan(right)) || left == right ||
           std::fabs(left - right) <= expected.error;
}

void compare(Effect& effect, const Observation& seen) {
    for (size_t index = 0; index < effect.values.size(); ++index) {
        const Written& value = effect.values[index];
        const ObservedValue expected = seen.read(effect.buffer, value.position, value.thread);
        if (!agrees(value.bits, expected, effect.buffer->dtype)) {
            if (!effect.parts_at || index > *effect.parts_at) {
                effect.parts_at = index;
                effect.expected = expected;
            }
            return;
        }
    }
    effect.agrees = true;
}

class Comparer {
public:
    Comparer(Execution& execution, const Progress& progress)
        : execution_(execution),
          progress_(progress),
          elements_(execution),
          counter_reader_(execution),
          visits_(execution.state().block.warps.size()) {}

    Differences run(size_t most_values) {
        const Execution::Listener listener = [this](const Touch& touch) { touched(touch); };
        while (!found_.results_differ && execution_.advance(listener)) {
            progress_.stop_if_cancelled();
            advanced();
            if (held_ >= most_values) {
                settle();
            }
        }
        if (!found_.results_differ) {
            settle();
        }
        if (!found_.results_differ && execution_.state().stop.empty()) {
            find_missing_store();
        }
        return std::move(found_);
    }

private:
    using Place = std::tuple<int, int, int64_t>;  // array, thread and bit

    struct Visit {
        Counters counters;
        std::vector<Place> places;
    };

    void touched(const Touch& touch) {
        const machine::Site& site = execution_.program().sites[touch.site];
        const machine::Array& array = execution_.program().arrays[touch.array];
        // Between two atomics on an element, its value depends on their order.
        const bool is_atomic = site.kind == machine::AccessKind::atomic && array.element_bits >= 8;
        if (!touch.writes() || is_atomic || !elements_.buffer_of(touch.array)) {
            return;
        }
        const bool is_late = site.engine == machine::Engine::cp_async || site.engine == machine::Engine::tma;
        std::vector<Place>& places = is_late ? landed_[{touch.site, stage_at(array, touch.bit / 8)}]
                                             : visits_[touch.thread / warp_size].places;
        for (int64_t bit = touch.bit; bit < touch.bit + touch.bits; bit += array.element_bits) {
            places.emplace_back(touch.array, touch.thread, bit);
        }
        if (places.size() == places.capacity()) {
            drop_repeats(places);
        }
    }

    static void drop_repeats(std::vector<Place>& places) {
        std::ranges::sort(places);
        places.erase(std::unique(places.begin(), places.end()), places.end());
    }

    void advanced() {
        const Tick& tick = execution_.last();
        for (auto& [key, places] : std::exchange(landed_, {})) {
            const int line = execution_.program().sites[key.first].span.line;
            keep(places, execution_.setting().statement_line(line), std::get<1>(places.front()) / warp_size,
                 {});
        }
        if (tick.ends_statement) {
            Visit& visit = visits_[tick.warp];
            keep(visit.places, tick.line, tick.warp, visit.counters);
            visit = {.counters = counter_reader_.of_warp(tick.warp)};
        }
    }

    void keep(std::vector<Place>& places, int line, int warp, const Counters& counters) {
        drop_repeats(places);
        int last_array = -1;
        for (const auto& [array, thread, bit] : places) {
            const std::optional<Element> element = elements_.element_at(array, thread, bit);
            if (!element) {
                continue;
            }
            if (std::exchange(last_array, array) != array) {
                effects_.push_back({element->buffer, line, warp, execution_.now(), counters});
            }
            effects_.back().values.push_back(
                {element->position, execution_.value_at(array, element->buffer->dtype, thread, bit),
                 thread % (execution_.chosen_block().warps * warp_size), element->stage});
            ++held_;
        }
    }

    void settle() {
        if (progress_.advanced) {
            progress_.advanced(say("Checking block {0} against the source",
                                   execution_.setting().block_name(execution_.course().block)),
                               0);
        }
        std::map<int, std::vector<Effect*>> open;
        for (Effect& effect : effects_) {
            open[effect.line].push_back(&effect);
        }
        size_t left = effects_.size();
        const auto after = [&](const Observation& seen) {
            left -= std::erase_if(open[seen.statement.span.line], [&](Effect* effect) {
                if (may_be_same(effect->counters, seen)) {
                    compare(*effect, seen);
                }
                return effect->agrees;
            });
            return left > 0;
        };
        run_reference(execution_, {.after = after}, progress_);
        for (const Effect& effect : effects_) {
            found_.compared += effect.agrees ? std::ssize(effect.values) : 0;
            if (!effect.agrees && effect.parts_at) {
                found_.first =
                    found_.first ? found_.first : describe(effect, effect.values[*effect.parts_at]);
                found_.results_differ = found_.results_differ || effect.buffer->scope == Scope::global;
            }
        }
        effects_.clear();
        held_ = 0;
    }

    Fault describe(const Effect& effect, const Written& value) const {
        const Element element{effect.buffer, value.position, value.stage};
        const std::string name = name_element(execution_.setting(), element);
        const std::string actual = value_text(value.bits, effect.buffer->dtype);
        const std::string expected = value_text(effect.expected.bits, effect.buffer->dtype);
        const Message within = effect.expected.error > 0
                                   ? say("{0}, give or take {1}", expected, double{effect.expected.error})
                                   : verbatim(expected);
        return {.diagnostic = {.code = Code::mismatch,
                               .span = span_on(effect.line),
                               .message = say("Line {0} is the first at which the kernel departs from the "
                                              "source: it leaves {2} in `{1}`, where the source gives {3}.",
                                              effect.line, name, actual, within)},
                .moment = effect.moment,
                .warp = effect.warp,
                .witnesses = {{.what = say("{0} leaves {2} in `{1}` on line {3}",
                                           say("thread {0}", value.thread), name, actual, effect.line),
                               .line = effect.line,
                               .moment = effect.moment,
                               .warp = effect.warp,
                               .thread = value.thread}},
                .spot = spot_of(execution_.setting(), element)};
    }

    Span span_on(int line) const {
        const std::vector<machine::Operation>& operations = execution_.program().operations;
        const auto found =
            std::ranges::find_if(operations, [&](const auto& one) { return one.span.line == line; });
        return found == operations.end() ? Span{line} : found->span;
    }

    // What the simulator never stored, or stored by atomics, shows only in the tensors at the end.
    void find_missing_store() {
        const Setting& setting = execution_.setting();
        const std::vector<BufferRef>& tensors = setting.report->program->tensors;
        const ReferenceOutcome outcome =
            run_reference(execution_, {.after = [](const Observation&) { return true; }}, progress_, true);
        std::vector<Effect> suspects;
        for (int number = 0; !outcome.fault && number < std::ssize(tensors); ++number) {
            const Tensor& expected = outcome.tensors[number];
            const Tensor& before = execution_.tensor_at_start(number);
            const Tensor& actual = execution_.tensor_now(number);
            if (expected.bytes == before.bytes || !tensors[number]->strides.empty()) {
                continue;
            }
            Effect effect{tensors[number], last_store_line(tensors[number]),
                          execution_.chosen_block().first_warp(), execution_.now()};
            for (int64_t position = 0; position < element_count(expected.shape); ++position) {
                const Bits bits = element_of(expected, position);
                if (bits != element_of(before, position) && bits != element_of(actual, position)) {
                    effect.values.push_back({position, element_of(actual, position)});
                }
            }
            if (!effect.values.empty()) {
                suspects.push_back(std::move(effect));
            }
        }
        if (!suspects.empty()) {
            judge_suspects(suspects);
        }
    }

    // Their bounds are known only while the reference runs, and count as the last store leaves them.
    void judge_suspects(std::vector<Effect>& suspects) {
        const auto after = [&](const Observation& seen) {
            for (Effect& effect : suspects) {
                if (tile::writes({seen.statement}, effect.buffer)) {
                    effect.agrees = false;
                    effect.parts_at.reset();
                    compare(effect, seen);
                }
            }
            return true;
        };
        run_reference(execution_, {.after = after}, progress_);
        for (const Effect& effect : suspects) {
            if (effect.parts_at && !std::exchange(found_.results_differ, true) && !found_.first) {
                found_.first = describe(effect, effect.values[*effect.parts_at]);
                found_.first->witnesses = {{say("the block ends"), effect.line, effect.moment, effect.warp}};
            }
        }
    }

    int last_store_line(const BufferRef& tensor) const {
        int line = 0;
        tile::for_each_statement(execution_.setting().source().body, [&](const tile::Statement& statement) {
            for (const tile::Access& access : tile::own_accesses(statement)) {
                line = access.writes && storage_of(access.buffer) == tensor ? statement.span.line : line;
            }
        });
        return line;
    }

    Execution& execution_;
    const Progress& progress_;
    ElementMap elements_;
    CounterReader counter_reader_;
    std::vector<Visit> visits_;                                 // for each warp
    std::map<std::pair<int, int>, std::vector<Place>> landed_;  // in this tick, by site and stage
    std::vector<Effect> effects_;
    size_t held_ = 0;
    Differences found_;
};

}  // namespace

Differences compare_with_reference(Execution& execution, size_t most_values, const Progress& progress) {
    return Comparer(execution, progress).run(most_values);
}

}  // namespace warpglass::debug
