// Remembers each file's formula and the user's Python, and checks a file that has a formula at each save.
#include <QJsonObject>
#include <QScopedValueRollback>

#include "core/driver/embedded_c.h"
#include "views/document/document.h"
#include "views/document/editor_tabs.h"
#include "views/session/text.h"
#include "views/window/features.h"
#include "views/window/main_window.h"

namespace warpglass::views {
namespace {

class FormulaFeature : public QObject {
public:
    explicit FormulaFeature(MainWindow& window)
        : QObject(&window), window_(window), session_(window.session()) {
        connect(&window, &MainWindow::documentChanged, this, &FormulaFeature::recall);
        connect(&window, &MainWindow::restored, this, &FormulaFeature::recall);
        connect(&session_, &Session::expectationChanged, this, &FormulaFeature::remember);
        connect(&session_, &Session::compiled, this, &FormulaFeature::checkAfterSave);
        connect(&window.tabs(), &EditorTabs::documentAdded, this, [this](Document* document) {
            connect(document, &Document::saved, this,
                    [this, document] { wasSaved_ = document == window_.document(); });
        });
    }

private:
    void recall() {
        const QScopedValueRollback recalling(recalls_, true);
        wasSaved_ = false;
        session_.setPython(window_.section("python").value("program").toString());
        const QJsonObject stored = window_.section("formulas").value(session_.path()).toObject();
        if (stored["declined"].toBool()) {
            session_.declineFormula();
        } else if (stored.contains("function")) {
            formula::Expectation expectation = session_.expectation();
            expectation.formula = {.path = stored["file"].toString().toStdString(),
                                   .function = stored["function"].toString().toStdString()};
            session_.setExpectation(std::move(expectation));
        }
    }

    void remember() {
        if (recalls_) {
            return;
        }
        window_.setSection("python", {{"program", session_.python()}});
        QJsonObject section = window_.section("formulas");
        if (const auto& formula = session_.expectation().formula) {
            section[session_.path()] =
                QJsonObject{{"file", toText(formula->path)}, {"function", toText(formula->function)}};
        } else if (session_.declinesFormula()) {
            section[session_.path()] = QJsonObject{{"declined", true}};
        }
        section.remove(QString());  // an answer holds for one file
        window_.setSection("formulas", section);
    }

    void checkAfterSave() {
        if (!session_.isCompiling() && std::exchange(wasSaved_, false) && session_.expectation().formula &&
            session_.canRun() && !session_.isRunning() && !has_embedded_c(*session_.latest())) {
            session_.run();
        }
    }

    MainWindow& window_;
    Session& session_;
    bool recalls_ = false;
    bool wasSaved_ = false;
};

}  // namespace

void addFormulas(MainWindow& window) {
    new FormulaFeature(window);
}

}  // namespace warpglass::views
