// Tensors of pointers, against values worked out here.
#include <gmock/gmock.h>

#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using testing::HasSubstr;

TEST(Pointers, EachLeadsToATensorWithItsOwnBounds) {
    for (const int width : {6, 8}) {
        const Tensor x = integers({3, 5, width}, 1, -99, 99);
        const Values given = values_of(x);
        const int size = 5 * width;
        Values wanted;
        for (int at = 0; at < 3 * size; ++at) {
            const int below = (at % size) + width;
            wanted.push_back(100 + (below < size ? given[(((at / size) + 1) % 3 * size) + below] : 0));
        }
        const Subject subject =
            Subject::from("pointers.py", "rows_in_turn", Arch::sm_90a, {{"width", std::to_string(width)}});
        EXPECT_TRUE(subject.gives({{"X", x}}, "Y", wanted)) << width;
        EXPECT_THAT(subject.compiled().cuda.text, HasSubstr("int* const* Y"));
        EXPECT_TRUE(assembles(subject.compiled()));
    }
}

TEST(Pointers, TheirTilesArePipelinedAndMultiplied) {
    const Tensor rows = integers({80, 64}, 1);
    const Tensor b = integers({64, 64}, 2);
    const Subject subject = Subject::from("pointers.py", "grouped", Arch::sm_90a);
    EXPECT_TRUE(
        subject.gives({{"A", tensor_of({2, 40, 64}, values_of(rows))}, {"B", b}}, "C", product(rows, b)));
    EXPECT_THAT(instructions_of(subject.compiled(), "copy"), testing::Contains(HasSubstr("cp.async.cg")));
    EXPECT_TRUE(assembles(subject.compiled()));
}

}  // namespace
}  // namespace warpglass
