// Exported lessons, worked through in Chromium with a real mouse and keyboard.
#include <gmock/gmock.h>

#include <QDir>
#include <QTemporaryDir>

#include "core/lessons/tutor.h"
#include "tests/core/share/browser.h"
#include "views/lessons/lesson_output.h"
#include "views/session/user_files.h"

namespace warpglass::views {
namespace {

using lessons::Task;
using Json = share::Browser::Json;
using testing::HasSubstr;
using testing::IsEmpty;

class ExportedLesson : public testing::Test {
protected:
    void SetUp() override {
        if (!browser.is_installed()) {
            GTEST_SKIP() << "chromium is not installed";
        }
    }

    void open(const LessonEntry& entry, const std::string& language = "en") {
        const QString path = folder.filePath(QFileInfo(entry.folder).fileName() + ".html");
        saveLessonPage(entry, language, path);
        browser.open(path.toStdString());
        browser.evaluate("started");
    }

    // `place` is a script that gives a point in the window.
    void clickAt(const std::string& place) {
        const Json point = browser.evaluate(place);
        for (const char* type : {"mouseMoved", "mousePressed", "mouseReleased"}) {
            browser.call(
                "Input.dispatchMouseEvent",
                {{"type", type}, {"x", point[0]}, {"y", point[1]}, {"button", "left"}, {"clickCount", 1}});
        }
    }

    void click(const std::string& selector) {
        clickAt("(() => { const part = document.querySelector('" + selector +
                "'); part.scrollIntoView({block: 'nearest'}); const box = part.getBoundingClientRect();"
                "return [box.x + box.width / 2, box.y + box.height / 2]; })()");
    }

    void clickElement(int64_t position) {
        clickAt(R"((async () => {
            const frame = () => new Promise(requestAnimationFrame);
            while (!shown?.box) await frame();
            const [x, y, across, down] = shown.box(shown.element.indexOf()" +
                std::to_string(position) + R"());
            byId('frame').scrollTop = y - 100;
            await frame(); await frame();
            const origin = canvas.getBoundingClientRect();
            return [origin.x + x + across / 2, origin.y + y + down / 2]; })())");
    }

    void type(const std::string& field, const std::string& text) {
        click(field);
        browser.evaluate("document.activeElement.select()");
        browser.call("Input.insertText", {{"text", text}});
        click("#check");
    }

    void give(const lessons::Step& step, const lessons::Answer& answer) {
        if (step.task == Task::predict) {
            type("#guess", std::to_string(answer.number));
        } else if (step.task == Task::choose) {
            click("#options > :nth-child(" + std::to_string(answer.number + 1) + ")");
        } else if (step.task == Task::click) {
            clickElement(answer.number);
        } else {
            type("#editor", answer.report ? answer.report->text : step.before.source);
        }
    }

    std::string verdict() {
        return browser.evaluate("byId('reply').hidden ? 'none' : byId('reply').className");
    }
    std::string text(const std::string& id) { return browser.evaluate("byId('" + id + "').innerText"); }

    void expectNoTrouble() {
        EXPECT_THAT(browser.events("Runtime.exceptionThrown"), IsEmpty());
        EXPECT_THAT(browser.events("Log.entryAdded"), IsEmpty());
        for (const std::string& request : browser.events("Network.requestWillBeSent")) {
            EXPECT_THAT(request, testing::Not(HasSubstr("\"url\":\"http")));
        }
    }

    QTemporaryDir folder;
    share::Browser browser{folder.filePath("profile").toStdString()};
};

TEST_F(ExportedLesson, EveryStepTakesAWrongAnswerAndThenTheRightOne) {
    for (const char* name : {"02-fragments", "04-banks", "12-hand-packed", "13-proxy-fence"}) {
        const LessonEntry entry = findLesson({bundledLessons}, name);
        open(entry);
        for (const lessons::Step& step : entry.lesson->steps) {
            SCOPED_TRACE(entry.lesson->name + ": " + step.title.in("").text());
            ASSERT_EQ(text("title"), step.title.in("").text());
            if (step.task != Task::read) {
                EXPECT_EQ(browser.evaluate("sourceText"), step.before.source);
                const lessons::Answer right = lessons::Tutor(step).solution();
                give(step, {.number = right.number == 0 ? 1 : 0});
                EXPECT_EQ(verdict(), "wrong");
                give(step, right);
                EXPECT_EQ(verdict(), "right");
                EXPECT_EQ(browser.evaluate("sourceText"), step.after.source);
            }
            click("#next");
        }
        EXPECT_EQ(browser.evaluate("all('#steps .solved').length"), entry.lesson->steps.size());
        expectNoTrouble();
    }
}

TEST_F(ExportedLesson, HasTheCompilersRepliesAndSaysWhatItCannotCheck) {
    const LessonEntry entry = findLesson({bundledLessons}, "01-one-mma");
    open(entry);
    click("#reveal");
    click("#next");
    type("#guess", "128");
    EXPECT_THAT(text("reply"), HasSubstr("That is the number of sums"));
    type("#guess", "987654");
    EXPECT_EQ(verdict(), "wrong");
    click("#steps > :nth-child(4)");
    clickElement((7 * 8) + 7);
    EXPECT_THAT(text("reply"), HasSubstr("acc[7, 7] belongs to thread 31"));

    click("#steps > :last-child");
    std::string source = entry.lesson->steps.back().before.source;
    type("#editor", source.replace(source.find("K=16"), 4, "K = 32"));
    EXPECT_THAT(text("reply"), HasSubstr("16 × 8 × 32 takes 2"));
    type("#editor", source + "x = 1\n");
    EXPECT_THAT(text("reply"), HasSubstr("no compiler"));

    type("#editor", source.replace(source.find("K = 32"), 6, "K=192"));
    EXPECT_EQ(verdict(), "right");

    open(entry);
    EXPECT_EQ(browser.evaluate("at"), 1);
    expectNoTrouble();
}

TEST_F(ExportedLesson, ShowsATextWithItsImageInTheChosenLanguage) {
    open(findLesson({bundledLessons}, "13-proxy-fence"), "zh_CN");
    EXPECT_EQ(browser.evaluate("document.documentElement.lang"), "zh-CN");
    EXPECT_EQ(browser.evaluate("document.querySelector('#text h2').textContent"), "屏障管不到的地方");
    EXPECT_EQ(browser.evaluate("document.images[0].decode().then(() => document.images[0].naturalWidth)"),
              360);
    click("#steps > :nth-child(4)");
    std::string source = browser.evaluate("byId('editor').value");
    type("#editor", source.insert(source.find("T.gemm("), "T.fence_proxy_async()\n            "));
    EXPECT_THAT(text("reply"), HasSubstr("屏障必须排在每个线程的栅栏之后"));
    expectNoTrouble();
}

TEST(LessonPage, IsNotWrittenForALessonWithAFault) {
    const QTemporaryDir folder;
    writeFile(folder.filePath("lesson.txt"),
              "format: 2\ntitle: T\nsummary: S\n[step]\ntitle: A\ntext: ![b](b.png)\n");
    const LessonEntry entry = readLesson(folder.path());
    EXPECT_THAT(lessonFaults(entry).join('\n').toStdString(),
                HasSubstr("lesson.txt:4: The lesson's own folder"));
    EXPECT_THROW(saveLessonPage(entry, "en", folder.filePath("a.html")), UserError);
    EXPECT_FALSE(QFileInfo::exists(folder.filePath("a.html")));
}

}  // namespace
}  // namespace warpglass::views
