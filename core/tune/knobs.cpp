#include "core/tune/knobs.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>

#include "core/ir/tile_walk.h"
#include "core/support/parallel.h"
#include "core/tune/scratch.h"

namespace warpglass::tune {
namespace {

using Numbers = std::vector<int64_t>;

constexpr int64_t largest_knob = int64_t{1} << 30;

// In the order of Role.
constexpr std::array<std::string_view, 8> role_names{"gemm-tile", "gemm-depth", "threads", "stages",
                                                     "tile",      "panel",      "size",    "other"};

// Where a parameter changes several kinds of number, the first of these counts.
constexpr std::array roles_by_rank{Role::stages,  Role::gemm_tile, Role::gemm_depth,
                                   Role::threads, Role::tile,      Role::panel};

// All that a parameter can change in a program.
struct Traits {
    std::vector<std::string> problem;
    std::map<Role, Numbers> numbers;
    std::string grids;
    std::string loops;
    int operand_bits = 0;  // of the narrowest gemm; 0 if there is none
};

void add_gemm(Traits& traits, const tile::Gemm& gemm) {
    const auto last_two = [](const Shape& extents) {
        return std::pair(extents.size() > 1 ? extents[extents.size() - 2] : 1, extents.back());
    };
    const auto [m, n] = last_two(gemm.c.extents);
    const auto [b_rows, b_columns] = last_two(gemm.b.extents);
    traits.numbers[Role::gemm_tile].push_back(m);
    traits.numbers[Role::gemm_tile].push_back(n);
    traits.numbers[Role::gemm_depth].push_back(gemm.transpose_b ? b_columns : b_rows);
    const int bits = storage_bits(gemm.b.buffer->dtype);
    traits.operand_bits = traits.operand_bits == 0 ? bits : std::min(traits.operand_bits, bits);
}

void add_kernel(Traits& traits, const tile::Kernel& kernel) {
    Numbers& tiles = traits.numbers[Role::tile];
    const auto add_tile = [&](const Shape& extents) {
        tiles.insert(tiles.end(), extents.begin(), extents.end());
    };
    traits.numbers[Role::threads].push_back(kernel.threads);
    traits.numbers[Role::panel].push_back(kernel.panel_size);
    for (const Expr& extent : kernel.grid) {
        traits.grids += to_text(extent) + ";";
    }
    for (const BufferRef& buffer : kernel.buffers) {
        add_tile(static_shape(*buffer));
    }
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
            add_gemm(traits, *gemm);
        } else if (const auto* loop = std::get_if<tile::For>(&statement.node)) {
            traits.numbers[Role::stages].push_back(loop->stages);
            traits.loops += to_text(loop->stop) + ";";
        } else if (const auto* parallel = std::get_if<tile::Parallel>(&statement.node)) {
            add_tile(parallel->extents);
        } else if (const auto* copy = std::get_if<tile::Copy>(&statement.node)) {
            add_tile(copy->target.extents);
        }
    });
}

Traits traits_of(const tile::Program& program) {
    Traits traits{.problem = signature_of(program, false)};
    for (const Role role : roles_by_rank) {
        traits.numbers[role] = {};
    }
    for (const tile::Kernel& kernel : program.kernels) {
        add_kernel(traits, kernel);
    }
    return traits;
}

struct Effect {
    Role role = Role::other;
    int64_t unit = 1;  // the number in the kernel is this many times the parameter, as threads are of warps
    bool covers_all = false;  // a larger tile takes no fewer blocks or steps
};

Effect effect_of(const Traits& before, int64_t value, const Traits& after, int64_t probe) {
    if (before.problem != after.problem) {
        return {Role::size};
    }
    const bool same_grids = before.grids == after.grids;
    const bool same_loops = before.loops == after.loops;
    for (const Role role : roles_by_rank) {
        const Numbers& old = before.numbers.at(role);
        const Numbers& fresh = after.numbers.at(role);
        const auto [was, is] = std::ranges::mismatch(old, fresh);
        if (was != old.end() && is != fresh.end()) {
            const bool in_proportion =
                value > 0 && *was > 0 && *was % value == 0 && *was / value * probe == *is;
            return {role, in_proportion ? *was / value : 1, probe > value && same_grids && same_loops};
        }
    }
    // Fewer blocks with longer loops, or the reverse, is the same work distributed otherwise.
    return {!same_grids && !same_loops ? Role::tile : Role::other};
}

