#include "views/hosts/hosts_dialog.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QScrollArea>

#include <algorithm>

#include "core/device/launcher.h"
#include "views/hosts/host_look.h"
#include "views/panel/card.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

QLabel* makeCaption(const QString& text, QWidget* field) {
    auto* caption = new QLabel(text);
    caption->setFont(Theme::uiFont(12, true));
    caption->setBuddy(field);
    field->setAccessibleName(text);
    return caption;
}

QPushButton* makeButton(const QString& title) {
    auto* button = new QPushButton(title);
    button->setAccessibleName(title);
    button->setAutoDefault(false);
    return button;
}

}  // namespace

HostsDialog::HostsDialog(HostList& hosts, const Launcher& current, QWidget* parent)
    : QDialog(parent),
      hosts_(hosts),
      list_(new QListWidget),
      name_(new QLineEdit),
      command_(new QLineEdit),
      words_(makeLabel({}, Theme::uiFont(12), Token::Muted)),
      sign_(new QLabel),
      summary_(makeLabel({}, Theme::uiFont(13, true), Token::Text)),
      details_(makeLabel({}, Theme::uiFont(12), Token::Muted)),
      test_(makeButton(tr("Test"))),
      copy_(makeButton(tr("Copy the Worker There"))),
      use_(makeButton(tr("Use This Host"))) {
    setWindowTitle(tr("Hosts"));
    resize(780, 400);
    auto* columns = new QHBoxLayout;
    columns->setSpacing(20);
    columns->addLayout(buildList());
    columns->addLayout(buildForm(), 1);
    auto* page = new QVBoxLayout(this);
    page->setContentsMargins(18, 16, 18, 14);
    page->setSpacing(14);
    page->addWidget(
        makeLabel(tr("Kernels are compiled here and run there. A host is any command that starts a "
                     "program on the machine with the GPU."),
                  Theme::uiFont(12), Token::Muted));
    page->addLayout(columns, 1);
    page->addLayout(buildButtons());
    connect(&probe_, &HostProbe::changed, this, &HostsDialog::showState);

    for (const Host& host : hosts.entries()) {
        list_->addItem(host.title());
    }
    const auto known = std::ranges::find(hosts.entries(), current, &Host::launcher);
    if (known != hosts.entries().end()) {
        list_->setCurrentRow(static_cast<int>(known - hosts.entries().begin()));
    } else if (current.empty() && list_->count() > 0) {
        list_->setCurrentRow(0);
    } else {
        add(hosts.hostOf(current));
    }
}

QLayout* HostsDialog::buildList() {
    list_->setAccessibleName(tr("Saved hosts"));
    list_->setFixedWidth(190);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(list_, &QListWidget::currentRowChanged, this, &HostsDialog::showCurrent);
    auto* addButton = makeButton(tr("Add"));
    auto* removeButton = makeButton(tr("Remove"));
    connect(addButton, &QPushButton::clicked, this, [this] { add({}); });
    connect(removeButton, &QPushButton::clicked, this, &HostsDialog::removeCurrent);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(addButton);
    buttons->addWidget(removeButton);
    auto* column = new QVBoxLayout;
    column->setSpacing(6);
    column->addWidget(list_, 1);
    column->addLayout(buttons);
    return column;
}

QLayout* HostsDialog::buildForm() {
    command_->setPlaceholderText("ssh box");
    command_->setFont(Theme::codeFont(13));
    name_->setPlaceholderText(tr("Optional; shown in the status bar"));
    for (const QLineEdit* field : {command_, name_}) {
        connect(field, &QLineEdit::textEdited, this, &HostsDialog::storeEdit);
    }
    auto* column = new QVBoxLayout;
    column->setSpacing(6);
    column->addWidget(makeCaption(tr("Launcher"), command_));
    column->addWidget(command_);
    column->addWidget(words_);
    column->addSpacing(6);
    column->addWidget(makeCaption(tr("Name"), name_));
    column->addWidget(name_);
    column->addSpacing(8);
    column->addWidget(buildResult(), 1);
    return column;
}

