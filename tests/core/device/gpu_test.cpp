// The worker's use of the driver and of cuBLAS, against the stand-in in tests/fake_gpu.
#include <gmock/gmock.h>

#include "core/device/worker.h"

namespace warpglass {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view stand_in = WARPGLASS_FAKE_GPU;

std::vector<std::string> launcher(const std::string& setting = "FAKE_GPU_CAPABILITY=90") {
    const std::string path(stand_in);
    return {"env", "WARPGLASS_DRIVER=" + path, "WARPGLASS_CUBLAS=" + path, "WARPGLASS_NO_CACHE=1", setting};
}

// NVRTC is the real one. The stand-in goes by the call's name, and ignores the code.
Job job_of(const std::string& name) {
    return {.cuda = "extern \"C\" __global__ void any() {}",
            .calls = {{.name = name, .span = {.line = 7}, .threads = 32, .tensors = {0}}},
            .tensor_names = {"out"}};
}

std::vector<int64_t> integers_of(const Tensor& tensor, int64_t first, int64_t count) {
    std::vector<int64_t> values;
    for (int64_t index = first; index < first + count; ++index) {
        values.push_back(static_cast<int64_t>(element_of(tensor, index)));
    }
    return values;
}

class StandIn : public testing::Test {
protected:
    void SetUp() override {
        if (stand_in.empty() || worker_.machine().nvrtc.missing) {
            GTEST_SKIP() << "needs the CUDA toolkit's headers and NVRTC";
        }
    }

    Diagnostic failure_of(const Job& job) {
        try {
            worker_.run(job, tensors_);
        } catch (const UserError& error) {
            return error.diagnostic();
        }
        return {.message = verbatim("no failure")};
    }

    // The plan's tensors and scalars are in another order than the kernel's.
    Tensor echo(Arch arch, DType dtype, const Shape& shape, const Shape& box, int swizzle_bytes) {
        const Var rows = make_variable("rows", DType::int32);
        const Var wide = make_variable("wide", DType::int64);
        const Var shift = make_variable("shift", DType::int32);
        Buffer source{.name = "source", .dtype = dtype, .shape = {use(rows)}};
        std::transform(shape.begin() + 1, shape.end(), std::back_inserter(source.shape),
                       [](int64_t extent) { return integer(extent); });
        const auto mapped = std::make_shared<Buffer>(source);
        const auto out =
            std::make_shared<Buffer>(Buffer{.name = "out", .dtype = DType::int64, .shape = {integer(20)}});
        const thread::Kernel kernel{.name = "echo",
                                    .threads = 384,
                                    .tensors = {out, mapped},
                                    .scalars = {shift, wide},
                                    .tensor_maps = {{mapped, box, swizzle_bytes}},
                                    .shared_bytes = 200000};
        const LaunchPlan plan{
            arch, {mapped, out}, {wide, rows, shift}, {{.variants = {{}, {.kernel = kernel}}}}};
        const BoundPlan bound{.scalars = {{"rows", shape[0]}, {"shift", -5}, {"wide", int64_t{1} << 40}},
                              .launches = {{.variant = 1, .grid = {4, 3, 2}}}};
        tensors_ = {zeros(dtype, shape), zeros(DType::int64, {20})};
        worker_.run(make_job(plan, bound, {.text = job_of("").cuda}), tensors_);
        return tensors_[1];
    }

