// No argument is accepted and dropped. Each builtin is called twice for each of its parameters, with two
// values, and the second call must change the IR, be refused, or be one of the hints listed here.
#include <ranges>
#include <set>

#include "core/eval/builtin_table.h"
#include "tests/core/eval/kernel_text.h"

namespace warpglass::testing_eval {
namespace {

using Words = std::vector<std::string>;

// `$` in `use` stands for the call. `values` reads "name: usual | other; ...": a parameter with no usual
// value is left out, and `*` stands for the further positional arguments. What it lacks is taken from
// `common_values`.
struct Family {
    std::string_view names;
    std::string_view use;
    std::string_view values;
    bool is_whole_file = false;
};

constexpr std::string_view buffers = R"(tx = T.get_thread_binding()
x, y, n, m = X[tx], X[tx + 1], A[tx], A[tx + 1]
s, s2 = T.alloc_shared((128, 128), 'float16'), T.alloc_shared((128, 128), 'float16')
f, f2 = T.alloc_fragment((128, 128), 'float32'), T.alloc_fragment((128, 128), 'float32')
k, k2 = T.alloc_fragment((128, 128), 'int32'), T.alloc_fragment((128, 128), 'int32')
r, r2 = T.alloc_fragment((128,), 'float32'), T.alloc_fragment((128,), 'float32')
l, l2 = T.alloc_local((4,), 'int32'), T.alloc_local((4,), 'int32')
bar, bar2 = T.alloc_barrier(1), T.alloc_barrier(1)
)";

constexpr std::string_view common_values =
    "x: x | y; y: y | x; z: x | y; x1: x | y; x2: y | x; a: n | m; b: m | n; value: n | m; predicate: n > 0 "
    "| m > 0;"
    "condition: n > 0 | m > 0; dtype: 'int32' | 'int16'; shape: (8,) | (16,); scope: | 'wmma.matrix_a';"
    "annotations: | {'sf_layout': 1}; eviction_policy: | 'evict_first'; coalesced_width: | 4; batch: | 2;"
    "loop_layout: | T.Fragment((128,), forward_fn=lambda i: (i, 0)); mask: | 0xFFFF; width: | 16; warp_size: "
    "| 64;"
    "rounding_mode: | 'rz'; memory_order: | 'acquire'; transpose_A: | True; transpose_B: | True;"
    "policy: | T.GemmWarpPolicy.FullRow; clear_accum: | True; k_pack: | 2; wg_wait: | -1; mbar: | bar;"
    "mbarrier: bar | bar2; start: 4 | 5; stop: | 9; step: | 2; dim: | 1; **: | unheard_of=1";

constexpr std::string_view in_loop = "for i in $: B[i] = 1";
constexpr std::string_view as_value = "X[tx] = $";
constexpr std::string_view as_buffer = "t = $\nB[tx] = t[0]";
constexpr std::string_view as_argument = "@T.prim_func\ndef main(A: $):\n  with T.Kernel(1): A[1] = 1";
constexpr std::string_view as_launch =
    "@T.prim_func\ndef main(A: T.Tensor((8,), 'int32')):\n  with $: A[1] = 1";

constexpr auto families = std::to_array<Family>({
    {"prim_func",
     "def main():\n  def one(A: T.Tensor((8,), 'int32')):\n    with T.Kernel(1): A[0] = 1\n"
     "  def two(A: T.Tensor((8,), 'int32')):\n    with T.Kernel(1): A[0] = 2\n  return $",
     "func: one | two", true},
    {"macro", "def one(): B[0] = 1\ndef two(): B[0] = 2\n$()", "func: one | two; hygienic: | False"},
    {"Kernel ClusterKernel", as_launch, "*: 2 | 4; threads: | 64; prelude: | '// C'; cluster_dims: | 2",
     true},
    {"const",
     "# warpglass: N=8 K=9\n@tilelang.jit\ndef main(A):\n  N = $\n  A: T.Tensor((N,), 'int32')\n"
     "  with T.Kernel(1): A[0] = N",
     "name: 'N' | 'K'; dtype: | 'int64'", true},
    {"dynamic symbolic",
     "N = $\n@T.prim_func\ndef main(A: T.Tensor((N,), 'int32')):\n  with T.Kernel(1): A[0] = N",
     "name: 'N' | 'K'; dtype: | 'int64'", true},
    {"dtype", "X[tx] = T.cast(x, $)", "name: 'int32' | 'int16'"},
    {"evaluate", "$", "value: T.atomic_add(B[0], 1) | T.atomic_add(B[1], 1)"},
    {"annotate_pass_configs", "$", "options: {} | {'tl.enable_fast_math': True}"},
    {"annotate_compile_flags", "$", "options: [] | ['--use_fast_math']"},
    {"Tensor Buffer", as_argument, "data: | 1; strides: | (2,)", true},
    {"StridedTensor", as_argument, "data: | 1; strides: (2,) | (3,)", true},
    {"make_tensor match_buffer",
     "@T.prim_func\ndef main(p: T.ptr, q: T.ptr):\n  A = $\n  with T.Kernel(1): A[1] = 1",
     "ptr: p | q; strides: | (2,); align: | 4", true},
    {"SharedBuffer FragmentBuffer LocalBuffer", "def put(t: $): t[0] = 1\nT.macro(put)(l)", ""},
    {"empty", "@tilelang.jit\ndef main():\n  A = $\n  with T.Kernel(1): A[0] = 1\n  return A", "*: 8 | 16",
     true},
    {"alloc_global", "@T.prim_func\ndef main():\n  A = $\n  with T.Kernel(1): A[0] = 1", "", true},
    {"alloc_buffer", as_buffer, "scope: 'local' | 'shared'"},
    {"decl_buffer", as_buffer, "scope: 'local' | 'shared'; data: | l; strides: | (2,); elem_offset: | 4"},
    {"alloc_shared alloc_fragment alloc_local", as_buffer, ""},
    {"alloc_var", "v = $\nB[tx] = v", "init: | 3"},
    {"reshape view", "t = $\nB[tx] = t[0, 0]", "src: l | l2; shape: (2, 2) | (4, 1); dtype: | 'float32'"},
    {"annotate_safe_value", "$", "safe_value_map: {A: 1} | {A: 2}"},
    {"Parallel", in_loop, "*: 128 | 256; prefer_async: | True"},
    {"Pipelined", in_loop, "num_stages: | 2; order: | [0]; stage: | [0]; sync: | [[0]]; group: | [[0]]"},
    {"serial Serial vectorized Vectorized unroll Unroll", in_loop, "explicit: | True; unroll_factor: | 2"},
    {"parallel", in_loop, "extent: 128 | 256"},
    {"grid", "for i, j in $: B[i] = j", "*: 2, 3 | 2, 4"},
    {"Persistent", "for i, j in $: B[i] = j",
     "domain: [16, 16] | [16, 32]; wave_size: 2 | 3; index: block | block + 1; group_size: | 4"},
    {"PersistentTileScheduler",
     "p = $\np.init(block)\nwhile p.valid():\n  B[p.m_idx] = p.n_idx\n  p.next_tile()",
     "num_m_tiles: 8 | 16; num_n_tiles: 8 | 16; num_workers: 2 | 3; swizzle_size: | 2; column_major: | False;"
     "cluster_size: | 2; stateful: | False; name: | 'tiles'"},
    {"If", "with $:\n  with T.Then(): B[0] = 1", ""},
    {"copy async_copy tma_copy", "$",
     "src: M | M2; dst: s | s2; disable_tma: | True; prefer_instruction: | 'tma'; cluster_mask: | 3;"
     "barrier: bar | bar2; leader_scope_threads: | 32"},
    {"ptx_cp_async", "$",
     "dst_access_ptr: T.access_ptr(s[0, 0], 'w', 8) | T.access_ptr(s2[0, 0], 'w', 8); num_elems: 8 | 4;"
     "src_access_ptr: T.access_ptr(M[0, 0], 'r', 8) | T.access_ptr(M2[0, 0], 'r', 8)"},
    {"__ldg meta_var", as_value, "value: A[0] | A[1]"},
    {"ldg32 ldg64 ldg128 ldg256", "B[tx] = T.extract_lane($, 0)", "src: A[0] | A[8]; pred: | n > 0"},
    {"lds32 lds64 lds128", "B[tx] = T.extract_lane($, 0)", "src: s[0, 0] | s[1, 0]"},
    {"Ramp Broadcast", "B[0:2] = $", "base: n | m; stride: 1 | 2; lanes: 2 | 4"},
    {"Shuffle", as_value, "vectors: [x, y] | [y, x]; indices: [0] | [1]"},
    {"extract_lane", as_value, "vector: X[0:2] | X[2:4]; lane: 0 | 1"},
    {"add2 sub2 mul2 fma2 max2 min2 abs2", "X[0:2] = $",
     "x: X[2:4] | X[4:6]; y: X[6:8] | X[8:10]; z: X[10:12] | X[12:14]"},
    {"clamp_symmetric", as_value, "limit: 1.0 | 2.0"},
    {"likely", as_value, "cond: n > 0 | m > 0"},
    {"stg64", "$", "dst: B[0] | B[8]; value: [n] * 2 | [m] * 2; pred: | n > 0"},
    {"stg128", "$", "dst: B[0] | B[8]; value: [n] * 4 | [m] * 4; pred: | n > 0"},
    {"stg256", "$", "dst: B[0] | B[8]; value: [n] * 8 | [m] * 8; pred: | n > 0"},
    {"sts32", "$", "dst: s[0, 0] | s[1, 0]"},
    {"sts64", "$", "dst: s[0, 0] | s[1, 0]; value: [n] * 2 | [m] * 2"},
    {"sts128", "$", "dst: s[0, 0] | s[1, 0]; value: [n] * 4 | [m] * 4"},
    {"stg32", "$", "dst: B[0] | B[1]; value: T.uint32(n) | T.uint32(m); pred: | n > 0"},
    {"clear fill", "$", "buffer: s | s2; value: 1 | 2"},
    {"transpose", "$", "src: f | f2; dst: s | s2"},
    {"im2col c2d_im2col", "$",
     "img: Image | Image2; col: s | s2; nhw_step: 0 | 1; c_step: 0 | 1; kernel: 3 | 2; stride: 1 | 2;"
     "dilation: 1 | 2; pad: 0 | 1"},
    {"atomic_add atomic_max atomic_min atomic_or atomic_and", "$",
     "dst: B[0] | B[1]; return_prev: | True; use_tma: | True"},
    {"atomic_load", as_value, "src: B[0] | B[1]"},
    {"atomic_store", "$", "dst: B[0] | B[1]; src: n | m; memory_order: | 'release'"},
    {"atomic_addx2 atomic_addx4", "$", "dst: X[0] | X[4]; value: r[0] | r2[0]; return_prev: | True"},
    {"gemm gemm_v1 gemm_v2 wgmma_gemm", "$", "A: s | s2; B: s2 | s; C: f | f2"},
    {"tcgen05_gemm", "t, t2 = T.alloc_tmem((128, 128), 'float32'), T.alloc_tmem((128, 128), 'float32')\n$",
     "A: s | s2; B: s2 | s; C: t | t2; use_2cta: | True"},
    {"gemm_sp", "e, e2 = T.alloc_shared((128, 8), 'int16'), T.alloc_shared((128, 8), 'int16')\n$",
     "A_sparse: s[:, :64] | s2[:, :64]; E: e | e2; B: s2 | s; C: f | f2; transpose_E: | True"},
    {"mma_gemm_blockscaled",
     "a, a2 = T.alloc_shared((128, 128), 'float4_e2m1fn'), T.alloc_shared((128, 128), 'float4_e2m1fn')\n"
     "e, e2 = T.alloc_shared((128, 4), 'uint32'), T.alloc_shared((128, 4), 'uint32')\n$",
     "A: a | a2; B: a2 | a; C: f | f2; SFA: e | e2; SFB: e2 | e; transpose_B: True | False; k_start: 0 | 128;"
     "sf_a_granularity_k: 16 | 32; sf_b_granularity_k: 16 | 32; sf_layout: | 'blockscaled_chunk_kmajor'"},
    {"alloc_tmem", "t = $\nT.copy(t[:, :128], f)",
     "shape: (128, 128) | (128, 256); dtype: 'float32' | 'int32'"},
    {"tcgen05_mma_arrive", "$", "mbar: bar | bar2; arrive_2cta: | True"},
    {"dp4a", "p, q = T.alloc_local((4,), 'int8'), T.alloc_local((4,), 'int8')\n$",
     "A: p[0] | q[0]; B: q[0] | p[0]; C: l[0] | l2[0]"},
    {"reduce_max reduce_min reduce_absmax reduce", "$",
     "buffer: f | f2; out: r | r2; dim: 1 | 0; clear: True | False; nan_propagate: | True;"
     "reduce_type: 'max' | 'min'; annotations: | {'nan_propagate': True}"},
    {"reduce_sum reduce_abssum reduce_bitand reduce_bitor reduce_bitxor",
     "o, o2 = T.alloc_fragment((128,), 'int32'), T.alloc_fragment((128,), 'int32')\n$",
     "buffer: k | k2; out: o | o2; dim: | 0; clear: | False; nan_propagate: | True"},
    {"cumsum cummax", "$", "src: f | f2; dst: | f2; reverse: | True"},
    {"alloc_reducer",
     "t = $\nT.reducer_init(t)\nfor i in T.Parallel(8): T.reducer_update(t[0], A[i])\nT.finalize_reducer(t)",
     "op: | 'max'; replication: | 'all'"},
    {"reducer_update", "t = T.alloc_reducer((2,), 'int32')\nT.reducer_init(t)\nfor i in T.Parallel(8): $",
     "reducer: t[0] | t[1]"},
    {"reducer_init finalize_reducer",
     "t, t2 = T.alloc_reducer((128,), 'float32'), T.alloc_reducer((128,), 'float32')\n$",
     "reducer: t | t2; init: | 3; dst: r | r2"},
    {"any_of all_of", as_value, "buffer: l | l2"},
    {"cast Cast reinterpret", as_value,
     "value: x | y; dtype: 'int32' | 'uint32'; round: | 'rz'; sat: | False; rbits: | n"},
    {"if_then_else Select", as_value, "cond: n > 0 | m > 0; t: x | y; f: y | x"},
    {"index_to_coordinates", "X[tx] = $[0]", "index: n | m; shape: (4, 8) | (4, 16)"},
    {"pow", as_value, "a: x | y"},
    {"clamp", as_value, "dst: x | y; min_val: 0 | 1; max_val: 5 | 6"},
    {"round", as_value, "rounding_mode: | 'ties-away-from-zero'"},
    {"infinity max_value min_value", "X[tx] = T.reinterpret($, 'int16')", "dtype: 'float16' | 'bfloat16'"},
    {"bitwise_not popcount clz", as_value, "x: n | m"},
    {"__fns", as_value, "mask: n | m; base: 0 | 1; offset: 1 | 2"},
    {"ldexp", as_value, "x2: n | m"},
    {"And Or", as_value, "*: n > 0, m > 0 | n > 0, m > 1"},
    {"Not", as_value, "x: n > 0 | m > 0"},
    {"thread_binding", "for i in $: B[i] = 1",
     "start: 0 | 1; stop: 256 | 64; thread: 'threadIdx.x' | 'threadIdx.y'"},
    {"get_warp_group_idx", as_value, "warp_size: | 16; warps_per_group: | 2"},
    {"shuffle_elect", as_value, "thread_extent: 32 | 64"},
    {"comm_reducer", "with T.attr($, 'reduce_scope', 0): T.tvm_thread_allreduce(1, n, True, l[0], tx)",
     "combiner: lambda a, b: a + b | lambda a, b: a * b; identity: [0] | [1]"},
    {"attr",
     "add, most = T.comm_reducer(lambda a, b: a + b, [0]), T.comm_reducer(lambda a, b: T.max(a, b), [0])\n"
     "with $: T.tvm_thread_allreduce(1, n, True, l[0], tx)",
     "node: add | most; attr_key: 'reduce_scope' | 'pragma_unroll'; value: 0 | 1"},
    {"tvm_thread_allreduce", "with T.attr(T.comm_reducer(lambda a, b: a + b, [0]), 'reduce_scope', 0): $",
     "count: 1 | 2; condition: True | n > 0; result: l[0] | l[1]; thread: tx | tx // 2; dtype: | 'handle'"},
    {"sync_threads", "with T.ws(0): $", "barrier_id: 1 | 2; arrive_count: 256 | 128"},
    {"named_barrier_arrive", "$", "barrier_id: 1 | 2; thread_count: 256 | 128"},
    {"tvm_storage_sync", "$", "storage_scope: 'shared' | 'warp'"},
    {"ws", "with $: B[0] = 1", "*: 0 | 1"},
    {"alloc_barrier alloc_cluster_barrier", "T.barrier_arrive($)", "arrive_count: 1 | 2"},
    {"barrier_arrive mbarrier_arrive cp_async_barrier_noinc barrier_wait mbarrier_wait_parity", "$",
     "cta_id: | 1; parity: 0 | 1"},
    {"copy_cluster",
     "@T.prim_func\ndef main():\n  with T.ClusterKernel(2, cluster_dims=2):\n"
     "    s, s2, s3 = [T.alloc_shared((8,), 'int32') for _ in range(3)]\n    bar = T.alloc_barrier(1)\n    $",
     "src: s | s3; dst: s2 | s3; dst_block: 0 | 1; cluster_mask: | 3; remote_barrier: | bar", true},
    {"ptx_mma",
     "h, h2, c, c2 = [T.alloc_local((16,), dtype) for dtype in ['float16'] * 2 + ['float32'] * 2]\n$",
     "dtype: 'float32' | 'float16'; shape: 'm16n8k16' | 'm16n8k8'; A_layout: 'row' | 'col'; B_layout: 'col' "
     "| 'row';"
     "A_dtype: 'fp16' | 'bf16'; B_dtype: 'fp16' | 'bf16'; C_dtype: 'fp32' | 'fp16'; multiplicand_a: h | h2; "
     "a_index: 0 | 8;"
     "multiplicand_b: h2 | h; b_index: 0 | 4; accumulator: c | c2; c_index: 0 | 4; saturate: False | True"},
    {"shfl_sync shfl_up shfl_down shfl_xor", as_value, "srcLane: 1 | 2; delta: 1 | 2"},
    {"tvm_warp_shuffle tvm_warp_shuffle_up tvm_warp_shuffle_down", as_value,
     "mask: 0xFFFFFFFF | 0xFFFF; srcLane: 1 | 2; delta: 1 | 2"},
    {"sync_warp", "$", ""},
    {"rng_init", "$\nX[tx] = T.rng_rand_float()",
     "seed: 1 | 2; seq: | 7; off: | 4; generator: | 'curandStateXORWOW_t'"},
    {"rng_rand_float", "T.rng_init(1)\nX[tx] = $", "bit: | 64; dist: | 'normal'"},
    {"annotate_layout", "$",
     "layout_map: {s: T.Layout((128, 128), lambda i, j: [j, i])} | {s2: T.Layout((128, 128), lambda i, j: "
     "[j, i])}"},
    {"Layout", "T.annotate_layout({s: $})",
     "shape: (128, 128) | (64, 256); forward_fn: lambda i, j: [j, i] | lambda i, j: [i, 127 - j]"},
    {"Fragment", "T.annotate_layout({r: $})",
     "shape: (128,) | (64,); forward_fn: | lambda i: (127 - i, 0); forward_thread_fn: lambda i: i // 2 | "
     "lambda i: i % 64;"
     "replicate: | 2; forward_index_fn: lambda i: i % 2 | lambda i: 1 - i % 2"},
    {"print", "$", "obj: s | s2; msg: | 'here'; warp_group_id: | 1; warp_id: | 1"},
    {"device_assert", "$", "msg: | 'here'; no_stack_info: | True"},
    {"import_source", "$", "source: '// one' | '// another'"},
    {"call_extern call_pure_extern", as_value, "*: 'one', n | 'one', m"},
    {"address_of", "T.call_extern('handle', 'f', $)", "element: A[0] | A[1]"},
    {"access_ptr", "T.call_extern('handle', 'f', $)",
     "base: A[1] | A[2]; access_type: 'r' | 'w'; *: | 4; offset: | 2; extent: | 4; ignore_last_ndim: | 1"},
    {"use_swizzle", "$", "panel_size: 4 | 8; order: | 'column'; enable: | False"},
    {"ptx_wait_group", "$", "num: 0 | 1"},
    {"set_max_nreg inc_max_nreg dec_max_nreg", "$", "reg_count: 64 | 72; is_inc: True | False"},
    {"annotate_restrict_buffers", "$", "*: A | B"},
});

// A scalar function needs no family. Any other builtin that has none fails for want of values.
constexpr Family scalar_function{"", as_value, ""};
constexpr Family hint_function{"", "$", "*: | 1"};

// These cannot change a value. "name" is a parameter of any builtin, and "builtin." all those of one.
const std::set<std::string> hints = {
    // They choose among ways to do the same work.
    "batch", "coalesced_width", "disable_tma", "eviction_policy", "explicit", "k_pack",
    "leader_scope_threads", "loop_layout", "prefer_async", "prefer_instruction", "unroll_factor", "use_tma",
    "replication", "Pipelined.group", "Pipelined.order", "Pipelined.stage", "Pipelined.sync",
    "use_swizzle.order", "annotate_consumer_reg_alloc.", "annotate_producer_reg_dealloc.",
    "annotate_l2_hit_ratio.", "annotate_min_blocks_per_sm.", "disable_warp_group_reg_alloc.",
    "no_set_max_nreg.", "assume.", "prefetch.", "prefetch_l1.", "prefetch_l2.", "prefetchu_l1.",
    "deallocate_tmem.",
    // We derive these waits, and never wait less.
    "wg_wait", "wait_wgmma.", "warpgroup_arrive.", "warpgroup_commit_batch.", "warpgroup_fence_operand.",
    "warpgroup_wait.", "tma_store_arrive.", "tma_store_wait.", "pdl_sync.", "pdl_trigger.",
    // Flags for TileLang's own compiler, which at most let it round more coarsely.
    "annotate_compile_flags.",
    // They describe something, and TileLang's results do not depend on them either.
    "SharedBuffer.", "FragmentBuffer.", "LocalBuffer.", "const.dtype", "match_buffer.align", "attr.value",
    "PersistentTileScheduler.name", "tvm_thread_allreduce.dtype", "comm_reducer.identity", "no_stack_info",
    "access_ptr.*", "access_ptr.extent",
    // A sum keeps a NaN anyway, and integers have none.
    "reduce_sum.nan_propagate", "reduce_abssum.nan_propagate", "reduce_bitand.nan_propagate",
    "reduce_bitor.nan_propagate", "reduce_bitxor.nan_propagate"};

Words split(std::string_view text, std::string_view separator) {
    Words words;
    for (const auto part : std::views::split(text, separator)) {
        const std::string word(part.begin(), part.end());
        const size_t first = word.find_first_not_of(' ');
        words.push_back(
            first == std::string::npos ? "" : word.substr(first, word.find_last_not_of(' ') + 1 - first));
    }
    return words;
}

const Family& family_of(std::string_view builtin) {
    const auto* found = std::ranges::find_if(families, [&](const Family& family) {
        return std::ranges::count(split(family.names, " "), builtin) > 0;
    });
    if (found != families.end()) {
        return *found;
    }
    return hints.contains(std::string(builtin) + ".") ? hint_function : scalar_function;
}

Words values_for(const Family& family, const std::string& parameter) {
    for (const std::string_view table : {family.values, common_values}) {
        for (const std::string& entry : split(table, ";")) {
            if (entry.starts_with(parameter + ":")) {
                return split(std::string_view(entry).substr(parameter.size() + 1), "|");
            }
        }
    }
    ADD_FAILURE() << "no values for the parameter " << parameter;
    return {"", ""};
}

Words parameters_of(const BuiltinEntry& builtin) {
    Words names;
    for (const std::string& part : split(builtin.signature, ", ")) {
        if (part != "*") {
            names.push_back(part.substr(0, part[0] == '*' ? part.find_first_not_of('*') : part.find('=')));
        }
    }
    return names;
}

FrontEndResult called(const BuiltinEntry& builtin, const std::string& changed) {
    const Family& family = family_of(builtin.name);
    const Words parameters = parameters_of(builtin);
    bool by_position = std::ranges::count(parameters, "*") > 0;
    std::string call = "T." + std::string(builtin.name) + "(";
    for (const std::string& parameter : parameters) {
        if (const std::string value = values_for(family, parameter).at(parameter == changed ? 1 : 0);
            !value.empty()) {
            call += (by_position || parameter == "**" ? "" : parameter + "=") + value + ", ";
        }
        by_position = by_position && parameter != "*";
    }
    std::string use(family.use);
    use.replace(use.find('$'), 1, call + ")");
    const std::string kernel =
        "Row, Tile, Picture = T.Tensor((256,), 'int32'), T.Tensor((128, 128), 'float16'), "
        "T.Tensor((1, 32, 32, 128), 'float16')\n"
        "@T.prim_func\ndef main(A: Row, B: Row, X: T.Tensor((256,)), M: Tile, M2: Tile, Image: Picture, "
        "Image2: Picture):\n  with T.Kernel(2, threads=256) as block:\n" +
        indented(std::string(buffers) + use, 4);
    return read("import tilelang\nimport tilelang.language as T\n" + (family.is_whole_file ? use : kernel),
                {.kernel = "main", .arch = Arch::sm_100a});
}

TEST(Builtins, EachArgumentChangesTheIrIsRefusedOrIsAListedHint) {
    std::set<std::string> unused_hints = hints;
    for (const BuiltinEntry& builtin : all_builtins()) {
        if (builtin.signature.empty()) {
            continue;
        }
        const std::string name(builtin.name);
        SCOPED_TRACE(name);
        const FrontEndResult usual = called(builtin, "");
        if (!usual.program) {
            ADD_FAILURE() << said(usual);
            continue;
        }
        for (const std::string& parameter : parameters_of(builtin)) {
            if (ir_of(called(builtin, parameter)) != ir_of(usual)) {
                continue;
            }
            bool is_listed = false;
            for (const std::string& entry : {parameter, name + ".", name + "." + parameter}) {
                is_listed = is_listed || hints.contains(entry);
                unused_hints.erase(entry);
            }
            EXPECT_TRUE(is_listed) << "`" << parameter << "` is dropped";
        }
    }
    EXPECT_THAT(unused_hints, testing::IsEmpty());
}

}  // namespace
}  // namespace warpglass::testing_eval
