#include "views/document/editor_link.h"

#include <QMenu>
#include <QScopedValueRollback>

#include <algorithm>
#include <utility>

#include "core/debug/fault.h"
#include "core/driver/embedded_c.h"
#include "core/driver/foreign.h"
#include "views/document/document.h"
#include "views/document/editor_tabs.h"
#include "views/editor/annotated_edit.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

constexpr int typingPauseMilliseconds = 300;

}  // namespace

EditorLink::EditorLink(Session& session, Selection& selection, const EditorTabs& tabs, QObject* parent)
    : QObject(parent),
      session_(session),
      selection_(selection),
      tabs_(tabs),
      defaultArch_(CompileOptions().arch) {
    typingTimer_.setSingleShot(true);
    connect(&typingTimer_, &QTimer::timeout, this, &EditorLink::compile);
    connect(&session, &Session::optionsChanged, this, &EditorLink::followOptions);
    connect(&session, &Session::compiled, this, &EditorLink::annotate);
    connect(&session, &Session::compiled, this, &EditorLink::chooseKernel);
    connect(&session, &Session::compiled, this, &EditorLink::showWhereToStart);
    connect(&session, &Session::compiled, this, &EditorLink::runAfterSave);
    connect(&session, &Session::runEnded, this, &EditorLink::annotate);
    connect(&session, &Session::estimated, this, [this] {
        if (document_) {
            document_->editor()->annotate(session_.report(), session_.latest(), session_.diagnostics());
            document_->editor()->markBuffer(selection_.current().buffer);
            document_->editor()->showShares(session_.estimate() ? session_.estimate()->lines
                                                                : std::vector<estimate::LineShare>());
        }
    });
    connect(&session, &Session::fixRequested, this, [this](const Fix& fix) {
        if (document_) {
            document_->applyFix(Fix(fix));
        }
    });
    connect(&selection, &Selection::changed, this, &EditorLink::followSelection);
}

void EditorLink::setDocument(Document* document) {
    if (document_) {
        disconnect(document_, &Document::needsCompile, this, nullptr);
        disconnect(document_, &Document::saved, this, nullptr);
        document_->editor()->disconnect(this);
    }
    const Document* before = std::exchange(document_, document);
    typingTimer_.stop();
    if (FileMemory memory = session_.close(); before != nullptr) {
        memories_[before] = std::move(memory);
    }
    selection_.select({}, this);
    if (document == nullptr) {
        return;
    }
    isFirstLook_ = !memories_.contains(document);
    if (isFirstLook_) {
        connect(document, &QObject::destroyed, this, [this, document] { memories_.erase(document); });
    }
    session_.recall(std::exchange(memories_[document], {}));
    connect(document, &Document::needsCompile, this, &EditorLink::compile);
    connect(document, &Document::saved, this, &EditorLink::afterSave);
    connect(document->editor(), &AnnotatedEdit::signClicked, this, &EditorLink::offerFixes);
    connect(document->editor(), &QsciScintilla::cursorPositionChanged, this, &EditorLink::selectAtCursor);
    connect(document->editor(), &QsciScintilla::textChanged, this, [this] {
        // A text without a file is never saved in passing, so it always compiles as it is typed.
        if (compileWhileTyping_ || document_->path().isEmpty()) {
            typingTimer_.start(typingPauseMilliseconds);
        }
    });
    compile();
}

void EditorLink::setDefaultArch(Arch arch) {
    if (std::exchange(defaultArch_, arch) != arch && document_ && !document_->choices().arch) {
        compile();
    }
}

UnsavedModules EditorLink::unsavedModules() const {
    UnsavedModules unsaved;
    for (const Document* other : tabs_.documents()) {
        if (other != document_ && other->isModified() && !other->path().isEmpty()) {
            unsaved[other->path().toStdString()] = other->bytes();
        }
    }
    return unsaved;
}

void EditorLink::compile() {
    typingTimer_.stop();
    if (!document_) {
        return;
    }
    const QScopedValueRollback driving(driving_, true);
    const Choices& choices = document_->choices();
    session_.compile(document_->path(), document_->bytes(),
                     {.kernel = choices.kernel,
                      .settings = choices.settings,
                      .arch = choices.arch.value_or(defaultArch_),
                      .rules = choices.rules,
                      .unsaved_modules = unsavedModules(),
                      .arch_follows_file = !choices.arch,
                      .caller = choices.caller});
}

void EditorLink::refresh() {
    if (!document_) {
        return;
    }
    document_->checkDisk();
    // The compile in progress may be of an earlier text.
    if (session_.isCompiling() || !session_.latest() ||
        toText(session_.latest()->text) != document_->editor()->text()) {
        compile();
    }
    session_.refresh();
}

void EditorLink::run() {
    refresh();
    session_.run();
}

void EditorLink::afterSave() {
    compile();
    runsWhenCompiled_ = runOnSave_;
}

// Whether it has embedded C, which nothing runs unasked, is known only now.
void EditorLink::runAfterSave() {
    if (!session_.isCompiling() && std::exchange(runsWhenCompiled_, false) && session_.canRun() &&
        !has_embedded_c(*session_.latest())) {
        session_.run();
    }
}

