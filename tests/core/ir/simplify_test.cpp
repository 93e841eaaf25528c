#include <gtest/gtest.h>

#include <array>
#include <random>

#include "core/ir/index.h"

namespace warpglass {
namespace {

TEST(Simplify, PicksDigitsOutOfASum) {
    const Expr lane = use(make_index("lane", 32));
    const Expr warp = use(make_index("warp", 4));
    const Expr thread = warp * 32 + lane;
    EXPECT_EQ(to_text(simplify(thread / 32)), "warp");
    EXPECT_EQ(to_text(simplify(thread % 8)), "lane % 8");
    EXPECT_EQ(to_text(simplify(thread % 64)), "warp % 2 * 32 + lane");
    EXPECT_EQ(to_text(simplify(lane / 7 * 7 + lane % 7)), "lane");
    EXPECT_EQ(to_text(simplify(less(thread, 128))), "True");
    EXPECT_EQ(to_text(simplify(less(thread, 127))), "warp * 32 + lane < 127");
}

TEST(Simplify, DoesNotDivideWhatMayHaveWrapped) {
    const Expr any = use(make_variable("any", DType::int32));
    EXPECT_EQ(to_text(simplify(any * 4 / 4)), "any * 4 // 4");
    EXPECT_TRUE(provably_multiple(any * 12, 4));
    EXPECT_FALSE(provably_multiple(any * 12, 3));
}

class RandomExpressions {
public:
    Expr make(int depth) {
        constexpr std::array ops{Op::add,          Op::add,          Op::subtract,     Op::multiply,
                                 Op::multiply,     Op::floor_divide, Op::floor_divide, Op::floor_modulo,
                                 Op::floor_modulo, Op::trunc_divide, Op::trunc_modulo, Op::minimum,
                                 Op::maximum,      Op::bit_and,      Op::bit_xor,      Op::shift_left,
                                 Op::shift_right,  Op::less,         Op::less_equal,   Op::equal};
        if (depth == 0) {
            return use(variables_.at(random_() % variables_.size()));
        }
        constexpr std::array numbers{1, 2, 3, 4, 7, 8, 12, 16, 32, -1, -8, 0, 1 << 30};
        const Expr left = make(depth - 1);
        const Expr right = random_() % 3 == 0 ? make(static_cast<int>(random_() % depth))
                                              : integer(numbers.at(random_() % numbers.size()));
        const DType width = random_() % 4 == 0 ? DType::int64 : left->dtype;
        const Expr result =
            operation(ops.at(random_() % ops.size()), {cast(left, width), cast(right, width)});
        return result->dtype == DType::boolean || random_() % 2 == 0 ? cast(result, DType::int32) : result;
    }

    VariableValues assignment() {
        std::array<int64_t, 4> values{};
        for (size_t at = 0; at < values.size(); ++at) {
            const Variable& variable = *variables_.at(at);
            const int64_t value =
                variable.bounds.low +
                static_cast<int64_t>(random_() % (variable.bounds.high - variable.bounds.low + 1));
            values.at(at) = value - floor_mod(value, variable.multiple_of);
        }
        return [values](const Variable& variable) {
            return static_cast<Bits>(values.at(variable.name[0] - 'a'));
        };
    }

private:
    std::mt19937_64 random_{1};
    std::array<Var, 4> variables_{
        make_index("a", 4), make_index("b", 96), make_variable("c", DType::int32),
        std::make_shared<const Variable>(Variable{"d", DType::int32, {-48, 48}, 8})};
};

TEST(Simplify, KeepsTheValueAndTheBoundsHold) {
    RandomExpressions random;
    for (int round = 0; round < 4000; ++round) {
        const Expr expr = random.make(1 + round % 5);
        const Expr simple = simplify(expr);
        const bool is_multiple = provably_multiple(expr, 8);
        for (int trial = 0; trial < 8; ++trial) {
            const VariableValues values = random.assignment();
            const auto value = static_cast<int64_t>(evaluate(expr, values).value());
            ASSERT_EQ(static_cast<int64_t>(evaluate(simple, values).value()), value)
                << to_text(expr) << " became " << to_text(simple);
            ASSERT_TRUE(simple->bounds.low <= value && value <= simple->bounds.high) << to_text(simple);
            ASSERT_TRUE(!is_multiple || value % 8 == 0) << to_text(expr);
        }
    }
}

}  // namespace
}  // namespace warpglass
