#include "views/problems/problems_model.h"

#include <QFileInfo>

#include "core/debug/fault.h"
#include "views/panel/severity_look.h"
#include "views/session/text.h"

namespace warpglass::views {

void ProblemsModel::setDiagnostics(std::vector<Diagnostic> diagnostics, bool canRun) {
    beginResetModel();
    diagnostics_ = std::move(diagnostics);
    rows_.clear();
    for (const Diagnostic& diagnostic : diagnostics_) {
        rows_.push_back({&diagnostic});
        if (imported_place(diagnostic.span)) {
            rows_.push_back({.diagnostic = &diagnostic, .leadsToCall = true});
        }
        if (canRun && diagnostic.severity == Severity::error && debug::has_moment(diagnostic.code)) {
            rows_.push_back({.diagnostic = &diagnostic, .leadsToMoment = true});
        }
        for (const Fix& fix : diagnostic.fixes) {
            rows_.push_back({&diagnostic, &fix});
        }
    }
    endResetModel();
}

const Diagnostic& ProblemsModel::diagnosticAt(int row) const {
    return *rows_.at(row).diagnostic;
}

const Fix* ProblemsModel::fixAt(int row) const {
    return rows_.at(row).fix;
}

QString ProblemsModel::captionAt(int row) const {
    const Diagnostic& diagnostic = diagnosticAt(row);
    const QString code = toText(name_of(diagnostic.code));
    if (const std::optional<FileSpan> imported = imported_place(diagnostic.span)) {
        return QString("%1:%2 · %3")
            .arg(QFileInfo(toText(imported->path)).fileName(), QString::number(imported->span.line), code);
    }
    return diagnostic.span.line > 0 ? tr("line %1 · %2").arg(diagnostic.span.line).arg(code) : code;
}

int ProblemsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QVariant ProblemsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const auto [diagnostic, fix, leadsToMoment, leadsToCall] = rows_.at(index.row());
    QString text = toText(fix != nullptr ? fix->title : diagnostic->message);
    if (leadsToMoment) {
        text = diagnostic->code == Code::mismatch ? tr("Find the first difference") : tr("Show the moment");
    }
    if (leadsToCall) {
        text = tr("Reached from line %1 of this file").arg(diagnostic->span.line);
    }
    switch (role) {
    case Qt::DisplayRole:
        return text;
    case Qt::AccessibleTextRole:
        return fix != nullptr ? tr("Fix: %1").arg(text) : captionAt(index.row()) + ": " + text;
    case Qt::DecorationRole:
        if (leadsToMoment || leadsToCall) {
            return icon(leadsToCall ? "step" : "debug", Token::Accent);
        }
        return fix != nullptr ? icon("fix", Token::Accent) : iconOf(diagnostic->severity);
    default:
        return {};
    }
}

}  // namespace warpglass::views
