// The real window on a real file, with the real compiler.
#pragma once

#include <gmock/gmock.h>

#include <QAbstractButton>
#include <QApplication>
#include <QFile>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QTemporaryDir>
#include <QTest>

#include "views/document/document.h"
#include "views/document/editor_tabs.h"
#include "views/editor/annotated_edit.h"
#include "views/panel/notice_bar.h"
#include "views/panel/panel.h"
#include "views/window/main_window.h"
#include "views/window/workbench.h"

namespace warpglass::views {

inline constexpr int gemmLine = 13;
inline constexpr const char* tileKernel = R"(import tilelang.language as T


def tile(K=32, dtype="int8"):
    @T.prim_func
    def main(A: T.Tensor((64, K), dtype), B: T.Tensor((64, K), dtype), C: T.Tensor((64, 64), "int32")):
        with T.Kernel(1, threads=128):
            a, b = T.alloc_shared((64, K), dtype), T.alloc_shared((64, K), dtype)
            acc = T.alloc_fragment((64, 64), "int32")
            T.clear(acc)
            T.copy(A, a)
            T.copy(B, b)
            T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C)
    return main
)";

class WindowTest : public testing::Test {
protected:
    static bool eventually(const std::function<bool()>& holds) { return QTest::qWaitFor(holds, 120000); }

    static void write(const QString& path, const QByteArray& bytes) {
        QFile file(path);
        ASSERT_TRUE(file.open(QIODevice::WriteOnly));
        file.write(bytes);
    }

    static QByteArray read(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    template <typename Widget>
    Widget* named(const QString& name) const {
        for (Widget* widget : window->findChildren<Widget*>()) {
            if (widget->accessibleName() == name && widget->isVisible()) {
                return widget;
            }
        }
        throw std::invalid_argument(name.toStdString());
    }

    QString path() const { return folder + "/tile.py"; }
    QString stateFolder() const { return folder + "/state"; }
    AnnotatedEdit& editor() const { return *window->document()->editor(); }
    Session& session() const { return window->session(); }

    // As a new process would.
    void start() {
        window.reset();
        window = std::make_unique<MainWindow>(stateFolder());
        window->restore(loadState(stateFolder()));
        RunOptions options = session().runOptions();
        options.on = Place::sim;
        session().setRunOptions(options);
        window->resize(1440, 900);  // larger than the offscreen platform's screen
        window->show();
        ASSERT_TRUE(eventually([this] { return window->isActiveWindow(); }));
        settle();
    }

    void open(const QByteArray& bytes = tileKernel) {
        write(path(), bytes);
        start();
        ASSERT_TRUE(window->openFile(path()));
        settle();
    }

    void settle() const {
        QCoreApplication::processEvents();
        ASSERT_TRUE(eventually([this] { return !window->isBusy(); }));
    }

    // Through the window, so that shortcuts and the focus decide who gets the key.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const {
        QTest::keyClick(window->windowHandle(), key, modifiers);
        settle();
    }

    void type(int line, int column, const QString& text) const {
        editor().goTo(line, column);
        QTest::keyClicks(&editor(), text);
    }

    void click(const QWidget& within, const QString& title) const {
        for (QAbstractButton* button : within.findChildren<QAbstractButton*>()) {
            if (button->text() == title) {
                button->click();
                return settle();
            }
        }
        FAIL() << "no choice " << title.toStdString();
    }

    void choose(const QString& title) const { click(*window->document()->notice(), title); }

    // Types the name into each file dialog that `act` brings up, and gives the answer to each question.
    void answeringDialogs(const std::function<void()>& act, const QString& name,
                          QMessageBox::StandardButton answer) {
        QTimer user;
        QObject::connect(&user, &QTimer::timeout, [&] {
            if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                dialog->findChild<QLineEdit*>("fileNameEdit")->setText(name);
                static_cast<QDialog*>(dialog)->accept();
            } else if (const auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                asked = question->text();
                question->button(answer)->click();
            }
        });
        user.start(1);
        act();
        settle();
        settle();  // a command that waited for a compile goes on from the event loop
    }

    void saveThrough(const char* action, const QString& name,
                     QMessageBox::StandardButton answer = QMessageBox::Yes) {
        answeringDialogs([&] { window->action(action)->trigger(); }, name, answer);
    }

    std::string parameter(const std::string& name) const {
        for (const Parameter& each : session().latest()->parameters) {
            if (each.name == name) {
                return each.value;
            }
        }
        return {};
    }

    QString asked;  // the last question that was answered
    QTemporaryDir temporary;
    QString folder = temporary.path();
    std::unique_ptr<MainWindow> window;
};

}  // namespace warpglass::views
