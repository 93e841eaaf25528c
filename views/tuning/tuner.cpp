#include "views/tuning/tuner.h"

#include <algorithm>
#include <utility>

#include "core/syntax/source.h"

namespace warpglass::views {
namespace {

// Empty if it has none.
std::string valueOf(const Report& report, const std::string& name) {
    const auto found = std::ranges::find(report.parameters, name, &Parameter::name);
    return found != report.parameters.end() ? found->value : "";
}

}  // namespace

Tuner::Tuner(Session& session, QObject* parent) : QObject(parent), session_(session) {
    connect(&searchJob_, &BackgroundJob::advanced, this, &Tuner::advanced);
    connect(&searchJob_, &BackgroundJob::failed, this, [this](const QString& reason) {
        const Diagnostic failure{.message = verbatim(reason.toStdString())};
        accept(std::make_shared<tune::Tuning>(tune::Tuning{.diagnostics = {failure}}), true);
    });
    connect(&session, &Session::compiled, this, &Tuner::startWaiting);
}

tune::TuneOptions Tuner::optionsNow() {
    const Report& report = *session_.latest();
    if (const std::pair subject(session_.path(), report.kernel);
        std::exchange(chosenFor_, subject) != subject) {
        given_.clear();
        kept_.clear();
    }
    tune::TuneOptions options{.compile = session_.options(),
                              .arch_from_gpu = false,
                              .space = {.use_configurations = usesConfigurations_}};
    options.compile.assumes_values = false;
    options.compile.arch = session_.arch();
    options.compile.arch_follows_file = false;
    for (const Parameter& parameter : report.parameters) {
        if (kept_.contains(parameter.name) && !parameter.value.empty() &&
            parameter.source != ParameterSource::assumed) {
            options.space.given[parameter.name] = {parameter.value};
        } else if (given_.contains(parameter.name)) {
            options.space.given[parameter.name] = given_.at(parameter.name);
        }
    }
    return options;
}

void Tuner::plan() {
    if (!session_.latest() || session_.isForeign()) {
        planJob_.cancel();
        space_ = {};
        obstacle_ =
            session_.isForeign() ? std::optional(say("Only a TileLang kernel can be tuned.")) : std::nullopt;
        Q_EMIT planned();
        return;
    }
    planJob_.start([this, report = session_.latest(),
                    options = optionsNow()](const Progress& progress) mutable -> BackgroundJob::Delivery {
        options.compile.progress = progress;
        try {
            return
                [this, space = plan_space(encode_source(report->text, {}), options.compile, options.space)] {
                    space_ = space;
                    obstacle_ = space.size() < 2 ? std::optional(why_nothing_to_tune(space)) : std::nullopt;
                    Q_EMIT planned();
                };
        } catch (const UserError& error) {
            // The table stays, so that a value that was refused can be put right.
            return [this, why = error.diagnostic().message, kernel = report->kernel] {
                space_ = space_.kernel == kernel ? space_ : tune::Space();
                obstacle_ = why;
                Q_EMIT planned();
            };
        }
    });
}

void Tuner::giveValues(const std::string& name, const std::string& list) {
    kept_.erase(name);
    given_[name] = tune::split_values(list);
    if (given_[name].empty()) {
        given_.erase(name);
    }
    plan();
}

void Tuner::setKept(const std::string& name, bool kept) {
    if (kept) {
        kept_.insert(name);
    } else if (kept_.erase(name) == 0) {
        given_.erase(name);
    }
    plan();
}

void Tuner::setUsesConfigurations(bool uses) {
    usesConfigurations_ = uses;
    plan();
}

void Tuner::start(size_t budget, Launchers launchers) {
    if (!isSearching()) {
        waiting_.emplace(budget, std::move(launchers));
        startWaiting();
    }
}

void Tuner::startWaiting() {
    if (!waiting_ || session_.isCompiling()) {
        return;
    }
    auto [budget, launchers] = *waiting_;
    waiting_.reset();
    if (!session_.latest()) {
        Q_EMIT changed();
        return;
    }
    tune::TuneOptions options = optionsNow();
    options.budget = budget > 0 ? std::optional(budget) : std::nullopt;
    options.launchers = std::move(launchers);
    options.inputs = session_.runOptions().inputs;
    options.seed = session_.runOptions().seed;
    options.changed = [this](const tune::Tuning& tuning) {
        const TuningPtr copy = std::make_shared<tune::Tuning>(tuning);
        QMetaObject::invokeMethod(this, [this, copy] { accept(copy, false); }, Qt::QueuedConnection);
    };
    searchedPath_ = session_.path();
    searchedReport_ = session_.latest();
    stopping_ = false;
    searchJob_.start([this, search = search_, report = searchedReport_, options = std::move(options)](
                         const Progress& progress) mutable -> BackgroundJob::Delivery {
        options.progress = {[this, progress] { return stopping_ || progress.cancelled(); },
                            progress.advanced};
        const TuningPtr tuning =
            std::make_shared<tune::Tuning>(search(encode_source(report->text, {}), options));
        return [this, tuning] { accept(tuning, true); };
    });
    accept(nullptr, false);
}

void Tuner::stop() {
    stopping_ = true;
    waiting_.reset();
    Q_EMIT changed();
}

void Tuner::accept(TuningPtr tuning, bool isLast) {
    tuning_ = std::move(tuning);
    Q_EMIT changed();
    if (isLast) {
        Q_EMIT finished();
    }
}

bool Tuner::isForThisKernel() const {
    const ReportPtr& now = session_.latest();
    return now && searchedReport_ && session_.path() == searchedPath_ &&
           now->kernel == searchedReport_->kernel;
}

bool Tuner::isForThisVersion() const {
    if (!isForThisKernel() || session_.isCompiling()) {
        return false;
    }
    const Report& now = *session_.latest();
    const Report& then = *searchedReport_;
    return now.has_same_source(then) && now.arch == then.arch && now.rules == then.rules &&
           std::ranges::equal(now.parameters, then.parameters, {}, &Parameter::value, &Parameter::value);
}

bool Tuner::apply(size_t candidate) {
    if (!tuning_ || !isForThisKernel()) {
        return false;
    }
    CompileOptions options = session_.options();
    for (const auto& [name, value] : tuning_->candidates.at(candidate).values) {
        if (options.settings.contains(name) || valueOf(*session_.latest(), name) != value ||
            session_.isCompiling()) {
            options.settings[name] = value;
        }
    }
    if (options.settings == session_.options().settings) {
        return false;
    }
    session_.setOptions(options);
    return true;
}

}  // namespace warpglass::views
