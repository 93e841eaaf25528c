#include "core/inspect/layouts/tables.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "core/inspect/buffer_facts.h"
#include "core/inspect/layouts/swizzle.h"

namespace warpglass::layouts {
namespace {

enum class UsualRead : uint8_t { chunk_column, element_column, along_rows };

// Of a row-major tile. Each lane takes `run` elements: from a row of its own, or else after its neighbour's.
AccessView usual_read(const BufferView& view, UsualRead read) {
    const int64_t columns = view.entry.shape.back();
    const int64_t chunk = std::max(1, chunk_bytes * 8 / view.element_bits);
    const int64_t run = read == UsualRead::element_column ? 1 : std::gcd(columns, chunk);
    const int64_t pitch = read == UsualRead::along_rows ? run : columns;
    AccessView access{.threads = std::vector<std::vector<int>>(view.size())};
    for (int64_t first = 0; first < view.size(); first += run) {
        const int lane = static_cast<int>(first / pitch % warp_size);
        const auto request =
            static_cast<size_t>((first / pitch / warp_size * (pitch / run)) + (first % pitch / run));
        std::vector<Request>& requests = access.trace.requests;
        requests.resize(std::max(requests.size(), request + 1),
                        {.bits = static_cast<int>(run) * view.element_bits});
        requests[request].lanes.push_back({lane, first * view.element_bits});
        std::fill_n(access.threads.begin() + first, run, std::vector{lane});
    }
    return access;
}

BufferView empty_view(BufferEntry entry) {
    check_shape(entry.shape);
    BufferView view{.entry = std::move(entry)};
    view.window = {Shape(view.entry.shape.size()), view.entry.shape};
    view.element_bits = storage_bits(view.entry.dtype);
    return view;
}

[[noreturn]] void refuse_meeting(const BufferView& view, int64_t one, int64_t other) {
    refuse(Code::usage, {},
           say("This layout puts `{0}` and `{1}` in the same place. Give each element a place of its own.",
               element_text(view, one), element_text(view, other)));
}

void check_owner(Owner owner) {
    if (owner.thread < 0 || owner.thread >= max_block_threads || owner.slot < 0 ||
        owner.slot >= most_elements) {
        refuse(
            Code::usage, {},
            say("This layout names value {0} of thread {1}. Both count from 0, and a block has at most {2} "
                "threads.",
                owner.slot, owner.thread, max_block_threads));
    }
}

void check_pairs(int64_t threads, int64_t slots) {
    if (saturating_multiply(threads, slots) > most_elements) {
        refuse(Code::usage, {},
               say("This layout has {0} threads of {1} values each. At most {2} values are drawn.", threads,
                   slots, most_elements));
    }
}

}  // namespace

void check_shape(const Shape& shape) {
    constexpr size_t most_axes = 8;
    if (shape.empty() || shape.size() > most_axes || std::ranges::min(shape) < 1 ||
        element_count(shape) > most_elements) {
        refuse(Code::usage, {},
               say("A tile of {0} cannot be drawn. It needs 1 to {1} elements, on at most {2} axes.",
                   shape_text(shape), most_elements, most_axes));
    }
}

std::vector<std::vector<Owner>> tabulate_owners(const Shape& shape, int64_t threads, int64_t slots,
                                                const std::function<int64_t(Owner)>& element_at) {
    check_shape(shape);
    check_pairs(threads, slots);
    std::vector<std::vector<Owner>> owners(element_count(shape));
    for (int thread = 0; thread < threads; ++thread) {
        for (int slot = 0; slot < slots; ++slot) {
            const int64_t element = element_at({thread, slot});
            if (element < 0 || element >= std::ssize(owners)) {
                refuse(Code::usage, {},
                       say("Value {0} of thread {1} lies outside the tile of {2}. Check the tile's shape.",
                           slot, thread, shape_text(shape)));
            }
            owners[element].push_back({thread, slot});
        }
    }
    return owners;
}

BufferView register_view(BufferEntry entry, std::vector<std::vector<Owner>> owners) {
    entry.scope = Scope::fragment;
    BufferView view = empty_view(std::move(entry));
    std::map<std::pair<int, int>, int64_t> held;
    for (int64_t element = 0; element < view.size(); ++element) {
        if (owners[element].empty()) {
            refuse(Code::usage, {},
                   say("No thread holds `{0}`. Check the tile's shape.", element_text(view, element)));
        }
        for (const Owner& owner : owners[element]) {
            check_owner(owner);
            const int64_t holder = held.try_emplace({owner.thread, owner.slot}, element).first->second;
            if (holder != element) {
                refuse_meeting(view, holder, element);
            }
            view.block_threads = std::max(view.block_threads, owner.thread + 1);
            view.slot_count = std::max(view.slot_count, owner.slot + 1);
        }
    }
    check_pairs(view.block_threads, view.slot_count);
    view.owners = std::move(owners);
    return view;
}

BufferView memory_view(BufferEntry entry, const std::vector<int64_t>& offsets) {
    entry.scope = Scope::shared;
    BufferView view = empty_view(std::move(entry));
    view.block_threads = warp_size;
    std::map<int64_t, int64_t> held;
    for (int64_t element = 0; element < view.size(); ++element) {
        if (offsets[element] < 0 || offsets[element] > most_offset) {
            refuse(Code::usage, {},
                   say("This layout puts `{0}` at offset {1}. Offsets from 0 to {2} are drawn.",
                       element_text(view, element), offsets[element], most_offset));
        }
        if (const auto [holder, is_new] = held.try_emplace(offsets[element], element); !is_new) {
            refuse_meeting(view, holder->second, element);
        }
        view.bit_offsets.push_back(element * view.element_bits);
    }
    for (const UsualRead read : {UsualRead::chunk_column, UsualRead::element_column, UsualRead::along_rows}) {
        view.accesses.push_back(usual_read(view, read));
    }
    return moved(view, [&](int64_t place) { return offsets[place]; });
}

Message access_name(const BufferView& view, size_t access) {
    if (view.entry.buffer) {
        return access_label(view.accesses.at(access));
    }
    const std::array names{say("16 bytes of each row, as ldmatrix reads"), say("one element of each row"),
                           say("along the rows")};
    return names.at(access);
}

BufferView transposed(const BufferView& view) {
    if (view.window.extents.size() < 2) {
        return view;
    }
    const auto turn = [](Shape& shape) { std::swap(shape.back(), shape[shape.size() - 2]); };
    BufferView result = view;
    turn(result.entry.shape);
    turn(result.window.first);
    turn(result.window.extents);
    result.group_size = 0;
    const auto turned = [&]<typename Item>(const std::vector<Item>& list) {
        std::vector<Item> items(list.size());
        for (int64_t element = 0; element < std::ssize(list); ++element) {
            Shape coordinates = unflatten(element, view.window.extents);
            turn(coordinates);
            items[position_of(coordinates, result.window.extents)] = list[element];
        }
        return items;
    };
    result.owners = turned(view.owners);
    result.bit_offsets = turned(view.bit_offsets);
    for (AccessView& access : result.accesses) {
        access.threads = turned(access.threads);
        access.fields = turned(access.fields);
        for (Box& box : access.trace.boxes) {
            turn(box.first);
            turn(box.extents);
        }
    }
    return result;
}

int64_t position_of(const Shape& coordinates, const Shape& shape) {
    int64_t position = 0;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        position = (position * shape[axis]) + coordinates[axis];
    }
    return position;
}

}  // namespace warpglass::layouts
