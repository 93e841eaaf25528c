#include "views/code/instruction_card.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPainter>

#include <algorithm>

#include "core/driver/caveats.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {

InstructionCard::InstructionCard(QWidget* parent)
    : QWidget(parent), text_(new QLabel), fragment_(new QWidget) {
    setFillColor(this, Token::Window);
    text_->setTextFormat(Qt::RichText);
    text_->setFont(Theme::uiFont(12));
    text_->setWordWrap(true);
    text_->setAlignment(Qt::AlignTop);
    text_->setTextInteractionFlags(Qt::TextBrowserInteraction);
    connect(text_, &QLabel::linkActivated, this, &InstructionCard::atlasWanted);
    text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    fragment_->setFixedSize(144, 112);
    fragment_->setAccessibleName(tr("The thread that holds each element"));
    fragment_->setToolTip(fragment_->accessibleName());
    fragment_->installEventFilter(this);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 10, 12, 10);
    row->addWidget(text_, 1);
    row->addWidget(fragment_);
}

void InstructionCard::setInstruction(const QString& opcode, const Instruction* row) {
    row_ = row;
    fragment_->setVisible(row != nullptr);
    fragment_->update();
    if (row != nullptr) {
        text_->setText(describe());
    } else if (opcode.startsWith("wmma")) {
        text_->setText(toHtml(tr("`%1` has no row in the catalogue: NVIDIA leaves the layout of wmma "
                                 "fragments unspecified. `mma.sync` does the same work with a known layout.")
                                  .arg(opcode)));
    } else {
        text_->setText(toHtml(tr("`%1` has no row in the catalogue.").arg(opcode)));
    }
}

QString InstructionCard::describe() const {
    QStringList targets;
    for (const Arch arch : row_->archs) {
        targets << toText(name_of(arch));
    }
    // The zero-width spaces let a long opcode wrap at its dots.
    QStringList lines{'`' + toText(row_->opcode).replace('.', QString(".") + QChar(0x200b)) + '`'};
    if (row_->matrices > 0) {
        lines << tr("Moves %1 × %2 elements between shared memory and registers.").arg(row_->m).arg(row_->n);
    } else {
        lines << tr("M %1, N %2, K %3 on %4 threads.")
                     .arg(row_->m)
                     .arg(row_->n)
                     .arg(row_->k)
                     .arg(row_->threads);
        lines << tr("A is %1, B is %2, and C is %3.")
                     .arg(toText(name_of(row_->a.dtype)), toText(name_of(row_->b.dtype)),
                          toText(name_of(row_->c.dtype)));
    }
    lines << tr("Runs on %1.").arg(targets.join(", "));
    if (const auto caveat = hardware_caveat(*row_)) {
        lines << toText(*caveat);
    }
    QString html;
    for (const QString& line : lines) {
        html += "<div style='margin-bottom:4px'>" + toHtml(line) + "</div>";
    }
    return html + "<a href='atlas'>" + toHtml(tr("Show in the Atlas")) + "</a>";
}

void InstructionCard::paintFragment() {
    const Fragment& layout = row_->c.fragment;
    const int threads = count_of(layout.threads);
    const QSizeF cell(static_cast<double>(fragment_->width()) / row_->n,
                      static_cast<double>(fragment_->height()) / row_->m);
    const QSizeF gap(cell.width() >= 5 ? 1 : 0, cell.height() >= 5 ? 1 : 0);
    QPainter painter(fragment_);
    painter.setFont(Theme::codeFont(8));
    for (int thread = 0; thread < threads; ++thread) {
        const QColor fill = Theme::ramp(static_cast<double>(thread) / std::max(1, threads - 1));
        painter.setPen(Theme::inkOn(fill));
        for (int slot = 0; slot < count_of(layout.slots); ++slot) {
            const Cell at = cell_of(layout, thread, slot);
            const QRectF box(QPointF(at.column * cell.width(), at.row * cell.height()), cell - gap);
            painter.fillRect(box, fill);
            if (cell.width() >= 12 && cell.height() >= 12) {
                painter.drawText(box, Qt::AlignCenter, QString::number(thread));
            }
        }
    }
}

bool InstructionCard::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Paint && row_ != nullptr) {
        paintFragment();
        return true;
    }
    return QWidget::eventFilter(watched, event);
}

}  // namespace warpglass::views
