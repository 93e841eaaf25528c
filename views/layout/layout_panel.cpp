#include "views/layout/layout_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QMessageBox>
#include <QSplitter>
#include <QTabBar>
#include <QToolButton>

#include <algorithm>
#include <utility>

#include "core/inspect/buffer_facts.h"
#include "views/layout/access_bar.h"
#include "views/layout/inspector.h"
#include "views/layout/layout_canvas.h"
#include "views/layout/layout_file.h"
#include "views/layout/legend_strip.h"
#include "views/layout/line_label.h"
#include "views/layout/live_bar.h"
#include "views/panel/result_files.h"
#include "views/panel/tool_button.h"
#include "views/session/scope_text.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr int sideBySideWidth = 760;
constexpr int roomyHeight = 360;  // below it, the inspector starts folded, in the legend's place
constexpr double zoomStep = 1.5;

}  // namespace

LayoutPanel::LayoutPanel(Session& session, Selection& selection, QWidget* parent)
    : Panel(session, selection, parent),
      buffers_(new QComboBox),
      arrangements_(new QTabBar),
      menu_(new QMenu(this)),
      more_(makeToolButton("more", tr("More actions"),
                           [this] { menu_->popup(more_->mapToGlobal(more_->rect().bottomLeft())); })),
      accessBar_(new AccessBar(model_, session)),
      canvas_(new LayoutCanvas(model_.scene())),
      liveBar_(new LiveBar(model_, *canvas_)),
      colourings_(new QComboBox),
      status_(new LineLabel),
      inspector_(new Inspector(model_)),
      splitter_(new QSplitter(Qt::Vertical)) {
    setAccessibleName(tr("Layout"));
    makeControls();
    status_->setContentsMargins(10, 0, 6, 2);
    auto* picture = new QWidget;
    auto* column = new QVBoxLayout(picture);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(accessBar_);
    column->addWidget(liveBar_);
    column->addWidget(canvas_, 1);
    column->addWidget(makeLegendRow());
    column->addWidget(status_);
    splitter_->addWidget(picture);
    splitter_->addWidget(inspector_);
    splitter_->setChildrenCollapsible(false);
    splitter_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    inspector_->hide();
    setContent(splitter_);
    setFocusProxy(canvas_);
    makeCommands();

    const auto selectLine = [this](int line) {
        followed_.line = line;
        this->selection().selectLine(line, this);
    };
    connect(&model_, &LayoutModel::entriesChanged, this, &LayoutPanel::showEntries);
    connect(&model_, &LayoutModel::sceneChanged, this, &LayoutPanel::showScene);
    connect(canvas_, &LayoutCanvas::hovered, this, &LayoutPanel::showStatus);
    connect(canvas_, &LayoutCanvas::chosen, this, &LayoutPanel::chooseCell);
    connect(accessBar_, &AccessBar::lineChosen, this, selectLine);
    connect(inspector_, &Inspector::lineChosen, this, selectLine);
    connect(inspector_, &Inspector::foldChosen, this, [this](bool folded) {
        if (folded != inspector_->isFolded()) {
            foldChosen_ = folded;
            arrangeInspector();
        }
    });
    connect(inspector_, &Inspector::closed, this, &LayoutPanel::clearSelection);
    model_.setInputs([this] {
        return RunOptions{.inputs = this->session().runOptions().inputs,
                          .seed = this->session().runOptions().seed};
    });
    connect(inspector_, &Inspector::elementChosen, this,
            [this](int element) { chooseElement(element, model_.thread()); });
}

void LayoutPanel::makeControls() {
    buffers_->setAccessibleName(tr("Buffer"));
    buffers_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    buffers_->setMinimumContentsLength(5);
    buffers_->setMaximumWidth(280);
    buffers_->setMaxVisibleItems(24);
    arrangements_->setAccessibleName(tr("Arrangement"));
    arrangements_->setDrawBase(false);
    arrangements_->setExpanding(false);
    arrangements_->setUsesScrollButtons(false);
    controls()->addWidget(buffers_, 100);
    controls()->addWidget(arrangements_);
    controls()->addStretch(1);
    controls()->addWidget(more_);
    connect(buffers_, &QComboBox::activated, this, [this](int index) {
        const std::string name = model_.entries().at(index).name;
        liveBar_->setFollows(false);
        model_.forgetElement();
        model_.showBuffer(name);
        selection().selectBuffer(name, this);
        followed_ = selection().current();
    });
    connect(arrangements_, &QTabBar::currentChanged, this,
            [this](int index) { model_.setArrangement(static_cast<Arrangement>(index)); });
    const QSignalBlocker quiet(arrangements_);
    for (const QString& name : {tr("Tile"), tr("Registers"), tr("Bytes"), tr("Banks")}) {
        arrangements_->addTab(name);
    }
}

