#include "views/atlas/register_strips.h"

#include <QMouseEvent>

#include <algorithm>

#include "views/atlas/drawing.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr double nameWidth = 96;
constexpr double indexWidth = 32;
constexpr double wordHeight = 22;
constexpr double lineHeight = 41;

int wordBits(const atlas::Sheet& sheet) {
    return std::max(32, sheet.slot_bits);
}

int slotsInWord(const atlas::Sheet& sheet) {
    return wordBits(sheet) / sheet.slot_bits;
}

double wordWidth(const atlas::Sheet& sheet) {
    const double valueWidth = sheet.slot_bits == 1 ? 10 : sheet.slot_bits >= 16 ? 64 : 46;
    const int valueBits = info(sheet.dtype).bits;
    return slotsInWord(sheet) *
           (valueBits < sheet.slot_bits ? 36.0 * sheet.slot_bits / valueBits : valueWidth);
}

}  // namespace

RegisterStrips::RegisterStrips(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("The thread's registers"));
    setFillColor(this, Token::Surface);
}

void RegisterStrips::setRow(const Instruction& row) {
    threads_ = row.threads;
    strips_.clear();
    for (const atlas::Sheet& sheet : atlas::sheets_of(row)) {
        strips_.push_back({sheet, 0, {}});
    }
    layOut();
    showThread(0, {});
}

void RegisterStrips::showThread(int thread, const std::optional<atlas::Found>& marked) {
    thread_ = thread;
    marked_ = marked;
    update();
}

void RegisterStrips::layOut() {
    double top = 4;
    for (Strip& strip : strips_) {
        const atlas::Sheet& sheet = strip.sheet;
        const double pitch = indexWidth + wordWidth(sheet) + (sheet.slot_bits > 32 ? 16 : 4);
        const int across = std::max(1, static_cast<int>((width() - nameWidth - 12) / pitch));
        const int words =
            sheet.has_words() ? static_cast<int>(ceil_div(sheet.slots(), slotsInWord(sheet))) : 0;
        strip.top = top;
        strip.words.clear();
        for (int word = 0; word < words; ++word) {
            const int line = word / across;
            strip.words.emplace_back(nameWidth + indexWidth + (word % across * pitch),
                                     top + (line * lineHeight), wordWidth(sheet), wordHeight);
        }
        top += static_cast<double>(ceil_div(words, across)) * lineHeight;
    }
    setMinimumHeight(qRound(top));
}

QRectF RegisterStrips::areaOf(size_t sheet, int slot) const {
    const Strip& strip = strips_.at(sheet);
    const int perWord = slotsInWord(strip.sheet);
    const QRectF word = strip.words.at(slot / perWord);
    const atlas::RegisterPlace place = atlas::place_of(strip.sheet, slot);
    const double bitWidth = word.width() / wordBits(strip.sheet);
    return {word.right() - ((place.first_bit + place.bits) * bitWidth), word.top(), place.bits * bitWidth,
            word.height()};
}

void RegisterStrips::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    for (size_t index = 0; index < strips_.size(); ++index) {
        const Strip& strip = strips_[index];
        if (strip.words.empty()) {
            continue;
        }
        painter.setFont(Theme::uiFont(13, true));
        painter.setPen(color(Token::Text));
        painter.drawText(QRectF(20, strip.top, nameWidth, wordHeight), Qt::AlignVCenter,
                         toText(strip.sheet.name));
        if (!atlas::is_read(strip.sheet, thread_)) {
            painter.setFont(Theme::uiFont(12));
            painter.setPen(color(Token::Muted));
            painter.drawText(QRectF(nameWidth + 12, strip.top, width(), wordHeight), Qt::AlignVCenter,
                             strip.sheet.storage == atlas::Storage::tensor_memory
                                 ? tr("This lane is not used.")
                                 : tr("With selector 0, this lane's register is not read."));
            continue;
        }
        for (int word = 0; word < std::ssize(strip.words); ++word) {
            if (strip.words[word].adjusted(-indexWidth, 0, 0, 16).intersects(event->rect())) {
                paintWord(painter, index, word);
            }
        }
    }
    if (marked_ && strips_[marked_->sheet].sheet.has_words()) {
        outline(painter, areaOf(marked_->sheet, marked_->holding.slot), Token::Text);
    }
}

void RegisterStrips::paintWord(QPainter& painter, size_t index, int word) const {
    const atlas::Sheet& sheet = strips_[index].sheet;
    const QRectF area = strips_[index].words[word];
    const int first = word * slotsInWord(sheet);
    const int number = atlas::place_of(sheet, first).index;
    painter.setFont(Theme::codeFont(11));
    painter.setPen(color(Token::Muted));
    painter.drawText(area.adjusted(-indexWidth, 0, -area.width() - 5, 0),
                     Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                     sheet.slot_bits > 32 ? QString("r%1–%2").arg(number).arg(number + 1)
                                          : (sheet.storage == atlas::Storage::tensor_memory ? 'c' : 'r') +
                                                QString::number(number));
    painter.fillRect(area, color(Token::Border));  // shows where bits are unused
    const QColor fill = threadColor(thread_, threads_);
    const auto cellOf = [&](int slot) { return cell_of(sheet.fragment, thread_, slot); };
    for (int slot = first; slot < std::min(first + slotsInWord(sheet), sheet.slots()); ++slot) {
        const QRectF bits = areaOf(index, slot);
        const atlas::RegisterPlace place = atlas::place_of(sheet, slot);
        const QString cell = QString("%1,%2").arg(cellOf(slot).row).arg(cellOf(slot).column);
        painter.fillRect(bits, fill);
        painter.fillRect(QRectF(bits.topLeft(), QSizeF(1, bits.height())), color(Token::Surface));
        painter.setFont(Theme::codeFont(bits.width() < 40 ? 10 : 11));
        painter.setPen(QColor(ink_on(fill.rgb())));
        writeFitting(painter, bits, {'[' + cell + ']', cell});
        painter.setFont(Theme::codeFont(9));
        painter.setPen(color(Token::Faint));
        const QRectF below(bits.left() + 2, bits.bottom() + 1, bits.width() - 4, 12);
        if (sheet.slot_bits > 1) {
            painter.drawText(below, Qt::AlignLeft, QString::number(place.first_bit + place.bits - 1));
            painter.drawText(below, Qt::AlignRight, QString::number(place.first_bit));
        }
    }
    if (sheet.slot_bits == 1) {
        const QRectF below(area.left(), area.bottom() + 1, area.width(), 12);
        painter.drawText(below, Qt::AlignLeft,
                         tr("bit %1 is %2").arg(31).arg(toText(atlas::cell_text(sheet, cellOf(first + 31)))));
        painter.drawText(below, Qt::AlignRight,
                         tr("bit %1 is %2").arg(0).arg(toText(atlas::cell_text(sheet, cellOf(first)))));
    }
}

void RegisterStrips::resizeEvent(QResizeEvent* /*event*/) {
    layOut();
}

void RegisterStrips::mousePressEvent(QMouseEvent* event) {
    for (size_t index = 0; index < strips_.size(); ++index) {
        const atlas::Sheet& sheet = strips_[index].sheet;
        for (const atlas::Holding& held : atlas::held_by(sheet, thread_)) {
            if (sheet.has_words() && atlas::is_read(sheet, thread_) &&
                areaOf(index, held.slot).contains(event->position())) {
                Q_EMIT chosen(atlas::Question{index, held.cell});
                return;
            }
        }
    }
}

}  // namespace warpglass::views
