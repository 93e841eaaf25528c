// The first byte chooses one of the messages that either end reads.
#include <array>

#include "core/run/remote_messages.h"
#include "tests/fuzz/targets.h"

namespace warpglass::fuzz {
namespace {

// As the receiver would: each of these indexes a table or memory by what was sent.
void use(const Diagnostic& diagnostic) {
    ensure(!name_of(diagnostic.code).empty() && !name_of(diagnostic.severity).empty(), "a code has a name");
    render(diagnostic.message);
}

void use(const Tensor& tensor) {
    if (const int64_t count = element_count(tensor.shape); count > 0) {
        value_of(tensor, count - 1);
    }
}

void use(const std::vector<Tensor>& tensors) {
    std::ranges::for_each(tensors, [](const Tensor& tensor) { use(tensor); });
}

void use(const RunReport& run) {
    use(run.tensors);
    std::ranges::for_each(run.diagnostics, [](const Diagnostic& diagnostic) { use(diagnostic); });
    for (const TensorJudgement& judged : run.judgement.tensors) {
        ensure(judged.tensor < run.tensor_names.size(), "a judgement names a tensor");
        use(judged.expected);
        if (const int64_t count = element_count(run.tensors[judged.tensor].shape); count > 0) {
            ensure(judged.elements[count - 1] <= ElementVerdict::wrong, "each element has a verdict");
        }
    }
}

void use(const Machine& machine) {
    why_cannot_run(machine, Arch::sm_90a);
    if (machine.gpu) {
        peak_flops(*machine.gpu, DType::float16);
    }
}

template <typename Value>
void use(const Value& value) {
    if constexpr (requires { value.arch; }) {
        ensure(!name_of(value.arch).empty(), "a target has a name");
    }
}

template <typename Value>
std::string bytes_of(const Value& value) {
    wire::Bytes stream;
    wire::put(stream, value);
    return std::move(stream.text);
}

template <typename Value>
void read_as(std::string_view bytes) {
    wire::Bytes stream{std::string(bytes)};
    const auto value = wire::take<Value>(stream);
    use(value);
    wire::Bytes again(bytes_of(value));
    ensure(bytes_of(wire::take<Value>(again)) == again.text, "what is read can be sent and read again");
}

constexpr std::array readers{read_as<Diagnostic>,     read_as<std::vector<Tensor>>,
                             read_as<Machine>,        read_as<Job>,
                             read_as<RunReport>,      read_as<RunOptions>,
                             read_as<CompileOptions>, read_as<BuildRequest>,
                             read_as<Build>,          read_as<GpuRun>,
                             read_as<GpuTiming>,      read_as<PlainGemm>};

bool read(std::string_view bytes) {
    try {
        if (!bytes.empty()) {
            readers.at(static_cast<uint8_t>(bytes[0]) % readers.size())(bytes.substr(1));
        }
        return !bytes.empty();
    } catch (const wire::Malformed&) {
        return false;
    }
}

std::vector<std::string> seeds() {
    const Message message{"{0} {1}", {verbatim("a"), Message{"{0}", {verbatim("b")}}}};
    const Diagnostic diagnostic{.message = message,
                                .fixes = {{message, {{"K", "32"}}, {{{1, 1, 1, 2}, "x"}}}}};
    const std::vector<Tensor> tensors{zeros(DType::int4, {3, 5}), zeros(DType::float64, {2})};
    std::vector<std::string> messages{
        bytes_of(diagnostic),
        bytes_of(tensors),
        bytes_of(
            Machine{.gpu = Gpu{.name = "GPU", .compute_capability = 90}, .cublas = {.missing = message}}),
        bytes_of(Job{.cuda = "code", .calls = {{.name = "main", .tensors = {0}, .tensor_maps = {{}}}}}),
        bytes_of(RunReport{.diagnostics = {diagnostic},
                           .tensors = tensors,
                           .tensor_names = {"A", "B"},
                           .judgement = {.tensors = {{.tensor = 1,
                                                      .expected = tensors[1],
                                                      .elements = ElementVerdicts::none_judged(2)}}}}),
        bytes_of(RunOptions{.on = Place::sim, .inputs = {{"A", tensors[0]}}}),
        bytes_of(CompileOptions{.kernel = "main", .settings = {{"M", "1"}}}),
        bytes_of(BuildRequest{.cuda = "code"}),
        bytes_of(Build{.code = "code"}),
        bytes_of(GpuRun{}),
        bytes_of(GpuTiming{.baseline_note = message}),
        bytes_of(PlainGemm{}),
    };
    for (size_t kind = 0; kind < messages.size(); ++kind) {
        messages[kind].insert(0, 1, static_cast<char>(kind));
    }
    return messages;
}

}  // namespace

const Target protocol{read, seeds};

}  // namespace warpglass::fuzz
