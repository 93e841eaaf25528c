#include "core/debug/answers.h"

#include <algorithm>
#include <cmath>

#include "core/debug/fault_recorder.h"
#include "core/debug/history.h"
#include "core/debug/watch.h"
#include "core/debug/wording.h"
#include "core/ir/tile_walk.h"

namespace warpglass::debug {
namespace {

// One thread's read or write of one of the author's elements.
struct Contact {
    Element element;
    Moment moment;
    int line = 0;
    int thread = 0;  // in the cluster
    bool writes = false;
    Bits bits = 0;    // that it wrote
    int64_t bit = 0;  // from the start of its tensor, or of its stage
};

bool is_same(const Element& left, const Element& right) {
    return left.buffer == right.buffer && left.position == right.position;
}

// Whether a constant of the kernel is the infinity of that sign.
bool spells_infinity(const tile::Kernel& kernel, bool negative) {
    const std::function<bool(const Expr&, bool)> spells = [&](const Expr& expr, bool sign) {
        const bool flips = expr->kind == ExprKind::operation && expr->op == Op::negate;
        return expr->kind == ExprKind::constant
                   ? to_double(expr->bits, expr->dtype) == (sign ? -INFINITY : INFINITY)
                   : std::ranges::any_of(expr->arguments,
                                         [&](const Expr& part) { return spells(part, sign != flips); });
    };
    return tile::any_statement(kernel.body, [&](const tile::Statement& statement) {
        bool found = false;
        tile::for_each_expr(statement, [&](const Expr& expr) { found = found || spells(expr, negative); });
        return found;
    });
}

class Seeker {
public:
    Seeker(const std::shared_ptr<Execution>& execution, const State& start, int64_t after_tick,
           const Progress& progress)
        : shared_(execution),
          execution_(*execution),
          setting_(execution->setting()),
          start_(start),
          after_tick_(after_tick),
          progress_(progress),
          elements_(execution_) {}

    std::optional<Fault> not_finite(bool wants_nan) {
        const std::array spelt{spells_infinity(setting_.source(), false),
                               spells_infinity(setting_.source(), true)};
        const std::optional<Contact> found = first_write(
            [](const BufferRef& buffer) { return is_float(buffer->dtype); },
            [&](const Contact& write) {
                const double value = to_double(write.bits, write.element.buffer->dtype);
                return wants_nan ? std::isnan(value)
                                 : std::isinf(value) && (write.element.buffer->scope == Scope::global ||
                                                         !spelt.at(value < 0 ? 1 : 0));
            });
        if (!found) {
            return std::nullopt;
        }
        Fault fault = at_write(*found, wants_nan ? say("The first NaN") : say("The first infinity"));
        const ValueTest is_nan = [](double value) { return std::isnan(value); };
        const ValueTest is_infinite = [](double value) { return std::isinf(value); };
        add_history(fault, *found, wants_nan ? is_nan : is_infinite);
        return fault;
    }

    std::optional<Fault> write_to(const std::string& subject, bool is_byte) {
        const auto [name, coordinates] = Watch(subject).element();
        const BufferEntry entry = entry_named(name);
        if (is_byte &&
            (coordinates.size() != 1 || entry.scope == Scope::local || entry.scope == Scope::fragment)) {
            refuse(Code::usage, {},
                   say("Name a byte of a tensor or a shared buffer by one number, as in `C[12]`."));
        }
        const int64_t wanted = is_byte ? coordinates[0] : position_in(entry, coordinates);
        const std::optional<Contact> found = first_write(
            [&](const BufferRef& buffer) { return buffer == entry.buffer; },
            [&](const Contact& write) {
                return is_byte ? write.bit / 8 <= wanted && wanted * 8 < write.bit + storage_bits(entry.dtype)
                               : write.element.position == wanted;
            });
        return found ? std::optional(at_write(*found, is_byte
                                                          ? say("A write to byte {0} of `{1}`", wanted, name)
                                                          : say("A write to `{0}`", subject)))
                     : std::nullopt;
    }

    std::optional<Fault> history(const std::string& subject) {
        const auto [name, coordinates] = Watch(subject).element();
        const BufferEntry entry = entry_named(name);
        const int64_t position = position_in(entry, coordinates);
        std::optional<Contact> last;
        visit([&](const BufferRef& buffer) { return buffer == entry.buffer; }, false,
              [&](const Contact& write) {
                  last = write.element.position == position ? write : last;
                  return true;
              });
        if (!last) {
            return std::nullopt;
        }
        Fault fault = at_write(*last, say("How `{0}` was made", name_element(setting_, last->element)));
        add_history(fault, *last, nullptr);
        const auto is_atomic = [&](const tile::Statement& one) {
            return one.span.line == last->line && is_one_of<tile::Atomic>(one);
        };
        if (setting_.block_count() > 1 && tile::any_statement(setting_.source().body, is_atomic)) {
            fault.title = say("This block's part of `{0}`, which other blocks may update too",
                              name_element(setting_, last->element));
        }
        return fault;
    }

