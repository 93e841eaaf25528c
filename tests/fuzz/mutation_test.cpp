// A quick, seeded slice of what the fuzzers do, and the same for a real worker.
#include <gmock/gmock.h>

#include <array>
#include <random>

#include "core/device/child_process.h"
#include "core/device/protocol.h"
#include "tests/fuzz/targets.h"

namespace warpglass::fuzz {
namespace {

class Mutator {
public:
    explicit Mutator(std::vector<std::string> seeds) : seeds_(std::move(seeds)) {}

    std::string next() {
        std::string bytes = seeds_[below(seeds_.size())];
        for (size_t changes = 1 + below(3); changes > 0 && !bytes.empty(); --changes) {
            change(bytes, below(bytes.size()));
        }
        return bytes;
    }

private:
    size_t below(size_t limit) { return random_() % limit; }

    void change(std::string& bytes, size_t at) {
        const std::string& donor = seeds_[below(seeds_.size())];
        switch (below(5)) {
        case 0:
            bytes[at] = static_cast<char>(below(256));
            break;
        case 1:
            bytes[at] = donor[below(donor.size())];
            break;
        case 2:
            bytes.erase(at, 1 + below(8));
            break;
        case 3:
            bytes.insert(at, donor, below(donor.size()), 1 + below(16));
            break;
        default:
            bytes.resize(at);
        }
    }

    std::vector<std::string> seeds_;
    std::mt19937 random_{1};
};

void mutate(const Target& target) {
    constexpr int rounds = 5000;
    for (const std::string& seed : target.seeds()) {
        EXPECT_TRUE(target.read(seed)) << seed;
    }
    Mutator mutator(target.seeds());
    int accepted = 0;
    for (int round = 0; round < rounds; ++round) {
        const std::string bytes = mutator.next();
        ASSERT_NO_THROW(accepted += target.read(bytes) ? 1 : 0) << testing::PrintToString(bytes);
    }
    // Both ways out must be well trodden, or the mutations prove little.
    EXPECT_GT(accepted, rounds / 50);
    EXPECT_LT(accepted, rounds / 2);
}

TEST(Mutations, OfPythonAreParsedOrRefused) {
    mutate(parser);
}

TEST(Mutations, OfNpyFilesAreReadOrRefused) {
    mutate(npy);
}

TEST(Mutations, OfMessagesAreReadOrRefused) {
    mutate(protocol);
}

TEST(Mutations, OfRequestsNeverCrashAWorker) {
    wire::Bytes run;
    wire::put(run, wire::Request::run);
    wire::put(run, Job{.calls = {{.name = "main", .tensors = {0}}}});
    wire::put(run, std::vector{zeros(DType::float16, {4, 4})});
    wire::Bytes simulate;
    wire::put(simulate, wire::Request::simulate);
    wire::put(simulate, std::string("short"));
    Mutator mutator({run.text, simulate.text});
    const std::vector<std::string> worker{"env", "WARPGLASS_DRIVER=/none", "WARPGLASS_NVRTC=/none",
                                          "WARPGLASS_CUBLAS=/none",
                                          sibling_program("warpglass-worker").value()};
    for (int round = 0; round < 100; ++round) {
        const std::string bytes = mutator.next();
        const ProgramResult result = run_program(worker, bytes, 60);
        ASSERT_LE(result.status, 1) << testing::PrintToString(bytes);
        ASSERT_THAT(result.output, testing::Not(testing::HasSubstr("fault of ours")));
    }
}

}  // namespace
}  // namespace warpglass::fuzz
