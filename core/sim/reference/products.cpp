#include "core/sim/reference/products.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace warpglass::reference {
namespace {

// Partial sums are bounded a chunk at a time, since an instruction adds its terms in any order.
constexpr size_t chunk_terms = 32;
constexpr size_t shallowest_instruction = 8;

constexpr int64_t exponent_mask = int64_t{0x7ff} << 52;

constexpr size_t vector_width = 4;
constexpr size_t slice_vectors = slice_columns / vector_width;
using Doubles = double __attribute__((vector_size(vector_width * sizeof(double))));
using Words = int64_t __attribute__((vector_size(vector_width * sizeof(double))));

struct Row {
    const double* a;
    const int* b_rows;  // or null
    size_t terms;
    double* sums;
    double* errors;
};

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
__attribute__((target_clones("avx2", "default")))
#endif
void multiply_row_by_slice(const Row& row, const double* slice, Accumulation accumulation) {
    for (size_t first = 0; first < row.terms; first += chunk_terms) {
        const size_t end = std::min(first + chunk_terms, row.terms);
        std::array<Doubles, slice_vectors> dots{};
        std::array<Doubles, slice_vectors> sizes{};
        for (size_t term = first; term < end; ++term) {
            const double* b = slice + (slice_columns * (row.b_rows == nullptr ? term : row.b_rows[term]));
#pragma GCC unroll 4
            for (size_t part = 0; part < slice_vectors; ++part) {
                Doubles product;
                std::memcpy(&product, b + (part * vector_width), sizeof product);
                product *= row.a[term];
                dots[part] += product;
                sizes[part] += reinterpret_cast<Doubles>(reinterpret_cast<Words>(product) & INT64_MAX);
            }
        }
        const double growth =
            accumulation.per_term * static_cast<double>(std::max(end - first, shallowest_instruction));
#pragma GCC unroll 4
        for (size_t part = 0; part < slice_vectors; ++part) {
            Doubles sum;
            Doubles error;
            std::memcpy(&sum, row.sums + (part * vector_width), sizeof sum);
            std::memcpy(&error, row.errors + (part * vector_width), sizeof error);
            // Adding all terms of one sign first goes furthest, with the old sum or without.
            const Doubles half = dots[part] / 2;
            const auto with = reinterpret_cast<Doubles>(reinterpret_cast<Words>(sum + half) & INT64_MAX);
            const auto without = reinterpret_cast<Doubles>(reinterpret_cast<Words>(half) & INT64_MAX);
            const Doubles peak =
                (with > without ? with : without) + (sizes[part] / 2) + error + accumulation.floor;
            error += growth * reinterpret_cast<Doubles>(reinterpret_cast<Words>(peak) & exponent_mask);
            sum += dots[part];
            std::memcpy(row.sums + (part * vector_width), &sum, sizeof sum);
            std::memcpy(row.errors + (part * vector_width), &error, sizeof error);
        }
    }
}

}  // namespace

void multiply_add(const Matrix& a, const std::vector<int>& b_rows, const Matrix& b, Accumulation accumulation,
                  Matrix& sums, Matrix& errors) {
    std::vector<double> slice(b.rows * slice_columns);
    for (size_t column = 0; column < b.columns; column += slice_columns) {
        for (size_t row = 0; row < b.rows; ++row) {
            std::copy_n(&b.values[(row * b.stride) + column], slice_columns, &slice[row * slice_columns]);
        }
        for (size_t row = 0; row < a.rows; ++row) {
            multiply_row_by_slice({.a = a.values.data() + (row * a.stride),
                                   .b_rows = b_rows.empty() ? nullptr : &b_rows[row * a.columns],
                                   .terms = a.columns,
                                   .sums = &sums.at(row, column),
                                   .errors = &errors.at(row, column)},
                                  slice.data(), accumulation);
        }
    }
}

}  // namespace warpglass::reference
