#include "views/parameters/parameters_panel.h"

#include <QAction>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QStyledItemDelegate>
#include <QTableView>

#include "views/parameters/parameters_model.h"
#include "views/session/session.h"
#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

// Leaves a gap after each column, and room for the values beside a long name.
class SpacedDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QSize size = QStyledItemDelegate::sizeHint(option, index);
        return {std::min(size.width() + 6, 110), size.height()};
    }
};

}  // namespace

ParametersPanel::ParametersPanel(Session& session, Selection& selection, QWidget* parent)
    : Panel(session, selection, parent),
      model_(new ParametersModel(this)),
      reset_(new QAction(icon("reset"), tr("Use the File's Own Values"), this)) {
    auto* table = new QTableView;
    table->setAccessibleName(tr("Parameters"));
    table->setModel(model_);
    table->setItemDelegate(new SpacedDelegate(table));
    table->setFrameShape(QFrame::NoFrame);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table->verticalHeader()->hide();
    table->verticalHeader()->setMinimumSectionSize(20);
    table->verticalHeader()->setDefaultSectionSize(20);
    QHeaderView* header = table->horizontalHeader();
    header->setFont(Theme::uiFont(11));
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setHighlightSections(false);
    header->setSectionResizeMode(QHeaderView::ResizeToContents);
    header->setSectionResizeMode(ParametersModel::ValueColumn, QHeaderView::Stretch);
    auto* frame = new QWidget;
    auto* row = new QHBoxLayout(frame);
    row->setContentsMargins(7, 0, 0, 0);
    row->addWidget(table);
    frame->setFocusProxy(table);
    setContent(frame);

    const auto editValue = [table](const QModelIndex& index) {
        table->setCurrentIndex(index.siblingAtColumn(ParametersModel::ValueColumn));
        if (table->indexWidget(table->currentIndex()) == nullptr) {
            table->edit(table->currentIndex());
        }
    };
    connect(table, &QTableView::clicked, this, editValue);
    connect(model_, &ParametersModel::settingsEdited, this, &ParametersPanel::applySettings);
    connect(reset_, &QAction::triggered, this, [this] { applySettings({}); });
    connect(&session, &Session::optionsChanged, this,
            [this] { reset_->setEnabled(!this->session().options().settings.empty()); });
    addAction(reset_);
    table->addAction(reset_);
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void ParametersPanel::applySettings(const Settings& settings) {
    CompileOptions options = session().options();
    options.settings = settings;
    session().setOptions(options);
}

void ParametersPanel::refresh() {
    // A syntax error leaves the latest compile without parameters.
    const ReportPtr& latest = session().latest();
    const ReportPtr& report = latest && !latest->parameters.empty() ? latest : session().report();
    std::vector<Parameter> parameters = report ? report->parameters : std::vector<Parameter>();
    const Settings settings = report ? session().options().settings : Settings();
    for (Parameter& parameter : parameters) {
        // So does a value that is no literal. It must stay on view, or it could not be put right.
        if (report != latest && settings.contains(parameter.name)) {
            parameter.value = settings.at(parameter.name);
            parameter.source = ParameterSource::set;
        }
    }
    model_->setParameters(std::move(parameters), settings);
    if (model_->rowCount() > 0) {
        showContent();
    } else if (session().isForeign()) {
        showEmpty(tr("This kernel's arguments are in its launch. Choose Kernel > Edit the Launch."));
    } else {
        showEmpty(tr("The arguments of a kernel's factory are listed here, ready to change."));
    }
}

}  // namespace warpglass::views
