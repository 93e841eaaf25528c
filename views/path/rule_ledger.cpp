#include "views/path/rule_ledger.h"

#include <algorithm>
#include <utility>

#include "core/ir/thread_walk.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr size_t measurementsKept = 32;
constexpr int stepChangesShown = 2;

// The same source, sizes and target. Only the rules may differ.
bool isSameProblem(const Report& left, const Report& right) {
    return left.has_same_source(right) && left.kernel == right.kernel && left.arch == right.arch &&
           std::ranges::equal(left.parameters, right.parameters, {}, &Parameter::value, &Parameter::value);
}

// An opcode's first words tell it well enough. Beside a like one, the words that differ do.
QString opcodesText(const std::vector<std::string>& opcodes, const std::vector<std::string>& others) {
    QStringList names;
    for (const std::string& opcode : opcodes) {
        if (std::ranges::find(others, opcode) == others.end()) {
            const QString brief = toText(opcode).section('.', 0, opcode.starts_with("cp.async.bulk") ? 3 : 1);
            const auto like = std::ranges::find_if(
                others, [&](const std::string& other) { return toText(other).startsWith(brief); });
            QStringList words = toText(opcode).split('.');
            words.removeIf([&](const QString& word) {
                return like == others.end() || toText(*like).split('.').contains(word);
            });
            if (like == others.end() || !words.isEmpty()) {
                names << (words.isEmpty() ? '`' + brief + '`' : "`." + words.join('.') + '`');
            }
        }
    }
    names.removeDuplicates();
    return names.join(", ");
}

QStringList stepChanges(const Report& with, const Report& without) {
    QStringList changes;
    for (const PathStep& step : without.path) {
        const auto before = std::ranges::find_if(with.path, [&](const PathStep& other) {
            return other.span == step.span && other.operation == step.operation &&
                   other.variant == step.variant;
        });
        if (before == with.path.end()) {
            continue;
        }
        const QString gained = opcodesText(step.instructions, before->instructions);
        const QString lost = opcodesText(before->instructions, step.instructions);
        if (!gained.isEmpty() || !lost.isEmpty()) {
            const QString line = QString::number(step.span.line);
            changes << (lost.isEmpty() ? RuleLedger::tr("line %1 also uses %2").arg(line, gained)
                        : gained.isEmpty()
                            ? RuleLedger::tr("line %1 no longer uses %2").arg(line, lost)
                            : RuleLedger::tr("line %1 uses %2, not %3").arg(line, gained, lost));
        }
    }
    changes.removeDuplicates();
    if (changes.size() > stepChangesShown + 1) {
        const qsizetype others = changes.size() - stepChangesShown;
        changes = changes.mid(0, stepChangesShown) << RuleLedger::tr("%1 more steps change").arg(others);
    }
    return changes;
}

// Those that shaped the one compile and not the other, though they are on: they need the rule that is off.
QStringList rulesLost(const Report& with, const Report& without) {
    const auto actsIn = [](const Report& report, const RuleName& rule) {
        return std::ranges::any_of(report.path, [&](const PathStep& step) {
            return std::ranges::find(step.rules, rule.name) != step.rules.end();
        });
    };
    QStringList names;
    for (const RuleName& rule : rule_names) {
        if (without.rules.*rule.is_on && actsIn(with, rule) && !actsIn(without, rule)) {
            names << '`' + toText(rule.name) + '`';
        }
    }
    return names.isEmpty() ? names
                           : QStringList{RuleLedger::tr("%1 cannot act either").arg(names.join(", "))};
}

int barriersOf(const thread::Kernel& kernel) {
    int count = 0;
    thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
        count += std::holds_alternative<thread::Barrier>(statement.node) ? 1 : 0;
    });
    return count;
}

QStringList kernelChanges(const thread::Kernel& with, const thread::Kernel& without) {
    QStringList changes;
    if (with.threads != without.threads) {
        changes << RuleLedger::tr("a block has %1 threads, not %2").arg(without.threads).arg(with.threads);
    }
    if (bytesText(with.shared_bytes) != bytesText(without.shared_bytes)) {
        changes << RuleLedger::tr("shared memory is %1, not %2")
                       .arg(bytesText(without.shared_bytes), bytesText(with.shared_bytes));
    }
    if (barriersOf(with) != barriersOf(without)) {
        changes
            << RuleLedger::tr("barriers number %1, not %2").arg(barriersOf(without)).arg(barriersOf(with));
    }
    return changes;
}

// Lines that only moved, or were indented, do not count.
QString codeChange(const Report& with, const Report& without) {
    std::map<QString, int> surplus;
    for (const auto& [report, sign] : {std::pair{&with, -1}, {&without, 1}}) {
        for (const QString& line : toText(report->cuda.text).split('\n', Qt::SkipEmptyParts)) {
            surplus[line.trimmed()] += sign;
        }
    }
    int added = 0;
    int removed = 0;
    for (const auto& [line, count] : surplus) {
        (count > 0 ? added : removed) += std::abs(count);
    }
    return added + removed == 0
               ? RuleLedger::tr("the CUDA has its lines in another order")
               : RuleLedger::tr("the CUDA gains %1 lines and loses %2").arg(added).arg(removed);
}

}  // namespace

QStringList changesBetween(const Report& with, const Report& without) {
    if (with.cuda.text == without.cuda.text) {
        return {};
    }
    QStringList changes = rulesLost(with, without) + stepChanges(with, without);
    for (size_t launch = 0; launch < std::min(with.plan->launches.size(), without.plan->launches.size());
         ++launch) {
        changes += kernelChanges(with.plan->launches[launch].variants.front().kernel,
                                 without.plan->launches[launch].variants.front().kernel);
    }
    return changes << codeChange(with, without);
}

