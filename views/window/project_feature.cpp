// Open Folder, and its panel.
#include <QAction>
#include <QDockWidget>
#include <QFileDialog>
#include <QMenu>

#include "views/document/document.h"
#include "views/document/editor_tabs.h"
#include "views/panel/notice_bar.h"
#include "views/project/project_model.h"
#include "views/project/project_panel.h"
#include "views/theme/icons.h"
#include "views/window/features.h"
#include "views/window/main_window.h"
#include "views/window/workbench.h"

namespace warpglass::views {
namespace {

class ProjectFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(ProjectFeature)

public:
    explicit ProjectFeature(MainWindow& window)
        : QObject(&window),
          window_(window),
          panel_(new ProjectPanel(window.session(), window.selection())),
          dock_(window.workbench().addHiddenPanel("project", tr("Project"), "list", panel_,
                                                  Qt::LeftDockWidgetArea)) {
        addActions();
        connect(&window, &MainWindow::folderWanted, this, [this](const QString& folder) {
            showsFirstKernel_ = true;
            open(folder);
        });
        connect(&window, &MainWindow::restored, this, [this] {
            if (const QString folder = window_.section("project")["folder"].toString();
                QFileInfo(folder).isDir()) {
                open(folder);
            }
        });
        connect(&panel_->model(), &ProjectModel::indexed, this, &ProjectFeature::showFirstKernel);
        connect(panel_, &ProjectPanel::chosen, this, &ProjectFeature::show);
        connect(&window.tabs(), &EditorTabs::documentAdded, this, [this](const Document* document) {
            connect(document, &Document::saved, this, [this, document] {
                panel_->model().reread(QFileInfo(document->path()).canonicalFilePath());
            });
        });
    }

private:
    void addActions() {
        auto* choose = new QAction(icon("open", Token::Accent), tr("Open &Folder…"), this);
        choose->setObjectName("project.open");
        choose->setShortcut(QKeySequence("Ctrl+Shift+O"));
        connect(choose, &QAction::triggered, this, [this] {
            if (const QString folder =
                    QFileDialog::getExistingDirectory(&window_, tr("Open Folder"), panel_->model().folder());
                !folder.isEmpty()) {
                window_.openFile(folder);
            }
        });
        close_ = new QAction(tr("Close Folder"), this);
        close_->setObjectName("project.close");
        close_->setEnabled(false);
        connect(close_, &QAction::triggered, this, [this] { open({}); });
        QMenu* menu = window_.menu("file");
        menu->insertActions(menu->actions().value(2), {choose, close_});
    }

    void open(const QString& folder) {
        panel_->model().open(folder, window_.session().options().arch);
        window_.setSection("project", {{"folder", folder}});
        close_->setEnabled(!folder.isEmpty());
        folder.isEmpty() ? dock_->hide() : window_.workbench().reveal(dock_);
    }

    void showFirstKernel() {
        const QString folder = panel_->model().folder();
        const bool showsOne =
            window_.document() != nullptr && window_.document()->path().startsWith(folder + '/');
        if (!std::exchange(showsFirstKernel_, false) || showsOne) {
            return;
        }
        if (const QModelIndex first = panel_->model().firstKernel(); first.isValid()) {
            show(first.data(ProjectModel::PathRole).toString(), first.data().toString(),
                 first.data(ProjectModel::LineRole).toInt());
        } else {
            window_.notice().post(NoticeBar::Tone::Information,
                                  tr("No Python file in `%1` holds a kernel.").arg(folder));
            window_.notice().addChoice(tr("Dismiss"), {});
        }
    }

    void show(const QString& path, const QString& kernel, int line) {
        if (kernel.isEmpty()) {
            window_.openFile(path);
        } else {
            window_.showKernel({path.toStdString(), kernel.toStdString(), line});
        }
    }

    MainWindow& window_;
    ProjectPanel* panel_;
    QDockWidget* dock_;
    QAction* close_ = nullptr;
    bool showsFirstKernel_ = false;  // once the folder is indexed
};

}  // namespace

void addProject(MainWindow& window) {
    new ProjectFeature(window);
}

}  // namespace warpglass::views
