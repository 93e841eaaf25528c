// The pinned compile beside the current one: their figures, and diffs of path and code.
#pragma once

#include <QWidget>

#include "views/code/helper_program.h"
#include "views/code/listing.h"
#include "views/session/session.h"

class QComboBox;
class QLabel;
class QPushButton;
class QStackedLayout;
class QStandardItemModel;

namespace warpglass::views {

class ListingPane;

class ComparePage : public QWidget {
    Q_OBJECT

public:
    ComparePage(Session& session, const HelperPrograms& programs, QWidget* parent = nullptr);

    void refresh();  // the session must have a report
    ListingPane& pane() const { return *pane_; }

private:
    enum Aspect : uint8_t { Figures, Path, Cuda, Ptx, Sass };

    QWidget* makeFigures();
    void showFigures();
    void showMachineDiff(CodeForm form, Language language);
    void showDiff(const Listing& pinned, const Listing& current);

    Session& session_;
    QComboBox* aspects_;
    QPushButton* pin_;
    QPushButton* unpin_;
    QStackedLayout* pages_;
    QStandardItemModel* values_;
    QLabel* times_;
    ListingPane* pane_;
    std::pair<Outcome, Outcome> compared_;
    QString results_;
    BackgroundJob resultsJob_;
};

}  // namespace warpglass::views
