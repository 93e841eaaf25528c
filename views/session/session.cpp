#include "views/session/session.h"

#include <QElapsedTimer>
#include <QFileInfo>

#include <algorithm>
#include <utility>

#include <iterator>
#include "core/driver/open_values.h"

#include "core/debug/repair.h"
#include "core/run/foreign_run.h"
#include "core/tune/cures.h"
#include "core/xray/examine.h"

namespace warpglass::views {
namespace {

Diagnostic internalFault(const QString& reason) {
    return {.code = Code::internal, .message = say("A fault in warpglass itself: {0}", reason.toStdString())};
}

}  // namespace

Session::Session(Toolchain toolchain, QObject* parent) : QObject(parent), toolchain_(std::move(toolchain)) {
    connect(&moduleWatch_, &ModuleWatch::touched, this, &Session::refresh);
    connect(&runJob_, &BackgroundJob::advanced, this, &Session::runAdvanced);
    connect(&compileJob_, &BackgroundJob::failed, this, [this](const QString& reason) {
        accept(std::make_shared<Report>(Report{.diagnostics = {internalFault(reason)}}), 0);
    });
    connect(&runJob_, &BackgroundJob::failed, this, [this](const QString& reason) {
        acceptRun({report(), std::make_shared<RunReport>(RunReport{.diagnostics = {internalFault(reason)}})});
    });
}

Session::~Session() = default;

void Session::open(const QString& path, std::string source, const CompileOptions& options) {
    close();
    compile(path, std::move(source), options);
}

void Session::compile(const QString& path, std::string source, const CompileOptions& options) {
    path_ = path;
    source_ = std::move(source);
    setOptions(options);
}

FileMemory Session::close() {
    compileJob_.cancel();
    estimateJob_.cancel();
    estimate_.reset();
    runJob_.cancel();
    runWhenCompiled_ = false;
    path_.clear();
    source_.reset();
    latest_.reset();
    moduleWatch_.watch({});
    FileMemory memory{std::exchange(lastGood_, {}), std::exchange(lastRun_, {}),
                      std::exchange(runOptions_.inputs, {}), std::exchange(inputFiles_, {}),
                      std::exchange(expectation_, {})};
    declinesFormula_ = false;
    dropUnusedCode();
    Q_EMIT compiled();
    Q_EMIT runEnded();
    return memory;
}

void Session::recall(FileMemory memory) {
    latest_ = lastGood_ = std::move(memory.lastGood);
    lastRun_ = std::move(memory.lastRun);
    runOptions_.inputs = std::move(memory.inputs);
    inputFiles_ = std::move(memory.inputFiles);
    expectation_ = std::move(memory.expectation);
}

bool Session::isForeign() const {
    return is_foreign_file(options_.file) && !path_.isEmpty();
}

void Session::refresh() {
    if (!isCompiling() && latest_ && !are_current(latest_->modules, options_.unsaved_modules)) {
        startCompile();
    }
}

void Session::compile(std::string source) {
    source_ = std::move(source);
    startCompile();
}

void Session::setOptions(const CompileOptions& options) {
    // Whether passes are kept is the passes view's affair, and outlasts the file.
    const bool keepPasses = options_.keep_passes;
    options_ = options;
    options_.keep_passes = keepPasses;
    options_.assumes_values = true;
    options_.folder = path_.isEmpty() ? "" : QFileInfo(path_).absolutePath().toStdString();
    options_.file = path_.isEmpty() ? "" : QFileInfo(path_).absoluteFilePath().toStdString();
    Q_EMIT optionsChanged();
    startCompile();
}

Arch Session::arch() const {
    return options_.arch_follows_file && latest_ && !isCompiling() ? latest_->arch : options_.arch;
}

void Session::setArch(Arch arch) {
    if (arch != this->arch()) {
        options_.arch = arch;
        options_.arch_follows_file = false;
        setOptions(options_);
    }
}

void Session::setRules(const Rules& rules) {
    if (std::exchange(options_.rules, rules) != rules) {
        setOptions(options_);
    }
}

void Session::setKeepPasses(bool keep) {
    if (std::exchange(options_.keep_passes, keep) != keep && keep) {
        startCompile();
    }
}

void Session::startCompile() {
    if (!source_) {
        return;
    }
    compileJob_.start([this, compile = toolchain_.compile, source = *source_,
                       options = options_](const Progress& progress) mutable {
        QElapsedTimer timer;
        timer.start();
        options.progress = progress;
        const auto report = std::make_shared<Report>(compile(source, options));
        assume_launch_values(*report, Severity::note);
        const double seconds = static_cast<double>(timer.nsecsElapsed()) * 1e-9;
        return [this, report, seconds] { accept(report, seconds); };
    });
    Q_EMIT compileStarted();
}

void Session::accept(ReportPtr report, double seconds) {
    moduleWatch_.watch(report->modules);
    // A module may have changed while it was being compiled.
    if (!are_current(report->modules, options_.unsaved_modules)) {
        startCompile();
        return;
    }
    latest_ = std::move(report);
    compileSeconds_ = seconds;
    if (latest_->ok()) {
        lastGood_ = latest_;
        startEstimate();
    }
    dropUnusedCode();
    Q_EMIT compiled();
    if (std::exchange(runWhenCompiled_, false)) {
        run();
    }
}

const estimate::Gpu& Session::estimatedGpu() const {
    const Arch target = report() ? report()->arch : options_.arch;
    return chosenGpu_ != nullptr && can_run(*chosenGpu_, target) ? *chosenGpu_ : estimate::usual_gpu(target);
}

void Session::setEstimatedGpu(const estimate::Gpu& gpu) {
    chosenGpu_ = &gpu;
    startEstimate();
}

RunOptions Session::steeringOptions() const {
    RunOptions steering{.seed = runOptions_.seed};
    std::ranges::copy_if(runOptions_.inputs, std::inserter(steering.inputs, steering.inputs.end()),
                         [](const auto& input) { return !is_float(input.second.dtype); });
    return steering;
}

void Session::startEstimate() {
    estimate_.reset();
    if (toolchain_.estimates && lastGood_) {
        estimateJob_.start([this, report = lastGood_, gpu = &estimatedGpu(),
                            run = steeringOptions()](const Progress& progress) mutable {
            run.progress = progress;
            return [this, found = try_estimate(*report, *gpu, estimate::Detail::findings, run)] {
                acceptEstimate(found);
            };
        });
    }
}

// Fixes are of the text and the options that are current.
void Session::acceptEstimate(std::optional<estimate::Estimate> found) {
    estimate_ = std::move(found);
    if (estimate_ && !estimate_->findings.empty() && !isStale() && !isCompiling()) {
        estimateJob_.start([this, cured = *estimate_, report = lastGood_, options = options_,
                            run = steeringOptions()](const Progress& progress) mutable {
            options.progress = progress;
            tune::add_cures(cured, *report, options, run);
            return [this, cured] {
                estimate_ = cured;
                Q_EMIT estimated();
            };
        });
    }
    Q_EMIT estimated();
}

std::vector<Diagnostic> Session::diagnostics() const {
    std::vector<Diagnostic> all = latest_ ? latest_->diagnostics : std::vector<Diagnostic>();
    if (lastRun_.run && lastRun_.report == latest_) {
        xray::drop_foreseen(all, *lastRun_.run);
        all.insert(all.end(), lastRun_.run->diagnostics.begin(), lastRun_.run->diagnostics.end());
    }
    if (const auto note = estimate_ && !isStale() ? bottleneck_of(*estimate_) : std::nullopt) {
        all.push_back(*note);
    }
    std::stable_sort(all.begin(), all.end(), [](const Diagnostic& left, const Diagnostic& right) {
        return left.severity < right.severity;
    });
    return all;
}

MachineCodePtr Session::machineCode(const ReportPtr& of, CodeForm form) {
    if (!of || !of->plan) {
        return nullptr;
    }
    for (const CodeRequest& request : codeRequests_) {
        if (request.report == of && request.form == form) {
            return request.code;
        }
    }
    CodeRequest& request =
        codeRequests_.emplace_back(CodeRequest{of, form, nullptr, std::make_unique<BackgroundJob>()});
    const auto deliver = [this, &request](MachineCodePtr code) {
        request.code = std::move(code);
        Q_EMIT machineCodeReady();
    };
    connect(request.job.get(), &BackgroundJob::failed, this, [deliver](const QString& reason) {
        deliver(std::make_shared<MachineCode>(MachineCode{.failure = internalFault(reason)}));
    });
    request.job->start([deliver, of, form, make = toolchain_.makeMachineCode](const Progress& progress) {
        return [deliver, code = std::make_shared<MachineCode>(make(*of, form, progress))] { deliver(code); };
    });
    return nullptr;
}

void Session::dropUnusedCode() {
    for (CodeRequest& request : codeRequests_) {
        if (request.report != report() && request.report != pinned_.report) {
            request.job->cancel();
            request.report.reset();
        }
    }
    // Destroying a job waits for its thread, and NVRTC cannot be interrupted: those still at work go later.
    codeRequests_.remove_if(
        [](const CodeRequest& request) { return !request.report && !request.job->hasThreads(); });
}

void Session::setRunOptions(RunOptions options) {
    const RunOptions before = steeringOptions();
    runOptions_ = std::move(options);
    if (before.seed != runOptions_.seed || !before.inputs.empty() || !steeringOptions().inputs.empty()) {
        startEstimate();
    }
}

void Session::run() {
    refresh();
    if (isCompiling()) {
        runWhenCompiled_ = true;
        return;
    }
    if (!canRun()) {
        return;
    }
    runJob_.start(
        [this, run = runner(), report = latest_, options = runOptions_](const Progress& progress) mutable {
            options.progress = progress;
            options.first_result = [this, report, cancelled = progress.cancelled](RunReport first) {
                const Outcome outcome{report, std::make_shared<RunReport>(std::move(first))};
                const auto show = [this, outcome, cancelled] {
                    if (!cancelled()) {
                        Q_EMIT firstResultReady(outcome);
                    }
                };
                QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
            };
            const Outcome outcome{report, std::make_shared<RunReport>(run(*report, std::move(options)))};
            return [this, outcome] { acceptRun(outcome); };
        });
    Q_EMIT runStarted();
}

void Session::acceptRun(Outcome outcome) {
    lastRun_ = std::move(outcome);
    if (lastRun_.report == pinned_.report) {
        pinned_ = lastRun_;
        Q_EMIT pinChanged();
    }
    Q_EMIT runEnded();
    startRepair();
}

// The fault shows at once, and its fix follows.
void Session::startRepair() {
    repairJob_.cancel();
    if (!toolchain_.estimates || !lastRun_.report || lastRun_.run->ok()) {
        return;
    }
    repairJob_.start([this, outcome = lastRun_, compiledWith = options_,
                      options = runOptions_](const Progress& progress) mutable {
        options.progress = progress;
        std::vector<Diagnostic> said = outcome.run->diagnostics;
        debug::add_repair(said, *outcome.report, compiledWith, options);
        std::shared_ptr<RunReport> mended;
        if (std::ranges::any_of(said, [](const Diagnostic& found) { return !found.fixes.empty(); })) {
            mended = std::make_shared<RunReport>(*outcome.run);
            mended->diagnostics = std::move(said);
        }
        return [this, outcome, mended] {
            if (mended && lastRun_.run == outcome.run && !isRunning()) {
                lastRun_.run = mended;
                Q_EMIT runEnded();
            }
        };
    });
}

void Session::cancelRun() {
    runWhenCompiled_ = false;
    if (isRunning()) {
        runJob_.cancel();
        Q_EMIT runEnded();
    }
}

void Session::pin() {
    pinned_ = lastRun_.report == report() ? lastRun_ : Outcome{.report = report()};
    dropUnusedCode();
    Q_EMIT pinChanged();
}

void Session::unpin() {
    pinned_ = {};
    dropUnusedCode();
    Q_EMIT pinChanged();
}

bool Session::isBusy() const {
    return isCompiling() || isRunning() || isEstimating() || repairJob_.isActive() ||
           std::any_of(codeRequests_.begin(), codeRequests_.end(),
                       [](const CodeRequest& request) { return request.job->isActive(); });
}

}  // namespace warpglass::views
