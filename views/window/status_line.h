// The window's bottom line: how the last compile went, the cursor's place, the file's format and buttons.
#pragma once

#include <QCoreApplication>
#include <QStatusBar>

class QLabel;
class QToolButton;

namespace warpglass::views {

class Document;
class Session;

class StatusLine : public QStatusBar {
    Q_DECLARE_TR_FUNCTIONS(StatusLine)

public:
    explicit StatusLine(Session& session, QWidget* parent = nullptr);

    void showDocument(const Document* document);  // may be null
    void showEdited(bool isEdited);               // since the compile

    // At the right end. The button opens its menu.
    void addButton(QToolButton* button);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* makeField(bool onTheRight);
    void showCompile();

    Session& session_;
    QLabel* sign_;
    QLabel* compile_;
    QLabel* edited_;
    QLabel* rules_;
    QLabel* cursor_;
    QLabel* format_;
};

}  // namespace warpglass::views
