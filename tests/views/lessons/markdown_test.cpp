#include <gmock/gmock.h>

#include "core/lessons/markdown.h"
#include "views/lessons/markdown_html.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

using testing::HasSubstr;
using testing::Not;

const lessons::ReadFile folder = lessons::files_in(WARPGLASS_SOURCE_DIR "/resources/lessons/13-proxy-fence");

std::string html(const std::string& markdown) {
    return markdownHtml(toText(markdown), folder).html.markup();
}

TEST(Markdown, HasHeadingsListsLinksCodeAndTables) {
    EXPECT_EQ(
        html("## Two *ways*\n\n- `a`\n  1. **b**\n  2. c\n- [d](https://example.org/?a=1&b)\n\nEnd"),
        "<h2>Two <em>ways</em></h2><ul><li><code>a</code><ol><li><strong>b</strong></li><li>c</li></ol></li>"
        "<li><a href=\"https://example.org/?a=1&amp;b\" target=\"_blank\">d</a></li></ul><p>End</p>");
    EXPECT_EQ(html("```python\nif a < b:\n    pass\n```\n\n> so\n\n|x|y|\n|---|---|\n|1|2|"),
              "<pre>if a &lt; b:\n    pass</pre><blockquote><p>so</p></blockquote>"
              "<table><tr><th>x</th><th>y</th></tr><tr><td>1</td><td>2</td></tr></table>");
}

TEST(Markdown, TakesImagesOnlyFromTheLessonsFolder) {
    for (const char* text : {"![a \"b\"](proxies.svg)", "![](proxies.svg)"}) {
        EXPECT_THAT(html(text), testing::AllOf(HasSubstr("src=\"data:image/svg+xml;base64,"),
                                               HasSubstr("width=\"360\"")));
    }
    for (const QString name :
         {"none.png", "../13-proxy-fence/proxies.svg", "https://example.org/a.png", "reuse.py"}) {
        const MarkdownHtml result = markdownHtml("![gone](" + name + ")", folder);
        EXPECT_EQ(result.html.markup(), "<p><em>gone</em></p>");
        EXPECT_EQ(result.faults.size(), 1U);
    }
}

TEST(Markdown, LetsNoMarkupOrScriptThrough) {
    EXPECT_THAT(html("<script>x()</script> <img src=x>\n\n[a](javascript:x()) [b](file:///a)"),
                testing::AllOf(HasSubstr("&lt;script&gt;"), Not(HasSubstr("<img")), Not(HasSubstr("<a"))));
}

TEST(Markdown, LeavesTheProseOfFormatOneAsItWas) {
    for (const std::string prose :
         {"2 * 3 * 4 and _a_ ~~b~~", "# of [a](b) ![c](proxies.svg)", "1. <b> &amp; \\* | `", "> x"}) {
        EXPECT_EQ(html(lessons::as_markdown(prose)), share::tag("p", share::Html::text(prose)).markup());
    }
    EXPECT_EQ(html(lessons::as_markdown("是**“甲”**的 `a*b`\n- **c**")),
              "<p>是<strong>“甲”</strong>的 <code>a*b</code></p><ul><li><strong>c</strong></li></ul>");
}

}  // namespace
}  // namespace warpglass::views
