#include "views/debugger/debug_actions.h"

#include <QAction>
#include <QApplication>
#include <QInputDialog>

#include "views/debugger/debug_session.h"
#include "views/theme/icons.h"

namespace warpglass::views {

DebugActions::DebugActions(DebugSession& debug) {
    using debug::Direction;
    using debug::Stride;
    const auto add = [&debug](const char* name, const QString& title, const QIcon& picture, const char* keys,
                              std::function<void()> act) {
        auto* action = new QAction(picture, title, &debug);
        action->setObjectName(QString("debug.") + name);
        if (!QString(keys).isEmpty()) {
            action->setShortcuts(QKeySequence::listFromString(keys));
        }
        const QString shortcut = action->shortcut().toString(QKeySequence::NativeText);
        action->setToolTip(action->iconText() + (shortcut.isEmpty() ? "" : " (" + shortcut + ')'));
        QObject::connect(action, &QAction::triggered, &debug, std::move(act));
        return action;
    };
    const auto moving = [&debug](Stride stride, Direction direction) {
        return [&debug, stride, direction] { debug.step(stride, direction); };
    };
    const auto onwards = moving(Stride::breakpoint, Direction::forwards);
    start = add("start", tr("&Debug or Continue"), icon("debug", Token::Accent), "F6", onwards);
    start->setIconText(tr("Debug"));
    stop =
        add("stop", tr("S&top Debugging"), icon("stop", Token::Error), "Ctrl+F6", [&debug] { debug.stop(); });
    restart = add("restart", tr("&Back to the Start"), icon("reset"), "Ctrl+Shift+F6",
                  [&debug] { debug.restart(); });
    continueOn = add("continue", tr("&Continue"), icon("continue", Token::Success), "", onwards);
    continueOn->setToolTip(tr("Continue to the next breakpoint or fault (F6)"));
    continueBack = add("continueBack", tr("Continue Backwards"), icon("continue-back", Token::Success),
                       "Shift+F6", moving(Stride::breakpoint, Direction::backwards));
    step = add("step", tr("Next &Statement"), icon("step", Token::Accent), "F10",
               moving(Stride::statement, Direction::forwards));
    stepBack = add("stepBack", tr("Previous Statement"), icon("step-back", Token::Accent), "Shift+F10",
                   moving(Stride::statement, Direction::backwards));
    instruction = add("instruction", tr("Next &Instruction"), icon("chevron-right", Token::Accent), "F11",
                      moving(Stride::instruction, Direction::forwards));
    instructionBack = add("instructionBack", tr("Previous Instruction"), icon("chevron-left", Token::Accent),
                          "Shift+F11", moving(Stride::instruction, Direction::backwards));
    firstFault = add("firstFault", tr("Go to the Next &Fault"), icon("error"), "F7",
                     [&debug] { debug.showNextFault(); });
    firstDifference = add("firstDifference", tr("First Differ&ence"), icon("compare"), "Shift+F7",
                          [&debug] { debug.findFirstDifference(); });
    firstDifference->setToolTip(
        tr("Stop at the first statement where the kernel departs from the source (Shift+F7)"));
    using Kind = debug::Question::Kind;
    const auto asking = [&debug](Kind kind, const QString& prompt = {}) {
        return [&debug, kind, prompt, last = QString()]() mutable {
            bool accepted = true;
            const QString subject = prompt.isEmpty()
                                        ? QString()
                                        : QInputDialog::getText(QApplication::activeWindow(), tr("Run Until"),
                                                                prompt, QLineEdit::Normal, last, &accepted);
            if (accepted) {
                last = subject;
                debug.ask({kind, subject.trimmed().toStdString()});
            }
        };
    };
    questions = {add("nan", tr("The First &NaN"), {}, "", asking(Kind::not_a_number)),
                 add("infinity", tr("The First Infinity"), {}, "", asking(Kind::infinity)),
                 add("write", tr("A &Write to an Element…"), {}, "",
                     asking(Kind::write, tr("The element, such as C[3, 5]:"))),
                 add("writeByte", tr("A Write to a Byte…"), {}, "",
                     asking(Kind::byte_write, tr("The buffer and its byte, such as C[12]:"))),
                 add("condition", tr("A Condition…"), {}, "",
                     asking(Kind::condition, tr("The condition, such as k == 3 and acc[0, 0] > 1:"))),
                 add("history", tr("The &History of an Element…"), {}, "",
                     asking(Kind::history, tr("The element, such as C[3, 5]:")))};
}

}  // namespace warpglass::views
