#include "views/debugger/debug_text.h"

#include <QCoreApplication>

#include "core/inspect/buffer_facts.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

struct DebugText {
    Q_DECLARE_TR_FUNCTIONS(DebugText)
};

}  // namespace

QString warpsText(const debug::Snapshot& snapshot, const std::vector<int>& warps) {
    std::vector<int> own;
    for (const int warp : warps) {
        own.push_back(snapshot.status(warp).first_thread / warp_size);
    }
    return (warps.size() == 1 ? DebugText::tr("warp %1") : DebugText::tr("warps %1"))
        .arg(toText(threads_text(own)));
}

QString statusText(const debug::Snapshot& snapshot, int warp) {
    using Kind = debug::WarpStatus::Kind;
    const debug::WarpStatus status = snapshot.status(warp);
    const int number = status.first_thread / warp_size;
    QString text;
    switch (status.kind) {
    case Kind::about_to_begin:
        text = DebugText::tr("Warp %1 is about to run line %2.").arg(number).arg(status.line);
        break;
    case Kind::within:
        text = DebugText::tr("Warp %1 is in line %2.").arg(number).arg(status.line);
        break;
    case Kind::waiting:
        return DebugText::tr("Warp %1 is on line %2, %3.")
            .arg(number)
            .arg(status.line)
            .arg(toText(status.wait));
    case Kind::ended:
        return snapshot.finished() ? DebugText::tr("The block has ended.")
                                   : DebugText::tr("Warp %1 has ended.").arg(number);
    }
    const QString last = toText(status.instruction);
    return last.isEmpty() ? text : DebugText::tr("%1 Its last instruction: %2").arg(text, last);
}

QString faultTitle(Code code) {
    switch (code) {
    case Code::race:
        return DebugText::tr("Race");
    case Code::deadlock:
        return DebugText::tr("Deadlock");
    case Code::out_of_bounds:
        return DebugText::tr("Overrun");
    case Code::uninitialized:
        return DebugText::tr("Uninitialised read");
    case Code::mismatch:
        return DebugText::tr("First difference");
    default:
        return DebugText::tr("Stopped");
    }
}

QString sentenceOf(const Message& clause) {
    const QString text = toText(clause);
    return text.left(1).toUpper() + text.mid(1);
}

}  // namespace warpglass::views
