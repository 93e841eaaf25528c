// Each synchronisation protocol that we emit gives exact integers on a GPU while scattered accesses delay its
// threads, and each of its fences and waits is needed: the same kernel is run again with one kind left out.
#include <gmock/gmock.h>

#include <algorithm>
#include <iostream>

#include "core/device/worker.h"
#include "core/ir/checked_build.h"
#include "core/ir/thread_walk.h"
#include "core/sim/simulator.h"
#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using thread::Statement;

// Which judges always notice that it is missing. docs/judges.md says why the others do not.
enum class SeenBy : uint8_t { both, simulator, gpu };

struct Omission {
    std::string name;
    std::function<void(thread::Kernel&)> apply;  // to the last launch
    SeenBy seen_by = SeenBy::both;
    bool may_hang = true;  // so it runs only with its waits bounded
};

struct Protocol {
    std::string name;
    std::string kernel;
    std::vector<Omission> omissions;
    Arch arch = Arch::sm_90a;
    int stages = 0;
    bool has_producer = true;
    std::vector<std::string> rules;  // that must have shaped it
    int steps = 32;
};

void PrintTo(const Protocol& protocol, std::ostream* out) {
    *out << protocol.name;
}

template <typename Node, typename Test>
auto without(Test test) {
    return [test](thread::Kernel& kernel) {
        thread::change_each_statement(kernel.body, [&](Statement& statement) {
            if (const auto* node = std::get_if<Node>(&statement.node); node != nullptr && test(*node)) {
                statement.node = thread::Step{};
            }
        });
    };
}

template <typename Node>
auto without() {
    return without<Node>([](const Node&) { return true; });
}

Omission no_fence(SeenBy seen_by = SeenBy::both) {
    return {"proxy fence", without<thread::ProxyFence>(), seen_by, false};
}

Omission no_wait_at(const std::string& barrier) {
    return {"wait at " + barrier, without<thread::MbarrierWait>([barrier](const thread::MbarrierWait& wait) {
                return wait.barrier.buffer->name.ends_with(barrier);
            })};
}

Omission no_wait_for(const std::string& name, thread::Queue queue, int least_pending = 0,
                     SeenBy seen_by = SeenBy::both) {
    return {"wait for " + name, without<thread::Wait>([=](const thread::Wait& wait) {
                return wait.queue == queue && wait.pending >= least_pending;
            }),
            seen_by, false};
}

// The first of the block's barriers publishes its mbarriers, if it has any, and stays.
Omission no_barrier(SeenBy seen_by = SeenBy::both) {
    return {"bar.sync",
            [](thread::Kernel& kernel) {
                for (Statement& statement : kernel.body) {
                    for (thread::Block* inner : thread::child_blocks(statement)) {
                        thread::Kernel part{.body = std::move(*inner)};
                        without<thread::Barrier>()(part);
                        *inner = std::move(part.body);
                    }
                }
            },
            seen_by};
}

// A stage is refilled for both blocks once one has released it.
void release_only_here(thread::Kernel& kernel) {
    thread::change_each_statement(kernel.body, [](Statement& statement) {
        if (auto* arrive = std::get_if<thread::MbarrierArrive>(&statement.node)) {
            arrive->peer = nullptr;
        }
    });
}

// The kernel still starts early.
void await_at_the_end(thread::Kernel& kernel) {
    without<thread::WaitForPreviousKernel>()(kernel);
    kernel.body.push_back({thread::WaitForPreviousKernel{}});
}

void relax_atomics(thread::Kernel& kernel) {
    thread::change_each_statement(kernel.body, [](Statement& statement) {
        if (auto* atomic = std::get_if<thread::Atomic>(&statement.node)) {
            atomic->order = MemoryOrder::relaxed;
        }
    });
}

