// The IR after each stage of the compiler, whole or as what that stage changed.
#pragma once

#include <QWidget>

#include "views/code/helper_program.h"
#include "views/session/session.h"

class QCheckBox;
class QComboBox;

namespace warpglass::views {

class ListingPane;

class PassesPage : public QWidget {
    Q_OBJECT

public:
    explicit PassesPage(const HelperPrograms& programs, QWidget* parent = nullptr);

    void setReport(ReportPtr report);
    ListingPane& pane() const { return *pane_; }

private:
    void showPass();

    ReportPtr report_;
    QComboBox* passes_;
    QCheckBox* changesOnly_;
    ListingPane* pane_;
};

}  // namespace warpglass::views
