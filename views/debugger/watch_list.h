// The user's expressions, with their values for the followed thread at the moment on view.
#pragma once

#include <QWidget>

#include <map>

#include "core/debug/watch.h"

class QLineEdit;
class QTreeWidget;

namespace warpglass::views {

class DebugSession;

class WatchList : public QWidget {
    Q_OBJECT

public:
    explicit WatchList(DebugSession& debug, QWidget* parent = nullptr);

private:
    void add();
    void refresh();

    DebugSession& debug_;
    QTreeWidget* list_;
    QLineEdit* entry_;
    std::map<QString, debug::Watch> watches_;  // they hold views of one setting's buffers
    debug::SettingPtr setting_;
};

}  // namespace warpglass::views
