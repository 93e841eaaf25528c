#include <gmock/gmock.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <sstream>

#include "core/lessons/facts.h"
#include "core/lessons/tutor.h"
#include "core/support/source_edits.h"

namespace warpglass::lessons {
namespace {

using testing::HasSubstr;

const std::string root = WARPGLASS_SOURCE_DIR;

Lesson bundled(const std::string& name) {
    return read_lesson(name, files_in(root + "/resources/lessons/" + name));
}

// What a person who knows the hardware would answer, step by step: a number, an option, or an element's
// position. An edit is `edit`. These are not read from the compiler, so a lesson that drifts from them fails.
constexpr int64_t edit = -1;
constexpr int64_t reading = -2;  // no question
const std::map<std::string, std::vector<int64_t>> answer_key{
    {"01-one-mma", {2, 2048, 4, 1 * 8 + 2, 4, edit}},
    {"02-fragments", {8 * 8 + 1, 21, 4, 2 * 16 + 5, 1, edit}},
    {"03-ldmatrix", {4, 16, 3 * 16 + 8, 7, 1, edit}},
    {"04-banks", {5, 3 * 64 + 1, 8, edit, 12, 5 * 64 + 40}},
    {"05-pipelines", {1, 49152, 2, edit, 1, 256}},
    {"06-wgmma", {128, 40 * 32, 1, 1, edit}},
    {"07-k-atoms", {64, 3, 2, 8, edit}},
    {"08-nibbles", {32, 4, 1, 32, edit}},
    {"09-sparsity", {256, 1, 32, 3 * 8 + 5, edit}},
    {"10-barriers", {63, 1, 3, 2, 2, edit}},
    {"12-hand-packed", {reading, 11, 16, 2, 2, edit}},
    {"13-proxy-fence", {reading, 1, 0, edit, 2, edit}},
};

Answer edited(const Step& step, const std::string& source) {
    return {.report = std::make_shared<const Report>(compile(source, step.before.options()))};
}

std::string replaced(std::string text, const std::string& old_text, const std::string& new_text) {
    return text.replace(text.find(old_text), old_text.size(), new_text);
}

std::vector<std::string> bundled_names() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(root + "/resources/lessons")) {
        names.push_back(entry.path().filename());
    }
    std::sort(names.begin(), names.end());
    return names;
}

class Bundled : public testing::TestWithParam<std::string> {};

TEST_P(Bundled, RehearsesWithoutFault) {
    for (const Diagnostic& fault : rehearse(bundled(GetParam()))) {
        ADD_FAILURE() << "line " << fault.span.line << ": " << render(fault.message);
    }
}

TEST_P(Bundled, TakesTheRightAnswersAndRefusesWrongOnes) {
    if (!answer_key.contains(GetParam())) {
        GTEST_SKIP() << "a lesson that was added here, with no key";
    }
    const Lesson lesson = bundled(GetParam());
    const std::vector<int64_t>& key = answer_key.at(GetParam());
    ASSERT_EQ(key.size(), lesson.steps.size());
    for (size_t index = 0; index < key.size(); ++index) {
        const Step& step = lesson.steps[index];
        SCOPED_TRACE(step.title.in("").text());
        ASSERT_EQ(key[index] == edit, step.task == Task::edit);
        ASSERT_EQ(key[index] == reading, step.task == Task::read);
        if (step.task == Task::read) {
            continue;
        }
        const Answer right = key[index] == edit ? edited(step, step.after.source) : Answer{key[index]};
        const Answer wrong =
            key[index] == edit ? edited(step, step.before.source) : Answer{key[index] == 0 ? 1 : 0};
        Tutor english(step);
        Tutor chinese(step, "zh_CN");
        EXPECT_TRUE(english.judge(right).is_right) << english.judge(right).text;
        EXPECT_TRUE(chinese.judge(right).is_right);
        EXPECT_FALSE(english.judge(wrong).is_right);
        EXPECT_FALSE(chinese.judge(wrong).is_right);
        EXPECT_NE(english.judge(wrong).text, english.judge(right).text);
        EXPECT_NE(english.judge(wrong).text, chinese.judge(wrong).text);
    }
}

TEST_P(Bundled, IsWhollyInChineseToo) {
    const Lesson lesson = bundled(GetParam());
    std::vector<Prose> all{lesson.title, lesson.summary};
    for (const Step& step : lesson.steps) {
        all.insert(all.end(), {step.title, step.text, step.question, step.hint, step.explanation});
        for (const Option& option : step.options) {
            all.push_back(option.reply);
            if (!option.label.in("").text().starts_with('`')) {
                all.push_back(option.label);
            }
        }
        for (const Correction& correction : step.corrections) {
            all.push_back(correction.reply);
        }
    }
    for (const Prose& prose : all) {
        EXPECT_TRUE(prose.empty() || prose.versions.contains("zh_CN")) << prose.in("").text();
    }
}

