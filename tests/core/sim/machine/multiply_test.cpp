// The matrix instructions, against plain products of the matrices that their operands stand for.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/core/sim/machine/sketch.h"

namespace warpglass::sketches {
namespace {

using testing::HasSubstr;
constexpr DType u32 = DType::uint32;

struct Matrix {
    int rows = 0;
    int columns = 0;
    std::vector<Bits> cells = std::vector<Bits>(static_cast<size_t>(rows) * columns);

    Bits& operator()(int row, int column) { return cells[(row * columns) + column]; }
};

struct Arrangement {
    bool a_in_shared = false;
    bool mn_major = false;
    int swizzle_bytes = 0;
};

void set_bits(Tensor& tensor, int64_t bit, int width, Bits value) {
    for (int offset = 0; offset < width; ++offset, ++bit) {
        tensor.bytes[bit / 8] |= ((value >> offset) & 1) << (bit % 8);
    }
}

// One instruction on random small values, whose sums are exact in any order.
class Product {
public:
    Product(const Instruction& row, Arrangement arrangement) : k(row.threads), row_(row) {
        const int kept = row.metadata ? row.k / 2 : row.k;
        a_ = random_matrix(row.m, kept, row.a.dtype);
        b_ = random_matrix(row.k, row.n, row.b.dtype);
        c = random_matrix(row.m, row.n, row.c.dtype);
        multiply.instruction = &row;
        if (arrangement.a_in_shared) {
            multiply.a = in_shared(a_, row.a, false, arrangement);
        } else {
            multiply.a = in_registers(a_, row.a);
        }
        if (row.family == Family::wgmma) {
            multiply.b = in_shared(b_, row.b, true, arrangement);
            multiply.accumulate = boolean(true);
        } else {
            multiply.b = in_registers(b_, row.b);
        }
        choose_columns();
        if (row.scale) {
            scale_a_ = random_scales(row.m, row.k / row.scale->block);
            scale_b_ = random_scales(row.k / row.scale->block, row.n);
            multiply.scale_a = in_registers(scale_a_, {DType::uint8, row.scale->a, 8});
            multiply.scale_b = in_registers(scale_b_, {DType::uint8, row.scale->b, 8});
        }
    }

    // Loads the operands, runs `middle`, and stores the accumulator.
    template <typename Middle>
    Faults run(Middle middle) {
        const Block without_c = setup_;
        multiply.c = in_registers(c, row_.c);
        Block body = std::exchange(setup_, without_c);
        const int words = register_bytes(row_.c) / 4;
        out_ = k.tensor("out", u32, {row_.threads, words});
        for (const Statement& statement : middle()) {
            body.push_back(statement);
        }
        const Var word = make_index("word", words);
        body.push_back(
            loop(word, integer(words),
                 {put(9, at(out_, (k.tid * words) + use(word)), get(at(multiply.c.buffer, use(word))))}));
        return k.run(body);
    }

    Faults run() {
        return run([&] {
            return row_.family == Family::mma ? Block{issue()} : Block{publish(), k.sync(), fence(),
                                                                       issue(),   commit(), wait(0)};
        });
    }

    static Statement publish() { return line(3, thread::ProxyFence{}); }
    Statement fence() const { return line(4, thread::WgmmaFence{{multiply.c.buffer}}); }
    Statement issue() const { return line(5, multiply); }
    static Statement commit() { return line(6, thread::Commit{Queue::wgmma}); }
    Statement wait(int pending) const {
        return line(7, thread::Wait{Queue::wgmma, pending, {multiply.c.buffer}});
    }

    std::vector<double> result() {
        std::vector<double> values(c.cells.size());
        const int slots = count_of(row_.c.fragment.slots);
        for (int held = 0; held < row_.threads * slots; ++held) {
            const Cell cell = cell_of(row_.c.fragment, held / slots, held % slots);
            values[(cell.row * row_.n) + cell.column] =
                to_double(load_element(k.contents(out_).bytes.data(), row_.c.dtype, held), row_.c.dtype);
        }
        return values;
    }