Numbers usual_values(const Effect& effect, int64_t value, int operand_bits) {
    const int64_t now = value * effect.unit;
    switch (effect.role) {
    case Role::gemm_tile:
        if (effect.covers_all) {
            return {16, std::min<int64_t>(32, now), std::min<int64_t>(64, now), std::min<int64_t>(128, now)};
        }
        return {now <= 64 ? 32 : 64, 64, 128, 192, 256};
    case Role::gemm_depth:  // rows of 64, 128 and 256 bytes
        return {512 / operand_bits, 1024 / operand_bits, 2048 / operand_bits};
    case Role::threads:
        return operand_bits > 0 ? Numbers{128, 256} : Numbers{32, 64, 128, 256, 512, 1024};
    case Role::stages:
        return {1, 2, 3, 4, 5};
    case Role::tile:
        return {now / 4, now / 2, now * 2, now * 4, now * 8};
    case Role::panel:
        return {4, 8, 16};
    case Role::size:
    case Role::other:
        break;
    }
    return {};
}

// An assert may refuse one probe and let another pass.
void study(Knob& knob, const std::string& source, FrontEndOptions options, const Traits& before) {
    const std::optional<int64_t> value = whole_number(knob.start);
    if (!value || *value < 0 || *value > largest_knob) {
        return;
    }
    Effect effect;
    for (const int64_t probe : {std::max<int64_t>(2 * *value, 2), *value / 2, *value + 1}) {
        options.settings[knob.name] = std::to_string(probe);
        const FrontEndResult changed = probe > 0 ? run_front_end(source, options) : FrontEndResult{};
        if (changed.program) {
            const Effect found = effect_of(before, *value, traits_of(*changed.program), probe);
            effect = effect.role == Role::other || found.role == Role::size ? found : effect;
        }
    }
    std::set<int64_t> values{*value};
    for (const int64_t wanted : usual_values(effect, *value, before.operand_bits)) {
        if (wanted > 0 && wanted % effect.unit == 0) {
            values.insert(wanted / effect.unit);
        }
    }
    knob.role = effect.role;
    knob.source = values.size() > 1 ? ValueSource::usual : ValueSource::none;
    knob.values.clear();
    for (const int64_t each : values) {
        knob.values.push_back(each == *value ? knob.start : std::to_string(each));
    }
}

}  // namespace

std::string_view name_of(Role role) {
    return role_names.at(static_cast<size_t>(role));
}

Message describe(Role role) {
    const std::array descriptions{say("tile of a gemm"),
                                  say("depth of a gemm"),
                                  say("threads"),
                                  say("pipeline stages"),
                                  say("tile size"),
                                  say("order of blocks"),
                                  say("size of the problem"),
                                  say("other")};
    return descriptions.at(static_cast<size_t>(role));
}

std::optional<int64_t> whole_number(const std::string& literal) {
    int64_t number = 0;
    const auto [end, error] = std::from_chars(literal.data(), literal.data() + literal.size(), number);
    return error == std::errc() && end == literal.data() + literal.size() ? std::optional(number)
                                                                          : std::nullopt;
}

std::vector<Knob> find_knobs(const std::string& source, const FrontEndOptions& options,
                             const FrontEndResult& front) {
    std::vector<Knob> knobs;
    for (const Parameter& parameter : front.parameters) {
        knobs.push_back({parameter.name,
                         parameter.binds_at_launch ? Role::size : Role::other,
                         parameter.value,
                         {parameter.value}});
    }
    if (front.program) {
        const Traits before = traits_of(*front.program);
        in_parallel(knobs.size(), usable_cores(), [&](size_t index) {
            if (knobs[index].role != Role::size) {
                study(knobs[index], source, options, before);
            }
        });
    }
    return knobs;
}

}  // namespace warpglass::tune