void EditorLink::followOptions() {
    if (driving_ || !document_) {
        return;
    }
    const CompileOptions& options = session_.options();
    const std::optional<Arch> before = document_->choices().arch;
    const bool keepsDefault =
        !before && options.arch == defaultArch_ &&
        (options.arch_follows_file || !session_.latest() || session_.latest()->arch == defaultArch_);
    document_->changeChoices({options.kernel, options.settings,
                              keepsDefault ? before : std::optional(options.arch), options.rules,
                              options.caller});
}

// A script must be told which kernel of several is meant. Here the picker shows it, so the first will do.
void EditorLink::chooseKernel() {
    const ReportPtr& latest = session_.latest();
    if (!document_ || !latest || latest->kernels.empty()) {
        return;
    }
    Choices choices = document_->choices();
    if (latest->kernel.empty() && choices.kernel.empty() && latest->kernels.size() > 1) {
        choices.kernel = latest->kernels.front().name;
        document_->resetChoices(choices);
        compile();
    }
}

void EditorLink::annotate() {
    if (!document_) {
        return;
    }
    if (const ReportPtr& latest = session_.latest(); document_->isPtx() && latest && latest->foreign) {
        document_->showSource(toText(latest->text), toText(latest->foreign->source_path));
    }
    AnnotatedEdit* editor = document_->editor();
    editor->annotate(session_.report(), session_.latest(), session_.diagnostics());
    editor->markBuffer(selection_.current().buffer);
    editor->showShares(session_.estimate() ? session_.estimate()->lines : std::vector<estimate::LineShare>());
    // The lines of the new report may differ from the old one's.
    if (session_.report()) {
        selection_.selectLine(editor->shownLines().toCompiled(editor->currentLine()), this);
    }
}

int EditorLink::mostTellingLine() const {
    for (const Diagnostic& diagnostic : session_.diagnostics()) {
        if (diagnostic.severity != Severity::note && diagnostic.span.line > 0) {
            return diagnostic.span.line;
        }
    }
    if (!session_.report() || session_.report()->path.empty()) {
        return 1;
    }
    const std::vector<PathStep>& path = session_.report()->path;
    const auto multiply = std::find_if(path.begin(), path.end(), [](const PathStep& step) {
        return step.tiling || step.operation.find("mma") != std::string::npos;
    });
    return (multiply == path.end() ? path.front() : *multiply).span.line;
}

void EditorLink::showWhereToStart() {
    if (!document_ || !session_.latest() || session_.isCompiling() || !std::exchange(isFirstLook_, false)) {
        return;
    }
    AnnotatedEdit* editor = document_->editor();
    if (editor->currentLine() > 1 || editor->currentColumn() > 1 || document_->isModified()) {
        return;
    }
    // An example starts with what to look at, so its text stays where it is.
    if (!document_->path().isEmpty()) {
        editor->goTo(mostTellingLine());
        editor->centreOnCursor();
    }
    placedAt_ = {editor->currentLine(), editor->currentColumn()};
    selection_.selectLine(mostTellingLine(), this);
}

void EditorLink::selectAtCursor() {
    const AnnotatedEdit* editor = document_->editor();
    if (std::exchange(placedAt_, {}) == std::pair(editor->currentLine(), editor->currentColumn())) {
        return;
    }
    Selected next = selection_.current();
    if (const int line = editor->shownLines().toCompiled(editor->currentLine());
        line != 0 && line != next.line) {
        next.line = line;
        next.step.reset();
    }
    if (std::string buffer = editor->bufferAtCursor(); !buffer.empty() && buffer != next.buffer) {
        next.buffer = std::move(buffer);
        next.element.reset();
    }
    selection_.select(next, this);
}

void EditorLink::followSelection(Selection::Parts parts, const QObject* origin) {
    if (!document_) {
        return;
    }
    AnnotatedEdit* editor = document_->editor();
    if (parts.testFlag(Selection::Buffer)) {
        editor->markBuffer(selection_.current().buffer);
    }
    const int line = editor->shownLines().toEdited(selection_.current().line);
    if (origin != this && parts.testFlag(Selection::Line) && line != 0 && line != editor->currentLine()) {
        editor->goTo(line);
        placedAt_ = {editor->currentLine(), editor->currentColumn()};
    }
}

void EditorLink::showPlace(int line, int column) {
    if (document_ && line > 0) {
        const int edited = document_->editor()->diagnosedLines().toEdited(line);
        document_->editor()->goTo(edited != 0 ? edited : line, column);
    }
}

void EditorLink::offerFixes(int line) {
    if (!document_) {
        return;
    }
    AnnotatedEdit* editor = document_->editor();
    auto* menu = new QMenu(editor);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const Diagnostic& diagnostic : editor->diagnosticsOn(line)) {
        if (session_.canRun() && debug::has_moment(diagnostic.code)) {
            const QString title =
                diagnostic.code == Code::mismatch ? tr("Find the first difference") : tr("Show the moment");
            menu->addAction(icon("debug", Token::Accent), title, this,
                            [this, diagnostic] { session_.requestDebug(diagnostic); });
        }
        for (const Fix& fix : diagnostic.fixes) {
            const QString title = toText(fix.title).remove('`').replace('&', "&&");
            menu->addAction(icon("fix", Token::Accent), title, this,
                            [this, fix] { session_.requestFix(fix); });
        }
    }
    if (menu->isEmpty()) {
        menu->addAction(tr("No fix on this line"))->setEnabled(false);
    }
    menu->setActiveAction(menu->actions().front());
    menu->popup(editor->viewport()->mapToGlobal(editor->pointBelow(line)));
}

}  // namespace warpglass::views
