#include "core/sim/inputs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/sim/random.h"

namespace warpglass {
namespace {

constexpr int64_t small_integer_limit = 100;  // keeps sums and products of wide integers from wrapping
constexpr int quantile_bits = 12;
constexpr size_t quantile_count = (size_t{1} << quantile_bits) + 1;

// Of the standard normal distribution, at even steps of probability.
std::array<double, quantile_count> normal_quantiles() {
    std::array<double, quantile_count> quantiles{};
    double guess = -3.5;
    for (size_t step = 0; step < quantile_count; ++step) {
        const double probability = (static_cast<double>(step) + 0.25) / (quantile_count - 0.5);
        for (int refinement = 0; refinement < 8; ++refinement) {
            const double density = std::exp(-guess * guess / 2) / std::sqrt(2 * std::numbers::pi);
            guess -= ((std::erfc(-guess / std::numbers::sqrt2) / 2) - probability) / density;
        }
        quantiles[step] = guess;
    }
    return quantiles;
}

double normal(uint64_t random_bits) {
    static const std::array<double, quantile_count> quantiles = normal_quantiles();
    const size_t step = random_bits >> (64 - quantile_bits);
    const double within = static_cast<double>(static_cast<uint32_t>(random_bits)) * 0x1p-32;
    return quantiles[step] + (within * (quantiles[step + 1] - quantiles[step]));
}

template <typename Make>
void generate(Tensor& tensor, Make make) {
    constexpr int64_t batch = 1024;
    std::array<int64_t, batch> indices{};
    std::array<Bits, batch> values{};
    const int64_t count = element_count(tensor.shape);
    for (int64_t first = 0; first < count; first += batch) {
        const auto size = static_cast<size_t>(std::min(batch, count - first));
        std::iota(indices.begin(), indices.begin() + size, first);
        std::generate_n(values.begin(), size, std::ref(make));
        store_elements(tensor.bytes.data(), tensor.dtype, std::span(indices.data(), size), values.data());
    }
}

// Fills each element with fields of `bits` bits.
template <typename Make>
void generate_packed(Tensor& tensor, int bits, Make make) {
    generate(tensor, [&] {
        Bits word = 0;
        for (int shift = 0; shift < storage_bits(tensor.dtype); shift += bits) {
            word |= make() << shift;
        }
        return word;
    });
}

Bits metadata_nibble(DType operand, Random& random) {
    constexpr std::array<Bits, 6> ascending_pairs{0x4, 0xe, 0x8, 0x9, 0xc, 0xd};
    return ascending_pairs.at(random.below(storage_bits(operand) == 32 ? 2 : std::ssize(ascending_pairs)));
}

Bits scale(DType dtype, Random& random) {
    return from_double(std::exp2((static_cast<double>(random.below(32)) / 8) - 2), dtype);
}

// No value comes twice before all have come.
void generate_distinct(Tensor& tensor, int64_t limit, int64_t spacing, Random& random) {
    constexpr int64_t most_choices = int64_t{1} << 22;
    const int64_t choices =
        std::clamp<int64_t>(limit / spacing, 1, std::max(most_choices, element_count(tensor.shape)));
    std::vector<int64_t> deck(choices);
    std::iota(deck.begin(), deck.end(), 0);
    int64_t drawn = 0;
    generate(tensor, [&] {
        const int64_t top = drawn++ % choices;
        std::swap(deck[top], deck[top + random.below(choices - top)]);
        return static_cast<Bits>(deck[top] * spacing);
    });
}

// Ascending from 0 to the limit.
void generate_offsets(Tensor& tensor, int64_t limit, Random& random) {
    std::vector<int64_t> offsets(element_count(tensor.shape));
    std::ranges::generate(offsets, [&] { return random.below(limit + 1); });
    std::ranges::sort(offsets);
    for (int64_t index = 0; index < std::ssize(offsets); ++index) {
        const int64_t offset = index + 1 == std::ssize(offsets) ? limit : offsets[index];
        store_element(tensor.bytes.data(), tensor.dtype, index, index == 0 ? 0 : offset);
    }
}

void generate_integers(Tensor& tensor, const InputUse& use, Random& random) {
    const DType dtype = tensor.dtype;
    const auto highest = static_cast<int64_t>(std::min<Bits>(highest_of(dtype), INT32_MAX));
    const int64_t limit = std::clamp<int64_t>(use.limit, 1, highest + 1);
    if (use.is_offsets) {
        generate_offsets(tensor, std::min(limit, highest), random);
    } else if (use.kind == UseKind::store_index) {
        generate_distinct(tensor, limit, use.spacing, random);
    } else if (use.kind == UseKind::index) {
        generate(tensor, [&] { return static_cast<Bits>(random.below(limit)); });
    } else if (use.kind == UseKind::trip_count) {
        generate(tensor, [&] { return static_cast<Bits>(random.below(std::min(limit, highest) + 1)); });
    } else if (use.kind == UseKind::positive) {
        generate(tensor,
                 [&] { return static_cast<Bits>(1 + random.below(std::min(small_integer_limit, highest))); });
    } else if (use.kind == UseKind::bit_field || info(dtype).bits <= 8) {
        const Bits mask = dtype == DType::boolean ? 1 : ~Bits{0};
        generate(tensor, [&] { return random.next() & mask; });
    } else {
        const int64_t lowest = info(dtype).kind == NumberKind::signed_integer ? -small_integer_limit : 0;
        generate(tensor,
                 [&] { return static_cast<Bits>(lowest + random.below(small_integer_limit - lowest + 1)); });
    }
}

}  // namespace

Tensor seeded_tensor(std::string_view name, DType dtype, const Shape& shape, const InputUse& use,
                     uint64_t seed, double spread) {
    Tensor tensor = zeros(dtype, shape);
    Random random(seed, name);
    if (!use.is_read) {
        return tensor;
    }
    if (use.kind == UseKind::metadata && is_integer(dtype)) {
        generate_packed(tensor, 4, [&] { return metadata_nibble(use.dtype, random); });
    } else if (use.kind == UseKind::scale && is_integer(dtype)) {
        generate_packed(tensor, 8, [&] { return scale(use.dtype, random); });
    } else if (use.kind == UseKind::scale || dtype == DType::float8_e8m0) {
        generate(tensor, [&] { return scale(dtype, random); });
    } else if (!is_float(dtype)) {
        generate_integers(tensor, use, random);
    } else if (use.kind == UseKind::positive) {
        generate(tensor, [&] { return from_double(0.5 + std::fabs(normal(random.next())), dtype); });
    } else {
        generate(tensor, [&] { return from_double(spread * normal(random.next()), dtype); });
    }
    return tensor;
}

}  // namespace warpglass
