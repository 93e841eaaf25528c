#include "core/eval/interpreter.h"

#include <pthread.h>

#include <algorithm>
#include <cctype>
#include <exception>
#include <new>

#include "core/eval/device/builder.h"
#include "core/eval/kernels/parameters.h"

namespace warpglass::eval {
namespace {

constexpr int max_expression_nodes = 4000;
constexpr size_t max_remarks = 200;

// Edits between two names; swapping neighbours is one, and case is free.
size_t edit_distance(std::string_view first, std::string_view second) {
    const auto alike = [&](size_t i, size_t j) {
        return std::tolower(static_cast<unsigned char>(first[i])) ==
               std::tolower(static_cast<unsigned char>(second[j]));
    };
    std::vector<std::vector<size_t>> cost(first.size() + 1, std::vector<size_t>(second.size() + 1));
    for (size_t i = 0; i <= first.size(); ++i) {
        for (size_t j = 0; j <= second.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = std::min(
                {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (alike(i - 1, j - 1) ? 0 : 1)});
            if (i > 1 && j > 1 && alike(i - 1, j - 2) && alike(i - 2, j - 1)) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost.back().back();
}

}  // namespace

void on_own_stack(const std::function<void()>& work) {
    struct Job {
        const std::function<void()>& work;
        std::exception_ptr failure;
    } job{work};
    const auto start = [](void* argument) -> void* {
        Job& started = *static_cast<Job*>(argument);
        try {
            started.work();
        } catch (...) {
            started.failure = std::current_exception();
        }
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread{};
    const int status = pthread_create(&thread, &attributes, start, &job);
    pthread_attr_destroy(&attributes);
    if (status != 0) {
        throw std::bad_alloc();
    }
    pthread_join(thread, nullptr);
    if (job.failure) {
        std::rethrow_exception(job.failure);
    }
}

Interpreter::Interpreter(const FrontEndOptions& front_end_options)
    : options(front_end_options),
      builder(std::make_unique<Builder>(*this)),
      parameters(std::make_unique<Parameters>(*this)),
      stack_top_(reinterpret_cast<uintptr_t>(__builtin_frame_address(0))) {}

Interpreter::~Interpreter() = default;

Value Interpreter::text(std::string text) {
    reserve(text.size());
    return make(Text{std::move(text)});
}

Value Interpreter::sequence(Flavour flavour, Values items) {
    reserve(items.size() * sizeof(Value));
    return make(Sequence{flavour, std::move(items)});
}

int Interpreter::control() const {
    return builder->control();
}

Value Interpreter::symbolic(Expr expr) {
    if (expr->size > max_expression_nodes) {
        fail(Code::limit,
             say("This expression has more than {0} operations. Build it in a loop on the device.",
                 max_expression_nodes));
    }
    reserve(sizeof(ExprNode));
    const Expr element = expr->kind == ExprKind::load ? expr : nullptr;
    return make(Symbolic{std::move(expr), element});
}

Value Interpreter::unknown(std::string name) {
    reserve(name.size());
    return make(Opaque{.name = std::move(name)});
}

Value Interpreter::unknown(const UserError& cause) {
    // Not counted, so that a limit can be recorded too. Each one cost a step.
    const Temporarily<size_t> free(heap_bytes_, 0);
    return make(Opaque{.name = "...", .cause = std::make_shared<Diagnostic>(cause.diagnostic())});
}

void Interpreter::step(int64_t count) {
    steps_left -= std::min(count, max_steps + 1);
    if (steps_left < 0) {
        fail(Code::limit,
             say("Evaluation takes more than {0} steps. Look for a loop that does not end.", max_steps));
    }
    if (stack_top_ - reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) > stack_bytes / 2) {
        fail(Code::limit, say("Calls and expressions are nested too deeply here. Use a loop."));
    }
    if (++ticks_ % 4096 == 0) {
        options.progress.stop_if_cancelled();
    }
}

void Interpreter::reserve(size_t bytes) {
    if (bytes > max_heap_bytes - heap_bytes_) {
        fail(Code::limit, say("Evaluation needs more than {0} MiB of memory. Make this value smaller.",
                              max_heap_bytes >> 20U));
    }
    heap_bytes_ += bytes;
}

void Interpreter::reserve_values(int64_t count) {
    reserve(static_cast<size_t>(saturating_multiply(std::max<int64_t>(count, 0), sizeof(Value))));
}

void Interpreter::at(const Node& node) {
    span = span_of(node);
}

Span Interpreter::span_of(const Node& node) const {
    const Module& module = *frame->module;
    Span place = module.is_main ? node.span : span;
    if (module.file != 0) {
        place.imported = {module.file, node.span.line, node.span.column, node.span.end_line,
                          node.span.end_column};
    }
    return place;
}

void Interpreter::fail(Message message) const {
    refuse(Code::evaluation, span, std::move(message));
}

void Interpreter::fail(Code code, Message message, std::vector<Fix> fixes) const {
    refuse(code, span, std::move(message), std::move(fixes));
}

void Interpreter::remark(Severity severity, Code code, Message message) {
    const auto repeats = [&](const Diagnostic& said) { return said.span == span && said.message == message; };
    if (!surveying && diagnostics.size() < max_remarks &&
        std::none_of(diagnostics.begin(), diagnostics.end(), repeats)) {
        diagnostics.push_back({severity, code, span, std::move(message)});
    }
}

Value Interpreter::tolerate(const std::function<Value()>& compute) {
    constexpr int cost_of_an_error = 50;
    try {
        return compute();
    } catch (const UserError& error) {
        if (error.diagnostic().code == Code::limit) {
            throw;
        }
        step(cost_of_an_error);
        return unknown(error);
    }
}

std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates) {
    constexpr size_t longest = 64;
    std::string nearest;
    size_t best = std::min<size_t>(name.size() / 3, 2) + 1;
    for (const std::string& candidate : candidates) {
        const size_t distance =
            std::max(name.size(), candidate.size()) > longest ? best : edit_distance(name, candidate);
        if (distance < best) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

}  // namespace warpglass::eval
