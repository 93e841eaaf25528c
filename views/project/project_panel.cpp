#include "views/project/project_panel.h"

#include <QAction>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QSortFilterProxyModel>
#include <QToolButton>
#include <QTreeView>

#include "views/project/project_model.h"
#include "views/session/session.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {

// A folder or a file stays while any row below it does.
class ProjectFilter : public QSortFilterProxyModel {
public:
    ProjectFilter(ProjectModel& model, QObject* parent) : QSortFilterProxyModel(parent), model_(model) {
        setRecursiveFilteringEnabled(true);
        setSourceModel(&model);
    }

    void narrow(const QString& text, bool showsAllFiles) {
        text_ = text;
        showsAllFiles_ = showsAllFiles;
        invalidateFilter();
    }

protected:
    bool filterAcceptsRow(int row, const QModelIndex& parent) const override {
        const QModelIndex item = model_.index(row, 0, parent);
        const QString path = item.data(ProjectModel::PathRole).toString();
        const QString kernel = item.data(ProjectModel::KernelRole).toString();
        return !path.isEmpty() && (showsAllFiles_ || !kernel.isEmpty()) &&
               (path.mid(model_.folder().size()) + '/' + kernel).contains(text_, Qt::CaseInsensitive);
    }

private:
    const ProjectModel& model_;
    QString text_;
    bool showsAllFiles_ = false;
};

ProjectPanel::ProjectPanel(Session& session, Selection& selection, QWidget* parent)
    : Panel(session, selection, parent),
      model_(new ProjectModel(this)),
      filter_(new ProjectFilter(*model_, this)),
      search_(new QLineEdit),
      showsAll_(new QAction(icon("file"), tr("Show Files Without Kernels"), this)),
      tree_(new QTreeView) {
    search_->setPlaceholderText(tr("Filter by name"));
    search_->setAccessibleName(search_->placeholderText());
    search_->setClearButtonEnabled(true);
    showsAll_->setCheckable(true);
    addAction(showsAll_);
    auto* toggle = new QToolButton;
    toggle->setDefaultAction(showsAll_);
    toggle->setAutoRaise(true);
    controls()->addWidget(search_, 1);
    controls()->addWidget(toggle);

    tree_->setAccessibleName(tr("Files and kernels"));
    tree_->setModel(filter_);
    tree_->setFrameShape(QFrame::NoFrame);
    tree_->setFont(Theme::uiFont(12));
    tree_->setIconSize({13, 13});
    tree_->setIndentation(12);
    tree_->setUniformRowHeights(true);
    tree_->setTextElideMode(Qt::ElideMiddle);
    tree_->header()->hide();
    auto* summary = new QLabel;
    summary->setWordWrap(true);
    summary->setFont(Theme::uiFont(11));
    summary->setContentsMargins(10, 5, 8, 5);
    setTextColor(summary, Token::Muted);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(tree_, 1);
    column->addWidget(summary);
    content->setFocusProxy(tree_);
    setContent(content);

    connect(tree_, &QTreeView::clicked, this, &ProjectPanel::choose);
    connect(tree_, &QTreeView::activated, this, &ProjectPanel::choose);
    connect(search_, &QLineEdit::textChanged, this, &ProjectPanel::applyFilter);
    connect(showsAll_, &QAction::toggled, this, &ProjectPanel::applyFilter);
    connect(model_, &ProjectModel::indexed, this, &ProjectPanel::applyFilter);
    connect(model_, &ProjectModel::modelReset, this, &ProjectPanel::invalidate);
    connect(model_, &ProjectModel::summaryChanged, this, [this, summary] {
        summary->setText(model_->summary());
        model_->folder().isEmpty() ? invalidate() : showContent();
    });
}

bool ProjectPanel::isBusy() const {
    return model_->isBusy();
}

void ProjectPanel::applyFilter() {
    filter_->narrow(search_->text(), showsAll_->isChecked());
    if (!showsAll_->isChecked() || !search_->text().isEmpty()) {
        tree_->expandAll();
    }
    invalidate();
}

void ProjectPanel::refresh() {
    if (model_->folder().isEmpty()) {
        showEmpty(tr("Open a folder to see its kernels, and whether each compiles."));
        return;
    }
    showContent();
    if (const ReportPtr& report = session().latest()) {
        const QString path = QFileInfo(session().path()).canonicalFilePath();
        model_->setState(path, toText(report->kernel), projects::state_of(*report));
        tree_->setCurrentIndex(filter_->mapFromSource(model_->indexOf(path, toText(report->kernel))));
    }
}

void ProjectPanel::choose(const QModelIndex& index) {
    if (const QString path = index.data(ProjectModel::PathRole).toString(); !path.isEmpty()) {
        Q_EMIT chosen(path, index.data(ProjectModel::KernelRole).toString(),
                      index.data(ProjectModel::LineRole).toInt());
    }
}

}  // namespace warpglass::views