INSTANTIATE_TEST_SUITE_P(Lessons, Bundled, testing::ValuesIn(bundled_names()), [](const auto& each) {
    std::string name = each.param;
    std::replace_if(
        name.begin(), name.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return name;
});

TEST(Tutor, RepliesToAMistakeWithWhatTheCompilerSaysOfIt) {
    const Lesson lesson = bundled("01-one-mma");
    EXPECT_THAT(Tutor(lesson.steps[1]).judge({128}).text, HasSubstr("That is the number of sums"));
    EXPECT_THAT(Tutor(lesson.steps[3]).judge({7 * 8 + 7}).text,
                HasSubstr("`acc[7, 7]` belongs to thread 31"));
    const Step& last = lesson.steps.back();
    const std::string& source = last.before.source;
    EXPECT_THAT(Tutor(last).judge(edited(last, replaced(source, "K=16", "K=80"))).text,
                HasSubstr("16 × 8 × 80 takes 5"));
    EXPECT_THAT(Tutor(last).judge(edited(last, replaced(source, "K=16", "K=)"))).text,
                HasSubstr("refused at line 4"));
    EXPECT_TRUE(Tutor(last).judge(edited(last, replaced(source, "K=16", "K=192"))).is_right);
}

TEST(Tutor, TakesTheCompilersOwnFixForAnEdit) {
    for (const char* name : {"06-wgmma", "07-k-atoms", "12-hand-packed"}) {
        const Lesson lesson = bundled(name);
        const Step& step = lesson.steps.back();
        int accepted = 0;
        for (const Diagnostic& diagnostic : compile(step.before.source, step.before.options()).diagnostics) {
            for (const Fix& fix : diagnostic.fixes) {
                accepted +=
                    Tutor(step).judge(edited(step, with_edits(step.before.source, fix.edits))).is_right ? 1
                                                                                                        : 0;
            }
        }
        EXPECT_GE(accepted, 1) << name;
    }
}

TEST(Tutor, RefusesAnEditThatEndsTheHangByBreakingTheKernel) {
    const Lesson lesson = bundled("10-barriers");
    const Step& step = lesson.steps.back();
    const Reply reply =
        Tutor(step).judge(edited(step, replaced(step.after.source, "T.barrier_wait(full, k % 2)", "pass")));
    EXPECT_FALSE(reply.is_right);
    EXPECT_THAT(reply.text, HasSubstr("no longer works"));
}

constexpr const char* small_lesson = R"(title: T
summary: S
kernel: one_warp.py

[step]
title: Count
text: There are {threads}
    threads, {{and} more.

    Next.
predict: How many?
answer: multiplies
hint: Not {guess}.
right: Yes.
)";

Lesson written(const std::string& text) {
    const ReadFile others = files_in(root + "/resources/lessons/01-one-mma");
    return read_lesson(
        "mine", [&](const std::string& name) { return name == lesson_file_name ? text : others(name); });
}

TEST(Format, AnAnswerFollowsTheKernel) {
    const Lesson plain = written(small_lesson);
    EXPECT_EQ(Tutor(plain.steps[0], "fr").pose().text, "There are 32 threads, {and} more.\n\nNext.");
    EXPECT_EQ(Tutor(plain.steps[0]).solution().number, 1);
    EXPECT_EQ(Tutor(plain.steps[0]).judge({7}).text, "Not 7.");
    EXPECT_EQ(Tutor(written(small_lesson + std::string("then set: N=24 K=32\n")).steps[0]).solution().number,
              6);
    EXPECT_EQ(Tutor(written(small_lesson + std::string("arch: sm_75\n")).steps[0]).solution().number, 2);
}

TEST(Format, TwoKeepsMarkdownAndOneEscapesIt) {
    const std::string lesson = replaced(small_lesson, "Next.", "# A *b*\n    - c\n      - {'*d*'} `{'*e*'}`");
    EXPECT_THAT(Tutor(written("format: 2\n" + lesson).steps[0]).pose().text,
                testing::EndsWith("\n\n# A *b*\n- c\n  - \\*d\\* `*e*`"));
    EXPECT_THAT(Tutor(written(lesson).steps[0]).pose().text,
                testing::EndsWith("\n\n\\# A \\*b\\*\n- c\n- \\*d\\* `*e*`"));
}

TEST(Format, AStepMayBeATextAloneWithOrWithoutAKernel) {
    const std::string alone = "title: T\nsummary: S\n[step]\ntitle: A\ntext: B\n";
    const Lesson lesson = written(alone + "[step]\ntitle: C\ntext: {threads}\nkernel: one_warp.py\n");
    EXPECT_THAT(rehearse(lesson), testing::IsEmpty());
    EXPECT_EQ(lesson.steps[0].task, Task::read);
    EXPECT_EQ(lesson.steps[0].before.file, "one_warp.py");
    EXPECT_EQ(Tutor(lesson.steps[1]).pose().text, "32");
    EXPECT_THAT(rehearse(written(alone)), testing::IsEmpty());
    EXPECT_THROW(written(replaced(alone, "text: B", "text: {threads}")), UserError);
}

TEST(Facts, WaysCountsStoresToo) {
    Observation seen(std::make_shared<const Report>(compile(R"(import tilelang.language as T
@T.prim_func
def main(A: T.Tensor((32,), "float32")):
    with T.Kernel(1, threads=32):
        s = T.alloc_shared((128,), "float32")
        t = T.get_thread_binding()
        s[t * 4] = A[t]
        A[t] = s[0]
)",
                                                            {})));
    EXPECT_EQ(Formula("ways('s')", 1, {}).number(seen), 4);
    EXPECT_EQ(Formula("write_ways('s')", 1, {}).number(seen), 4);
    EXPECT_EQ(Formula("read_ways('s')", 1, {}).number(seen), 1);
}

