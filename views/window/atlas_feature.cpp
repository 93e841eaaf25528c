#include <QCoreApplication>
#include <QMenu>
#include <QPointer>

#include "views/atlas/atlas_page.h"
#include "views/code/foreign_cuda_view.h"
#include "views/session/text.h"
#include "views/theme/icons.h"
#include "views/welcome/examples.h"
#include "views/window/features.h"
#include "views/window/main_window.h"
#include "views/window/side_by_side_feature.h"

namespace warpglass::views {
namespace {

class AtlasFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(AtlasFeature)

public:
    explicit AtlasFeature(MainWindow& window) : QObject(&window), window_(window) {
        auto* action = new QAction(icon("atlas", Token::Accent), tr("Instruction &Atlas"), this);
        action->setObjectName("atlas");
        action->setShortcut(QKeySequence("Ctrl+Shift+A"));
        action->setProperty("welcome", tr("Every tensor-core instruction, down to the bits of a register."));
        QMenu* menu = window.menu("view");
        menu->insertAction(menu->actions().value(1), action);
        connect(action, &QAction::triggered, this, [this] { isOnView() ? leave() : enter(); });
        connect(&window.session(), &Session::atlasRequested, this, [this](const QString& opcode) {
            enter();
            if (!opcode.isEmpty()) {
                page_->showEntry(opcode);
            }
        });
        connect(&window, &MainWindow::documentChanged, this, [&window] {
            for (const ForeignCudaView* viewer : window.findChildren<ForeignCudaView*>()) {
                connect(viewer, &ForeignCudaView::instructionChosen, &window.session(),
                        &Session::requestAtlas, Qt::UniqueConnection);
            }
        });
        window.addBusyTest([this] { return page_ != nullptr && page_->isBusy(); });
    }

private:
    bool isOnView() const { return page_ != nullptr && window_.page() == page_; }

    // The page is made at its first use, so that it costs the start nothing.
    void enter() {
        if (page_ == nullptr) {
            page_ = new AtlasPage(window_.session());
            connect(page_, &AtlasPage::closeRequested, this, &AtlasFeature::leave);
            connect(page_, &AtlasPage::comparisonWanted, this,
                    [this](const Instruction& row) { showSideBySide(window_, row); });
            connect(page_, &AtlasPage::kernelWritten, this, [this](const atlas::RowKernel& kernel) {
                window_.openExample(
                    {.fileName = toText(kernel.file_name), .arch = kernel.arch, .text = toText(kernel.text)});
            });
        }
        if (!isOnView()) {
            cameFrom_ = window_.page();
            window_.showPage(page_);
        }
        page_->setFocus();
    }

    // The last file may have been closed meanwhile, so the window chooses between its own two pages.
    void leave() {
        cameFrom_ != nullptr&& window_.document() != nullptr ? window_.showPage(cameFrom_)
                                                             : window_.showWorkbench();
    }

    MainWindow& window_;
    QPointer<AtlasPage> page_;
    QPointer<QWidget> cameFrom_;
};

}  // namespace

void addAtlas(MainWindow& window) {
    new AtlasFeature(window);
}

}  // namespace warpglass::views
