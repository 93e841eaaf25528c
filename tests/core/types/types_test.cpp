#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "core/support/diagnostic.h"
#include "tests/core/types/parse_npy.h"

namespace warpglass {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using enum DType;

constexpr double infinity = std::numeric_limits<double>::infinity();

double rounded(double value, DType dtype) {
    return to_double(from_double(value, dtype), dtype);
}

int64_t on_integers(Op op, DType dtype, int64_t left, int64_t right) {
    const std::array operands{from_integer(left, dtype), from_integer(right, dtype)};
    return static_cast<int64_t>(apply(op, dtype, dtype, std::span(operands).first(info(op).arity)));
}

double on_floats(Op op, DType dtype, double left, double right) {
    const std::array operands{from_double(left, dtype), from_double(right, dtype)};
    return to_double(apply(op, dtype, dtype, std::span(operands).first(info(op).arity)), dtype);
}

TEST(DTypes, AreFoundByNameAndAlias) {
    for (const DTypeInfo& row : all_dtypes()) {
        EXPECT_EQ(find_dtype(row.name), row.dtype);
    }
    EXPECT_EQ(find_dtype("float8_e4m3"), float8_e4m3);
    EXPECT_EQ(find_dtype("half"), float16);
    EXPECT_EQ(find_dtype("float17"), std::nullopt);
}

TEST(DTypes, PromoteAsTileLangDoes) {
    const std::vector<std::pair<DType, DType>> winner_and_loser{
        {float16, bfloat16}, {float16, int64},        {float32, float16},
        {float32, tfloat32}, {bfloat16, float8_e4m3}, {float4_e2m1, int32},
        {uint32, int32},     {int64, uint32},         {int8, boolean}};
    for (const auto& [winner, loser] : winner_and_loser) {
        EXPECT_EQ(promote(winner, loser), winner) << name_of(winner);
        EXPECT_EQ(promote(loser, winner), winner) << name_of(winner);
    }
}

TEST(Conversion, FormatsHaveTheirPublishedRanges) {
    struct Range {
        DType dtype;
        double smallest;
        double largest;
    };
    for (const Range& range :
         {Range{float4_e2m1, 0.5, 6}, Range{float6_e2m3, 0.125, 7.5}, Range{float6_e3m2, 0.0625, 28},
          Range{float8_e4m3, 0x1p-9, 448}, Range{float8_e5m2, 0x1p-16, 57344}, Range{float16, 0x1p-24, 65504},
          Range{bfloat16, 0x1p-133, 0x1.fep127}}) {
        EXPECT_EQ(to_double(1, range.dtype), range.smallest) << name_of(range.dtype);
        EXPECT_EQ(largest_finite(range.dtype), range.largest) << name_of(range.dtype);
    }
    EXPECT_EQ(to_double(lowest_of(float32), float32), -infinity);
    EXPECT_EQ(to_double(highest_of(float64), float64), infinity);
    EXPECT_EQ(to_double(lowest_of(int4), int4), -8);
}

TEST(Conversion, EveryGapOfEveryNarrowFloatRoundsToNearestEven) {
    for (const DType dtype :
         {float4_e2m1, float6_e2m3, float6_e3m2, float8_e4m3, float8_e5m2, float16, bfloat16}) {
        for (Bits code = 0; to_double(code, dtype) < largest_finite(dtype); ++code) {
            const double low = to_double(code, dtype);
            const double middle = (low + to_double(code + 1, dtype)) / 2;
            const std::array got{from_double(low, dtype), from_double(std::nextafter(middle, 0), dtype),
                                 from_double(middle, dtype),
                                 from_double(std::nextafter(middle, infinity), dtype)};
            ASSERT_EQ(got, (std::array{code, code, code + (code % 2), code + 1})) << name_of(dtype);
            ASSERT_EQ(rounded(-middle, dtype), -rounded(middle, dtype));
        }
    }
}

TEST(Conversion, OverflowSaturatesOnlyBelowSixteenBits) {
    EXPECT_EQ(rounded(65520, float16), infinity);
    EXPECT_EQ(rounded(65519, float16), 65504);
    EXPECT_EQ(rounded(infinity, float8_e5m2), 57344);
    EXPECT_EQ(rounded(-1000, float8_e4m3), -448);
    EXPECT_TRUE(std::isnan(rounded(std::nan(""), float8_e4m3)));
    EXPECT_EQ(rounded(std::nan(""), float4_e2m1), 6);
}

TEST(Conversion, ScalesRoundUpAndTensorFloatsToTenBits) {
    EXPECT_EQ(rounded(4, float8_e8m0), 4);
    EXPECT_EQ(rounded(4.01, float8_e8m0), 8);
    EXPECT_EQ(rounded(0, float8_e8m0), 0x1p-127);
    EXPECT_EQ(rounded(infinity, float8_e8m0), 0x1p127);
    EXPECT_EQ(rounded(1 + 0x1p-11, tfloat32), 1);
    EXPECT_EQ(rounded(1 + 0x3p-11, tfloat32), 1 + 0x1p-9);
}

TEST(Conversion, WideValuesRoundOnce) {
    EXPECT_EQ(to_double(from_integer((int64_t{1} << 60) + (int64_t{1} << 52) + 1, bfloat16), bfloat16),
              0x1.02p60);
    EXPECT_EQ(rounded(1 + 0x1p-11 + 0x1p-40, float16), 1 + 0x1p-10);
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 10000; ++trial) {
        const uint64_t tie = (random() | (uint64_t{1} << 39)) & ~((uint64_t{1} << 39) - 2);
        ASSERT_EQ(to_float(convert(tie, uint64, float32), float32), static_cast<float>(tie));
        ASSERT_EQ(to_float(convert(tie, int64, float32), float32),
                  static_cast<float>(static_cast<int64_t>(tie)));
    }
}