    Worker worker_{launcher()};
    std::vector<Tensor> tensors_{zeros(DType::int32, {1})};
};

TEST_F(StandIn, DescribesTheGpu) {
    const Machine machine = worker_.machine();
    ASSERT_TRUE(machine.gpu);
    EXPECT_EQ(machine.gpu->name, "Stand-in GPU");
    EXPECT_EQ(machine.driver.version, "13.0");
    EXPECT_EQ(best_arch(*machine.gpu), Arch::sm_90a);
    EXPECT_EQ(machine.gpu->memory_bytes, int64_t{80} << 30);
    EXPECT_EQ(machine.gpu->cache_bytes, 512);
    EXPECT_DOUBLE_EQ(machine.gpu->peak_bytes_per_second, 3.2e12);
    EXPECT_DOUBLE_EQ(peak_flops(*machine.gpu, DType::float16), 100 * 4096 * 2e9);
    EXPECT_DOUBLE_EQ(peak_flops(*machine.gpu, DType::int8), 2 * 100 * 4096 * 2e9);
}

// The stand-in has 100 multiprocessors of 1024 threads, of which 96 pair up.
TEST_F(StandIn, LaunchesTheBlocksThatFitAndReturnsWhatTheyPrint) {
    const auto printed = [&](int64_t work_items, bool persistent, int cluster_size, bool overlaps) {
        Job job = job_of("print_launch");
        KernelCall& call = job.calls.front();
        call.threads = 512;
        call.grid = {work_items, 1, 1};
        call.cluster_size = cluster_size;
        call.persistent = persistent;
        call.overlaps_earlier = overlaps;
        call.prints = true;
        job.runs = 2;
        return worker_.run(job, tensors_).printed;
    };
    EXPECT_THAT(printed(1000, false, 1, false), ElementsAre("1000 blocks", "in turn"));
    EXPECT_THAT(printed(1000, true, 1, true), ElementsAre("200 blocks", "early"));
    EXPECT_THAT(printed(1000, true, 2, false), ElementsAre("192 blocks", "in turn"));
    EXPECT_THAT(printed(6, true, 2, false), ElementsAre("6 blocks", "in turn"));
}

TEST_F(StandIn, PassesArgumentsInTheKernelsOrder) {
    const Tensor seen = echo(Arch::sm_90a, DType::float16, {5, 6, 72}, {1, 4, 64}, 128);
    EXPECT_THAT(integers_of(seen, 0, 9), ElementsAre(0, 4, 3, 2, 384, 200000, -5, int64_t{1} << 40, 1));
    // Element bytes, swizzle and rank; then extents, box and strides, each from the innermost axis.
    EXPECT_THAT(integers_of(seen, 9, 11), ElementsAre(2, 128, 3, 72, 6, 5, 64, 4, 1, 144, 864));
}

TEST_F(StandIn, MapsEveryWidthAndSwizzle) {
    const auto map = [&](DType dtype, int64_t box, int swizzle) {
        return integers_of(echo(Arch::sm_90a, dtype, {3, 128}, {2, box}, swizzle), 9, 11);
    };
    EXPECT_THAT(map(DType::int4, 64, 32), ElementsAre(1, 32, 2, 64, 3, 0, 32, 2, 0, 64, 0));
    EXPECT_THAT(map(DType::float32, 16, 64), ElementsAre(4, 64, 2, 128, 3, 0, 16, 2, 0, 512, 0));
    EXPECT_THAT(map(DType::float64, 32, 0), ElementsAre(8, 0, 2, 128, 3, 0, 32, 2, 0, 1024, 0));
}

TEST_F(StandIn, AnEmptyTensorGetsNoMap) {
    const Tensor seen = echo(Arch::sm_90a, DType::float16, {0, 64}, {8, 64}, 128);
    EXPECT_EQ(integers_of(seen, 4, 1)[0], 384);
    EXPECT_THAT(integers_of(seen, 8, 12), testing::Each(0));
}

TEST_F(StandIn, AnOlderTargetRunsThroughItsPtx) {
    EXPECT_EQ(element_of(echo(Arch::sm_80, DType::int8, {1, 16}, {1, 16}, 0), 0), 1);
}

TEST_F(StandIn, ANewerTargetIsRefusedWithTheOneToUse) {
    Job job = job_of("add_one");
    job.arch = Arch::sm_120a;
    const Diagnostic found = failure_of(job);
    EXPECT_EQ(found.code, Code::missing_tool);
    EXPECT_THAT(render(found.message), HasSubstr("cannot run code for sm_120a. Choose the target sm_90a"));
}

TEST_F(StandIn, TooMuchSharedMemoryIsRefused) {
    Job job = job_of("add_one");
    job.calls[0].shared_bytes = 232449;
    EXPECT_EQ(failure_of(job).code, Code::resources);
}

TEST_F(StandIn, CallsRunInOrderOnTheSameTensors) {
    Job job = job_of("add_one");
    job.calls.push_back(job.calls[0]);
    worker_.run(job, tensors_);
    EXPECT_EQ(element_of(tensors_[0], 0), 2);
}

TEST_F(StandIn, RepeatedRunsStartAfreshAndAreCompared) {
    Job job = job_of("flicker");
    job.runs = 10;
    EXPECT_EQ(worker_.run(job, tensors_).differing_runs, 3);
    EXPECT_EQ(element_of(tensors_[0], 0), 1);
}

TEST_F(StandIn, AnExpiredWatchNamesItsSite) {
    Job job = job_of("add_one");
    job.calls.push_back(job_of("expire").calls[0]);
    job.calls[1].watch_sites = {{{.line = 11}, ""}, {{.line = 12}, "full"}};
    job.calls[1].scalars = {1};
    const Diagnostic wait = failure_of(job);
    EXPECT_EQ(wait.code, Code::deadlock);
    EXPECT_EQ(wait.span.line, 12);
    EXPECT_THAT(render(wait.message), HasSubstr("Thread 130 waits here for phase 1 of barrier `full`[2]"));

    job.calls[1].scalars = {0};
    const Diagnostic loop = failure_of(job);
    EXPECT_EQ(loop.code, Code::timeout);
    EXPECT_EQ(loop.span.line, 11);
}

struct Mishap {
    std::string kernel;
    Code code;
    int line;
    std::string words;
};

TEST_F(StandIn, AMishapCostsOneWorker) {
    for (const Mishap& mishap : {Mishap{"fault", Code::device_fault, 7, "MISALIGNED_ADDRESS"},
                                 Mishap{"hang", Code::timeout, 7, "did not end within 0.05 s"},
                                 Mishap{"overrun", Code::out_of_bounds, 7, "outside the tensor `out`"},
                                 Mishap{"crash", Code::missing_tool, 0, "lost (status 9)"}}) {
        Job job = job_of(mishap.kernel);
        job.limit_seconds = 0.05;
        const Diagnostic found = failure_of(job);
        EXPECT_EQ(found.code, mishap.code);
        EXPECT_EQ(found.span.line, mishap.line);
        EXPECT_THAT(render(found.message), HasSubstr(mishap.words));
    }
    worker_.run(job_of("add_one"), tensors_);
    EXPECT_EQ(element_of(tensors_[0], 0), 1);
}

TEST_F(StandIn, CancelEndsAHungRun) {
    int polls = 0;
    Worker worker(launcher(), {.cancelled = [&] { return ++polls > 20; }});
    EXPECT_THROW(worker.run(job_of("hang"), tensors_), Cancelled);
}

// Tensors a, b and c, with c already their product: the stand-in's kernel leaves it so.
std::vector<Tensor> product(const PlainGemm& gemm) {
    std::vector tensors{zeros(DType::float32, {gemm.m * gemm.k}), zeros(DType::float32, {gemm.k * gemm.n}),
                        zeros(DType::float32, {gemm.m, gemm.n})};
    const auto set = [&](size_t tensor, int64_t index, int64_t value) {
        store_element(tensors[tensor].bytes.data(), DType::float32, index,
                      from_integer(value, DType::float32));
    };
    for (int64_t row = 0; row < gemm.m; ++row) {
        for (int64_t column = 0; column < gemm.n; ++column) {
            int64_t sum = 0;
            for (int64_t depth = 0; depth < gemm.k; ++depth) {
                const int64_t a = (3 * row + depth * depth) % 7 - 3;
                const int64_t b = (5 * depth + column * column) % 11 - 5;
                set(gemm.a, gemm.transpose_a ? depth * gemm.m + row : row * gemm.k + depth, a);
                set(gemm.b, gemm.transpose_b ? column * gemm.k + depth : depth * gemm.n + column, b);
                sum += a * b;
            }
            set(gemm.c, row * gemm.n + column, sum);
        }
    }
    return tensors;
}

constexpr PlainGemm small_gemm{.a = 0, .b = 1, .c = 2, .m = 3, .n = 5, .k = 4};

TEST_F(StandIn, TheBaselineDoesTheSameJobWithItsFastestKernel) {
    for (const int transposes : {0, 1, 2, 3}) {
        PlainGemm gemm = small_gemm;
        gemm.transpose_a = transposes % 2 == 1;
        gemm.transpose_b = transposes / 2 == 1;
        tensors_ = product(gemm);
        const GpuTiming timing = worker_.time(job_of("idle"), tensors_, gemm);
        EXPECT_EQ(render(timing.baseline_note.value_or(Message{})), "") << transposes;
        EXPECT_EQ(timing.baseline, "cuBLAS");
        EXPECT_NEAR(timing.seconds, 100e-6, 1e-9);
        EXPECT_NEAR(timing.baseline_seconds, 80e-6, 1e-9);
        EXPECT_EQ(tensors_[2].bytes, product(gemm)[2].bytes);
    }
}

TEST_F(StandIn, ABaselineWithAnotherResultSaysSo) {
    tensors_ = product(small_gemm);
    PlainGemm other = small_gemm;
    other.transpose_b = true;
    const GpuTiming timing = worker_.time(job_of("idle"), tensors_, other);
    EXPECT_THAT(render(timing.baseline_note.value_or(Message{})), HasSubstr("differs"));
    other.same_result = false;
    EXPECT_FALSE(worker_.time(job_of("idle"), tensors_, other).baseline_note);
}

TEST_F(StandIn, TimingGoesOnWithoutABaseline) {
    for (const DType dtype : {DType::int4, DType::float8_e5m2}) {
        tensors_ = {zeros(dtype, {3, 4}), zeros(dtype, {4, 5}), zeros(DType::float32, {3, 5})};
        const GpuTiming timing = worker_.time(job_of("idle"), tensors_, small_gemm);
        EXPECT_EQ(timing.baseline, "");
        EXPECT_THAT(render(timing.baseline_note.value_or(Message{})), HasSubstr(name_of(dtype)));
        EXPECT_NEAR(timing.seconds, 100e-6, 1e-9);
    }
}

TEST_F(StandIn, AKernelThatBuildsOnItsResultIsRestoredOutsideTheTiming) {
    for (const char* setting : {"FAKE_GPU_CAPABILITY=90", "FAKE_GPU_NO_GRAPHS=1"}) {
        tensors_ = {zeros(DType::int32, {1})};
        EXPECT_NEAR(Worker(launcher(setting)).time(job_of("add_one"), tensors_, {}).seconds, 100e-6, 1e-9);
        EXPECT_EQ(element_of(tensors_[0], 0), 1);
    }
}

TEST(Machine, AnArchitectureSpecificTargetRunsOnlyOnItsOwnGeneration) {
    const auto best = [](int capability) { return best_arch({.compute_capability = capability}); };
    EXPECT_EQ(best(70), std::nullopt);
    EXPECT_EQ(best(87), Arch::sm_86);
    EXPECT_EQ(best(103), Arch::sm_89);
    EXPECT_EQ(best(120), Arch::sm_120a);
    const Machine blackwell{.gpu = Gpu{.compute_capability = 100}};
    EXPECT_TRUE(why_cannot_run(blackwell, Arch::sm_90a));
    EXPECT_FALSE(why_cannot_run(blackwell, Arch::sm_80));
}

}  // namespace
}  // namespace warpglass
