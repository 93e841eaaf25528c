#include "views/layout/live_look.h"

#include <QCoreApplication>

#include <cmath>

#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

using debug::Presence;

struct LiveText {
    Q_DECLARE_TR_FUNCTIONS(LiveText)
};

constexpr double unchangedFade = 0.6;

}  // namespace

QRgb mixed(QRgb from, QRgb to, double fraction) {
    const auto channel = [fraction](int start, int end) { return qRound(start + (end - start) * fraction); };
    return qRgb(channel(qRed(from), qRed(to)), channel(qGreen(from), qGreen(to)),
                channel(qBlue(from), qBlue(to)));
}

QRgb valueColor(double fraction) {
    const QRgb zero = mixed(color(Token::Border).rgb(), color(Token::Faint).rgb(), 0.2);
    return mixed(zero, Theme::category(fraction < 0 ? 4 : 1).rgb(), std::pow(std::fabs(fraction), 0.7));
}

QRgb liveFill(const LiveCells& live, int cell, QRgb keyed) {
    const debug::LiveValue& value = live.values[cell];
    if (value.presence == Presence::absent || value.presence == Presence::unwritten) {
        return color(Token::Raised).rgb();
    }
    QRgb fill = keyed;
    if (value.presence == Presence::in_flight) {
        fill = mixed(color(Token::Surface).rgb(), color(Token::Keyword).rgb(), 0.3);
    } else if (const double number = to_double(value.bits, live.dtype); live.coloursByValue) {
        fill = std::isfinite(number) ? valueColor(live.largest > 0 ? number / live.largest : 0)
                                     : color(Token::Error).rgb();
    }
    return live.changed > 0 && !value.changed ? mixed(fill, color(Token::Surface).rgb(), unchangedFade)
                                              : fill;
}

QString liveLabel(const LiveCells& live, int cell, int characters) {
    const debug::LiveValue& value = live.values[cell];
    for (int digits = is_float(live.dtype) ? 4 : 1; digits > 0 && value.presence == Presence::written;
         --digits) {
        if (const std::string text = debug::value_text(value.bits, live.dtype, digits);
            std::ssize(text) <= characters) {
            return toText(text);
        }
    }
    return {};
}

int liveLabelLength(const LiveCells& live) {
    return is_float(live.dtype) ? 6 : static_cast<int>(std::log10(std::max(live.largest, 1.0))) + 2;
}

QString liveFacts(const LiveCells& live, int cell) {
    const debug::LiveValue& value = live.values.at(cell);
    const QString number = toText(debug::value_text(value.bits, live.dtype));
    switch (value.presence) {
    case Presence::absent:
        return LiveText::tr("not held at this moment");
    case Presence::unwritten:
        return LiveText::tr("not written yet");
    case Presence::in_flight:
        return LiveText::tr("on its way, by the copy of line %1").arg(value.line);
    case Presence::written:
        break;
    }
    if (value.line == 0) {
        return (value.changed ? LiveText::tr("holds %1, just written") : LiveText::tr("holds %1"))
            .arg(number);
    }
    return (value.changed ? LiveText::tr("holds %1, just written by line %2")
                          : LiveText::tr("holds %1, written by line %2"))
        .arg(number)
        .arg(value.line);
}

}  // namespace warpglass::views