TEST(Conversion, FloatsTruncateAndSaturateToIntegers) {
    const auto cast = [](double value, DType to) {
        return to_double(convert(from_double(value, float32), float32, to), to);
    };
    EXPECT_EQ(cast(-2.9, int32), -2);
    EXPECT_EQ(cast(1e20, int32), 2147483647);
    EXPECT_EQ(cast(-1, uint32), 0);
    EXPECT_EQ(cast(-1e30, int64), -0x1p63);
    EXPECT_EQ(cast(std::nan(""), int32), 0);
    EXPECT_EQ(cast(200.5, int8), -56);
    EXPECT_EQ(cast(0.25, boolean), 1);
}

TEST(Arithmetic, IntegersWrapAndDivideAsDefined) {
    constexpr int64_t lowest = std::numeric_limits<int64_t>::min();
    EXPECT_EQ(on_integers(Op::add, int4, 7, 1), -8);
    EXPECT_EQ(on_integers(Op::multiply, uint8, 16, 17), 16);
    EXPECT_EQ(on_integers(Op::floor_divide, int32, -7, 3), -3);
    EXPECT_EQ(on_integers(Op::floor_modulo, int32, 7, -3), -2);
    EXPECT_EQ(on_integers(Op::trunc_modulo, int32, -7, 3), -1);
    EXPECT_EQ(on_integers(Op::floor_modulo, int32, 7, 0), 0);
    EXPECT_EQ(on_integers(Op::trunc_divide, int64, lowest, -1), lowest);
    EXPECT_EQ(on_integers(Op::shift_right, int8, -8, 9), -1);
    EXPECT_EQ(on_integers(Op::shift_left, int32, 1, -1), 0);
    EXPECT_EQ(on_integers(Op::less, uint64, 1, -1), 1);
    EXPECT_EQ(on_integers(Op::popcount, int8, -1, 0), 8);
    EXPECT_EQ(on_integers(Op::count_leading_zeros, int16, 0, 0), 16);
    EXPECT_EQ(on_integers(Op::pow, int32, -3, 3), -27);
}

TEST(Arithmetic, FloatsRoundToTheirOwnDType) {
    EXPECT_EQ(on_floats(Op::add, float16, 2048, 1), 2048);
    EXPECT_EQ(on_floats(Op::maximum, float32, std::nan(""), -2), -2);
    EXPECT_EQ(on_floats(Op::minimum, float32, 3, std::nan("")), 3);
    EXPECT_TRUE(std::signbit(on_floats(Op::minimum, float32, 0.0, -0.0)));
    EXPECT_FALSE(std::signbit(on_floats(Op::maximum, float32, -0.0, 0.0)));
    EXPECT_EQ(on_floats(Op::round, float32, 2.5, 0), 2);
    EXPECT_EQ(on_floats(Op::floor_modulo, float64, -1, 4), 3);
}

