// Runs the kernel at other sizes and targets: the awkward ones, the user's own, or the smallest that still
// fail.
#pragma once

#include <QWidget>

#include "views/session/session.h"

class QLabel;
class QLineEdit;
class QPushButton;
class QTreeWidget;

namespace warpglass::views {

class SizesPage : public QWidget {
    Q_OBJECT

public:
    explicit SizesPage(Session& session, QWidget* parent = nullptr);

    // Words such as "N=100,129 arch=sm_80,sm_90a". With none, the awkward sizes.
    void tryValues(const QString& words);
    void shrink();  // the last run's failure
    void refresh();
    bool isBusy() const { return job_.isActive(); }

private:
    struct Result {
        Settings values;
        std::vector<Diagnostic> said;
    };
    using Search = std::function<void(const Report&, const CompileOptions&,
                                      const std::function<std::vector<Diagnostic>(const Settings&)>&,
                                      std::vector<Result>&)>;

    void start(Search search, const QString& done);
    void show(const std::vector<Result>& results);
    void apply(const Settings& values);
    const Diagnostic* failure() const;

    Session& session_;
    QLineEdit* words_;
    QPushButton* try_;
    QPushButton* shrink_;
    QTreeWidget* list_;
    QLabel* status_;
    std::vector<Result> results_;
    ReportPtr tried_;
    BackgroundJob job_;
};

}  // namespace warpglass::views