RuleLedger::RuleLedger(Session& session) : session_(session) {
    connect(&session, &Session::runEnded, this, &RuleLedger::recordRun);
}

// Only the time of a right answer is worth keeping.
void RuleLedger::recordRun() {
    const auto& [report, run] = session_.lastRun();
    if (run && report && run->ok() && run->timing && run->timing->seconds > 0) {
        measurements_.push_front({report, run->device, run->timing->seconds});
        measurements_.resize(std::min(measurements_.size(), measurementsKept));
    }
    if (run && (!measurements_.empty() || !withRule_.empty())) {
        Q_EMIT changed();
    }
}

void RuleLedger::follow(const ReportPtr& report) {
    const ReportPtr before = std::exchange(report_, report);
    if (before == report) {
        return;
    }
    job_.cancel();
    std::erase_if(withRule_, [&](const auto& entry) {
        return !report || report->rules.*entry.first->is_on || !isSameProblem(*entry.second, *report);
    });
    withRuleIsFresh_ = false;
    if (!report || report->rules == Rules{}) {
        return;
    }
    for (const RuleName& rule : rule_names) {
        if (before && before->rules.*rule.is_on && !(report->rules.*rule.is_on) &&
            isSameProblem(*before, *report)) {
            withRule_[&rule] = before;
        }
    }
    job_.start([this, report, options = session_.options()](const Progress& progress) mutable {
        options.keep_passes = false;
        options.progress = progress;
        std::map<const RuleName*, ReportPtr> found;
        for (const RuleName& rule : rule_names) {
            options.rules = report->rules;
            if (!std::exchange(options.rules.*rule.is_on, true)) {
                found[&rule] = std::make_shared<Report>(compile(report->text, options));
            }
        }
        return [this, found] {
            withRule_ = found;
            withRuleIsFresh_ = true;
            Q_EMIT changed();
        };
    });
}

// The compile with every rule is pinned, so that Compare shows the lines that change. A pin of the user's
// stays.
void RuleLedger::flip(const RuleName& rule) {
    Rules rules = session_.options().rules;
    rules.*rule.is_on = !isOn(rule);
    const ReportPtr& pinned = session_.pinned().report;
    const bool isPinOurs = pinned && pinned == ownPin_;
    if (isPinOurs && rules == Rules{}) {
        session_.unpin();
    } else if (!pinned && session_.options().rules == Rules{} && session_.canRun()) {
        session_.pin();
        ownPin_ = session_.pinned().report;
    }
    session_.setRules(rules);
}

std::vector<PathStep> RuleLedger::stepsOf(const RuleName& rule) const {
    const auto shadow = withRule_.find(&rule);
    const ReportPtr& source = shadow != withRule_.end() ? shadow->second : report_;
    std::vector<PathStep> steps;
    for (size_t index = 0; source && index < source->path.size(); ++index) {
        const PathStep& step = source->path[index];
        if (std::ranges::find(step.rules, rule.name) != step.rules.end()) {
            steps.push_back({.span = step.span,
                             .operation = step.operation,
                             .operands = step.operands,
                             .variant = step.variant});
        }
    }
    return steps;
}

const RuleLedger::Measurement* RuleLedger::measurement(const RuleName& rule, bool isOn,
                                                       const std::string* device) const {
    Rules rules = report_->rules;
    rules.*rule.is_on = isOn;
    const auto found = std::ranges::find_if(measurements_, [&](const Measurement& each) {
        return each.report->rules == rules && isSameProblem(*each.report, *report_) &&
               (device == nullptr || each.device == *device);
    });
    return found == measurements_.end() ? nullptr : &*found;
}

QString RuleLedger::timesOf(const RuleName& rule) const {
    const Measurement* without = measurement(rule, false, nullptr);
    const Measurement* with = measurement(rule, true, without != nullptr ? &without->device : nullptr);
    if (with != nullptr && without != nullptr) {
        return tr("`%1` is worth %2×: %3 with it, and %4 without.")
            .arg(toText(rule.name), QString::number(without->seconds / with->seconds, 'f', 2),
                 secondsText(with->seconds), secondsText(without->seconds));
    }
    const auto& [ran, run] = session_.lastRun();
    if (isOn(rule)) {
        return {};
    }
    if (ran == report_ && run && !run->ok()) {
        const auto fault = std::ranges::find(run->diagnostics, Severity::error, &Diagnostic::severity);
        return tr("The run fails: `%1`.").arg(toText(name_of(fault->code)));
    }
    if (!rule.changes_only_speed) {
        return ran == report_ && run ? QString() : tr("Run it to see what the rule prevents.");
    }
    return with != nullptr      ? tr("Run again to see its worth.")
           : without != nullptr ? tr("Switch it on and run again to see its worth.")
                                : tr("Runs on a GPU, with it and without, would show its worth.");
}

QString RuleLedger::worthOf(const RuleName& rule) const {
    const auto with = withRule_.find(&rule);
    if (!report_) {
        return {};
    }
    if (with == withRule_.end()) {
        return isOn(rule) ? timesOf(rule) : QString();
    }
    if (!withRuleIsFresh_ || !with->second->ok() || !report_->ok()) {
        return {};
    }
    const QStringList changes = changesBetween(*with->second, *report_);
    if (changes.isEmpty()) {
        return tr("`%1` makes no difference to this kernel.").arg(toText(rule.name));
    }
    return (tr("Without `%1`, %2.").arg(toText(rule.name), changes.join(tr("; "))) + ' ' + timesOf(rule))
        .trimmed();
}

}  // namespace warpglass::views
