#include "views/problems/problems_panel.h"

#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QListView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTextDocument>

#include "views/problems/problems_model.h"
#include "views/session/session.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr int iconSide = 14;
constexpr int indent = 22;
constexpr int margin = 8;

// Wraps each message to the list's width.
class ProblemDelegate : public QStyledItemDelegate {
public:
    ProblemDelegate(const ProblemsModel& model, QListView* list)
        : QStyledItemDelegate(list), model_(model), list_(list) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        return {list_->viewport()->width(), static_cast<int>(textOf(index)->size().height()) + margin};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        if (option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_MouseOver)) {
            const bool selected = option.state.testFlag(QStyle::State_Selected);
            painter->fillRect(option.rect, color(selected ? Token::AccentSoft : Token::Raised));
        }
        painter->save();
        painter->translate(option.rect.left() + textLeft(index), option.rect.top() + margin / 2.0);
        index.data(Qt::DecorationRole).value<QIcon>().paint(painter, -indent + 2, 1, iconSide, iconSide);
        QAbstractTextDocumentLayout::PaintContext context;
        context.palette.setColor(QPalette::Text, color(isAction(index) ? Token::Accent : Token::Text));
        textOf(index)->documentLayout()->draw(painter, context);
        painter->restore();
    }

private:
    bool isAction(const QModelIndex& index) const {
        return model_.row(index.row()).kind != ProblemsModel::Row::Problem;
    }
    int textLeft(const QModelIndex& index) const { return margin + indent * (isAction(index) ? 2 : 1) - 2; }

    std::unique_ptr<QTextDocument> textOf(const QModelIndex& index) const {
        QString html = toHtml(index.data().toString());
        if (const QString caption = model_.captionAt(index.row()); !caption.isEmpty()) {
            html += QString(R"( <span style="color:%1; white-space:pre">%2</span>)")
                        .arg(color(Token::Muted).name(), caption.toHtmlEscaped());
        }
        auto text = std::make_unique<QTextDocument>();
        text->setDefaultFont(Theme::uiFont(12));
        text->setDocumentMargin(0);
        text->setHtml(html);
        text->setTextWidth(list_->viewport()->width() - textLeft(index) - margin);
        return text;
    }

    const ProblemsModel& model_;
    QListView* list_;
};

}  // namespace

ProblemsPanel::ProblemsPanel(Session& session, Selection& selection, QWidget* parent)
    : Panel(session, selection, parent), model_(new ProblemsModel(this)), list_(new QListView) {
    list_->setAccessibleName(tr("Problems"));
    list_->setModel(model_);
    list_->setItemDelegate(new ProblemDelegate(*model_, list_));
    list_->setFrameShape(QFrame::NoFrame);
    list_->setResizeMode(QListView::Adjust);
    list_->setWordWrap(true);
    list_->setMouseTracking(true);
    list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    list_->installEventFilter(this);
    setContent(list_);

    connect(list_, &QListView::clicked, this, &ProblemsPanel::choose);
    connect(&session, &Session::runEnded, this, &ProblemsPanel::invalidate);
    connect(&session, &Session::estimated, this, &ProblemsPanel::invalidate);
}

void ProblemsPanel::refresh() {
    model_->setDiagnostics(session().diagnostics(), session().canRun());
    if (model_->rowCount() > 0) {
        showContent();
    } else if (session().latest()) {
        showEmpty(tr("No problems. Errors and warnings would be listed here, with their fixes."));
    } else {
        showEmpty(tr("Errors and warnings are listed here once a kernel is compiled."));
    }
}

// Not the list's `activated`, which some desktops send with each click: a fix would be applied twice.
bool ProblemsPanel::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::KeyPress && list_->currentIndex().isValid()) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key == Qt::Key_Return || key == Qt::Key_Enter) {
            choose(list_->currentIndex());
            return true;
        }
    }
    return Panel::eventFilter(watched, event);
}

void ProblemsPanel::choose(const QModelIndex& index) {
    // A copy, since each of these may refill the list.
    const ProblemsModel::Row row = model_->row(index.row());
    if (row.kind == ProblemsModel::Row::FixOffer) {
        session().requestFix(*row.fix);
    } else if (row.kind == ProblemsModel::Row::Moment) {
        session().requestDebug(Diagnostic(*row.diagnostic));
    } else if (const std::optional<FileSpan> imported = imported_place(row.span)) {
        Q_EMIT otherFileChosen(*imported);
    } else {
        Q_EMIT placeChosen(row.span.line, row.span.column);
    }
}

}  // namespace warpglass::views
