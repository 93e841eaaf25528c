// Runs the probes on a GPU: the catalogue's rows and the other statements against the simulator, and the
// emitted arithmetic against arithmetic.h. Skipped where no GPU can run the target.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "core/atlas/row_probes.h"
#include "core/device/worker.h"
#include "core/sim/simulator.h"
#include "core/support/parallel.h"
#include "tests/probes/scalar_probes.h"
#include "tests/probes/statement_probes.h"

namespace warpglass::probes {
namespace {

using Faults = std::vector<std::string>;

constexpr size_t probes_per_batch = 24;
constexpr size_t faults_shown = 12;

// Nearly all the time goes to NVRTC, of which each thread's worker has its own.
Faults check_each(size_t count, const std::function<Faults(size_t)>& check) {
    std::vector<Faults> found(count);
    in_parallel(count, std::min(usable_cores(), 12), [&](size_t index) {
        try {
            found[index] = check(index);
        } catch (const std::exception& error) {
            found[index] = {error.what()};
        }
    });
    Faults all;
    for (const Faults& faults : found) {
        all.insert(all.end(), faults.begin(), faults.end());
    }
    return all;
}

// The first faults in full, and the first line of the next.
void expect_none(const Faults& faults) {
    std::string text;
    for (size_t index = 0; index < std::min(faults.size(), 5 * faults_shown); ++index) {
        const std::string& fault = faults[index];
        text += (index < faults_shown ? fault : fault.substr(0, fault.find('\n'))) + "\n";
    }
    EXPECT_EQ(faults.size(), 0U) << text;
}

std::vector<Tensor> run_on_gpu(const Batch& batch) {
    std::vector<Tensor> tensors = batch.tensors;
    Worker().run(make_job(batch.plan, bind_plan(batch.plan, {}), emit_cuda(batch.plan, "")), tensors);
    return tensors;
}

// Names the wrong rows and columns of the result, which for a row's probe are threads and slots.
std::string difference(const Tensor& gpu, const Tensor& simulator) {
    const int64_t columns = gpu.shape.back();
    std::vector<bool> wrong_rows(element_count(gpu.shape) / columns);
    std::vector<bool> wrong_columns(columns);
    std::string examples;
    int wrong = 0;
    for (int64_t index = 0; index < element_count(gpu.shape); ++index) {
        const double got = to_double(load_element(gpu.bytes.data(), gpu.dtype, index), gpu.dtype);
        const double wanted = to_double(load_element(simulator.bytes.data(), gpu.dtype, index), gpu.dtype);
        if (got != wanted) {
            wrong_rows[index / columns] = wrong_columns[index % columns] = true;
            examples += ++wrong <= 4 ? fmt::format(" [{}, {}] is {}, not {};", index / columns,
                                                   index % columns, got, wanted)
                                     : "";
        }
    }
    const auto picture = [](const std::vector<bool>& marks) {
        std::string text;
        for (size_t index = 0; index < std::min<size_t>(marks.size(), 64); ++index) {
            text += marks[index] ? 'X' : '.';
        }
        return text;
    };
    return wrong == 0
               ? ""
               : fmt::format("{} of {} differ from the simulator\n {}\n  rows    {}\n  columns {}", wrong,
                             element_count(gpu.shape), examples, picture(wrong_rows), picture(wrong_columns));
}

Faults compare(std::span<const Probe> probes, Arch arch) {
    Batch batch = batch_of(probes, arch);
    const std::vector<Tensor> from_gpu = run_on_gpu(batch);
    Faults faults;
    for (const Diagnostic& diagnostic :
         simulate(batch.plan, bind_plan(batch.plan, {}), batch.tensors, {}).diagnostics) {
        faults.push_back(
            fmt::format("{}, or a later one: {}", probes.front().title, render(diagnostic.message)));
    }
    for (size_t index = 0; index < probes.size(); ++index) {
        const size_t result = batch.results[index];
        if (const std::string text = difference(from_gpu[result], batch.tensors[result]); !text.empty()) {
            faults.push_back(probes[index].title + ": " + text);
        }
    }
    return faults;
}

// A batch that faults is run again one probe at a time, to name the probe.
void expect_agreement(size_t count, Arch arch, const std::function<Probe(size_t)>& make_probe) {
    ASSERT_GT(count, 0U);
    std::atomic<int> searches = 0;
    expect_none(check_each((count + probes_per_batch - 1) / probes_per_batch, [&](size_t batch) {
        std::vector<Probe> probes;
        for (size_t index = batch * probes_per_batch; index < std::min(count, (batch + 1) * probes_per_batch);
             ++index) {
            probes.push_back(make_probe(index));
        }
        try {
            return compare(probes, arch);
        } catch (const UserError& batch_error) {
            for (size_t index = 0, limit = ++searches <= 3 ? probes.size() : 0; index < limit; ++index) {
                try {
                    compare({&probes[index], 1}, arch);
                } catch (const UserError& error) {
                    return Faults{probes[index].title + ": " + error.what()};
                }
            }
            return Faults{probes.front().title + ", or a later one: " + batch_error.what()};
        }
    }));
    fmt::print("{} probes for {}\n", count, name_of(arch));
}

// The older targets run through their PTX. They have the conversions and atomics that are done in software,
// and sm_80 its own way to wait on an mbarrier.
class OnGpu : public testing::TestWithParam<Arch> {
protected:
    void SetUp() override {
        if (const std::optional<Message> reason = why_cannot_run(find_machine(), GetParam())) {
            GTEST_SKIP() << render(*reason);
        }
    }
};

// The forms of a wgmma rotate through its widths, and each is taken at one width by one row of each type.
TEST_P(OnGpu, EveryRowAgreesWithTheSimulator) {
    std::vector<std::pair<const Instruction*, Form>> cases;
    for (const Instruction& row : catalogue()) {
        if (!row.runs_on(GetParam())) {
            continue;
        }
        const std::vector<Form> forms = forms_of(row);
        const bool takes_all = row.n == 80 && row.selectable && row.a.dtype == row.b.dtype;
        for (size_t index = 0; index < (takes_all ? forms.size() : 1); ++index) {
            cases.emplace_back(&row, forms[takes_all ? index : cases.size() % forms.size()]);
        }
    }
    expect_agreement(cases.size(), GetParam(),
                     [&](size_t index) { return row_probe(*cases[index].first, cases[index].second); });
}

TEST_P(OnGpu, EveryStatementAgreesWithTheSimulator) {
    const std::vector<Probe> probes = statement_probes(target_of(GetParam()));
    expect_agreement(probes.size(), GetParam(), [&](size_t index) { return probes[index]; });
}

TEST_P(OnGpu, EveryOperationAndCastComputesWhatIsDefined) {
    expect_none(check_each(all_dtypes().size(), [arch = GetParam()](size_t index) {
        const ScalarProbe scalar = scalar_probe(all_dtypes()[index].dtype);
        return wrong_cases(scalar, run_on_gpu(batch_of({&scalar.probe, 1}, arch)).back());
    }));
}

TEST_P(OnGpu, ACheckedBuildEndsAHangAndNamesItsLine) {
    const bool on_barrier = target_of(GetParam()).has_mbarrier;
    const Probe probe = hanging_probe(on_barrier);
    try {
        run_on_gpu(batch_of({&probe, 1}, GetParam()));
        ADD_FAILURE() << "the kernel ended without a report";
    } catch (const UserError& error) {
        EXPECT_EQ(error.diagnostic().code, on_barrier ? Code::deadlock : Code::timeout) << error.what();
        EXPECT_EQ(error.diagnostic().span.line, 7) << error.what();
    }
}

INSTANTIATE_TEST_SUITE_P(Targets, OnGpu, testing::Values(Arch::sm_90a, Arch::sm_80, Arch::sm_75),
                         [](const auto& test) { return std::string(name_of(test.param)); });

}  // namespace
}  // namespace warpglass::probes
