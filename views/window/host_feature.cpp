// Where runs take place: the Host menu, the GPU in the status bar, and what is said when a host fails.
#include <QActionGroup>
#include <QMenu>
#include <QToolButton>

#include <algorithm>
#include <utility>

#include "core/device/launcher.h"
#include "core/device/worker.h"
#include "views/document/editor_link.h"
#include "views/hosts/host_look.h"
#include "views/hosts/hosts_dialog.h"
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
#include "views/window/features.h"
#include "views/window/main_window.h"
#include "views/window/status_line.h"

namespace warpglass::views {
namespace {

using Link = HostState::Link;

class HostFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(HostFeature)

public:
    explicit HostFeature(MainWindow& window);

private:
    Launcher current() const { return window_.session().runOptions().via; }
    void addActions();
    void fillMenu();
    void use(const Launcher& launcher);
    void choose(const Launcher& launcher);
    void edit();
    void followRun();
    void followProbe();
    void showStatus();
    void showFailure();

    MainWindow& window_;
    HostList* hosts_;
    HostProbe* probe_;
    QMenu* menu_;
    QToolButton* button_;
    QActionGroup* choices_;
    QAction* separator_ = nullptr;
    QAction* disconnect_ = nullptr;
    QAction* copy_ = nullptr;
    std::weak_ptr<const RunReport> followed_;
    QString posted_;           // what we last put in the window's notice
    bool runHasSaid_ = false;  // the Run panel already shows why this probe may fail
};

HostFeature::HostFeature(MainWindow& window)
    : QObject(&window),
      window_(window),
      hosts_(new HostList(this)),
      probe_(new HostProbe(this)),
      menu_(window.menu("kernel")->addMenu(tr("Host"))),
      button_(new QToolButton),
      choices_(new QActionGroup(this)) {
    addActions();
    button_->setObjectName("host");
    button_->setAccessibleName(tr("Host"));
    button_->setMenu(menu_);
    window.statusLine().addButton(button_);
    window.addBusyTest([this] { return probe_->state().isBusy(); });

    connect(&window, &MainWindow::restored, this, [this] { hosts_->restore(window_.section("hosts")); });
    // `--via` comes before the host that was chosen last.
    connect(&window, &MainWindow::machineWanted, this,
            [this] { use(current().empty() ? hosts_->chosen() : current()); });
    connect(hosts_, &HostList::changed, this, [this] {
        window_.setSection("hosts", hosts_->toJson());
        showStatus();
    });
    connect(probe_, &HostProbe::changed, this, &HostFeature::followProbe);
    connect(&window.session(), &Session::runEnded, this, &HostFeature::followRun);
    connect(menu_, &QMenu::aboutToShow, this, &HostFeature::fillMenu);
    showStatus();
}

void HostFeature::addActions() {
    const auto add = [this](const char* name, const QString& title, auto act) {
        QAction* action = menu_->addAction(title);
        action->setObjectName(name);
        connect(action, &QAction::triggered, this, act);
        return action;
    };
    separator_ = menu_->addSeparator();
    add("reconnect", tr("Reconnect"), [this] {
        end_idle_workers(current());
        use(current());
    });
    disconnect_ = add("disconnect", tr("Disconnect Until the Next Run"), [this] {
        probe_->forget(current());
        end_idle_workers(current());
    });
    copy_ = add("copy-worker", tr("Copy the Worker There"), [this] { probe_->copyWorker(current()); });
    menu_->addSeparator();
    add("hosts", tr("Add or Edit Hosts…"), [this] { edit(); })->setIcon(icon("host"));
}

void HostFeature::fillMenu() {
    qDeleteAll(choices_->actions());
    std::vector<Host> offered = hosts_->hosts();
    offered.insert(offered.begin(), {.name = tr("This Machine")});
    if (std::ranges::find(offered, current(), &Host::launcher) == offered.end()) {
        offered.push_back(hosts_->hostOf(current()));
    }
    for (const Host& host : offered) {
        QAction* action = choices_->addAction(host.title().replace('&', "&&"));
        action->setCheckable(true);
        action->setChecked(host.launcher() == current());
        connect(action, &QAction::triggered, this, [this, host] { choose(host.launcher()); });
        menu_->insertAction(separator_, action);
    }
    disconnect_->setVisible(!current().empty());
    disconnect_->setEnabled(probe_->state().link == Link::Connected || probe_->state().isBusy());
    copy_->setVisible(is_ssh(current()));
}

void HostFeature::use(const Launcher& launcher) {
    RunOptions options = window_.session().runOptions();
    options.via = launcher;
    window_.session().setRunOptions(std::move(options));
    runHasSaid_ = false;
    probe_->probe(launcher);
}

void HostFeature::choose(const Launcher& launcher) {
    hosts_->choose(launcher);
    use(launcher);
    end_other_idle_workers(current());
}

void HostFeature::edit() {
    auto* dialog = new HostsDialog(*hosts_, current(), &window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &HostsDialog::hostChosen, this, &HostFeature::choose);
    connect(dialog, &QDialog::rejected, this, [this] {
        // The host in use may have been removed, changed, or given a worker.
        const bool isSaved = std::ranges::count(hosts_->hosts(), current(), &Host::launcher) > 0;
        if (!current().empty() && !isSaved) {
            choose({});
        } else if (probe_->state().link == Link::Failed) {
            use(current());
        }
        end_other_idle_workers(current());
    });
    dialog->open();
}

// A run that lost the link, or made it again, leaves the status bar out of date.
void HostFeature::followRun() {
    const std::shared_ptr<const RunReport>& run = window_.session().lastRun().run;
    if (!run || std::exchange(followed_, run).lock() == run || current().empty() ||
        probe_->state().isBusy()) {
        return;
    }
    const bool failed = std::ranges::count(run->diagnostics, Code::missing_tool, &Diagnostic::code) > 0;
    if (failed || probe_->state().link != Link::Connected) {
        runHasSaid_ = failed;
        probe_->probe(current());
    }
}

void HostFeature::followProbe() {
    const HostState& state = probe_->state();
    showStatus();
    if (window_.notice().text() == posted_) {
        window_.notice().hide();
    }
    if (state.link == Link::Connected) {
        const std::optional<Arch> arch = state.machine.gpu ? best_arch(*state.machine.gpu) : std::nullopt;
        window_.link().setDefaultArch(arch.value_or(CompileOptions().arch));
    } else if (state.link == Link::Failed && !state.launcher.empty() && (state.lacksWorker || !runHasSaid_)) {
        showFailure();
    }
    runHasSaid_ = runHasSaid_ && state.isBusy();
}

void HostFeature::showStatus() {
    const HostState& state = probe_->state();
    QString text = probe_->summary();
    if (!state.launcher.empty()) {
        const QString title = hosts_->hostOf(state.launcher).title();
        text = button_->fontMetrics().elidedText(title, Qt::ElideMiddle, 180) + " · " + text;
    } else if (state.link == Link::Idle || state.isBusy()) {
        text = tr("This Machine");
    }
    button_->setText(text.replace('&', "&&"));
    button_->setIcon(iconOf(state));
    button_->setToolTip(
        toHtml((probe_->details() + '\n' + tr("Click to choose where kernels run.")).trimmed()));
}

void HostFeature::showFailure() {
    const HostState& state = probe_->state();
    NoticeBar& notice = window_.notice();
    posted_ = !state.lacksWorker ? state.failure
                                 : tr("%1 This build's worker can be copied to `~/%2` there.")
                                       .arg(state.failure, toText(copied_worker_path));
    notice.post(state.lacksWorker ? NoticeBar::Tone::Warning : NoticeBar::Tone::Error, posted_);
    if (state.lacksWorker) {
        notice.addChoice(tr("Copy the Worker"), [this] { probe_->copyWorker(current()); });
    } else {
        notice.addChoice(tr("Try Again"), [this] { use(current()); });
    }
    notice.addChoice(tr("Use This Machine"), [this] { choose({}); });
    notice.addChoice(tr("Dismiss"), {});
}

}  // namespace

void addHosts(MainWindow& window) {
    new HostFeature(window);
}

}  // namespace warpglass::views
