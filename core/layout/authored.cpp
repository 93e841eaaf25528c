#include "core/layout/authored.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

// The expression's value at each point of the variables' ranges, in row-major order.
std::vector<int64_t> tabulate(const Expr& expr, const std::vector<Var>& variables, const Shape& shape) {
    std::vector<int64_t> values(element_count(shape));
    for (size_t position = 0; expr && position < values.size(); ++position) {
        const Shape point = unflatten(static_cast<int64_t>(position), shape);
        const auto coordinate = [&](const Variable& variable) -> std::optional<Bits> {
            return point.at(std::ranges::find(variables, &variable, &Var::get) - variables.begin());
        };
        values[position] = static_cast<int64_t>(evaluate(expr, coordinate).value_or(0));
    }
    return values;
}

std::string element_text(const tile::AuthoredLayout& given, int64_t position) {
    std::vector<std::string> parts;
    for (const int64_t coordinate : unflatten(position, static_shape(*given.buffer))) {
        parts.push_back(std::to_string(coordinate));
    }
    return given.buffer->name + "[" + join(parts) + "]";
}

// Each element has `copies` neighbouring entries.
template <typename Place>
void require_own_places(const tile::AuthoredLayout& given, const std::vector<Place>& places, int64_t copies) {
    std::map<Place, int64_t> holders;
    for (int64_t entry = 0; entry < std::ssize(places); ++entry) {
        const int64_t holder = holders.try_emplace(places[entry], entry / copies).first->second;
        if (holder != entry / copies) {
            refuse(Code::shape, given.span,
                   say("This layout puts `{0}` and `{1}` in the same place. Give each element a place of its "
                       "own.",
                       element_text(given, holder), element_text(given, entry / copies)));
        }
    }
}

bool keeps_runs(const std::vector<int64_t>& indices, int64_t run) {
    for (int64_t position = 0; position < std::ssize(indices); ++position) {
        const int64_t first = indices[position - (position % run)];
        if (first % run != 0 || indices[position] != first + (position % run)) {
            return false;
        }
    }
    return true;
}

// A digit of an element's coordinate, and what one step of it adds to the thread or to the slot.
struct Step {
    Digit digit;
    int64_t place = 0;
};

struct Steps {
    std::vector<Step> threads;
    std::vector<Step> slots;
};

// A digit lasts as long as its steps add the same.
void add_steps(const std::vector<Owner>& owners, const Shape& shape, int axis, bool is_replica,
               Steps& steps) {
    const int64_t pitch = element_count({shape.begin() + axis + 1, shape.end()});
    for (int stride = 1; stride < shape[axis];) {
        const Owner step = owners[stride * pitch];
        int extent = 2;
        while (int64_t{extent} * stride < shape[axis] &&
               owners[extent * pitch * stride] == Owner{extent * step.thread, extent * step.slot}) {
            ++extent;
        }
        const Digit digit = is_replica ? Digit{extent, Digit::replica, 0} : Digit{extent, axis, stride};
        (step.thread != 0 ? steps.threads : steps.slots)
            .push_back({digit, step.thread != 0 ? step.thread : step.slot});
        stride *= extent;
    }
}

std::vector<Digit> in_order_of_place(std::vector<Step> steps) {
    std::ranges::stable_sort(steps, {}, &Step::place);
    std::vector<Digit> digits;
    digits.reserve(steps.size());
    for (const Step& step : steps) {
        digits.push_back(step.digit);
    }
    return digits;
}

bool has_these_threads(const RegisterLayout& layout, const std::vector<Owner>& owners, int64_t copies) {
    const std::vector<std::vector<Owner>> held = owners_of(layout);
    for (int64_t entry = 0; entry < std::ssize(owners); ++entry) {
        const std::vector<Owner>& holders = held[entry / copies];
        if (std::ssize(holders) != copies ||
            std::ranges::find(holders, layout.first_thread + owners[entry].thread, &Owner::thread) ==
                holders.end()) {
            return false;
        }
    }
    return true;
}

}  // namespace

MemoryLayout authored_memory_layout(const tile::AuthoredLayout& given) {
    const Shape shape = static_shape(*given.buffer);
    const int bits = storage_bits(given.buffer->dtype);
    if (!given.index) {
        return swizzled_layout(shape, bits, given.swizzle_bytes);
    }
    const std::vector<int64_t> indices = tabulate(given.index, given.coordinates, shape);
    require_own_places(given, indices, 1);
    for (const int atom_bytes : {0, 128, 64, 32, chunk_bytes}) {
        MemoryLayout known = swizzled_layout(shape, bits, atom_bytes);
        if (std::ranges::equal(bit_offsets(known), indices,
                               [&](int64_t offset, int64_t index) { return offset == index * bits; })) {
            // Rows of one chunk are both plain and panelled, and wgmma can read them as the latter.
            return shape.back() * bits == int64_t{chunk_bytes} * 8 ? swizzled_layout(shape, bits) : known;
        }
    }
    AuthoredOrder order{given.coordinates, given.index, std::ranges::max(indices) + 1,
                        chunk_bytes * 8 / bits};
    while (shape.back() % order.run != 0 || !keeps_runs(indices, order.run)) {
        order.run /= 2;
    }
    return {.shape = shape, .element_bits = bits, .authored = std::move(order)};
}

std::optional<RegisterLayout> authored_register_layout(const tile::AuthoredLayout& given,
                                                       ThreadRange threads) {
    RegisterLayout layout{.shape = static_shape(*given.buffer), .first_thread = threads.first};
    const int64_t copies = given.replica ? given.replica->bounds.high + 1 : 1;
    Shape shape = layout.shape;
    shape.push_back(copies);
    std::vector<Var> variables = given.coordinates;
    variables.push_back(given.replica);
    const std::vector<int64_t> holders = tabulate(given.thread, variables, shape);
    const std::vector<int64_t> slots = tabulate(given.index, variables, shape);
    // Within a role, an author may number its threads from 0 or as the block does.
    const int64_t first = std::ranges::min(holders) == threads.first ? threads.first : 0;
    std::vector<Owner> owners;
    std::vector<std::pair<int64_t, int64_t>> places;
    for (size_t entry = 0; entry < holders.size(); ++entry) {
        if (holders[entry] < first || holders[entry] - first >= threads.count) {
            refuse(
                Code::shape, given.span,
                say("This layout gives `{0}` to thread {1}, but only {2} threads use the fragment. Keep its "
                    "threads below {2}.",
                    element_text(given, static_cast<int64_t>(entry) / copies), holders[entry],
                    threads.count));
        }
        owners.push_back({static_cast<int>(holders[entry] - first), static_cast<int>(slots[entry])});
        places.emplace_back(holders[entry], slots[entry]);
    }
    if (given.index) {
        require_own_places(given, places, copies);
    }
    Steps steps;
    for (int axis = static_cast<int>(shape.size()) - 1; axis >= 0; --axis) {
        add_steps(owners, shape, axis, axis + 1 == std::ssize(shape), steps);
    }
    layout.threads = in_order_of_place(steps.threads);
    layout.slots = in_order_of_place(steps.slots);
    const bool fits = layout.thread_count() <= threads.count && has_these_threads(layout, owners, copies);
    return fits ? std::optional(tidied(std::move(layout))) : std::nullopt;
}

}  // namespace warpglass
