// Our code for the session's kernel beside that of the user's installed TileLang. Python starts only at the
// button that says so.
#pragma once

#include <QWidget>

#include <memory>

#include "core/run/tilelang_comparison.h"
#include "views/session/session.h"

class QLabel;
class QLineEdit;
class QPushButton;
class QScrollArea;

namespace warpglass::views {

class NoticeBar;

class TileLangPage : public QWidget {
    Q_OBJECT

public:
    explicit TileLangPage(Session& session, QWidget* parent = nullptr);

    bool isBusy() const { return job_.isActive(); }

Q_SIGNALS:
    void closeRequested();
    void lineRequested(int line);
    void fileRequested(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeBar();
    void start();
    void stop();
    void accept(const ReportPtr& report, const QString& path, const TileLangComparison& compared);
    void fail(const QString& reason);
    void showPurpose();
    void showState();

    Session& session_;
    QLineEdit* python_;
    QPushButton* button_;
    NoticeBar* notice_;
    QScrollArea* area_;
    ReportPtr shown_;  // that the comparison on view is of; null without one
    QString shownPath_;
    BackgroundJob job_;
};

}  // namespace warpglass::views
