#include "core/layout/inference.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/ir/index.h"
#include "core/layout/partition.h"

namespace warpglass {
namespace {

constexpr int widest_access_bits = 128;

// A fragment as one statement sees it: for each axis of the statement's domain, the fragment's axis that it
// indexes, or Digit::replica.
struct Use {
    BufferRef fragment;
    std::vector<int> axes;
    bool is_full = false;    // each point of the domain has an element of its own
    bool is_walked = false;  // another of its axes is indexed by a loop around the statement
    std::vector<int>
        divisors;  // for each axis of the domain: so many neighbours share an element, as in `packed[j // 2]`
};

// The fragments that meet in one statement.
struct Meeting {
    Shape domain;
    std::vector<Use> uses;
    bool is_reduction = false;
    bool is_reshape = false;
    int narrowest_bits = widest_access_bits;
};

Use use_in(const tile::Parallel& loop, const tile::Access& access) {
    Use result{access.buffer, std::vector<int>(loop.variables.size(), Digit::replica), true};
    result.divisors.assign(loop.variables.size(), 1);
    for (size_t variable = 0; variable < loop.variables.size(); ++variable) {
        const auto index = std::find_if(
            access.indices.begin(), access.indices.end(),
            [&](const Expr& candidate) { return candidate->variable == loop.variables[variable]; });
        if (index != access.indices.end()) {
            result.axes[variable] = static_cast<int>(index - access.indices.begin());
        } else if (loop.extents[variable] != 1) {
            result.is_full = false;
            for (size_t axis = 0; axis < access.indices.size(); ++axis) {
                const Expr part = simplify(access.indices[axis]);
                if (is_operation(part, Op::floor_divide) &&
                    part->arguments[0]->variable == loop.variables[variable] &&
                    as_integer(part->arguments[1]) > 0) {
                    result.axes[variable] = static_cast<int>(axis);
                    result.divisors[variable] = static_cast<int>(part->arguments[1]->bits);
                }
            }
        }
    }
    result.is_walked = std::ranges::any_of(access.indices, [&](const Expr& index) {
        return !as_integer(index) &&
               std::ranges::none_of(loop.variables, [&](const Var& each) { return depends_on(index, each); });
    });
    return result;
}

Meeting meeting_in(const tile::Parallel& loop) {
    Meeting meeting{.domain = loop.extents};
    for (const tile::Access& access : tile::all_accesses(loop.body)) {
        meeting.narrowest_bits = std::min(meeting.narrowest_bits, storage_bits(access.buffer->dtype));
        if (access.buffer->scope == Scope::fragment) {
            meeting.uses.push_back(use_in(loop, access));
        }
    }
    return meeting;
}

Meeting meeting_in(const tile::Reduce& reduce) {
    tile::Parallel loop = loop_over(reduce.source);
    const std::vector<Expr> source_indices = indices_in(reduce.source, loop);
    tile::Parallel kept = loop;
    std::erase_if(kept.variables,
                  [&](const Var& variable) { return depends_on(source_indices[reduce.axis], variable); });
    const Expr value = load(reduce.source.buffer, source_indices);
    loop.body.push_back({tile::Store{reduce.target.buffer, indices_in(reduce.target, kept), value}});
    Meeting meeting = meeting_in(loop);
    meeting.is_reduction = true;
    return meeting;
}

std::vector<Meeting> meetings_in(const tile::Block& body) {
    std::vector<Meeting> meetings;
    tile::for_each_statement(body, [&](const tile::Statement& statement) {
        if (const auto* loop = std::get_if<tile::Parallel>(&statement.node)) {
            meetings.push_back(meeting_in(*loop));
            meetings.back().is_reshape = statement.operation == reshape_operation;
        } else if (const auto* copy = std::get_if<tile::Copy>(&statement.node)) {
            meetings.push_back(meeting_in(loop_of(*copy)));
        } else if (const auto* reduce = std::get_if<tile::Reduce>(&statement.node)) {
            meetings.push_back(meeting_in(*reduce));
        }
    });
    std::erase_if(meetings, [](const Meeting& meeting) { return meeting.uses.empty(); });
    return meetings;
}

// A digit that moves `step` row-major positions, as digits of the shape's axes. The first axis may overhang.
bool add_cut_digit(int extent, int64_t step, const Shape& shape, std::vector<Digit>& digits) {
    int64_t pitch = 1;
    for (int axis = static_cast<int>(shape.size()) - 1; axis >= 0 && extent > 1; pitch *= shape[axis--]) {
        const int64_t end = pitch * shape[axis];
        if (axis > 0 && step >= end) {
            continue;
        }
        const auto taken = static_cast<int>(axis == 0 ? extent : std::min<int64_t>(extent, end / step));
        if (step % pitch != 0 || extent % taken != 0 || (axis > 0 && end % (step * taken) != 0)) {
            return false;
        }
        digits.push_back({taken, axis, static_cast<int>(step / pitch)});
        extent /= taken;
        step *= taken;
    }
    return extent == 1;
}

// Threads whose points share an element each hold it. Nothing where a digit cannot be cut at the divisor.
std::optional<RegisterLayout> coarsened(RegisterLayout layout, const std::vector<int>& divisors) {
    for (std::vector<Digit>* digits : {&layout.threads, &layout.slots}) {
        for (const Digit& digit : std::exchange(*digits, {})) {
            const int divisor = digit.axis == Digit::replica ? 1 : divisors[digit.axis];
            const int below =
                digit.axis == Digit::replica ? 1 : std::clamp(divisor / digit.stride, 1, digit.extent);
            const int stride = digit.stride * below;
            if (digit.extent % below != 0 ||
                (divisor > 1 && (below < digit.extent ? stride % divisor : divisor % stride) != 0)) {
                return std::nullopt;
            }
            if (below > 1 && digits == &layout.threads) {
                digits->push_back({below, Digit::replica, 0});
            }
            if (below < digit.extent) {
                digits->push_back({digit.extent / below, digit.axis, stride / divisor});
            }
        }
    }
    std::ranges::transform(layout.shape, divisors, layout.shape.begin(),
                           [](int64_t extent, int divisor) { return ceil_div(extent, divisor); });
    return layout;
}

// From the surest way for a layout to spread to the loosest.
enum class Reach : uint8_t { same_elements, reduction, broadcast };

class Inference {
public:
    Inference(const tile::Block& body, const LayoutProblem& problem)
        : problem_(problem),
          meetings_(meetings_in(body)),
          holders_(problem.fragments.begin(), problem.fragments.end()),
          layouts_(problem.fixed) {}

