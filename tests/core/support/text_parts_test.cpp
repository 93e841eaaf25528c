#include "core/support/text_parts.h"

#include <gmock/gmock.h>

#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

constexpr std::string_view file =
    "// For readers.\n\n// @part sum_all\nfirst\n\nsecond\n\n\n# @part sum\n\n{${a} + ${b}${a}}\n";

TEST(TextParts, ComeInOrderWithoutTheirMarkers) {
    EXPECT_THAT(parts_of(file), testing::ElementsAre(testing::FieldsAre("sum_all", "first\n\nsecond"),
                                                     testing::FieldsAre("sum", "{${a} + ${b}${a}}")));
}

TEST(TextParts, AreFilledInOnce) {
    EXPECT_EQ(part_of(file, "sum", {{"a", "${b}"}, {"b", "2"}}), "{${b} + 2${b}}");
    EXPECT_THROW(part_of(file, "sum", {{"a", "1"}}), InternalError);
    EXPECT_THROW(part_of(file, "product"), InternalError);
}

}  // namespace
}  // namespace warpglass
