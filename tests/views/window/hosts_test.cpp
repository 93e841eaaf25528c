// Saved hosts in the real window, against a real sshd.
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

#include "core/device/launcher.h"
#include "tests/core/device/loopback_sshd.h"
#include "tests/views/window/window_fixture.h"
#include "views/hosts/host_list.h"

namespace warpglass::views {
namespace {

using testing::HasSubstr;

class Hosts : public WindowTest {
protected:
    std::string status() const { return window->findChild<QToolButton*>("host")->text().toStdString(); }
    std::vector<Host> saved() const { return window->findChild<HostList*>()->hosts(); }

    void openDialog() const {
        window->findChild<QAction*>("hosts")->trigger();
        settle();
    }

    void click(const QString& name) const {
        named<QPushButton>(name)->click();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        settle();
    }

    void addHost(const QString& name, const Launcher& launcher) const {
        openDialog();
        QTest::keyClicks(named<QLineEdit>("Launcher"), QString::fromStdString(launcher_text(launcher)));
        QTest::keyClicks(named<QLineEdit>("Name"), name);
        click("Use This Host");
    }

    void takeOffer(const QString& title) const {
        for (QPushButton* button : window->notice().findChildren<QPushButton*>()) {
            if (button->text() == title && window->notice().isVisible()) {
                button->click();
                return settle();
            }
        }
        FAIL() << "no offer " << title.toStdString() << " in " << window->notice().text().toStdString();
    }

    void restart() {
        window->writeState();
        start();
        window->findMachine();
        settle();
    }
};

TEST_F(Hosts, ABareHostGetsTheWorkerRunsKernelsAndIsRemembered) {
    if (!LoopbackSshd::is_available()) {
        GTEST_SKIP() << "needs openssh-server and openssh-client";
    }
    const LoopbackSshd host;
    open();
    addHost("box", host.launcher());
    EXPECT_EQ(status(), "box · Not connected");
    takeOffer("Copy the Worker");
    EXPECT_EQ(status(), "box · No GPU: runs use the simulator");

    restart();
    EXPECT_EQ(status(), "box · No GPU: runs use the simulator");
    session().run();
    settle();
    EXPECT_EQ(session().lastRun().run->judgement.verdict, Verdict::exact);
    EXPECT_EQ(session().lastRun().run->device, launcher_text(host.launcher()));

    openDialog();
    click("Remove");
    click("Close");
    EXPECT_TRUE(saved().empty());
    EXPECT_TRUE(session().runOptions().via.empty());
}

TEST_F(Hosts, TheStatusBarFollowsALinkThatARunMakesAgain) {
    const ScratchFolder far;
    open();
    addHost("lab", {"sh", far.write("launcher", "echo 'No nodes are free' >&2; exit 1")});
    EXPECT_THAT(window->notice().text().toStdString(), HasSubstr("No nodes are free"));
    far.write("launcher", "WARPGLASS_DRIVER=/no/such/driver exec \"$@\"");
    session().run();
    settle();
    EXPECT_TRUE(session().lastRun().run->ok());
    EXPECT_THAT(status(), HasSubstr("lab · No GPU"));
    EXPECT_FALSE(window->notice().isVisible());
}

TEST_F(Hosts, AHalfTypedLauncherIsKeptButNotOffered) {
    open();
    openDialog();
    QTest::keyClicks(named<QLineEdit>("Launcher"), "env 'A=1");
    EXPECT_FALSE(named<QPushButton>("Use This Host")->isEnabled());
    click("Close");
    restart();
    EXPECT_TRUE(saved().empty());
    EXPECT_EQ(window->findChild<HostList*>()->entries().at(0).command, "env 'A=1");
}

}  // namespace
}  // namespace warpglass::views
