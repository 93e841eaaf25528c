#include "app/ide/screenshot.h"

#include <QAction>
#include <QBuffer>
#include <QDockWidget>
#include <QEventLoop>
#include <QFileInfo>
#include <QImageReader>

#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/editor/annotated_edit.h"
#include "views/panel/panel.h"
#include "views/session/user_files.h"
#include "views/window/main_window.h"
#include "views/window/workbench.h"

namespace warpglass::ide {
namespace {

using views::MainWindow;

// One piece of work may start the next from a timer, so the window must be idle several times in a row.
void waitUntilIdle(const MainWindow& window) {
    constexpr int idleChecksWanted = 8;
    QEventLoop loop;
    QTimer timer;
    int idleChecks = 0;
    QObject::connect(&timer, &QTimer::timeout, &loop, [&] {
        idleChecks = window.isBusy() ? 0 : idleChecks + 1;
        if (idleChecks == idleChecksWanted) {
            loop.quit();
        }
    });
    timer.start(20);
    loop.exec();
}

views::Panel& panelNamed(const MainWindow& window, const QString& name) {
    views::Panel* panel = window.workbench().panel(name);
    if (panel == nullptr) {
        QStringList names;
        for (const QDockWidget* dock : window.workbench().docks()) {
            names << dock->objectName();
        }
        refuse(Code::usage, {},
               verbatim(QString("There is no panel \"%1\". Use one of %2.")
                            .arg(name, names.join(", "))
                            .toStdString()));
    }
    return *panel;
}

void select(MainWindow& window, const views::Selected& wanted) {
    const int line = wanted.line > 0 ? wanted.line : window.link().mostTellingLine();
    views::AnnotatedEdit* editor = window.document()->editor();
    editor->goTo(line);
    editor->centreOnCursor();
    window.selection().selectLine(line, &window);
    waitUntilIdle(window);
    views::Selected selected = window.selection().current();
    if (!wanted.buffer.empty()) {
        selected.buffer = wanted.buffer;
        selected.element = wanted.element;
    }
    selected.thread = wanted.thread;
    window.selection().select(selected, &window);
}

void showViews(MainWindow& window, const Arguments& arguments) {
    for (const auto& [panel, view] : arguments.views) {
        if (!panelNamed(window, panel).showView(view)) {
            refuse(Code::usage, {},
                   verbatim(QString("The %1 panel has no view \"%2\" here.").arg(panel, view).toStdString()));
        }
        window.workbench().reveal(window.workbench().dock(panel));
    }
}

void trigger(MainWindow& window, const QString& name) {
    QAction* action = window.action(name);
    if (action == nullptr) {
        QStringList names;
        for (const QAction* each : window.namedActions()) {
            names << each->objectName();
        }
        refuse(Code::usage, {},
               verbatim(QString("There is no action \"%1\". Use one of %2.")
                            .arg(name, names.join(", "))
                            .toStdString()));
    }
    if (!action->isEnabled()) {
        refuse(Code::usage, {},
               verbatim(QString("The action \"%1\" cannot be used here.").arg(name).toStdString()));
    }
    action->trigger();
    waitUntilIdle(window);
}

}  // namespace

void saveScreenshot(MainWindow& window, const Arguments& arguments) {
    if (!arguments.only.isEmpty()) {
        window.workbench().showOnly(panelNamed(window, arguments.only).parentWidget());
    }
    waitUntilIdle(window);
    // A lesson has chosen what to show.
    if (window.document() != nullptr && arguments.lesson.isEmpty()) {
        if (arguments.runs) {
            window.session().run();
            waitUntilIdle(window);
        }
        select(window, arguments.selected);
    }
    for (const QString& name : arguments.actions) {
        trigger(window, name);
    }
    if (window.document() != nullptr) {
        showViews(window, arguments);
        waitUntilIdle(window);
    }
    QBuffer png;
    window.grab().save(&png, "PNG");
    try {
        // Where the picture's name is forgotten, the kernel's takes its place.
        if (QFileInfo(arguments.screenshot).size() > 0 &&
            QImageReader::imageFormat(arguments.screenshot).isEmpty()) {
            refuse(Code::usage, {}, verbatim("It would replace a file that is not a picture."));
        }
        views::writeFile(arguments.screenshot, png.data());
    } catch (const UserError& error) {
        refuse(Code::usage, {},
               verbatim(arguments.screenshot.toStdString() + " was not written. " + error.what()));
    }
}

}  // namespace warpglass::ide
