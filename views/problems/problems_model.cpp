#include "views/problems/problems_model.h"

#include <QFileInfo>

#include <algorithm>
#include <array>

#include "core/debug/fault.h"
#include "views/panel/severity_look.h"
#include "views/session/text.h"

namespace warpglass::views {

void ProblemsModel::setDiagnostics(std::vector<Diagnostic> diagnostics, bool canRun) {
    beginResetModel();
    diagnostics_ = std::move(diagnostics);
    rows_.clear();
    for (const Diagnostic& diagnostic : diagnostics_) {
        rows_.push_back({Row::Problem, toText(diagnostic.message), diagnostic.span, &diagnostic});
        if (canRun && diagnostic.severity == Severity::error && debug::has_moment(diagnostic.code)) {
            const QString text =
                diagnostic.code == Code::mismatch ? tr("Find the first difference") : tr("Show the moment");
            rows_.push_back({Row::Moment, text, {}, &diagnostic});
        }
        addPlaces(diagnostic);
        for (const Fix& fix : diagnostic.fixes) {
            rows_.push_back({Row::FixOffer, toText(fix.title), {}, &diagnostic, &fix});
        }
    }
    endResetModel();
}

void ProblemsModel::addPlaces(const Diagnostic& diagnostic) {
    if (imported_place(diagnostic.span)) {
        Span call = diagnostic.span;
        call.imported = {};
        rows_.push_back(
            {Row::Place, tr("Reached from line %1 of this file").arg(call.line), call, &diagnostic});
    }
    for (const Related& other : diagnostic.related) {
        // A deadlock's other waits are problems of their own.
        const bool isListed = std::ranges::any_of(diagnostics_, [&other](const Diagnostic& each) {
            return each.span == other.span && each.message == other.message;
        });
        if (!isListed && other.span.line > 0) {
            rows_.push_back({Row::Place, toText(other.message), other.span, &diagnostic});
        }
    }
}

QString ProblemsModel::captionAt(int index) const {
    const Row& shown = row(index);
    QStringList parts;
    if (const std::optional<FileSpan> imported = imported_place(shown.span)) {
        parts << QFileInfo(toText(imported->path)).fileName() + ':' + QString::number(imported->span.line);
    } else if (shown.span.line > 0 &&
               (shown.kind == Row::Problem || shown.span.line != shown.diagnostic->span.line)) {
        parts << (shown.kind == Row::Problem ? tr("line %1") : tr("go to line %1")).arg(shown.span.line);
    }
    if (shown.kind == Row::Problem) {
        parts << labelOf(*shown.diagnostic);
    }
    return parts.join(" · ");
}

int ProblemsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QVariant ProblemsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Row& shown = row(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return shown.text;
    case Qt::AccessibleTextRole:
        if (shown.kind == Row::FixOffer) {
            return tr("Fix: %1").arg(shown.text);
        }
        return captionAt(index.row()).isEmpty() ? shown.text : captionAt(index.row()) + ": " + shown.text;
    case Qt::DecorationRole:
        return shown.kind == Row::Problem
                   ? iconOf(shown.diagnostic->severity)
                   : icon(std::array{"", "step", "debug", "fix"}.at(shown.kind), Token::Accent);
    default:
        return {};
    }
}

}  // namespace warpglass::views