    FragmentLayouts solve() {
        while (spread(Reach::same_elements)) {
        }
        for (const auto& [fragment, layout] : problem_.preferred) {
            offer(fragment, layout);
        }
        auto largest_first = problem_.fragments;
        std::stable_sort(largest_first.begin(), largest_first.end(), [](const auto& left, const auto& right) {
            return element_count(static_shape(*left.first)) > element_count(static_shape(*right.first));
        });
        for (const auto& [fragment, threads] : largest_first) {
            while (!layouts_.contains(fragment) &&
                   (spread(Reach::same_elements) || spread(Reach::reduction) || spread(Reach::broadcast))) {
            }
            if (!layouts_.contains(fragment)) {
                layouts_[fragment] = default_layout(fragment, threads);
            }
        }
        return layouts_;
    }

private:
    RegisterLayout default_layout(const BufferRef& fragment, ThreadRange threads) const {
        int narrowest = storage_bits(fragment->dtype);
        for (const Meeting& meeting : meetings_) {
            const auto is_whole_use = [&](const Use& use) { return use.fragment == fragment && use.is_full; };
            if (std::any_of(meeting.uses.begin(), meeting.uses.end(), is_whole_use)) {
                narrowest = std::min(narrowest, meeting.narrowest_bits);
            }
        }
        const auto distributed = [&](const Shape& shape) {
            return blocked_layout(shape, threads,
                                  preferred_run(shape, threads.count, narrowest, problem_.whole_bytes));
        };
        // Where a loop takes one slice at a time, every thread should have its part of each slice.
        for (const Meeting& meeting : meetings_) {
            for (const Use& use : meeting.uses) {
                if (use.fragment == fragment && use.is_full && use.is_walked &&
                    element_count(meeting.domain) >= threads.count) {
                    RegisterLayout sliced =
                        project(distributed(meeting.domain), use.axes, static_shape(*fragment));
                    if (covers_exactly(sliced)) {
                        return sliced;
                    }
                }
            }
        }
        return distributed(static_shape(*fragment));
    }

    bool offer(const BufferRef& fragment, const RegisterLayout& layout) {
        const auto holders = holders_.find(fragment);
        if (holders == holders_.end() || layouts_.contains(fragment) || !covers_exactly(layout)) {
            return false;
        }
        const ThreadRange threads = holders->second;
        const bool is_at_home = layout.first_thread >= threads.first &&
                                layout.first_thread + layout.thread_count() <= threads.first + threads.count;
        const int64_t even_share = ceil_div(element_count(layout.shape), threads.count);
        if (!is_at_home || layout.slot_count() > std::max<int64_t>(max_thread_registers, 2 * even_share)) {
            return false;
        }
        layouts_[fragment] = layout;
        return true;
    }