    std::optional<Fault> condition(const std::string& text) {
        const Watch watch(text);
        std::optional<Diagnostic> complaint;
        bool has_had_a_value = false;
        execution_.restore(start_);
        for (; execution_.advance(); progress_.stop_if_cancelled()) {
            const WarpSet entering = execution_.now().tick > after_tick_ ? execution_.last().entering : 0;
            Snapshot snapshot{shared_, entering != 0 ? execution_.save() : nullptr};
            for (int thread = 0; entering != 0 && thread < snapshot.warp_count() * warp_size; ++thread) {
                snapshot.warp = thread / warp_size;
                if ((entering & machine::lane_bit(snapshot.warp)) == 0 ||
                    !execution_.chosen_block().has_warp(snapshot.warp) ||
                    (snapshot.status(snapshot.warp).active & machine::lane_bit(thread % warp_size)) == 0) {
                    continue;
                }
                try {
                    if (watch.value(snapshot, thread % warp_size) != 0) {
                        const int line = snapshot.status(snapshot.warp).line;
                        return answer(
                            say("`{0}` holds", text),
                            {.what = say("thread {0} is about to execute line {1}", own(thread), line),
                             .line = line,
                             .moment = execution_.now(),
                             .warp = snapshot.warp,
                             .thread = own(thread)});
                    }
                    has_had_a_value = true;
                } catch (const UserError& error) {
                    complaint = error.diagnostic();
                }
            }
        }
        if (complaint && !has_had_a_value && after_tick_ == 0) {
            throw UserError(*complaint);
        }
        return std::nullopt;
    }

private:
    using Chooses = std::function<bool(const BufferRef&)>;

    int own(int thread) const { return thread - execution_.chosen_block().first_thread(); }

    BufferEntry entry_named(const std::string& name) const {
        std::vector<std::string> names;
        for (BufferEntry& entry : list_buffers(*setting_.report)) {
            if (entry.buffer && entry.name == name) {
                const std::vector<BufferRef>& tensors = setting_.report->program.value().tensors;
                if (const auto tensor = std::ranges::find(tensors, entry.buffer); tensor != tensors.end()) {
                    entry.shape = setting_.tensors[tensor - tensors.begin()].shape;
                }
                return entry;
            }
            if (entry.buffer) {
                names.push_back(entry.name);
            }
        }
        refuse(Code::usage, {}, say("There is no buffer `{0}`. The buffers are {1}.", name, join(names)));
    }

    static int64_t position_in(const BufferEntry& entry, const Shape& coordinates) {
        if (!std::ranges::equal(coordinates, entry.shape, std::less())) {
            refuse(Code::usage, {},
                   say("`{0}` has no such element. Its last is `{1}`.", entry.name,
                       element_text(entry.name, entry.shape,
                                    std::max<int64_t>(0, element_count(entry.shape) - 1))));
        }
        int64_t position = 0;
        for (size_t axis = 0; axis < coordinates.size(); ++axis) {
            position = (position * entry.shape[axis]) + coordinates[axis];
        }
        return position;
    }

    // Until `go_on` gives false.
    void visit(const Chooses& chooses, bool with_reads, const std::function<bool(const Contact&)>& go_on) {
        const machine::Program& program = execution_.program();
        std::vector<Touch> touches;
        const Execution::Listener listener = [&](const Touch& touch) {
            const BufferRef& buffer = elements_.buffer_of(touch.array);
            if ((touch.writes() || (with_reads && touch.kind == Touch::Kind::read)) && buffer &&
                chooses(buffer)) {
                touches.push_back(touch);
            }
        };
        execution_.restore(start_);
        for (; execution_.advance(listener); progress_.stop_if_cancelled()) {
            for (const Touch& touch : std::exchange(touches, {})) {
                const machine::Site& site = program.sites[touch.site];
                const machine::Array& array = program.arrays[touch.array];
                const Placement* placement = setting_.placement_of(elements_.buffer_of(touch.array));
                const int64_t stage_bits = placement != nullptr ? array.bits / placement->stages : INT64_MAX;
                for (int64_t bit = touch.bit; bit < touch.bit + touch.bits; bit += array.element_bits) {
                    const std::optional<Element> element =
                        elements_.element_at(touch.array, touch.thread, bit);
                    if (element &&
                        !go_on({*element, execution_.now(), site.span.line, touch.thread, touch.writes(),
                                touch.writes() ? execution_.value_at(touch.array, element->buffer->dtype,
                                                                     touch.thread, bit)
                                               : 0,
                                (bit - (array.base_byte * 8)) % stage_bits})) {
                        return;
                    }
                }
            }
        }
    }