    std::vector<double> expected() {
        return tabulate(row_.m * row_.n, [&](int index) {
            const int i = index / row_.n;
            const int j = index % row_.n;
            double sum = to_double(c(i, j), row_.c.dtype);
            for (int kept = 0; kept < a_.columns; ++kept) {
                const auto depth = static_cast<int>(columns_(i, kept));
                const double a = to_double(a_(i, kept), row_.a.dtype);
                const double b = to_double(b_(depth, j), row_.b.dtype);
                double term = row_.exclusive_or ? static_cast<double>(a != b) : a * b;
                if (row_.scale) {
                    term *= to_double(scale_a_(i, depth / row_.scale->block), row_.scale->dtype) *
                            to_double(scale_b_(depth / row_.scale->block, j), row_.scale->dtype);
                }
                sum += term;
            }
            return sum;
        });
    }

    Sketch k;
    Matrix c;
    thread::Multiply multiply;

private:
    Matrix random_matrix(int rows, int columns, DType dtype) {
        Matrix matrix{rows, columns};
        for (Bits& cell : matrix.cells) {
            const bool any = is_integer(dtype) && dtype != DType::int32;
            cell = any ? from_storage(random_(), dtype)
                       : from_integer(static_cast<int>(random_() % 7) - 3, dtype);
        }
        return matrix;
    }

    Matrix random_scales(int rows, int columns) {
        Matrix matrix{rows, columns};
        for (Bits& cell : matrix.cells) {
            cell = from_double(0.25 * (1 << random_() % 5), row_.scale->dtype);
        }
        return matrix;
    }

    void choose_columns() {
        columns_ = {a_.rows, a_.columns};
        for (size_t index = 0; index < columns_.cells.size(); ++index) {
            columns_.cells[index] = index % a_.columns;
        }
        if (!row_.metadata) {
            return;
        }
        const int size = row_.group_size;
        Matrix nibbles{row_.m, row_.k / size};
        auto column = columns_.cells.begin();
        for (size_t group = 0; group < nibbles.cells.size(); ++group) {
            const Bits low = size == 2 ? random_() % 2 * 2 : random_() % 3;
            const Bits high = size == 2 ? low + 1 : low + 1 + (random_() % (3 - low));
            nibbles.cells[group] = low | high << 2;
            std::vector<Bits> kept{low, high};
            if (size != 4) {
                kept = size == 2 ? std::vector{low / 2}
                                 : std::vector{2 * low, (2 * low) + 1, 2 * high, (2 * high) + 1};
            }
            for (const Bits offset : kept) {
                *column++ = (group % nibbles.columns * size) + offset;
            }
        }
        multiply.metadata = in_registers(nibbles, {DType::uint4, *row_.metadata, 4});
    }

    Address in_registers(Matrix& matrix, const Operand& operand) {
        const int slots = count_of(operand.fragment.slots);
        const auto words = static_cast<int>(ceil_div(slots * operand.slot_bits, 32));
        const BufferRef source = k.tensor("source", u32, {row_.threads, words});
        for (int held = 0; held < row_.threads * slots; ++held) {
            const Cell cell = cell_of(operand.fragment, held / slots, held % slots);
            set_bits(k.contents(source),
                     (held / slots * words * 32) + (held % slots * operand.slot_bits) + operand.bit_shift,
                     info(operand.dtype).bits, matrix(cell.row, cell.column));
        }
        const BufferRef held = registers("held", u32, words);
        const Var word = make_index("word", words);
        setup_.push_back(line(1, thread::Declare{held}));
        setup_.push_back(loop(word, integer(words),
                              {put(1, at(held, use(word)), get(at(source, (k.tid * words) + use(word))))}));
        return at(held);
    }