QAction* LayoutPanel::addCommand(const QString& text, const char* picture, const QList<QKeySequence>& keys,
                                 const std::function<void()>& handler) {
    auto* action = new QAction(picture != nullptr ? icon(picture) : QIcon(), text, this);
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    connect(action, &QAction::triggered, this, handler);
    addAction(action);
    menu_->addAction(action);
    return action;
}

QWidget* LayoutPanel::makeLegendRow() {
    colourings_->setAccessibleName(tr("Colour by"));
    colourings_->setToolTip(colourings_->accessibleName());
    colourings_->setFont(Theme::uiFont(12));
    colourings_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    colourings_->setFixedHeight(22);
    connect(colourings_, &QComboBox::activated, this, [this] {
        const QVariant chosen = colourings_->currentData();
        chosen.isValid() ? model_.setColouring(static_cast<Colouring>(chosen.toInt()))
                         : model_.colourByValue();
    });

    legendRow_ = new QWidget;
    auto* row = new QHBoxLayout(legendRow_);
    row->setContentsMargins(6, 3, 6, 1);
    row->setSpacing(2);
    row->addWidget(colourings_);
    row->addSpacing(4);
    row->addWidget(new LegendStrip(model_), 1);
    row->addSpacing(4);
    for (QAction* const action :
         {addCommand(tr("Zoom Out of the Layout"), "zoom-out", {Qt::Key_Minus},
                     [this] { canvas_->zoomBy(1 / zoomStep); }),
          addCommand(tr("Zoom In on the Layout"), "zoom-in", {Qt::Key_Plus, Qt::Key_Equal},
                     [this] { canvas_->zoomBy(zoomStep); }),
          addCommand(tr("Fit the Layout"), "fit", {Qt::Key_0}, [this] { canvas_->fit(); })}) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setAccessibleName(action->text());
        button->setAutoRaise(true);
        button->setFixedSize(22, 22);
        row->addWidget(button);
    }
    return legendRow_;
}

void LayoutPanel::makeCommands() {
    menu_->addSeparator();
    isolateThread_ = addCommand(tr("Isolate the Thread"), nullptr, {Qt::Key_T},
                                [this] { toggleIsolation(Isolation::Thread); });
    isolateWarp_ = addCommand(tr("Isolate the Warp"), nullptr, {Qt::Key_W},
                              [this] { toggleIsolation(Isolation::Warp); });
    isolateThread_->setCheckable(true);
    isolateWarp_->setCheckable(true);
    addCommand(tr("Clear the Selection"), nullptr, {Qt::Key_Escape}, [this] { clearSelection(); });
    menu_->addSeparator();
    addCommand(tr("Previous Step of the Access"), "chevron-left", {Qt::Key_BracketLeft},
               [this] { model_.setStep(model_.step() - 1); });
    addCommand(tr("Next Step of the Access"), "chevron-right", {Qt::Key_BracketRight},
               [this] { model_.setStep(model_.step() + 1); });
    menu_->addSeparator();
    for (const QString suffix : {"svg", "png", "csv"}) {
        addCommand(tr("Export the Layout as %1…").arg(suffix.toUpper()), "export", {},
                   [this, suffix] { exportAs(suffix); });
    }
    canvas_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(canvas_, &QWidget::customContextMenuRequested, this,
            [this](const QPoint& point) { menu_->popup(canvas_->mapToGlobal(point)); });
}

bool LayoutPanel::showView(const QString& name) {
    const qsizetype index = QStringList{"tile", "registers", "bytes", "banks"}.indexOf(name);
    if (index >= 0) {
        model_.setArrangement(static_cast<Arrangement>(index));
    }
    return index >= 0;
}

