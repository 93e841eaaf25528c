// A kernel under test: its text and options, and what the tests ask of it.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/run/run.h"

namespace warpglass {

// Keeps the bytes of a Target out of the names of tests.
inline std::ostream& operator<<(std::ostream& out, const Target& target) {
    return out << target.name;
}

using Inputs = std::map<std::string, Tensor>;
using Values = std::vector<double>;

std::string project_path(const std::string& relative);
std::string read_project_file(const std::string& relative);

struct Subject {
    std::string text;
    CompileOptions options;

    // From tests/end_to_end/kernels.
    static Subject from(const std::string& file, const std::string& kernel, Arch arch,
                        Settings settings = {});

    Report compiled() const { return compile(text, options); }
    Subject with(const Fix& fix) const;

    RunReport run(const Inputs& inputs = {}) const;
    RunReport simulate(const Inputs& inputs = {}) const;

    // Compiles, runs with no fault, and is judged right.
    testing::AssertionResult agrees(const Inputs& inputs = {}) const;
    testing::AssertionResult agrees_on_some_blocks() const;
    testing::AssertionResult gives(const Inputs& inputs, const std::string& output,
                                   const Values& expected) const;
};

bool has_nvrtc();
testing::AssertionResult assembles(const Report& report);

const Diagnostic* find_diagnostic(const std::vector<Diagnostic>& diagnostics, Code code, Severity severity);
std::string all_messages(const std::vector<Diagnostic>& diagnostics);
std::vector<std::string> instructions_of(const Report& report, const std::string& operation);

// Seeded integers from `low` to `high`, as float64.
Tensor integers(const Shape& shape, int seed, int low = -3, int high = 3);
Tensor tensor_of(const Shape& shape, const Values& values);
Values values_of(const Tensor& tensor);

// `a` (M, K) times the transpose of `b` (N, K).
Values product(const Tensor& a, const Tensor& b);

std::string in_quotes(DType dtype);

}  // namespace warpglass
