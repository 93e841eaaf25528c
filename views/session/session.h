// The file being looked at, and all that the compiler has said of it. Panels read this and nothing else.
// Everything here is called on the UI thread and returns at once; results arrive by signal.
#pragma once

#include <QObject>

#include <functional>
#include <list>
#include <memory>
#include <string>

#include "core/debug/question.h"
#include "core/driver/machine_code.h"
#include "core/formula/expectation.h"
#include "core/profile/profile.h"
#include "core/run/run.h"
#include "views/session/background_job.h"
#include "views/session/module_watch.h"

namespace warpglass::views {

using ReportPtr = std::shared_ptr<const Report>;
using MachineCodePtr = std::shared_ptr<const MachineCode>;

// A compile, and the run of it if there was one.
struct Outcome {
    ReportPtr report;
    std::shared_ptr<const RunReport> run;
};

// What a session knew of a file when it turned to another.
struct FileMemory {
    ReportPtr lastGood;
    Outcome lastRun;
    std::map<std::string, Tensor> inputs;
    std::map<std::string, QString> inputFiles;
    formula::Expectation expectation;
};

// What a session calls off the UI thread. Tests replace these, to decide when each returns.
struct Toolchain {
    std::function<Report(const std::string&, const CompileOptions&)> compile;
    std::function<MachineCode(const Report&, CodeForm, const Progress&)> makeMachineCode;
    std::function<RunReport(const Report&, const RunOptions&)> run;
    bool estimates = false;
    std::function<profile::Profile(const Report&, RunOptions)> profile;
};

Toolchain realToolchain();

class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(Toolchain toolchain, QObject* parent = nullptr);
    ~Session() override;

    // Turns to another file: forgets the reports and the run, but not the pin, and compiles.
    void open(const QString& path, std::string source, const CompileOptions& options = {});
    FileMemory close();
    void recall(FileMemory memory);  // between `close` and the next compile
    void compile(std::string source);
    void compile(const QString& path, std::string source, const CompileOptions& options);  // forgets nothing
    const QString& path() const { return path_; }
    bool isForeign() const;  // the file is PTX or CUDA, so what needs our compiler does not apply

    // Compiles again if an imported module has changed. Not every file system tells of that by itself.
    void refresh();

    // The files that the window shows and those that the inputs came from, so that no result replaces one.
    const QStringList& openFiles() const { return openFiles_; }
    void setOpenFiles(const QStringList& paths) { openFiles_ = paths; }
    const std::map<std::string, QString>& inputFiles() const { return inputFiles_; }
    void setInputFile(const std::string& tensor, const QString& path) { inputFiles_[tensor] = path; }

    // Each change of an option compiles again.
    const CompileOptions& options() const { return options_; }
    void setOptions(const CompileOptions& options);
    Arch arch() const;  // the option, unless the file has asked for another
    void setArch(Arch arch);
    void setRules(const Rules& rules);
    void setKeepPasses(bool keep);

    // What panels show: the newest compile that succeeded, or the newest of all while none has. May be null.
    const ReportPtr& report() const { return lastGood_ ? lastGood_ : latest_; }
    const ReportPtr& latest() const { return latest_; }
    bool isStale() const { return report() != latest_; }
    bool isCompiling() const { return compileJob_.isActive(); }
    double compileSeconds() const { return compileSeconds_; }

    // Those of `latest()` and of its run, the gravest first.
    std::vector<Diagnostic> diagnostics() const;

    // Of `report()`. It follows the compile, so that it delays no panel, and then comes again with its fixes.
    const std::optional<estimate::Estimate>& estimate() const { return estimate_; }
    bool isEstimating() const { return estimateJob_.isActive(); }
    const estimate::Gpu& estimatedGpu() const;  // the chosen one if it can run the target, else the usual one
    void setEstimatedGpu(const estimate::Gpu& gpu);
    RunOptions steeringOptions() const;  // the seed, and those inputs that can steer a kernel
    const Toolchain& toolchain() const { return toolchain_; }