QWidget* HostsDialog::buildResult() {
    connect(test_, &QPushButton::clicked, this, [this] { probe_.probe(typed().launcher()); });
    connect(copy_, &QPushButton::clicked, this, [this] { probe_.copyWorker(typed().launcher()); });
    copy_->setToolTip(tr("Puts this build's worker in ~/%1 on the host").arg(toText(copied_worker_path)));
    details_->setAlignment(Qt::AlignTop);
    details_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* scroller = new QScrollArea;
    scroller->setWidget(details_);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    setFillColor(details_, Token::Surface);

    auto* heading = new QHBoxLayout;
    heading->setSpacing(8);
    heading->addWidget(sign_);
    heading->addWidget(summary_, 1);
    heading->addWidget(copy_);
    heading->addWidget(test_);
    auto* card = new QFrame;
    card->setFrameShape(QFrame::StyledPanel);
    setFillColor(card, Token::Surface);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(12, 10, 10, 10);
    column->addLayout(heading);
    column->addWidget(scroller, 1);
    return card;
}

QLayout* HostsDialog::buildButtons() {
    auto* close = makeButton(tr("Close"));
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    use_->setDefault(true);
    connect(use_, &QPushButton::clicked, this, &QDialog::accept);
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addStretch();
    row->addWidget(close);
    row->addWidget(use_);
    return row;
}

Host HostsDialog::typed() const {
    return {name_->text(), command_->text()};
}

void HostsDialog::add(const Host& host) {
    std::vector<Host> entries = hosts_.entries();
    entries.push_back(host);
    hosts_.setEntries(std::move(entries));
    list_->addItem(host.title().isEmpty() ? tr("New host") : host.title());
    list_->setCurrentRow(list_->count() - 1);
    command_->setFocus();
}

void HostsDialog::removeCurrent() {
    const int row = list_->currentRow();
    std::vector<Host> entries = hosts_.entries();
    entries.erase(entries.begin() + row);
    list_->setCurrentRow(-1);
    delete list_->takeItem(row);
    hosts_.setEntries(std::move(entries));
    if (list_->count() == 0) {
        add({});
    } else {
        list_->setCurrentRow(std::min(row, list_->count() - 1));
    }
}

void HostsDialog::showCurrent() {
    const int row = list_->currentRow();
    const Host host = row < 0 ? Host() : hosts_.entries().at(row);
    name_->setText(host.name);
    command_->setText(host.command);
    probe_.forget(host.launcher());
}

void HostsDialog::storeEdit() {
    const Host host = typed();
    std::vector<Host> entries = hosts_.entries();
    entries.at(list_->currentRow()) = host;
    hosts_.setEntries(std::move(entries));
    list_->currentItem()->setText(host.title().isEmpty() ? tr("New host") : host.title());
    if (host.launcher() != probe_.state().launcher) {
        probe_.forget(host.launcher());
    }
    showState();
}

void HostsDialog::showState() {
    const HostState& state = probe_.state();
    const bool usable = !state.launcher.empty();
    const bool unclosed = !usable && !command_->text().trimmed().isEmpty();
    words_->setText(toHtml(unclosed
                               ? tr("A quote is not closed.")
                               : tr("Such as `ssh box`, `srun --gres=gpu:1` or `kubectl exec -i pod --`. "
                                    "It is split into words, and nothing in it is expanded.")));
    sign_->setPixmap((usable ? iconOf(state) : icon("host")).pixmap({16, 16}, devicePixelRatio()));
    const bool untried = state.link == HostState::Link::Idle;
    summary_->setText(toHtml(untried ? tr("Not tested yet") : probe_.summary()));
    details_->setText(toHtml(untried ? tr("A test starts the worker there, and shows which GPU it finds.")
                                     : probe_.details()));
    copy_->setVisible(state.lacksWorker);
    test_->setEnabled(usable && !state.isBusy());
    use_->setEnabled(usable);
}

void HostsDialog::done(int result) {
    const Launcher launcher = typed().launcher();
    probe_.forget({});
    std::vector<Host> entries = hosts_.entries();
    std::erase_if(entries, [](const Host& host) { return host.title().isEmpty(); });
    hosts_.setEntries(std::move(entries));
    if (result == Accepted) {
        Q_EMIT hostChosen(launcher);
    }
    QDialog::done(result);
}

}  // namespace warpglass::views
