// The faults of the block, each with its sides. Each is a link to its moment.
#pragma once

#include <QTextBrowser>

namespace warpglass::views {

class DebugSession;

class FaultList : public QTextBrowser {
    Q_OBJECT

public:
    explicit FaultList(DebugSession& debug, QWidget* parent = nullptr);

    void refresh();

Q_SIGNALS:
    void lineChosen(int line);  // of a side that has no moment

private:
    void follow(const QUrl& link);

    DebugSession& debug_;
    QString html_;
};

}  // namespace warpglass::views
