// ldmatrix transposes only 16-bit values, so it leaves each lane with 2 x 2 bytes of each 8 x 16 matrix. Two
// of those, through prmt, give four bytes of an even column and four of an odd one, and stmatrix stores
// columns as rows. A warp takes a piece of 32 x 16 bytes at a time.
#include "core/ir/index.h"
#include "core/lower/codegen/statement_code.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

constexpr int piece_rows = 32;
constexpr int piece_words = 4;

thread::Statement move_matrices(const Site& site, const char* opcode, const thread::Address& registers,
                                const tile::Region& matrix, const std::vector<Expr>& element) {
    const Expr position =
        position_of(site.kernel(), matrix.buffer, {simplify(element[0]), simplify(element[1])});
    const thread::Address row = site.address(matrix.buffer, position);
    return site.at(
        thread::MatrixMove{find_instruction(opcode), registers, {row.buffer, simplify(row.index)}});
}

}  // namespace

thread::Block lower_transpose(const Site& site, const tile::Transpose& turn) {
    const Expr thread = use(site.code.kernel.thread_index) % site.threads.count;
    const int64_t warps = site.threads.count / warp_size;
    const int64_t down = turn.source.extents[0] / piece_rows;
    const int64_t pieces = down * (turn.source.extents[1] / chunk_bytes);
    // Two are loaded together, so that a warp does not wait for each.
    const Var member = make_index("piece", pieces % (2 * warps) == 0 ? 2 : 1);
    const int64_t together = member->bounds.high + 1;
    const Var round = make_index("round", ceil_div(pieces, warps * together));
    const Expr piece = (use(round) * together + use(member)) * warps + thread / warp_size;
    const Expr row = thread % 8;
    const Expr half = thread / 8 % 2;
    const Expr first_depth = piece % down * piece_rows + thread / 16 % 2 * 16;
    const Expr first_column = piece / down * chunk_bytes;

    const BufferRef loaded = make_buffer("loaded", DType::uint32, Scope::local, {piece_words * together});
    const BufferRef turned = make_buffer("turned", DType::uint32, Scope::local, {piece_words});
    const Expr depth = first_depth + (turn.interleaves ? half * 8 + row : row / 2 * 4 + half * 2 + row % 2);
    const thread::Statement loading =
        move_matrices(site, "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16",
                      {loaded, simplify(use(member) * piece_words)}, turn.source, {depth, first_column});

    // The upper lanes take the odd column first. The eight rows of a store then lie in different banks.
    const Var word = make_index("word", piece_words);
    const Expr pair = simplify(use(member) * piece_words + use(word) / 2 * 2);
    const Expr selector = cast(simplify((use(word) + thread / 16) % 2 * 0x1111 + 0x6420), DType::uint32);
    const Expr bytes =
        operation(Op::permute_bytes, {load(loaded, {pair}), load(loaded, {simplify(pair + 1)}), selector});
    thread::Block storing = site.repeat(word, {site.at(thread::Store{{turned, use(word)}, bytes})});
    storing.push_back(move_matrices(site, "stmatrix.sync.aligned.m8n8.x4.shared.b16", {turned, integer(0)},
                                    turn.target,
                                    {first_column + row * 2 + (row / 4 + half) % 2, first_depth}));

    thread::Block body{site.at(thread::Declare{loaded}), site.at(thread::Declare{turned})};
    const Expr exists = simplify(less(piece, pieces));
    append(body, site.repeat(member, site.when(exists, {loading})));
    append(body, site.repeat(member, site.when(exists, std::move(storing))));
    return site.as_step(site.repeat(round, std::move(body)), "transpose: " + turn.source.buffer->name);
}

}  // namespace warpglass