    std::optional<Contact> first_write(const Chooses& chooses,
                                       const std::function<bool(const Contact&)>& is_wanted) {
        std::optional<Contact> found;
        visit(chooses, false, [&](const Contact& write) {
            found = write.moment.tick > after_tick_ && is_wanted(write) ? std::optional(write) : std::nullopt;
            return !found;
        });
        return found;
    }

    static Fault answer(Message title, Witness witness) {
        return {.diagnostic = {Severity::note, Code::usage, {witness.line, 1, witness.line, 1}, witness.what},
                .moment = witness.moment.value(),
                .warp = witness.warp,
                .witnesses = {witness},
                .title = std::move(title)};
    }

    Witness witness_of(const Contact& write, Message what) const {
        return {.what = std::move(what),
                .line = write.line,
                .moment = write.moment,
                .warp = write.thread / warp_size,
                .thread = own(write.thread)};
    }

    Fault at_write(const Contact& write, Message title) const {
        Fault fault =
            answer(std::move(title),
                   witness_of(write, say("thread {0} writes {1} to `{2}` on line {3}", own(write.thread),
                                         value_text(write.bits, write.element.buffer->dtype),
                                         name_element(setting_, write.element), write.line)));
        fault.spot = spot_of(setting_, write.element);
        return fault;
    }

    // A step's moment is that of the last write which its parent could have read: in a ring, to the same
    // stage.
    std::optional<Contact> place(const HistoryStep& step, const Contact& parent,
                                 const std::vector<Contact>& contacts) const {
        int stage = -1;
        for (auto contact = contacts.rbegin(); contact != contacts.rend(); ++contact) {
            if (contact->moment > parent.moment || !is_same(contact->element, step.element.value())) {
                continue;
            }
            const auto is_on = [&](int line) {
                return setting_.statement_line(contact->line) == setting_.statement_line(line);
            };
            if (!contact->writes && stage < 0 && is_on(parent.line)) {
                stage = contact->element.stage;
            }
            if (contact->writes && contact->moment < parent.moment && is_on(step.line) &&
                (stage < 0 || contact->element.stage == stage)) {
                return *contact;
            }
        }
        return std::nullopt;
    }

    void add_history(Fault& fault, const Contact& write, ValueTest is_first) {
        if (setting_.foreign != nullptr) {
            return;
        }
        const std::vector<HistoryStep> steps = history_of(execution_, write.element, is_first, progress_);
        std::multimap<BufferRef, int64_t> wanted;
        for (const HistoryStep& step : steps) {
            if (step.element && step.line > 0) {
                wanted.emplace(step.element->buffer, step.element->position);
            }
        }
        std::vector<Contact> contacts;
        visit([&](const BufferRef& buffer) { return wanted.contains(buffer); }, true,
              [&](const Contact& contact) {
                  const auto [first, last] = wanted.equal_range(contact.element.buffer);
                  if (std::any_of(first, last,
                                  [&](const auto& one) { return one.second == contact.element.position; })) {
                      contacts.push_back(contact);
                  }
                  return contact.moment <= write.moment;
              });
        std::vector<Contact> placed{write};
        for (size_t index = 1; index < steps.size(); ++index) {
            const HistoryStep& step = steps[index];
            const Contact parent = placed[step.parent];
            const std::optional<Contact> own =
                step.element && step.line > 0 ? place(step, parent, contacts) : std::nullopt;
            placed.push_back(own.value_or(parent));
            fault.witnesses.push_back(
                own ? witness_of(*own, step.what)
                    : Witness{.what = step.what, .line = step.line > 0 ? step.line : parent.line});
            fault.witnesses.back().depth = step.depth;
        }
    }

    std::shared_ptr<Execution> shared_;
    Execution& execution_;
    const Setting& setting_;
    const State& start_;
    int64_t after_tick_;
    const Progress& progress_;
    ElementMap elements_;
};

}  // namespace

std::optional<Fault> find_answer(const std::shared_ptr<Execution>& execution, const State& start,
                                 const Question& question, int64_t after_tick, const Progress& progress) {
    using Kind = Question::Kind;
    Seeker seeker(execution, start, after_tick, progress);
    switch (question.kind) {
    case Kind::not_a_number:
    case Kind::infinity:
        return seeker.not_finite(question.kind == Kind::not_a_number);
    case Kind::write:
    case Kind::byte_write:
        return seeker.write_to(question.subject, question.kind == Kind::byte_write);
    case Kind::condition:
        return seeker.condition(question.subject);
    case Kind::history:
        break;
    }
    return seeker.history(question.subject);
}

}  // namespace warpglass::debug
