// Embedded C: its source, its calls, and the pointers that they take.
#include <algorithm>
#include <array>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/builder.h"
#include "core/eval/device/elements.h"
#include "core/eval/device/regions.h"
#include "core/eval/language/language.h"
#include "core/eval/python/evaluate.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

// What C written for TileLang takes for granted. Each piece is added once a source spells its word.
constexpr auto expected_declarations = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"", "typedef unsigned int uint;\ntypedef unsigned short ushort;\ntypedef unsigned char uchar;\n"},
    {"_t",
     "typedef signed char int8_t;\ntypedef unsigned char uint8_t;\ntypedef short int16_t;\n"
     "typedef unsigned short uint16_t;\ntypedef int int32_t;\ntypedef unsigned int uint32_t;\n"
     "typedef long int64_t;\ntypedef unsigned long uint64_t;\n"},
    {"TL_DEVICE", "#define TL_DEVICE __forceinline__ __device__\n"},
    {"half", "#include <cuda_fp16.h>\ntypedef half half_t;\n"},
    {"bfloat16", "#include <cuda_bf16.h>\ntypedef __nv_bfloat16 bfloat16_t;\n"},
});

// CUDA's own, which take the mask first. Our builtins of these names do the same, and can be simulated.
constexpr auto votes =
    std::to_array<std::string_view>({"__any_sync", "__all_sync", "__ballot_sync", "__match_any_sync"});

void declare_for(Interpreter& in, std::string_view text) {
    std::vector<ForeignSource>& sources = in.builder->program.foreign_sources;
    if (sources.empty()) {
        sources.push_back({"", in.statement});
    }
    for (const auto& [word, declarations] : expected_declarations) {
        if (text.find(word) != std::string_view::npos &&
            sources.front().text.find(declarations) == std::string::npos) {
            sources.front().text += declarations;
        }
    }
}

Value import_source(Call& call) {
    if (call.has("source")) {
        add_foreign_source(call.in, call.text("source"));
    }
    return {};
}

Value pointer_to(Call& call, const RegionValue& region, bool writes) {
    return call.in.make(Symbolic{.expr = located(call.in, region.buffer, region.offsets),
                                 .element = load(region.buffer, region.offsets),
                                 .pointer = writes ? Pointer::writes : Pointer::reads});
}

Value accessed_through(Call& call) {
    RegionValue region = region_value(call.in, operand_of(call, "base"));
    const Value access = call["access_type"];
    const bool writes = access.is_whole() ? (access.integer & 2) != 0 : call.text("access_type") != "r";
    call.has("extent");  // a pointer is taken to reach all of its buffer
    const int64_t ignored =
        std::clamp<int64_t>(call.integer("ignore_last_ndim"), 0, std::ssize(region.offsets));
    std::fill(region.offsets.end() - ignored, region.offsets.end(), integer(0));
    region.offsets.back() = region.offsets.back() + call.index("offset");
    return pointer_to(call, region, writes);
}

// C reaches shared memory in row-major order, which a view makes the buffer keep.
ForeignArgument by_address(Call& call, Expr element, bool writes) {
    const BufferRef buffer = element->buffer;
    if (buffer->scope != Scope::global && buffer->scope != Scope::shared && buffer->scope != Scope::local) {
        call.fail(Code::unsupported, say("`{0}` is spread over the threads, so it has no address. Copy it to "
                                         "`T.alloc_shared` or `T.alloc_local` first.",
                                         buffer->name));
    }
    if (buffer->scope == Scope::shared && !buffer->alias_of) {
        Buffer view = *buffer;
        view.alias_of = buffer;
        view.name = call.in.builder->unique_name(buffer->name + "_in_c");
        element = load(call.in.builder->allocate(std::move(view)), element->arguments);
    }
    declare_for(call.in, buffer->dtype == DType::float16 ? "half" : name_of(buffer->dtype));
    return {element, true, writes};
}

ForeignArgument foreign_argument(Call& call, const Value& value, bool is_pure) {
    if (const auto* symbolic = value.as<Symbolic>();
        symbolic != nullptr && symbolic->pointer != Pointer::none) {
        return by_address(call, symbolic->expr, symbolic->pointer == Pointer::writes && !is_pure);
    }
    if (value.kind == Kind::region || (value.kind == Kind::buffer && !is_device_scalar(value))) {
        const RegionValue region = region_value(call.in, {value, call.span});
        return by_address(call, located(call.in, region.buffer, region.offsets), !is_pure);
    }
    return {to_expr(call.in, value)};
}

// The result's dtype comes first, or is given by keyword.
template <bool Pure>
Value call_foreign(Call& call) {
    Builder& builder = *call.in.builder;
    builder.require_kernel(call.row.name);
    const size_t name_at = call.has("dtype") ? 0 : 1;
    if (call.rest.size() <= name_at || call.rest[name_at].kind != Kind::text) {
        call.fail(Code::evaluation,
                  say("`T.{0}` takes the result's dtype, the function's name, and then its arguments.",
                      call.row.name));
    }
    const Value type = name_at == 0 ? call["dtype"] : call.rest[0];
    call.in.span = call.span;
    ForeignCall foreign{.callee = to_display(call.rest[name_at])};
    if (std::ranges::count(votes, foreign.callee) > 0 && call.rest.size() == name_at + 3 &&
        !builder.in_parallel()) {
        const Value vote = find_language_member(call.in, foreign.callee.substr(2)).value();
        return device_cast(call.in, call_with(call.in, vote, {call.rest.back(), call.rest[name_at + 1]}),
                           to_dtype(call.in, type));
    }
    declare_for(call.in, foreign.callee);
    for (size_t index = name_at + 1; index < call.rest.size(); ++index) {
        foreign.arguments.push_back(foreign_argument(call, call.rest[index], Pure));
    }
    if (text_of(type) == "handle" || text_of(type) == "void" || (text_of(type) && text_of(type)->empty()) ||
        type.kind == Kind::native) {
        builder.emit(std::move(foreign), call.row.name);
        return {};
    }
    const auto result = builder.declare(*make_variable("result", to_dtype(call.in, type)));
    foreign.result = result;
    builder.emit(std::move(foreign), call.row.name);
    return call.in.make(Symbolic{.expr = use(result), .unnamed = result});
}

constexpr auto foreign_rows = std::to_array<Builtin>({
    {"import_source", "source", import_source,
     "Puts CUDA C before the kernel, as `prelude=` of `Kernel` does."},
    {"call_extern", "*arguments, dtype=None", call_foreign<false>,
     "Calls a C function: its result's dtype (or `\"handle\"` for none), its name, then values and "
     "pointers."},
    {"call_pure_extern", "*arguments, dtype=None", call_foreign<true>,
     "Calls a C function that changes no memory."},
    {"address_of", "element",
     [](Call& call) { return pointer_to(call, region_value(call.in, operand_of(call, "element")), true); },
     "A pointer to an element, through which C may read and write."},
    {"access_ptr", "base, access_type='r', *extents, offset=0, extent=None, ignore_last_ndim=0",
     accessed_through,
     "A pointer to an element, for C or `ptx_cp_async`; with `'r'` nothing is written through it."},
});

}  // namespace

void add_foreign_source(Interpreter& in, const std::string& text) {
    declare_for(in, text);
    std::vector<ForeignSource>& sources = in.builder->program.foreign_sources;
    if (std::ranges::find(sources, text, &ForeignSource::text) == sources.end()) {
        in.reserve(text.size());
        sources.push_back({text, in.statement});
    }
}

Builtins foreign_builtins() {
    return foreign_rows;
}

}  // namespace warpglass::eval
