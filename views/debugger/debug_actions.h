// The debugger's commands, for the menu, the panel's bar and the keys.
#pragma once

#include <QCoreApplication>
#include <QList>

class QAction;

namespace warpglass::views {

class DebugSession;

struct DebugActions {
    Q_DECLARE_TR_FUNCTIONS(DebugActions)

public:
    // The session owns them. Each has the object name "debug." and its name here.
    explicit DebugActions(DebugSession& debug);

    QAction* start = nullptr;  // continues, in a session
    QAction* stop = nullptr;
    QAction* restart = nullptr;
    QAction* continueOn = nullptr;  // "debug.continue"
    QAction* continueBack = nullptr;
    QAction* step = nullptr;
    QAction* stepBack = nullptr;
    QAction* instruction = nullptr;
    QAction* instructionBack = nullptr;
    QAction* firstFault = nullptr;
    QAction* firstDifference = nullptr;
    QList<QAction*> questions;
};

}  // namespace warpglass::views
