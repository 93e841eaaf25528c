// The inner loops of the reference's gemm, in double precision.
#pragma once

#include <cstddef>
#include <vector>

namespace warpglass::reference {

inline constexpr size_t slice_columns = 16;

// Row-major, with rows padded to whole column slices.
struct Matrix {
    size_t rows = 0;
    size_t columns = 0;
    size_t stride = 0;
    std::vector<double> values;

    Matrix() = default;
    Matrix(size_t row_count, size_t column_count)
        : rows(row_count),
          columns(column_count),
          stride((column_count + slice_columns - 1) / slice_columns * slice_columns),
          values(rows * stride) {}

    double& at(size_t row, size_t column) { return values[(row * stride) + column]; }
    double at(size_t row, size_t column) const { return values[(row * stride) + column]; }
};

// Each term that a target adds may be off by `per_term` of the leading bit of the largest partial sum, which
// is taken to be at least `floor`.
struct Accumulation {
    double per_term = 0;
    double floor = 0;
};

// sums += a @ b, with `errors` grown by what the accumulation may lose. Element (i, k) of `a` meets row
// b_rows[i * a.columns + k] of `b`, or row k if `b_rows` is empty.
void multiply_add(const Matrix& a, const std::vector<int>& b_rows, const Matrix& b, Accumulation accumulation,
                  Matrix& sums, Matrix& errors);

}  // namespace warpglass::reference
