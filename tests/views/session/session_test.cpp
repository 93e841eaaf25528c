#include "views/session/session.h"

#include <gtest/gtest.h>

#include <QFile>
#include <QRegularExpression>
#include <QSemaphore>
#include <QSignalSpy>
#include <QTest>
#include <QThread>
#include <QXmlStreamReader>

#include "views/session/selection.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

// Compiles any text but "bad" and "throw", and holds "slow" until it is cancelled.
Report scriptedCompile(const std::string& source, const CompileOptions& options) {
    while (source == "slow") {
        options.progress.stop_if_cancelled();
        QThread::msleep(1);
    }
    ensure(source != "throw", "broken");
    Report report{.text = source, .arch = options.arch};
    if (source != "bad") {
        report.plan.emplace();
    }
    return report;
}

Toolchain scripted() {
    return {
        .compile = scriptedCompile,
        .makeMachineCode = [](const Report& report, CodeForm,
                              const Progress&) { return MachineCode{.content = "code of " + report.text}; },
        .run = [](const Report& report, const RunOptions&) { return RunReport{.device = report.text}; }};
}

void settle(const Session& session) {
    ASSERT_TRUE(QTest::qWaitFor([&] { return !session.isBusy(); }, 60000));
}

TEST(Session, ANewerCompileCancelsTheOlder) {
    Session session(scripted());
    session.open("a.py", "slow");
    const QSignalSpy compiled(&session, &Session::compiled);
    session.compile("new");
    settle(session);
    EXPECT_EQ(compiled.count(), 1);
    EXPECT_EQ(session.report()->text, "new");
}

TEST(Session, KeepsTheLastGoodReportOfTheSameFileOnly) {
    Session session(scripted());
    session.open("a.py", "good");
    settle(session);
    session.compile("bad");
    settle(session);
    EXPECT_TRUE(session.isStale());
    EXPECT_FALSE(session.canRun());
    EXPECT_EQ(session.report()->text, "good");
    EXPECT_EQ(session.latest()->text, "bad");

    session.open("b.py", "bad");
    settle(session);
    EXPECT_FALSE(session.isStale());
    EXPECT_EQ(session.report()->text, "bad");
}

TEST(Session, AnExceptionBecomesAnInternalDiagnostic) {
    Session session(scripted());
    session.open("a.py", "throw");
    settle(session);
    ASSERT_EQ(session.latest()->diagnostics.size(), 1);
    EXPECT_EQ(session.latest()->diagnostics[0].code, Code::internal);
}

TEST(Session, ARunWaitsForTheCompileInProgress) {
    Session session(scripted());
    session.open("a.py", "first");
    settle(session);
    session.compile("second");
    session.run();
    settle(session);
    ASSERT_NE(session.lastRun().run, nullptr);
    EXPECT_EQ(session.lastRun().run->device, "second");
}

TEST(Session, ACancelledRunDeliversNothing) {
    QSemaphore finish;
    Toolchain toolchain = scripted();
    toolchain.run = [&](const Report&, const RunOptions&) {
        finish.acquire();
        return RunReport{};
    };
    Session session(toolchain);
    session.open("a.py", "good");
    settle(session);
    session.run();
    EXPECT_TRUE(session.isRunning());
    session.cancelRun();
    finish.release();
    QTest::qWait(30);
    EXPECT_FALSE(session.isRunning());
    EXPECT_EQ(session.lastRun().run, nullptr);
}

TEST(Session, ThePinKeepsItsReportAndItsMachineCode) {
    Session session(scripted());
    session.open("a.py", "first");
    settle(session);
    EXPECT_EQ(session.machineCode(session.report(), CodeForm::ptx), nullptr);
    session.pin();
    session.setArch(Arch::sm_80);
    settle(session);
    EXPECT_EQ(session.report()->arch, Arch::sm_80);
    EXPECT_EQ(session.pinned().report->arch, Arch::sm_90a);
    const MachineCodePtr code = session.machineCode(session.pinned().report, CodeForm::ptx);
    ASSERT_NE(code, nullptr);
    EXPECT_EQ(code->content, "code of first");
}

TEST(Selection, SaysWhatChangedAndWhoChangedIt) {
    Selection selection;
    const QObject asker;
    std::vector<Selection::Parts> changes;
    QObject::connect(&selection, &Selection::changed, [&](Selection::Parts parts, const QObject* origin) {
        changes.push_back(parts);
        EXPECT_EQ(origin, &asker);
    });
    selection.selectStep(2, 17, &asker);
    selection.selectLine(17, &asker);
    selection.selectLine(18, &asker);
    EXPECT_EQ(changes, std::vector<Selection::Parts>(2, Selection::Line | Selection::Step));
    EXPECT_FALSE(selection.current().step);
}

TEST(Text, TheUsersMarkupStaysText) {
    const QString html = toHtml("`<img src=x>` & <b>");
    EXPECT_TRUE(html.contains("&lt;img src=x&gt;</span> &amp; &lt;b&gt;")) << html.toStdString();
}

// The catalogue of translations holds every message of the compiler.
TEST(Text, NoMessageSpeaksOfTheCommandLine) {
    QFile catalogue(WARPGLASS_SOURCE_DIR "/translations/warpglass_zh_CN.ts");
    ASSERT_TRUE(catalogue.open(QIODevice::ReadOnly));
    const QRegularExpression option("--[a-z]|warpglass-cli");
    // These are other programs' options, and the last line of a table in a terminal.
    const QRegularExpression exempt("srun --gres|pip install --target|Use --svg");
    int reworded = 0;
    for (QXmlStreamReader reader(&catalogue); !reader.atEnd(); reader.readNext()) {
        const QString id =
            reader.isStartElement() && reader.name() == u"source" ? reader.readElementText() : "";
        if (id.contains(option) && !id.contains(exempt)) {
            EXPECT_FALSE(toText(Message{.id = id.toStdString()}).contains(option)) << id.toStdString();
            ++reworded;
        }
    }
    EXPECT_GT(reworded, 0);
    EXPECT_EQ(toText(say("A run needs a value for {0}. Give each with --set NAME=VALUE.", "--n")),
              "A run needs a value for --n. Give each in the Parameters panel.");
}

TEST(Text, NumbersCarryTheirUnit) {
    EXPECT_EQ(bytesText(98304), "96 KiB");
    EXPECT_EQ(bytesText(1000), "1000 B");
    EXPECT_EQ(secondsText(0.001236), "1.24 ms");
}

}  // namespace
}  // namespace warpglass::views