TEST(Format, TakesWindowsLineEndsAndAByteOrderMark) {
    std::string text = "\xEF\xBB\xBF";
    std::istringstream lines(small_lesson);
    for (std::string line; std::getline(lines, line);) {
        text += line + "\r\n";
    }
    EXPECT_THAT(rehearse(written(text)), testing::IsEmpty());
}

TEST(Format, EachFaultIsReportedAtItsLine) {
    struct Case {
        const char* old_text;
        const char* new_text;
        int line;
        const char* words;
    };
    for (const Case& each : std::vector<Case>{
             {"summary: S", "summary S", 2, "key: value"},
             {"summary: S", "summary: S\nformat: 3", 3, "formats 1 and 2, not 3"},
             {"one_warp.py", "../02-fragments/fragments.py", 3, "own folder"},
             {"title: Count", "titel: Count", 6, "`titel` is not a key"},
             {"title: Count", "title: \xFF", 6, ""},
             {"{threads}", "{thread}", 7, "no fact named `thread`"},
             {"{guess}", "{guess", 13, "closing brace"},
             {"predict: How many?", "", 5, "exactly one question"},
             {"multiplies", "4", 12, "constant"},
             {"multiplies", "multiplies +", 12, "not a Python expression"},
             {"multiplies", "1) + (2", 12, "constant"},
             {"multiplies", "[multiplies]", 12, "holds only"},
             {"multiplies", "owner('acc')", 12, "owner(buffer, i, ...)"},
             {"multiplies", "owner('acc', 16, 0)", 12, "no `acc[16, 0]`"},
             {"multiplies", "slots('nothing')", 12, "nothing"},
             {"multiplies", "bank('acc', 0, 0)", 12, "in registers"},
             {"multiplies", "threads // 0", 12, "divides by 0"},
             {"multiplies", "opcode", 12, "number is needed"},
             {"right: Yes.", "", 5, "no `right`"},
             {"Yes.", "Yes.\narch: sm_1", 15, "sm_80"},
             {"Yes.", "Yes.\nwithout: gravity", 15, "swizzle"},
             {"Yes.", "Yes.\npanels: lay", 15, "layout=banks"},
             {"Yes.", "Yes.\nthen replace: Q=1 => Q=2", 15, "`Q=1`"},
             {"Yes.", "Yes.\nif: guess == 2", 15, "needs a `reply`"},
             {"Yes.", "Yes.\nset: Q=1", 5, "Q"},
             {"predict", "edit", 13, "`guess`"},
         }) {
        SCOPED_TRACE(each.new_text);
        std::vector<Diagnostic> faults;
        try {
            faults = rehearse(written(replaced(small_lesson, each.old_text, each.new_text)));
        } catch (const UserError& error) {
            faults = {error.diagnostic()};
        }
        ASSERT_EQ(faults.size(), 1U);
        EXPECT_EQ(faults[0].span.line, each.line);
        EXPECT_THAT(render(faults[0].message), HasSubstr(each.words));
    }
}

TEST(Format, ARehearsalFindsAnEditThatIsSolvedAlreadyOrNever) {
    const std::string text = replaced(replaced(small_lesson, "predict", "edit"), "{guess}", "so");
    EXPECT_THAT(render(rehearse(written(text)).at(0).message), HasSubstr("no answer to this step is wrong"));
    EXPECT_THAT(render(rehearse(written(replaced(text, "multiplies", "multiplies == 2"))).at(0).message),
                HasSubstr("do not solve it"));
}

TEST(Format, TheManualListsEveryFactAndItsExampleWorks) {
    const std::string manual = files_in(root + "/docs")("lessons.md").value_or("");
    for (const std::string& name : fact_names()) {
        EXPECT_THAT(manual, HasSubstr("`" + std::string(find_fact(name)->usage) + "`"));
    }
    const size_t start = manual.find("format: 2");
    ASSERT_NE(start, std::string::npos);
    EXPECT_THAT(rehearse(written(manual.substr(start, manual.find("```", start) - start))),
                testing::IsEmpty());
}

}  // namespace
}  // namespace warpglass::lessons
