#include "views/debugger/fault_list.h"

#include <QScrollBar>

#include <utility>
#include "views/debugger/debug_session.h"
#include "views/debugger/debug_text.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

QString link(const QString& target, const QString& html, Token ink) {
    return QString(R"(<a href="%1" style="color:%2; text-decoration:none">%3</a>)")
        .arg(target, color(ink).name(), html);
}

QString sidesOf(const debug::Fault& fault, size_t index, const debug::Witness* current) {
    QString html = R"(<table width="100%" cellspacing="2" cellpadding="3" style="margin-top:3px">)";
    const Token ink = fault.title ? Token::Accent : Token::Error;
    const Token fill = fault.title ? Token::AccentSoft : Token::ErrorSoft;
    for (size_t side = 0; side < fault.witnesses.size(); ++side) {
        const debug::Witness& witness = fault.witnesses[side];
        const QString target = QString("side:%1/%2").arg(index).arg(side);
        html +=
            QString(
                R"(<tr><td width="18" align="center" bgcolor="%1"><b>%2</b></td><td bgcolor="%3" style="padding-left:%5px">%4</td></tr>)")
                .arg(color(ink).name(), link(target, QString::number(side + 1), Token::Surface),
                     color(&witness == current ? fill : Token::Raised).name(),
                     link(target, toHtml(sentenceOf(witness.what)), Token::Accent),
                     QString::number(3 + (7 * std::min(witness.depth, 8))));
    }
    return html + "</table>";
}

}  // namespace

FaultList::FaultList(DebugSession& debug, QWidget* parent) : QTextBrowser(parent), debug_(debug) {
    setAccessibleName(tr("Faults of the block"));
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    setFont(Theme::uiFont(12));
    document()->setDocumentMargin(8);
    setMinimumSize(180, 60);
    connect(this, &QTextBrowser::anchorClicked, this, &FaultList::follow);
}

void FaultList::refresh() {
    QString html;
    const std::vector<debug::Fault>& faults = debug_.faults();
    for (size_t index = 0; index < faults.size(); ++index) {
        const debug::Fault& fault = faults[index];
        const QString target = QString("fault:%1").arg(index);
        const bool isHere = &fault == debug_.currentFault() && debug_.isAtFault();
        html +=
            QString(R"(<p style="margin-top:%1px; margin-bottom:0"><a name="%2"></a><b>%3</b> &nbsp; %4</p>)")
                .arg(index == 0 ? 0 : 12)
                .arg(target,
                     fault.title
                         ? link(target, views::toHtml(toText(*fault.title)), Token::Text)
                         : link(target, faultTitle(fault.diagnostic.code).toHtmlEscaped(), Token::Error),
                     isHere ? link(target, tr("This is the moment"), Token::Muted)
                            : link(target, tr("Go to the moment"), Token::Accent));
        html += sidesOf(fault, index, debug_.currentWitness());
        if (fault.title) {
            continue;
        }
        html += QString(R"(<p style="margin-top:3px; color:%1">%2</p>)")
                    .arg(color(Token::Muted).name(), views::toHtml(toText(fault.diagnostic.message)));
    }
    if (std::exchange(html_, html) != html) {
        setHtml(html);
        if (const debug::Fault* fault = debug_.currentFault(); fault != nullptr && fault != faults.data()) {
            scrollToAnchor(QString("fault:%1").arg(fault - faults.data()));
        }
    }
}

void FaultList::follow(const QUrl& link) {
    const size_t index = link.path().section('/', 0, 0).toULong();
    const size_t side = link.path().section('/', 1, 1).toULong();
    if (link.scheme() != "side") {
        debug_.showFault(index);
    } else if (const debug::Witness& witness = debug_.faults().at(index).witnesses.at(side);
               witness.moment || witness.other_block) {
        debug_.showFault(index, side);
    } else {
        Q_EMIT lineChosen(witness.line);
    }
}

}  // namespace warpglass::views
