#include "core/inspect/buffer_facts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include "core/inspect/traced_operands.h"

namespace warpglass {
namespace {

Message listed(const Message& first, const Message& second) {
    return say("{0}, {1}", first, second);
}

Message width_of(const AccessView& access) {
    if (access.trace.agent == Agent::copy_engine) {
        return say("by TMA");
    }
    if (access.trace.agent == Agent::tensor_core) {
        return say("by the tensor cores");
    }
    return access.widest_bits < 8 ? say("{0}-bit accesses", access.widest_bits)
                                  : say("{0}-byte accesses", access.widest_bits / 8);
}

Message waste_of(const BufferView& view, const AccessView& access) {
    if (!view.in_shared_memory()) {
        return say("{0}% of each sector used", std::lround(access.sectors.efficiency() * 100));
    }
    return access.bank_ways > 1 ? say("{0}-way bank conflicts", access.bank_ways) : say("no bank conflicts");
}

Message describe_registers(const BufferView& view) {
    const int registers = static_cast<int>(ceil_div(int64_t{view.slot_count} * view.element_bits, 32));
    if (view.in_tensor_memory()) {
        return say("{0} columns of tensor memory, in {1} lanes", registers, view.size() / view.slot_count);
    }
    const Message room =
        registers == 1 ? say("1 register a thread") : say("{0} registers a thread", registers);
    const size_t copies = view.owners.front().size();
    return copies > 1 ? listed(room, say("{0} threads hold each element", copies)) : room;
}

bool has_dynamic_size(const BufferEntry& entry) {
    const std::vector<Expr>& shape = entry.buffer->shape;
    return std::any_of(shape.begin(), shape.end(), [](const Expr& extent) { return !as_integer(extent); });
}

Message describe_shared(const BufferView& view) {
    Message text = say("{0} bytes", ceil_div(view.size() * view.element_bits, 8));
    if (view.stages > 1) {
        text = say("{0} stages of {1}", view.stages, text);
    }
    if (view.is_traced) {
        return text;
    }
    return listed(text,
                  view.swizzle_bytes > 0 ? say("{0}-byte swizzle", view.swizzle_bytes) : say("no swizzle"));
}

Message describe_source(const ValueSource& source) {
    if (!source.tensor) {
        return say("made in the kernel");
    }
    const int element_bits = storage_bits(source.tensor->dtype);
    const int64_t lowest = source.bit % element_bits;
    const std::string element = box_text(source.tensor->name, element_of(source));
    const Message what = source.bits < element_bits
                             ? say("bits {0}–{1} of `{2}`", lowest, lowest + source.bits - 1, element)
                             : verbatim("`" + element + "`");
    return source.is_computed ? say("computed from {0}", what) : say("from {0}", what);
}

}  // namespace

std::string shape_text(const Shape& shape) {
    std::vector<std::string> extents;
    for (const int64_t extent : shape) {
        extents.push_back(std::to_string(extent));
    }
    return extents.empty() ? "1" : join(extents, " × ");
}

std::string box_text(const std::string& name, const Box& box) {
    std::vector<std::string> axes;
    for (size_t axis = 0; axis < box.first.size(); ++axis) {
        const int64_t first = box.first[axis];
        axes.push_back(std::to_string(first) +
                       (box.extents[axis] == 1 ? "" : ":" + std::to_string(first + box.extents[axis])));
    }
    return name + "[" + join(axes) + "]";
}

std::string element_text(const BufferView& view, int64_t element) {
    return box_text(view.entry.name, {coordinates_of(view, element), Shape(view.window.first.size(), 1)});
}

std::string threads_text(std::vector<int> threads) {
    constexpr size_t most_runs = 4;
    std::sort(threads.begin(), threads.end());
    threads.erase(std::unique(threads.begin(), threads.end()), threads.end());
    std::vector<std::string> runs;
    for (size_t first = 0, last = 0; first < threads.size(); first = ++last) {
        if (runs.size() == most_runs) {
            runs.emplace_back("…");
            break;
        }
        while (last + 1 < threads.size() && threads[last + 1] == threads[last] + 1) {
            ++last;
        }
        runs.push_back(std::to_string(threads[first]) +
                       (last > first ? "–" + std::to_string(threads[last]) : ""));
    }
    return join(runs);
}

Message scope_label(const BufferEntry& entry) {
    switch (entry.role) {
    case BufferRole::operand_a:
        return say("operand A");
    case BufferRole::operand_b:
        return say("operand B");
    case BufferRole::metadata:
        return say("sparse metadata");
    case BufferRole::declared:
        break;
    }
    return verbatim(name_of(entry.scope));
}

Message colouring_label(Colouring colouring) {
    const std::array labels = {say("thread"),   say("warp"), say("lane"),
                               say("register"), say("bank"), say("field order")};
    return labels[static_cast<size_t>(colouring)];
}

Message colouring_label(const BufferView& view, Colouring colouring) {
    if (!view.in_tensor_memory() || colouring == Colouring::warp) {
        return colouring_label(colouring);
    }
    return colouring == Colouring::register_index ? say("column") : colouring_label(Colouring::lane);
}

Message describe(const BufferView& view) {
    const Message type =
        view.group_size > 0
            ? say("a nibble for each {0} dense columns", view.group_size)
            : verbatim(std::string(name_of(view.entry.dtype)) + "[" + shape_text(view.entry.shape) + "]");
    if (view.in_registers()) {
        return listed(type, describe_registers(view));
    }
    if (view.in_shared_memory()) {
        return listed(type, describe_shared(view));
    }
    const Message sized = has_dynamic_size(view.entry)
                              ? listed(type, say("an unset size counts as {0}", assumed_dynamic_size))
                              : type;
    return view.window.extents == view.entry.shape
               ? sized
               : listed(sized, say("showing {0}", box_text(view.entry.name, view.window)));
}

Message access_label(const AccessView& access) {
    const int line = access.trace.span.line;
    switch (access.trace.kind) {
    case AccessKind::write:
        return say("line {0}: write", line);
    case AccessKind::atomic:
        return say("line {0}: atomic", line);
    case AccessKind::read:
        break;
    }
    return say("line {0}: read", line);
}

Message cost_of(const BufferView& view, const AccessView& access) {
    const AccessTrace& trace = access.trace;
    if (trace.depends_on_data && trace.requests.empty() && trace.boxes.empty()) {
        return say("its addresses depend on data");
    }
    Message text =
        trace.requests.empty() ? width_of(access) : listed(width_of(access), waste_of(view, access));

    if (trace.depends_on_data) {
        text = listed(text, say("some addresses depend on data"));
    }
    return trace.truncated ? listed(text, say("only the first iterations are shown")) : text;
}

Message describe(const BufferView& view, const AccessView& access) {
    const size_t contested = access.contested_bytes.size();
    const Message cost = cost_of(view, access);
    return contested == 0 ? cost : listed(cost, say("bytes with two writers: {0}", contested));
}

Message place_of(const BufferView& view, int64_t element) {
    const int bits = view.element_bits;
    if (view.in_registers()) {
        const RegisterBits place = register_of(view, view.owners[element].front().slot);
        if (view.in_tensor_memory()) {
            return bits == 32 ? say("column {0}", place.index)
                              : say("column {0}, bits {1}–{2}", place.index, place.first_bit,
                                    place.first_bit + bits - 1);
        }
        const bool is_named = !view.register_names.empty();
        const std::string name = is_named ? view.register_names.at(place.index) : std::to_string(place.index);
        if (bits < 32) {
            return say("register {0}, bits {1}–{2}", name, place.first_bit, place.first_bit + bits - 1);
        }
        return bits == 32 || is_named ? say("register {0}", name)
                                      : say("registers {0}–{1}", place.index, place.index + 1);
    }
    const int64_t bit = view.bit_offsets[element];
    const Message byte = bits < 8 ? say("byte {0}, bits {1}–{2}", bit / 8, bit % 8, bit % 8 + bits - 1)
                                  : say("byte {0}", bit / 8);
    return listed(byte, view.in_shared_memory() ? say("bank {0}", bank_of(view.base_byte + bit / 8))
                                                : say("sector {0}", bit / 8 / sector_bytes));
}

Message holders_of(const BufferView& view, int64_t element, size_t access) {
    const std::vector<int> threads = threads_of(view, element, access);
    if (view.in_tensor_memory()) {
        return say("lane {0} (reached by warp {1} of a warpgroup)", threads.at(0), threads.at(0) / warp_size);
    }
    if (threads.size() == 1) {
        return say("thread {0} (warp {1}, lane {2})", threads[0], threads[0] / warp_size,
                   threads[0] % warp_size);
    }
    if (!threads.empty()) {
        return say("threads {0}", threads_text(threads));
    }
    const bool by_async_unit =
        access < view.accesses.size() && view.accesses[access].trace.agent != Agent::threads;
    return by_async_unit ? width_of(view.accesses[access]) : say("no thread");
}

std::vector<Message> element_facts(const BufferView& view, int64_t element, size_t access) {
    std::vector<Message> facts = {holders_of(view, element, access), place_of(view, element)};
    if (!view.sources.empty()) {
        facts.insert(facts.begin(), describe_source(view.sources[element]));
    }
    if (view.group_size > 0) {
        const int64_t first = coordinates_of(view, element).back() * view.group_size;
        facts.insert(facts.begin(), say("selects {0} of dense columns {1}–{2}", view.group_size / 2, first,
                                        first + view.group_size - 1));
    }
    if (access < view.accesses.size() && !view.accesses[access].fields.empty()) {
        std::map<std::pair<int, int>, std::vector<int>> threads;
        for (const Field& field : view.accesses[access].fields[element]) {
            threads[{field.lowest_bit, field.bits}].push_back(field.thread);
        }
        for (const auto& [place, users] : threads) {
            facts.push_back(say(
                "bits {0}–{1}: {2}", place.first, place.first + place.second - 1,
                users.size() == 1 ? say("thread {0}", users[0]) : say("threads {0}", threads_text(users))));
        }
    }
    if (access < view.accesses.size()) {
        const std::vector<int64_t>& contested = view.accesses[access].contested_bytes;
        if (std::binary_search(contested.begin(), contested.end(), view.bit_offsets[element] / 8)) {
            facts.push_back(say("another thread rewrites this byte, so one of them loses its bits"));
        }
    }
    return facts;
}

}  // namespace warpglass
