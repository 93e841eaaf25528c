#include "core/sim/machine/memory.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "core/sim/machine/naming.h"

namespace warpglass::machine {
namespace {

[[noreturn]] void refuse_address(const Block& block, const Place& place, int thread, int64_t index,
                                 int64_t bits, int align_bits) {
    const Array& array = block.array(place);
    const std::string& name = array.buffer->name;
    const Message who = block.in_this_block(say("thread {0}", thread));
    const int64_t count = ceil_div(bits, array.element_bits);
    const Span span = block.span(place);
    if (index >= 0 && index < array.elements && (index * array.element_bits) + bits <= array.bits) {
        refuse(Code::out_of_bounds, span,
               say("An access to `{0}` must start on a multiple of {1} bytes, but that of {2} starts at "
                   "element {3}, which is not on one.",
                   name, align_bits / 8, who, index));
    }
    const Message what = count == 1 ? say("element {0}", index)
                                    : say("elements {0} to {1}", index, saturating_add(index, count - 1));
    const Message access = is_load(block.program.sites[place.site].kind) ? say("{0} reads {1}", who, what)
                                                                         : say("{0} writes {1}", who, what);
    refuse(Code::out_of_bounds, span,
           say("`{0}` has {1} elements, but {2}. Keep the index in range, or guard the access.", name,
               array.elements, access));
}

[[noreturn]] void refuse_byte(const Block& block, const Place& place, int thread, int64_t byte, int64_t bits,
                              int align_bits) {
    const Array& array = block.array(place);
    const bool is_inside = byte >= 0 && (byte * 8) + bits <= array.bits;
    if (!is_inside && !array.is_raw) {
        refuse_address(block, place, thread, floor_div(byte * 8, array.element_bits), bits, align_bits);
    }
    const std::string& name = array.buffer->name;
    const Message who = block.in_this_block(say("thread {0}", thread));
    if (is_inside) {
        refuse(Code::out_of_bounds, block.span(place),
               say("An access to `{0}` must start on a multiple of {1} bytes, but that of {2} starts at byte "
                   "{3}, which is not on one.",
                   name, align_bits / 8, who, byte));
    }
    if (array.bits == 0 && array.buffer->scope == Scope::shared) {
        refuse(Code::out_of_bounds, block.span(place),
               say("`{0}` is dynamic shared memory, and the launch gives it no `shared_bytes`.", name));
    }
    const Message what = say("bytes {0} to {1}", byte, byte + (bits / 8) - 1);
    refuse(Code::out_of_bounds, block.span(place),
           say("`{0}` has {1} bytes, but {2}. Keep the index in range, or guard the access.", name,
               array.bits / 8,
               is_load(block.program.sites[place.site].kind) ? say("{0} reads {1}", who, what)
                                                             : say("{0} writes {1}", who, what)));
}

// The sizes are few, and a copy of a known size is one instruction.
void copy_bytes(void* target, const void* source, int count) {
    switch (count) {
    case 16:
        std::memcpy(target, source, 16);
        break;
    case 4:
        std::memcpy(target, source, 4);
        break;
    case 2:
        std::memcpy(target, source, 2);
        break;
    default:
        std::memcpy(target, source, count);
    }
}

}  // namespace

void locate(const Block& block, const Warp& warp, const Place& place, LaneMask lanes, int64_t bits,
            int align_bits, Addresses& addresses) {
    const Array& array = block.array(place);
    const Value& index = block.value(warp, place.index);
    const int64_t unit_bits = place.counts_bytes ? 8 : array.element_bits;
    const int64_t units = place.counts_bytes ? array.bits / 8 : array.elements;
    const auto address_of = [&](int lane) {
        const int64_t element = index.integer(lane);
        if (element >= 0 && element < units) {
            const int64_t offset = element * unit_bits;
            const int64_t address = (array.base_byte * 8) + offset;
            if (offset + bits <= array.bits && (address & (align_bits - 1)) == 0) {
                return address;
            }
        }
        if (place.counts_bytes) {
            refuse_byte(block, place, warp.own_thread(lane), element, bits, align_bits);
        }
        refuse_address(block, place, warp.own_thread(lane), element, bits, align_bits);
    };
    if (index.uniform && lanes != 0) {
        addresses.fill(address_of(first_lane(lanes)));
    } else {
        for_each_lane(lanes, [&](int lane) { addresses[lane] = address_of(lane); });
    }
}

int64_t locate_uniform(const Block& block, const Warp& warp, const Place& place, int64_t bytes,
                       int align_bytes) {
    const Value& index = block.value(warp, place.index);
    const int lane = first_lane(warp.active);
    if (!index.uniform) {
        for_each_lane(warp.active, [&](int other) {
            if (index.lanes[other] != index.lanes[lane]) {
                refuse(Code::internal, block.span(place),
                       say("The lanes of a warp must name the same part of `{0}` in a matrix instruction, "
                           "but threads {1} and {2} differ.",
                           block.array(place).buffer->name, warp.own_thread(lane), warp.own_thread(other)));
            }
        });
    }
    Addresses addresses;
    locate(block, warp, place, lane_bit(lane), bytes * 8, align_bytes * 8, addresses);
    return addresses[lane] / 8;
}

void touch_registers(Block& block, Warp& warp, const Place& place, int64_t first_word, int64_t words) {
    if (!block.has_wgmma) {
        return;
    }
    const Site& site = block.program.sites[place.site];
    const Time finished = block.ordering.finished_groups(block.ordering.agents().wgmma(warp.number));
    for (int64_t word = first_word; word < first_word + words; ++word) {
        Registers::Use& use = warp.registers.use(word);
        use.touched_after = warp.wgmma_fences;
        use.touch_site = place.site;
        if (!use.accumulates && (use.group <= finished || site.kind == AccessKind::load)) {
            continue;
        }
        const int line = block.program.sites[use.wgmma_site].span.line;
        if (block.races.is_new(site.span.line, line)) {
            const Message who = block.in_this_block(name_threads(warp.threads(warp.active)));
            const std::string& name = block.array(place).buffer->name;
            block.report_race(
                site.span, line,
                use.group <= finished
                    ? say("The registers of `{0}` are used by {1} on line {2}, but the wait for the wgmma of "
                          "line {3} does not name them, so the use may be moved before it.",
                          name, who, site.span.line, line)
                    : say("The registers of `{0}` are used by {1} on line {2}, while the wgmma of line {3} "
                          "may "
                          "still be at work on them. Wait for it first.",
                          name, who, site.span.line, line));
        }
    }
}

Memory::Memory(Block& block, const Place& place) : block_(block), observer_(block.launch.observer) {
    const Site& site = block.program.sites[place.site];
    accessor_ = {.stamp = {.block = static_cast<uint32_t>(block.position), .site = place.site},
                 .kind = site.kind,
                 .async_proxy = uses_async_proxy(site, block.array(place)),
                 .ordering = &block.ordering,
                 .releases = block.has_ordered_atomics ? &block.releases : nullptr,
                 .tells_of_same_values = block.launch.shortcut != nullptr};
    accessor_.flat_cluster = block.program.flat != nullptr ? block.program.kernel->cluster_size : 0;
    accessor_.array = place.array;
    const int tensor = block.array(place).tensor;
    if (tensor < 0) {
        bytes_ = block.shared.data();
        return;
    }
    global_ = &block.launch.tensors[tensor];
    bytes_ = global_->tensor->bytes.data();
    has_history_ = std::atomic_ref(global_->is_written);
    array_ = place.array;
    first_page_ = block.launch.history.first_page(tensor);
    // Blocks may share a byte of such a tensor without racing.
    if (has_history_ && block.array(place).element_bits < 8) {
        lock_ = std::unique_lock(block.launch.history.mutex());
    }
}

void Memory::open_page(int64_t page) {
    page_ = page;
    slot_ = block_.launch.history.watch(first_page_ + page, lock_);
    pages_ = slot_ >= 0 ? &block_.launch.history.watched() : &block_.tensor_history.pages();
    if (slot_ < 0) {
        slot_ = block_.tensor_history.slot_of(first_page_ + page);
    }
}

void Memory::read(int64_t byte, int count, void* target) {
    note(byte, count);
    copy_bytes(target, at(byte), count);
}

void Memory::write(int64_t byte, int count, const void* source) {
    if (global_ != nullptr) {
        turn_to_page_of(byte);
    }
    uint32_t unchanged = 0;
    for (int offset = 0; offset < count; ++offset) {
        unchanged |= static_cast<uint32_t>(*at(byte + offset) == static_cast<const uint8_t*>(source)[offset])
                     << offset;
    }
    note(byte, count, unchanged);
    copy_bytes(at(byte), source, count);
    sign(byte * 8, count * 8);
}

void Memory::sign(int64_t bit, int bits) {
    if (global_ == nullptr || global_->writers == nullptr) {
        return;
    }
    std::vector<Writer>& writers = *global_->writers;
    const int element_bits = storage_bits(global_->tensor->dtype);
    const int64_t end = std::min(ceil_div(bit + bits, element_bits), static_cast<int64_t>(writers.size()));
    for (int64_t element = bit / element_bits; element < end; ++element) {
        writers[element] = {.block = block_.launch.blocks.number(accessor_.stamp.block),
                            .thread = block_.program.own_thread(accessor_.thread),
                            .line = block_.program.sites[accessor_.stamp.site].span.line};
    }
}

// Two stores race only if their values differ. Those into a buffer of ours are equal by construction.
bool Memory::hangs_on_missing_values(const Conflict& conflict) const {
    const LaunchState& launch = block_.launch;
    const Site& earlier = block_.program.sites[conflict.earlier.site];
    const Site& later = block_.program.sites[accessor_.stamp.site];
    const auto lacks_value = [&](const Site& site, const Stamp& stamp) {
        return launch.shortcut->dependent_lines.contains(site.span.line) && !launch.computes(stamp.block);
    };
    return launch.shortcut != nullptr && earlier.kind == AccessKind::store &&
           later.kind == AccessKind::store &&
           (lacks_value(earlier, conflict.earlier) || lacks_value(later, accessor_.stamp)) &&
           !(conflict.same_value && later.array >= 0 && block_.program.arrays[later.array].buffer->is_ours);
}

void Memory::report_conflicts() {
    const std::vector<Site>& sites = block_.program.sites;
    const Span span = sites[accessor_.stamp.site].span;
    for (const Conflict& conflict : block_.conflicts) {
        block_.needs_values = block_.needs_values || hangs_on_missing_values(conflict);
        if (conflict.same_value) {
            continue;
        }
        block_.raced_with_another |= global_ != nullptr && conflict.earlier.block != accessor_.stamp.block;
        block_.races.add({.span = span,
                          .other_line = sites[conflict.earlier.site].span.line,
                          .conflict = conflict,
                          .later = accessor_.stamp,
                          .tensor_array = array_});
    }
    block_.conflicts.clear();
}

}  // namespace warpglass::machine