    std::optional<RegisterLayout> domain_layout(const Meeting& meeting) const {
        for (const Use& use : meeting.uses) {
            const auto known = layouts_.find(use.fragment);
            if (!use.is_full || known == layouts_.end()) {
                continue;
            }
            std::vector<int> inverse(use.fragment->shape.size(), Digit::replica);
            for (size_t axis = 0; axis < use.axes.size(); ++axis) {
                if (use.axes[axis] != Digit::replica) {
                    inverse[use.axes[axis]] = static_cast<int>(axis);
                }
            }
            return project(known->second, inverse, meeting.domain);
        }
        return std::nullopt;
    }

    bool offer_reshaped(const BufferRef& from, const BufferRef& to) {
        const auto known = layouts_.find(from);
        const auto layout = known != layouts_.end() && !layouts_.contains(to)
                                ? reshaped_layout(known->second, static_shape(*to))
                                : std::nullopt;
        return layout && offer(to, *layout);
    }

    bool spread(Reach reach) {
        bool changed = false;
        for (const Meeting& meeting : meetings_) {
            if (meeting.is_reshape) {
                const BufferRef& first = meeting.uses.front().fragment;
                const BufferRef& second = meeting.uses.back().fragment;
                changed = offer_reshaped(first, second) || offer_reshaped(second, first) || changed;
                continue;
            }
            const auto is_open = [&](const Use& use) {
                const bool is_reached = use.is_full || reach == Reach::broadcast ||
                                        (reach == Reach::reduction && meeting.is_reduction);
                return is_reached && !layouts_.contains(use.fragment);
            };
            if (std::none_of(meeting.uses.begin(), meeting.uses.end(), is_open)) {
                continue;
            }
            const std::optional<RegisterLayout> layout = domain_layout(meeting);
            for (const Use& use : meeting.uses) {
                if (const auto own =
                        layout && is_open(use) ? coarsened(*layout, use.divisors) : std::nullopt) {
                    changed =
                        offer(use.fragment, project(*own, use.axes, static_shape(*use.fragment))) || changed;
                }
            }
        }
        return changed;
    }

    const LayoutProblem& problem_;
    std::vector<Meeting> meetings_;
    std::map<BufferRef, ThreadRange> holders_;
    FragmentLayouts layouts_;
};

}  // namespace

FragmentLayouts infer_layouts(const tile::Block& body, const LayoutProblem& problem) {
    return Inference(body, problem).solve();
}

RegisterLayout reduced_layout(const RegisterLayout& source, int axis) {
    std::vector<int> axes(source.shape.size());
    std::iota(axes.begin(), axes.end(), 0);
    axes[axis] = Digit::replica;
    Shape shape = source.shape;
    shape[axis] = 1;
    return project(source, axes, shape);
}

std::optional<RegisterLayout> reshaped_layout(const RegisterLayout& layout, const Shape& shape) {
    RegisterLayout result{.shape = shape, .first_thread = layout.first_thread};
    bool fits = true;
    const auto carry = [&](const std::vector<Digit>& from, std::vector<Digit>& to) {
        for (const Digit& digit : from) {
            if (digit.axis == Digit::replica) {
                to.push_back(digit);
                continue;
            }
            const int64_t pitch = element_count({layout.shape.begin() + digit.axis + 1, layout.shape.end()});
            // A hole within a row would land on the next one.
            const bool overhangs =
                digit.axis > 0 && int64_t{digit.extent} * digit.stride > layout.shape[digit.axis];
            fits = fits && !overhangs && add_cut_digit(digit.extent, digit.stride * pitch, shape, to);
        }
    };
    const RegisterLayout tidy = tidied(layout);
    carry(tidy.threads, result.threads);
    carry(tidy.slots, result.slots);
    return fits ? std::optional(tidied(std::move(result))) : std::nullopt;
}

int preferred_run(const Shape& shape, int threads, int narrowest_bits, bool whole_bytes) {
    if (shape.empty() || (narrowest_bits < 8 && !whole_bytes)) {
        return 1;
    }
    const int64_t share = std::max<int64_t>(element_count(shape) / threads, 1);
    int64_t run = std::min<int64_t>(widest_access_bits / narrowest_bits,
                                    static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(share))));
    if (element_count(shape) != shape.back()) {
        run = std::gcd(run, shape.back());  // later rows would start off the boundary
    }
    return static_cast<int>(std::max<int64_t>(run, 8 / narrowest_bits));
}

}  // namespace warpglass