    // Lays the matrix out as TMA would: slabs as wide as the swizzle, one after the other, with the 16-byte
    // pieces of each row permuted.
    thread::Descriptor in_shared(Matrix& matrix, const Operand& operand, bool is_b, Arrangement arrangement) {
        const bool flipped = is_b != arrangement.mn_major;
        const int rows = flipped ? matrix.columns : matrix.rows;
        const int columns = flipped ? matrix.rows : matrix.columns;
        const int width = std::max(arrangement.swizzle_bytes, 16);
        const int slab = rows * width;
        const auto words =
            static_cast<int>(round_up(ceil_div(columns * operand.slot_bits, width * 8) * slab / 4, 128));
        const BufferRef image = k.tensor("image", u32, {words});
        for (int index = 0; index < rows * columns; ++index) {
            const int row = index / columns;
            const int bit = index % columns * operand.slot_bits;
            const int piece = (bit / 128 % (width / 16)) ^ (row * width / 128 % (width / 16));
            set_bits(k.contents(image),
                     (((bit / 8 / width * slab) + (row * width) + (piece * 16)) * 8) + (bit % 128),
                     operand.slot_bits,
                     flipped ? matrix(index % columns, row) : matrix(row, index % columns));
        }
        const BufferRef tile = k.shared("tile", u32, words);
        const Var part = make_index("part", words / 128);
        const Expr own = (use(part) * 128) + k.tid;
        setup_.push_back(loop(part, integer(words / 128), {put(2, at(tile, own), get(at(image, own)))}));
        const bool swapped = arrangement.mn_major && arrangement.swizzle_bytes == 0;
        return {at(tile), swapped ? 8 * width : slab, swapped ? slab : 8 * width, arrangement.swizzle_bytes,
                arrangement.mn_major};
    }