    // Null until `machineCodeReady`; asking starts the work. `of` is `report()` or the pinned report.
    MachineCodePtr machineCode(const ReportPtr& of, CodeForm form);

    const RunOptions& runOptions() const { return runOptions_; }
    void setRunOptions(RunOptions options);
    bool canRun() const { return latest_ && latest_->ok(); }
    void run();  // after the compile in progress, if there is one and it succeeds
    void cancelRun();
    bool isRunning() const { return runJob_.isActive(); }
    const Outcome& lastRun() const { return lastRun_; }  // its report may be older than `report()`

    // What runs are also checked against. A formula's text is read anew for each run.
    const formula::Expectation& expectation() const { return expectation_; }
    void setExpectation(formula::Expectation expectation);
    void checkWith(const QString& path, const QString& function);  // and runs
    const QString& python() const { return python_; }
    void setPython(const QString& program);

    // The file's likely formula, until the user has taken or declined it.
    QString offeredFormula() const;
    bool declinesFormula() const { return declinesFormula_; }
    void declineFormula(bool declines = true);

    // Compiles and runs the present text with other values, on any thread. `arch` is the target.
    using Trial = std::function<std::vector<Diagnostic>(const Settings&, const Progress&)>;
    Trial trial() const;

    // A compile kept for comparison, with its run.
    void pin();
    void unpin();
    const Outcome& pinned() const { return pinned_; }

    // Asks the editor to apply a fix of `latest()` or of its run.
    void requestFix(const Fix& fix) { Q_EMIT fixRequested(fix); }

    // What a panel may ask of the window's other features, which it does not know.
    void requestAtlas(const QString& opcode) { Q_EMIT atlasRequested(opcode); }
    void requestDebug(const Diagnostic& diagnostic) { Q_EMIT debugRequested(diagnostic); }

    void requestAnswer(const debug::Question& question) { Q_EMIT answerRequested(question); }

    bool isBusy() const;

Q_SIGNALS:
    void optionsChanged();
    void compileStarted();
    void compiled();  // `latest()` is new or gone, and perhaps `report()` too
    void estimated();
    void machineCodeReady();
    void runStarted();
    void runAdvanced(const QString& activity, double fraction);
    void firstResultReady(const warpglass::views::Outcome& outcome);  // of the run in progress
    void runEnded();                                                  // finished, cancelled or forgotten
    void pinChanged();
    void expectationChanged();  // or the Python, or the offer
    void fixRequested(const warpglass::Fix& fix);
    void atlasRequested(const QString& opcode);
    void debugRequested(const warpglass::Diagnostic& diagnostic);
    void answerRequested(const warpglass::debug::Question& question);

private:
    struct CodeRequest {
        ReportPtr report;
        CodeForm form = CodeForm::ptx;
        MachineCodePtr code;
        std::unique_ptr<BackgroundJob> job;
    };

    std::function<RunReport(const Report&, RunOptions)> runner() const;
    void startCompile();
    void accept(ReportPtr report, double seconds);
    void startEstimate();
    void acceptEstimate(std::optional<estimate::Estimate> found);
    void acceptRun(Outcome outcome);
    void startRepair();
    void dropUnusedCode();

    Toolchain toolchain_;
    QString path_;
    QStringList openFiles_;
    std::map<std::string, QString> inputFiles_;
    std::optional<std::string> source_;
    ModuleWatch moduleWatch_;
    CompileOptions options_;
    RunOptions runOptions_{.timed = true};
    formula::Expectation expectation_;
    QString python_ = "python3";
    bool declinesFormula_ = false;
    ReportPtr latest_;
    ReportPtr lastGood_;
    double compileSeconds_ = 0;
    bool runWhenCompiled_ = false;
    std::optional<estimate::Estimate> estimate_;
    const estimate::Gpu* chosenGpu_ = nullptr;
    Outcome lastRun_;
    Outcome pinned_;
    std::list<CodeRequest> codeRequests_;
    BackgroundJob compileJob_;
    BackgroundJob estimateJob_;
    BackgroundJob runJob_;
    BackgroundJob repairJob_;
};

}  // namespace warpglass::views