bool LayoutPanel::isBusy() const {
    return model_.isLoading() || accessBar_->isComparing();
}

void LayoutPanel::refresh() {
    model_.setReport(model_.snapshot() ? model_.snapshot()->setting().report : session().report());
    showScene();
}

bool LayoutPanel::isStale() const {
    return !model_.snapshot() && Panel::isStale();
}

void LayoutPanel::showMoment(const std::optional<debug::Snapshot>& snapshot,
                             const std::optional<debug::Spot>& culprit, bool isOfFault) {
    if (!snapshot && !model_.snapshot()) {
        return;
    }
    if (!model_.snapshot()) {
        liveBar_->setFollows(true);
    }
    model_.setReport(snapshot ? snapshot->setting().report : session().report());
    model_.setSnapshot(snapshot, culprit);
    std::string wanted;
    if (culprit && isOfFault) {
        wanted = culprit->buffer;
        model_.setStage(culprit->stage < 0 ? std::nullopt : std::optional(culprit->stage));
    } else if (snapshot && liveBar_->follows()) {
        wanted = snapshot->changed_buffer();
        model_.setStage(std::nullopt);
    }
    if (wanted != model_.buffer()) {
        model_.showBuffer(wanted);
    }
}

void LayoutPanel::followSelection(Selection::Parts /*parts*/) {
    const Selected now = selection().current();
    const Selected before = std::exchange(followed_, now);
    if (now.buffer != before.buffer || now.element != before.element) {
        if (now.element) {
            model_.selectElement(now.buffer, *now.element);
        } else {
            model_.forgetElement();
            model_.showBuffer(now.buffer, now.line);
        }
    } else if (now.line != before.line && !model_.snapshot()) {
        model_.showLine(now.line);
    }
    model_.selectThread(now.thread);
}

void LayoutPanel::showEntries() {
    buffers_->clear();
    for (const BufferEntry& entry : model_.entries()) {
        buffers_->addItem(toText(entry.name) + "  ·  " + scopeText(entry));
    }
    buffers_->setCurrentIndex(-1);
}

void LayoutPanel::showScene() {
    const Scene& scene = model_.scene();
    canvas_->showScene();
    for (QWidget* const control : std::initializer_list<QWidget*>{buffers_, arrangements_, more_}) {
        control->setVisible(!model_.entries().empty());
    }
    if (const BufferEntry* const entry = model_.findEntry(model_.buffer())) {
        buffers_->setCurrentIndex(static_cast<int>(entry - model_.entries().data()));
    }
    if (!model_.failure().isEmpty()) {
        showEmpty(tr("This buffer could not be drawn: %1").arg(model_.failure()));
    } else if (model_.entries().empty()) {
        showEmpty(
            tr("Once a kernel compiles, this shows which thread holds each element of its buffers, and "
               "which bytes and banks each one touches."));
    } else if (scene.view && scene.picture.cells.empty()) {
        showEmpty(tr("`%1` has no elements at these sizes.").arg(toText(scene.view->entry.name)));
    } else {
        showContent();
    }
    if (!scene.view) {
        return;
    }
    showArrangements(*scene.view);
    isolateThread_->setChecked(model_.isolation() == Isolation::Thread);
    isolateWarp_->setChecked(model_.isolation() == Isolation::Warp);
    isolateThread_->setEnabled(model_.thread().has_value());
    isolateWarp_->setEnabled(model_.thread().has_value());
    if (inspector_->isHidden() == inspector_->hasContent()) {
        inspector_->setVisible(inspector_->hasContent());
        arrangeInspector();
    }
    showStatus(Scene::noCell);
}