    const Instruction& row_;
    std::mt19937 random_{7};
    Matrix a_;
    Matrix b_;
    Matrix columns_;
    Matrix scale_a_;
    Matrix scale_b_;
    Block setup_;
    BufferRef out_;
};

void expect_right(const Instruction& row, Arrangement arrangement) {
    Product product(row, arrangement);
    ASSERT_EQ(product.run(), Faults{}) << row.opcode << ": " << product.k.message();
    ASSERT_EQ(product.result(), product.expected())
        << row.opcode << ", swizzle " << arrangement.swizzle_bytes << ", MN-major " << arrangement.mn_major;
}

TEST(Multiply, EveryMmaRowComputesItsProduct) {
    for (const Instruction& row : catalogue()) {
        if (row.family == Family::mma) {
            expect_right(row, {});
        }
    }
}

TEST(Multiply, EveryWgmmaTypeComputesItsProduct) {
    for (const Instruction& row : catalogue()) {
        if (row.family == Family::wgmma && row.n == 16) {
            expect_right(row, {.a_in_shared = row.a.dtype == row.b.dtype, .swizzle_bytes = 64});
        }
    }
}

TEST(Multiply, WgmmaReadsEveryCanonicalLayout) {
    const Instruction& row = *find_instruction("wgmma.mma_async.sync.aligned.m64n80k16.f32.f16.f16");
    for (const int swizzle_bytes : {0, 32, 64, 128}) {
        expect_right(row, {.a_in_shared = true, .mn_major = false, .swizzle_bytes = swizzle_bytes});
        expect_right(row, {.a_in_shared = true, .mn_major = true, .swizzle_bytes = swizzle_bytes});
    }
}

TEST(Multiply, IntegersWrapUnlessTheRowSaturates) {
    constexpr double most = 2147483647;
    for (const std::string qualifier : {"", ".satfinite"}) {
        Product product(*find_instruction("mma.sync.aligned.m16n8k32.row.col" + qualifier + ".s32.u8.u8.s32"),
                        {});
        std::fill(product.c.cells.begin(), product.c.cells.end(), static_cast<Bits>(most));
        EXPECT_EQ(product.run(), Faults{});
        EXPECT_EQ(product.result()[0], qualifier.empty() ? product.expected()[0] - (2 * (most + 1)) : most);
    }
}

const Instruction& small_wgmma() {
    return *find_instruction("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16");
}

TEST(Multiply, AWgmmaThatDoesNotAccumulateIgnoresPoison) {
    Product product(small_wgmma(), {});
    product.multiply.accumulate = boolean(false);
    std::fill(product.c.cells.begin(), product.c.cells.end(), 0xFFFFFFFF);
    EXPECT_EQ(product.run(), Faults{});
    std::fill(product.c.cells.begin(), product.c.cells.end(), 0);
    EXPECT_EQ(product.result(), product.expected());
}

TEST(Multiply, AWgmmaIsInFlightUntilItsWait) {
    Product p(small_wgmma(), {});
    const auto faults_of = [&](auto middle) {
        return p.run([&] {
            Block body = middle();
            body.insert(body.begin(), {Product::publish(), p.k.sync()});
            return body;
        });
    };
    const Statement commit = Product::commit();
    const Statement overwrite =
        put(8, at(std::get<thread::Descriptor>(p.multiply.b).start.buffer), integer(0));
    const Statement reload = put(8, std::get<Address>(p.multiply.a), integer(0));
    EXPECT_EQ(faults_of([&] { return Block{p.fence(), p.issue(), p.issue(), commit, p.wait(0), reload}; }),
              Faults{});
    EXPECT_EQ(faults_of([&] { return Block{p.fence(), p.issue(), commit, p.wait(1)}; }), Faults{"race@9"});
    EXPECT_EQ(faults_of([&] { return Block{p.fence(), p.issue(), commit, reload, p.wait(0)}; }),
              Faults{"race@8"});
    EXPECT_EQ(faults_of([&] { return Block{p.issue(), commit, p.wait(0)}; }), Faults{"race@5"});
    EXPECT_THAT(p.k.message(), HasSubstr("no wgmma.fence"));
    EXPECT_EQ(
        faults_of([&] { return Block{p.fence(), p.issue(), commit, line(7, thread::Wait{Queue::wgmma})}; }),
        Faults{"race@9"});
    EXPECT_EQ(
        faults_of([&] { return Block{p.fence(), p.issue(), commit, p.wait(0), p.k.sync(), overwrite}; }),
        Faults{});
    EXPECT_EQ(
        faults_of([&] { return Block{p.fence(), p.issue(), commit, p.k.sync(), p.wait(0), overwrite}; }),
        Faults{"race@8"});
    EXPECT_EQ(p.run([&] { return Block{p.k.sync(), p.fence(), p.issue(), commit, p.wait(0)}; }),
              Faults{"race@5"});
    EXPECT_THAT(p.k.message(), HasSubstr("fence.proxy.async"));
}

TEST(Multiply, AWgmmaNeedsItsWholeWarpgroupAndOperand) {
    Product p(small_wgmma(), {});
    EXPECT_EQ(p.run([&] {
        return Block{Product::publish(), p.k.sync(), p.fence(), when(less(p.k.tid, 96), {p.issue()}),
                     Product::commit(),  p.wait(0)};
    }),
              Faults{"deadlock@0"});
    std::get<thread::Descriptor>(p.multiply.b).leading_bytes = 512;
    EXPECT_EQ(p.run(), Faults{"out-of-bounds@5"});
}

// The simulator follows the manual's words here, so this checks it and the catalogue against each other.
TEST(MatrixMove, AgreesWithTheCataloguesFragments) {
    for (const Instruction& row : catalogue()) {
        if (row.matrices == 0) {
            continue;
        }
        const int slots = 2 * row.matrices;
        const bool loads = row.family == Family::ldmatrix;
        Sketch k(32);
        const BufferRef in = k.counting("in", DType::uint16, {32 * slots});
        const BufferRef out = k.tensor("out", DType::uint16, {32 * slots});
        const BufferRef tile = k.shared("tile", DType::uint16, 32 * slots);
        const BufferRef held = registers("held", DType::uint16, slots);
        const Expr own = k.tid * slots;
        EXPECT_EQ(k.run({line(1, thread::Declare{held}),
                         line(2, thread::Move{loads ? at(tile, own) : at(held), at(in, own), 2 * slots}),
                         k.sync(), line(3, thread::MatrixMove{&row, at(held), at(tile, k.tid * 8)}), k.sync(),
                         line(4, thread::Move{at(out, own), loads ? at(held) : at(tile, own), 2 * slots})}),
                  Faults{});
        const std::vector<double> values = k.values(out);
        for (int index = 0; index < 32 * slots; ++index) {
            const Cell cell = cell_of(row.c.fragment, index / slots, index % slots);
            const int in_tile = (cell.row * 8) + cell.column;
            ASSERT_EQ(values[loads ? index : in_tile], (loads ? in_tile : index) + 1) << row.opcode;
        }
    }
}

}  // namespace
}  // namespace warpglass::sketches