std::vector<Protocol> protocols() {
    using thread::Queue;
    return {
        {"ProducerRing",
         "ring",
         {no_fence(), no_wait_at("full"), no_wait_at("empty")},
         Arch::sm_90a,
         1,
         true,
         {"producer"}},
        {"ProducerRingOfTwo", "ring", {no_fence()}, Arch::sm_90a, 2, true, {"producer"}},
        {"RingWithoutProducer",
         "ring",
         {no_fence(SeenBy::simulator), no_wait_at(""), no_barrier(SeenBy::simulator)},
         Arch::sm_90a,
         2,
         false},
        {"CpAsyncPipeline", "ring", {no_wait_for("cp.async", Queue::cp_async), no_barrier()}, Arch::sm_80, 2},
        {"RolesByHand", "roles", {no_fence(), no_wait_at("full"), no_wait_at("free")}},
        {"NamedBarriers", "named", {{"named barriers", without<thread::NamedBarrier>()}}},
        {"MulticastAndStores",
         "gemm",
         {{"arrival at the peer", release_only_here},
          no_wait_for("the previous wgmma", Queue::wgmma, 1, SeenBy::simulator),
          no_fence(),
          no_wait_for("TMA stores", Queue::tensor_store),
          no_barrier()},
         Arch::sm_90a,
         0,
         true,
         {"persistent", "multicast", "tensor-store", "overlap"}},
        {"DependentLaunch",
         "chain",
         {{"griddepcontrol.wait", await_at_the_end, SeenBy::gpu, false}},
         Arch::sm_90a,
         0,
         true,
         {"early-launch"},
         512},
        {"ReleaseAndAcquire", "relay", {{"memory order", relax_atomics, SeenBy::simulator}}},
    };
}

// The inputs repeat, so that a large product is cheap to work out.
constexpr int64_t period = 61;

int64_t input_at(char tensor, int64_t row, int64_t column) {
    const int64_t mixed = ((row % period * 7919) + (column * 104729) + tensor) % 1000003;
    return tensor == 'S' ? (mixed * (row + 1)) % 1009 : (mixed * mixed % 1009 % 3) - 1;
}

Tensor matrix(const Tensor& like, const std::function<int64_t(int64_t, int64_t)>& value_at,
              int64_t rows_apart) {
    Tensor tensor = zeros(like.dtype, like.shape);
    const int64_t columns = like.shape.back();
    const int64_t rows = element_count(like.shape) / columns;
    for (int64_t at = 0; at < std::min(rows, rows_apart) * columns; ++at) {
        store_element(tensor.bytes.data(), like.dtype, at,
                      from_integer(value_at(at / columns, at % columns), like.dtype));
    }
    const int64_t row_bytes = columns * storage_bits(like.dtype) / 8;
    for (int64_t row = rows_apart; row < rows; ++row) {
        std::copy_n(&tensor.bytes[(row - rows_apart) * row_bytes], row_bytes, &tensor.bytes[row * row_bytes]);
    }
    return tensor;
}

class Trial {
public:
    Trial(const Protocol& protocol, const std::string& noise, int blocks, int steps, int rows) {
        Subject subject = Subject::from("protocols.py", protocol.kernel, protocol.arch,
                                        {{"noise", "'" + noise + "'"},
                                         {"blocks", std::to_string(blocks)},
                                         {"steps", std::to_string(steps)},
                                         {"rows", std::to_string(rows)}});
        if (protocol.stages > 0) {
            subject.options.settings["stages"] = std::to_string(protocol.stages);
        }
        subject.options.rules.producer = protocol.has_producer;
        report = subject.compiled();
        if (report.plan) {
            bound_ = bind_plan(*report.plan, {});
            for (size_t index = 0; index < bound_.tensor_shapes.size(); ++index) {
                add_tensor(*report.plan->tensors[index], bound_.tensor_shapes[index], steps);
            }
        }
    }

    LaunchPlan plan(const Omission* omission = nullptr) const {
        LaunchPlan changed = report.plan.value();
        if (omission != nullptr) {
            omission->apply(changed.launches.back().variants.front().kernel);
        }
        return changed;
    }

    // These give what went wrong, or nothing.
    std::string on_simulator(const LaunchPlan& run, std::optional<std::vector<int64_t>> blocks) const {
        std::vector<Tensor> tensors = inputs_;
        const bool runs_all = !blocks;
        const Simulation simulation = simulate(run, bound_, tensors, {.blocks = std::move(blocks)});
        return simulation.diagnostics.empty() && runs_all ? wrong_results(tensors)
                                                          : all_messages(simulation.diagnostics);
    }

    std::string on_gpu(const LaunchPlan& run) const {
        constexpr int runs = 20;
        std::vector<Tensor> tensors = inputs_;
        Job job = make_job(run, bound_, emit_cuda(run, report.text));
        try {
            // Scattered updates end alike in any order, so every run must leave the same bits.
            job.runs = runs;
            const int differing = Worker().run(job, tensors).differing_runs;
            return wrong_results(tensors) +
                   (differing > 0 ? std::to_string(differing) + " later runs differ" : "");
        } catch (const UserError& error) {
            EXPECT_NE(error.diagnostic().code, Code::internal) << error.what();
            return std::string(name_of(error.diagnostic().code));
        }
    }

