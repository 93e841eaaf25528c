// The findings of an estimate with their fixes, and the lines that the time goes to.
#pragma once

#include <QTreeWidget>

#include "core/profile/profile.h"

namespace warpglass::views {

class TimeList : public QTreeWidget {
    Q_OBJECT

public:
    explicit TimeList(QWidget* parent = nullptr);

    void present(const estimate::Estimate& found, const profile::Profile* measured, bool offersFixes);
    void markLine(int line);

Q_SIGNALS:
    void lineChosen(int line);
    void fixChosen(const warpglass::Fix& fix);

private:
    void addHeading(const QString& title);
    void addRow(int line, double share, const Message& reason);
    void addFix(const Fix& fix);
};

}  // namespace warpglass::views
