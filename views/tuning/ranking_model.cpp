#include "views/tuning/ranking_model.h"

#include <algorithm>
#include <array>

#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {

using tune::Candidate;
using tune::Standing;

void RankingModel::setTuning(TuningPtr tuning) {
    beginResetModel();
    tuning_ = std::move(tuning);
    rows_.clear();
    names_.clear();
    if (tuning_) {
        rows_ = tuning_->ranking();
        for (const Standing standing : {Standing::wrong, Standing::failed, Standing::pruned}) {
            for (size_t index = 0; index < tuning_->candidates.size(); ++index) {
                if (tuning_->candidates[index].standing == standing) {
                    rows_.push_back(index);
                }
            }
        }
        for (const tune::Knob& knob : tuning_->space.knobs) {
            if (knob.values.size() > 1) {
                names_.push_back(knob.name);
            }
        }
    }
    endResetModel();
}

int RankingModel::rowOf(size_t candidate) const {
    return static_cast<int>(std::ranges::find(rows_, candidate) - rows_.begin());
}

int RankingModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int RankingModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(names_.size()) + 2;
}

QString RankingModel::noteOf(size_t index) const {
    const Candidate& candidate = tuning_->candidates[index];
    if (candidate.reason) {
        return toText(candidate.reason->message).remove('`');
    }
    QStringList notes;
    if (index == tuning_->winner) {
        notes << (tuning_->final_worker ? tr("winner") : tr("best so far"));
    } else if (candidate.final_seconds > 0 && index != tuning_->start) {
        notes << tr("final timing");
    }
    if (candidate.point == tuning_->space.start()) {
        notes << tr("start");
    }
    if (tuning_->final_worker && candidate.final_seconds == 0) {
        notes << tr("short timing");
    }
    if (candidate.spill_bytes > 0) {
        notes << tr("spills");
    }
    return notes.join(", ");
}

QString RankingModel::textOf(size_t index, int column) const {
    const Candidate& candidate = tuning_->candidates[index];
    if (column == 0) {
        const std::array words{secondsText(candidate.seconds()), tr("pruned"), tr("failed"), tr("wrong"),
                               "≈ " + secondsText(candidate.seconds())};
        return words.at(static_cast<size_t>(candidate.standing));
    }
    return column == columnCount() - 1 ? noteOf(index) : toText(candidate.values.at(names_.at(column - 1)));
}

QString RankingModel::tipOf(const Candidate& candidate) const {
    if (candidate.reason) {
        return toText(candidate.reason->message);
    }
    if (candidate.standing == Standing::estimated) {
        return tr("Estimated for the %1, and not timed.").arg(toText(tuning_->estimated_gpu)) + '\n' +
               tr("Double-click to use these values.");
    }
    QStringList lines{candidate.final_seconds > 0
                          ? tr("In the final timing, interleaved with the other fastest candidates.")
                          : tr("Timed briefly. A hot GPU is slower."),
                      tr("%1 registers, %2 of shared memory.")
                          .arg(candidate.registers)
                          .arg(bytesText(candidate.shared_bytes))};
    if (tuning_->flops > 0) {
        lines << QString("%1 TFLOP/s").arg(tuning_->flops / candidate.seconds() * 1e-12, 0, 'f', 1);
    }
    return (lines << tr("Double-click to use these values.")).join('\n');
}

QVariant RankingModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const size_t which = rows_.at(index.row());
    const Candidate& candidate = tuning_->candidates[which];
    const bool isNote = index.column() == columnCount() - 1;
    const bool wins = which == tuning_->winner;
    switch (role) {
    case Qt::DisplayRole:
        return textOf(which, index.column());
    case Qt::FontRole:
        return isNote ? Theme::uiFont(11, wins) : Theme::codeFont(11, wins);
    case Qt::TextAlignmentRole:
        return QVariant((isNote ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    case Qt::ForegroundRole:
        if (index.column() == 0 && candidate.reason && candidate.standing != Standing::pruned) {
            return color(Token::Error);
        }
        return color(wins ? Token::Success : (candidate.reason || isNote ? Token::Muted : Token::Text));
    case Qt::ToolTipRole:
        return toHtml(tipOf(candidate));
    default:
        return {};
    }
}

QVariant RankingModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section == columnCount() - 1) {
        return {};
    }
    if (role == Qt::TextAlignmentRole) {
        return QVariant(Qt::AlignRight | Qt::AlignVCenter);
    }
    if (role != Qt::DisplayRole) {
        return {};
    }
    return section == 0 ? tr("Time") : toText(names_.at(section - 1));
}

}  // namespace warpglass::views
