// Go to Definition, and the way back.
#include <QAction>
#include <QCoreApplication>
#include <QMenu>
#include <QToolTip>

#include "core/project/definitions.h"
#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/document/editor_tabs.h"
#include "views/editor/annotated_edit.h"
#include "views/window/features.h"
#include "views/window/main_window.h"

namespace warpglass::views {
namespace {

class DefinitionFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(DefinitionFeature)

public:
    explicit DefinitionFeature(MainWindow& window) : QObject(&window), window_(window) {
        QMenu* menu = window.menu("edit");
        menu->addSeparator();
        QAction* go = menu->addAction(tr("Go to &Definition"), QKeySequence("F12"), this,
                                      &DefinitionFeature::goToDefinition);
        go->setObjectName("definition");
        go->setEnabled(false);
        back_ = menu->addAction(tr("Go &Back"), QKeySequence("Shift+F12"), this, &DefinitionFeature::goBack);
        back_->setObjectName("definition.back");
        back_->setEnabled(false);
        // The panels have their own F12.
        for (QAction* action : {go, back_}) {
            action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
            window.tabs().addAction(action);
        }
        connect(&window, &MainWindow::documentChanged, go,
                [&window, go] { go->setEnabled(window.document() != nullptr); });
    }

private:
    void goToDefinition() {
        const Document& document = *window_.document();
        AnnotatedEdit& editor = *document.editor();
        const FileSpan here{document.path().toStdString(), {editor.currentLine(), editor.currentColumn()}};
        const std::optional<FileSpan> found =
            projects::find_definition(here.path, editor.text().toStdString(), here.span.line,
                                      here.span.column, window_.link().unsavedModules());
        if (!found) {
            QToolTip::showText(editor.viewport()->mapToGlobal(editor.pointBelow(here.span.line)),
                               tr("This project does not define it."), &editor);
            return;
        }
        visited_.push_back(here);
        back_->setEnabled(true);
        show(*found);
    }

    void goBack() {
        show(FileSpan(visited_.back()));
        visited_.pop_back();
        back_->setEnabled(!visited_.empty());
    }

    void show(const FileSpan& place) {
        if (const Document* document = window_.document();
            document != nullptr && document->path().toStdString() == place.path) {
            document->editor()->goTo(place.span.line, place.span.column);
        } else if (!place.path.empty()) {
            window_.showPlace(place);
        }
    }

    MainWindow& window_;
    QAction* back_ = nullptr;
    std::vector<FileSpan> visited_;
};

}  // namespace

void addDefinitions(MainWindow& window) {
    new DefinitionFeature(window);
}

}  // namespace warpglass::views
