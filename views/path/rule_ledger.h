// What each rule of the compiler does for the kernel on view. For a rule that is off, the kernel is compiled
// again with it, to learn where it would act and what it would change. Timed runs are kept, to be compared.
#pragma once

#include <QObject>

#include <deque>
#include <map>

#include "core/lower/rule_names.h"
#include "views/session/session.h"

namespace warpglass::views {

// "line 9 uses `ld.shared`, not `ldmatrix`", and so on. Empty where the code is the same.
QStringList changesBetween(const Report& with, const Report& without);

class RuleLedger : public QObject {
    Q_OBJECT

public:
    explicit RuleLedger(Session& session);

    void follow(const ReportPtr& report);  // may be null
    bool isBusy() const { return job_.isActive(); }

    bool isOn(const RuleName& rule) const { return session_.options().rules.*rule.is_on; }
    void flip(const RuleName& rule);

    // The steps that the rule shapes, or would if it were on.
    std::vector<PathStep> stepsOf(const RuleName& rule) const;

    // Its times with and without, where both are known, and what has changed while it is off. May be empty.
    QString worthOf(const RuleName& rule) const;

Q_SIGNALS:
    void changed();

private:
    struct Measurement {
        ReportPtr report;
        std::string device;
        double seconds = 0;
    };

    void recordRun();
    const Measurement* measurement(const RuleName& rule, bool isOn, const std::string* device) const;
    QString timesOf(const RuleName& rule) const;

    Session& session_;
    ReportPtr report_;
    std::map<const RuleName*, ReportPtr> withRule_;  // for rules that are off; at first, the compile before
    bool withRuleIsFresh_ = true;
    std::deque<Measurement> measurements_;  // the newest first
    ReportPtr ownPin_;
    BackgroundJob job_;
};

}  // namespace warpglass::views