void LayoutPanel::showArrangements(const BufferView& view) {
    const PictureOptions& options = model_.scene().picture.options;
    const std::vector<Arrangement> offered = arrangements_of(view);
    const QSignalBlocker quiet(arrangements_);
    for (int tab = 0; tab < arrangements_->count(); ++tab) {
        arrangements_->setTabVisible(
            tab, std::count(offered.begin(), offered.end(), static_cast<Arrangement>(tab)) > 0);
    }
    arrangements_->setTabText(static_cast<int>(Arrangement::banks),
                              view.in_shared_memory() ? tr("Banks") : tr("Sectors"));
    arrangements_->setTabText(static_cast<int>(Arrangement::registers),
                              view.in_tensor_memory() ? tr("Lanes") : tr("Registers"));
    arrangements_->setCurrentIndex(static_cast<int>(options.arrangement));
    arrangements_->updateGeometry();
    colourings_->clear();
    for (const Colouring colouring : colourings_of(view)) {
        colourings_->addItem(toText(colouring_label(view, colouring)), static_cast<int>(colouring));
    }
    colourings_->setCurrentIndex(colourings_->findData(static_cast<int>(options.colouring)));
    if (const std::optional<LiveCells>& live = model_.scene().live) {
        colourings_->insertItem(0, tr("value"));
        colourings_->setCurrentIndex(live->coloursByValue ? 0 : colourings_->currentIndex());
    }
}

void LayoutPanel::showStatus(int cell) {
    const Scene& scene = model_.scene();
    const int resting =
        scene.cursor == Scene::noCell && scene.live && scene.live->culprit ? scene.focus : scene.cursor;
    const QString facts = canvas_->describeCell(cell == Scene::noCell ? resting : cell).replace('\n', " · ");
    if (!facts.isEmpty()) {
        status_->setLine(facts, Token::Text);
    } else if (scene.view) {
        status_->setLine(toText(describe(*scene.view)));
    }
}

void LayoutPanel::resizeEvent(QResizeEvent* event) {
    Panel::resizeEvent(event);
    arrangeInspector();
}

void LayoutPanel::arrangeInspector() {
    const bool isWide = width() >= sideBySideWidth && width() > height();
    const bool isCramped = !isWide && height() < roomyHeight;
    inspector_->setFolded(!isWide && foldChosen_.value_or(isCramped));
    legendRow_->setVisible(!isCramped || inspector_->isHidden());
    splitter_->setOrientation(isWide ? Qt::Horizontal : Qt::Vertical);
    const int room = isWide ? width() : splitter_->height();
    const int share =
        std::min({isWide ? 400 : 200, room * 2 / 5, isWide ? room : inspector_->maximumHeight()});
    splitter_->setSizes({room - share, share});
}

void LayoutPanel::chooseCell(int cell) {
    if (cell == Scene::noCell) {
        clearSelection();
        return;
    }
    const PictureCell& chosen = model_.scene().picture.cells.at(cell);
    const bool hasThread = chosen.thread != PictureCell::none && !model_.scene().view->in_tensor_memory();
    chooseElement(chosen.element, hasThread ? std::optional(chosen.thread) : std::nullopt, chosen.bit);
}

void LayoutPanel::chooseElement(int element, std::optional<int> thread, int bit) {
    const BufferViewPtr view = model_.scene().view;
    selection().selectElement(view->entry.name, positionOf(*view, element), thread, this);
    followed_ = selection().current();
    model_.selectThread(thread);
    model_.selectElement(view->entry.name, positionOf(*view, element), bit);
}

void LayoutPanel::clearSelection() {
    Selected next = selection().current();
    next.element.reset();
    next.thread.reset();
    selection().select(next, this);
    followed_ = next;
    model_.forgetElement();
    model_.selectThread(std::nullopt);
    model_.isolate(Isolation::None);
}

void LayoutPanel::toggleIsolation(Isolation isolation) {
    model_.isolate(model_.isolation() == isolation ? Isolation::None : isolation);
}

void LayoutPanel::exportAs(const QString& suffix) {
    const BufferViewPtr view = model_.scene().view;
    if (!view) {
        return;
    }
    const PictureOptions options = model_.scene().picture.options;
    QString failure;
    try {
        const QString path = chooseResultFile(this, session(), tr("Export the Layout"),
                                              toText(view->entry.name) + '.' + suffix);
        failure = path.isEmpty() ? QString() : saveLayout(*view, options, path);
    } catch (const UserError& error) {
        failure = toText(error.diagnostic().message);
    }
    if (!failure.isEmpty()) {
        QMessageBox::warning(this, tr("Export the Layout"), toHtml(failure));
    }
}

}  // namespace warpglass::views