    Report report;

private:
    void add_tensor(const Buffer& buffer, const Shape& shape, int steps) {
        const std::string& name = buffer.name;
        const Tensor empty = zeros(buffer.dtype, shape);
        const auto given = [&](int64_t row, int64_t column) {
            return name == "Unit" ? int64_t{row == column} : input_at(name[0], row, column);
        };
        const bool repeats = name == "A" || name == "B";
        inputs_.push_back(repeats || name == "S" || name == "Unit"
                              ? matrix(empty, given, repeats ? period : shape[0])
                              : empty);
        std::map<std::pair<int64_t, int64_t>, int64_t> products;
        const auto result = [&](int64_t row, int64_t column) {
            const auto [sum, is_new] = products.try_emplace({row, name == "C" ? column % period : column});
            for (int64_t k = 0; is_new && k < steps * (name == "C" ? 16 : 1); ++k) {
                sum->second += name == "C" ? input_at('A', row, k) * input_at('B', column, k)
                                           : input_at('S', (k * 128) + row, column);
            }
            return sum->second;
        };
        if (name == "C" || name == "Seen") {
            expected_[inputs_.size() - 1] = matrix(empty, result, name == "C" ? period : 128);
        }
    }

    std::string wrong_results(const std::vector<Tensor>& tensors) const {
        std::string wrong;
        for (const auto& [index, expected] : expected_) {
            wrong += tensors[index].bytes == expected.bytes
                         ? ""
                         : report.plan->tensors[index]->name + " is wrong; ";
        }
        return wrong;
    }

    BoundPlan bound_;
    std::vector<Tensor> inputs_;
    std::map<size_t, Tensor> expected_;
};

class Protocols : public testing::TestWithParam<Protocol> {};

constexpr int many_blocks = 528;

TEST_P(Protocols, TheSimulatorNeedsEachFenceAndWait) {
    const bool is_persistent = std::ranges::count(GetParam().rules, "persistent") > 0;
    const Trial trial(GetParam(), "loads", is_persistent ? many_blocks : 2, is_persistent ? 32 : 4, 64);
    ASSERT_TRUE(trial.report.ok()) << all_messages(trial.report.diagnostics);
    const auto blocks =
        is_persistent ? std::optional<std::vector<int64_t>>({0, 1, 2, 3, 4, 5}) : std::nullopt;
    EXPECT_EQ(trial.on_simulator(trial.plan(), blocks), "");
    for (const Omission& omission : GetParam().omissions) {
        if (omission.seen_by != SeenBy::gpu) {
            EXPECT_THAT(trial.on_simulator(trial.plan(&omission), blocks), testing::HasSubstr(": error "))
                << omission.name;
        }
    }
}

TEST_P(Protocols, AGpuUnderLoadNeedsEachFenceAndWait) {
    if (const std::optional<Message> reason = why_cannot_run(find_machine(), GetParam().arch)) {
        GTEST_SKIP() << render(*reason);
    }
    constexpr int rows_past_the_cache = 1 << 19;
    std::vector<Omission> unseen = GetParam().omissions;
    // Noise makes the threads late, and without it the copies are.
    for (const std::string noise : {"nothing", "loads", "stores", "atomics"}) {
        const Trial trial(GetParam(), noise, many_blocks, GetParam().steps,
                          noise == "nothing" ? 1 : rows_past_the_cache);
        ASSERT_TRUE(trial.report.ok()) << all_messages(trial.report.diagnostics);
        std::vector<std::string> rules;
        for (const PathStep& step : trial.report.path) {
            rules.insert(rules.end(), step.rules.begin(), step.rules.end());
        }
        EXPECT_THAT(rules, testing::IsSupersetOf(GetParam().rules));
        ASSERT_EQ(trial.on_gpu(with_bounded_waits(trial.plan())), "") << noise;
        EXPECT_EQ(trial.on_gpu(trial.plan()), "") << noise;
        std::erase_if(unseen, [&](const Omission& omission) {
            const LaunchPlan plan = trial.plan(&omission);
            const std::string fault = trial.on_gpu(omission.may_hang ? with_bounded_waits(plan) : plan);
            std::cout << GetParam().name << " under " << noise << ", without " << omission.name << ": "
                      << (fault.empty() ? "right" : fault) << "\n";
            return !fault.empty();
        });
    }
    for (const Omission& omission : unseen) {
        EXPECT_EQ(omission.seen_by, SeenBy::simulator) << "nothing goes wrong without " << omission.name;
    }
}

INSTANTIATE_TEST_SUITE_P(Each, Protocols, testing::ValuesIn(protocols()),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace warpglass
