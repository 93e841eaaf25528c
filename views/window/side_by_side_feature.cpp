#include "views/window/side_by_side_feature.h"

#include <QCoreApplication>
#include <QDockWidget>
#include <QMenu>
#include <QPointer>

#include "views/side_by_side/side_by_side_page.h"
#include "views/theme/icons.h"
#include "views/window/features.h"
#include "views/window/main_window.h"
#include "views/window/workbench.h"

namespace warpglass::views {
namespace {

constexpr const char* sideBySideName = "side-by-side";

class SideBySideFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(SideBySideFeature)

public:
    explicit SideBySideFeature(MainWindow& window) : QObject(&window), window_(window) {
        auto* action = new QAction(icon("compare", Token::Accent), tr("Layouts &Side by Side"), this);
        action->setObjectName(sideBySideName);
        action->setShortcut(QKeySequence("Ctrl+Shift+Y"));
        QMenu* menu = window.menu("view");
        menu->insertAction(menu->actions().value(2), action);
        connect(action, &QAction::triggered, this, &SideBySideFeature::toggle);
        addPictureMenu();
        window.addBusyTest([this] { return page_ != nullptr && page_->isBusy(); });
    }

    // The page is made at its first use, so that it costs the start nothing.
    SideBySidePage& enter() {
        if (page_ == nullptr) {
            page_ = new SideBySidePage(window_.session());
            connect(page_, &SideBySidePage::closeRequested, this, &SideBySideFeature::leave);
        }
        if (window_.page() != page_) {
            cameFrom_ = window_.page();
            window_.showPage(page_);
        }
        page_->setFocus();
        return *page_;
    }

private:
    // What the user has set up stays, until another buffer is selected.
    void toggle() {
        if (page_ != nullptr && window_.page() == page_) {
            leave();
            return;
        }
        SideBySidePage& page = enter();
        const std::string& buffer = window_.selection().current().buffer;
        if (buffer != buffer_ && page.showBuffer(buffer)) {
            buffer_ = buffer;
        }
    }

    // The last file may have been closed meanwhile, and then the workbench is no longer one to show.
    void leave() {
        if (cameFrom_ != nullptr && cameFrom_ != &window_.workbench()) {
            window_.showPage(cameFrom_);
        } else {
            window_.showWorkbench();
        }
    }

    // Timelines, rooflines and tensors have no button of their own.
    void addPictureMenu() {
        QMenu* file = window_.menu("file");
        QList<QAction*> separators = file->actions();
        separators.removeIf([](const QAction* each) { return !each->isSeparator(); });
        auto* menu = new QMenu(tr("Save a Panel as SVG or PNG"), file);
        menu->setObjectName("panel-pictures");
        file->insertMenu(separators.value(1), menu);
        connect(file, &QMenu::aboutToShow, this, [this, menu] {
            menu->clear();
            for (const QDockWidget* dock : window_.workbench().docks()) {
                if (window_.workbench().isInFront(dock)) {
                    menu->addAction(dock->windowTitle() + "…", this, [this, dock] {
                        askAndSaveDrawing(&window_, stackedDrawing(dock->windowTitle(), {dock->widget()}),
                                          "svg");
                    });
                }
            }
            menu->setEnabled(!menu->isEmpty());
        });
    }

    MainWindow& window_;
    QPointer<SideBySidePage> page_;
    QPointer<QWidget> cameFrom_;
    std::string buffer_;  // that the page was last opened on
};

}  // namespace

void addSideBySide(MainWindow& window) {
    new SideBySideFeature(window);
}

void showSideBySide(MainWindow& window, const Instruction& row) {
    static_cast<SideBySideFeature*>(window.action(sideBySideName)->parent())->enter().showRow(row);
}

}  // namespace warpglass::views
