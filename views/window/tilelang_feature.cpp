// Compare with TileLang: a page of its own. Opening it runs nothing.
#include <QAction>
#include <QCoreApplication>
#include <QMenu>
#include <QPointer>

#include "views/document/document.h"
#include "views/theme/icons.h"
#include "views/tilelang/tilelang_page.h"
#include "views/window/features.h"
#include "views/window/main_window.h"

namespace warpglass::views {
namespace {

class TileLangFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(TileLangFeature)

public:
    explicit TileLangFeature(MainWindow& window) : QObject(&window), window_(window) {
        QAction* action = window.menu("kernel")->addAction(icon("compare"), tr("Compare with TileLang…"),
                                                           this, &TileLangFeature::enter);
        action->setObjectName("tilelang");
        action->setEnabled(false);
        connect(&window, &MainWindow::documentChanged, action, [this, action] {
            action->setEnabled(window_.document() != nullptr && !window_.session().isForeign());
        });
        connect(&window, &MainWindow::ending, this, [this] { delete page_; });
        window.addBusyTest([this] { return page_ != nullptr && page_->isBusy(); });
    }

private:
    // The page is made at its first use, so that it costs the start nothing.
    void enter() {
        if (page_ == nullptr) {
            page_ = new TileLangPage(window_.session());
            connect(page_, &TileLangPage::closeRequested, &window_, &MainWindow::showWorkbench);
            connect(page_, &TileLangPage::fileRequested, &window_, &MainWindow::openFile);
            connect(page_, &TileLangPage::lineRequested, this, [this](int line) {
                window_.showWorkbench();
                window_.selection().selectLine(line, this);
            });
        }
        window_.showPage(page_);
        page_->setFocus();
    }

    MainWindow& window_;
    QPointer<TileLangPage> page_;
};

}  // namespace

void addTileLang(MainWindow& window) {
    new TileLangFeature(window);
}

}  // namespace warpglass::views