TEST(Tensors, PackLowestBitsFirstAndPadToWords) {
    Tensor tensor = zeros(int4, {3});
    store_element(tensor.bytes.data(), int4, 1, from_integer(-3, int4));
    store_element(tensor.bytes.data(), int4, 0, 5);
    EXPECT_THAT(tensor.bytes, testing::ElementsAre(0xd5, 0, 0, 0));
    EXPECT_EQ(value_of(tensor, 1), -3);
}

TEST(Tensors, BatchesAgreeWithSingleElements) {
    for (const DTypeInfo& row : all_dtypes()) {
        Tensor tensor = zeros(row.dtype, {5});
        const std::array<int64_t, 3> indices{4, -1, 1};
        const std::array values{lowest_of(row.dtype), Bits{1}, highest_of(row.dtype)};
        store_elements(tensor.bytes.data(), row.dtype, indices, values.data());
        std::array<Bits, 3> loaded{};
        load_elements(tensor.bytes.data(), row.dtype, indices, loaded.data());
        EXPECT_THAT(loaded, testing::ElementsAre(values[0], 0, values[2])) << row.name;
        EXPECT_EQ(element_of(tensor, 4), values[0]) << row.name;
    }
}

std::string npy_file(const std::string& header, const std::string& data) {
    return "\x93NUMPY\x02\0"s + static_cast<char>(header.size()) + "\0\0\0"s + header + data;
}

std::string refusal(const std::string& content) {
    try {
        parse_npy(content, "x.npy");
    } catch (const UserError& error) {
        return error.diagnostic().code == Code::usage ? error.what() : "";
    }
    return "";
}

TEST(Npy, ReadsBigEndianFortranOrder) {
    const Tensor tensor = parse_npy(npy_file("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }",
                                             "\0\1\0\4\0\2\0\5\0\3\xff\xfa"s),
                                    "x.npy");
    EXPECT_EQ(tensor.shape, (Shape{2, 3}));
    const std::array expected{1, 2, 3, 4, 5, -6};
    for (int index = 0; index < 6; ++index) {
        EXPECT_EQ(value_of(tensor, index), expected[index]);
    }
}

TEST(Npy, WritesEveryDTypeAsOneThatNumPyHas) {
    for (const DTypeInfo& row : all_dtypes()) {
        for (const Shape& shape : {Shape{}, Shape{3}, Shape{2, 0}, Shape{2, 3}}) {
            Tensor tensor = zeros(row.dtype, shape);
            for (int64_t index = 0; index < element_count(shape); ++index) {
                store_element(tensor.bytes.data(), row.dtype, index,
                              index == 0 ? lowest_of(row.dtype) : highest_of(row.dtype));
            }
            const std::string content = format_npy(tensor);
            const Tensor back = parse_npy(content, "x.npy");
            ASSERT_EQ(content.find('\n', 10) % 64, 63U);
            ASSERT_EQ(back.shape, shape);
            for (int64_t index = 0; index < element_count(shape); ++index) {
                ASSERT_EQ(value_of(back, index), value_of(tensor, index)) << row.name;
            }
        }
    }
}

TEST(Npy, SaysWhatIsWrongWithABadFile) {
    const std::string order = "'fortran_order': False, ";
    EXPECT_THAT(refusal("PK\3\4 an archive"), HasSubstr("not a .npy file"));
    EXPECT_THAT(refusal(npy_file("{'descr': '<c8', " + order + "'shape': (1,)}", "12345678")),
                HasSubstr("<c8"));
    EXPECT_THAT(refusal(npy_file("{'descr': '<f4', " + order + "'shape': (-1,)}", "")), HasSubstr("damaged"));
    EXPECT_THAT(refusal(npy_file("{'descr': '<f4', " + order + "'shape': (9999999999, 9999999999)}", "")),
                HasSubstr("cut short"));
    const std::string whole = format_npy(zeros(float32, {2, 2}));
    for (size_t length = 0; length < whole.size(); ++length) {
        EXPECT_THAT(refusal(whole.substr(0, length)), HasSubstr("x.npy"));
    }
}

}  // namespace
}  // namespace warpglass
