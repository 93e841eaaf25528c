#include "views/run/sizes_page.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include <algorithm>

#include "core/formula/sizes.h"
#include "core/tune/space.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

QString valuesText(const Settings& values) {
    QStringList words;
    for (const auto& [name, value] : values) {
        words << toText(name + "=" + value);
    }
    return words.join(' ');
}

std::vector<Settings> combinationsOf(const QString& words) {
    std::vector<std::pair<std::string, std::vector<std::string>>> lists;
    for (const std::string& word : tune::split_values(words.toStdString())) {
        const size_t sign = word.find('=');
        if (sign != std::string::npos) {
            lists.emplace_back(word.substr(0, sign), std::vector<std::string>());
        } else if (lists.empty()) {
            refuse(Code::usage, {}, say("Give each name its values, as in `N=100,129`."));
        }
        lists.back().second.push_back(word.substr(sign == std::string::npos ? 0 : sign + 1));
    }
    return formula::combinations(lists);
}

}  // namespace

SizesPage::SizesPage(Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      words_(new QLineEdit),
      try_(new QPushButton),
      shrink_(new QPushButton(tr("Shrink"))),
      list_(new QTreeWidget),
      status_(new QLabel) {
    words_->setAccessibleName(tr("The values to try"));
    words_->setPlaceholderText(tr("Awkward sizes, or N=100,129 arch=sm_80"));
    shrink_->setToolTip(tr("Find the smallest sizes that fail as the last run did"));
    list_->setAccessibleName(tr("The values that were tried"));
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setFrameShape(QFrame::NoFrame);
    list_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    status_->setTextFormat(Qt::PlainText);
    status_->setWordWrap(true);
    setTextColor(status_, Token::Muted);
    setFont(Theme::uiFont(12));

    auto* row = new QHBoxLayout;
    row->addWidget(words_, 1);
    row->addWidget(try_);
    row->addWidget(shrink_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 2, 8, 4);
    column->addLayout(row);
    column->addWidget(list_, 1);
    column->addWidget(status_);

    connect(words_, &QLineEdit::returnPressed, this, [this] { tryValues(words_->text()); });
    connect(try_, &QPushButton::clicked, this, [this] {
        if (isBusy()) {
            job_.cancel();
            status_->clear();
            refresh();
        } else {
            tryValues(words_->text());
        }
    });
    connect(shrink_, &QPushButton::clicked, this, &SizesPage::shrink);
    connect(list_, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
        apply(Settings(results_.at(list_->indexOfTopLevelItem(item)).values));
    });
    connect(&job_, &BackgroundJob::advanced, status_, &QLabel::setText);
    connect(&job_, &BackgroundJob::failed, status_, &QLabel::setText);
    connect(&job_, &BackgroundJob::failed, this, &SizesPage::refresh);
    // What was found of one text says nothing of another.
    connect(&session, &Session::compiled, this, [this] {
        if (tried_ && (!session_.latest() || !tried_->has_same_source(*session_.latest()) ||
                       tried_->kernel != session_.latest()->kernel)) {
            job_.cancel();
            tried_.reset();
            show({});
            status_->clear();
        }
    });
    refresh();
}

const Diagnostic* SizesPage::failure() const {
    const Outcome& last = session_.lastRun();
    if (!last.run || last.report != session_.latest()) {
        return nullptr;
    }
    const auto found = std::ranges::find(last.run->diagnostics, Severity::error, &Diagnostic::severity);
    return found == last.run->diagnostics.end() ? nullptr : &*found;
}

void SizesPage::refresh() {
    try_->setText(isBusy() ? tr("Stop") : tr("Try"));
    shrink_->setEnabled(!isBusy() && failure() != nullptr);
}

void SizesPage::tryValues(const QString& words) {
    start(
        [words](const Report& report, const CompileOptions& options, const auto& trial,
                std::vector<Result>& results) {
            for (const Settings& values : words.trimmed().isEmpty() ? formula::awkward_sizes(report, options)
                                                                    : combinationsOf(words)) {
                results.push_back({values, trial(values)});
            }
        },
        tr("Double-click a row to compile with its values."));
}

void SizesPage::shrink() {
    if (const Diagnostic* found = failure()) {
        start(
            [failed = *found](const Report& report, const CompileOptions& options, const auto& trial,
                              std::vector<Result>& results) {
                const Settings smallest = formula::shrink(report, options, failed, trial);
                results.push_back({smallest, trial(smallest)});
            },
            tr("These are the smallest sizes that fail so. Double-click to compile with them."));
    }
}

void SizesPage::start(Search search, const QString& done) {
    if (!session_.canRun()) {
        return;
    }
    tried_ = session_.latest();
    job_.start([this, search = std::move(search), done, report = tried_, options = session_.options(),
                trial = session_.trial()](const Progress& progress) mutable {
        options.progress = {.cancelled = progress.cancelled};
        std::vector<Result> results;
        QString status = done;
        try {
            search(
                *report, options,
                [&](const Settings& values) {
                    progress.advanced(say("Trying {0}", valuesText(values).toStdString()), 0);
                    return trial(values, progress);
                },
                results);
        } catch (const UserError& error) {
            status = toText(error.diagnostic().message).remove('`');
        }
        return [this, results, status] {
            show(results);
            status_->setText(status);
        };
    });
    refresh();
}

void SizesPage::show(const std::vector<Result>& results) {
    results_ = results;
    list_->clear();
    for (const auto& [values, said] : results_) {
        const auto gravest = std::ranges::min_element(said, {}, &Diagnostic::severity);
        const bool isFine = gravest == said.end() || gravest->severity == Severity::note;
        const QString text = isFine ? tr("matches") : toText(gravest->message);
        auto* item =
            new QTreeWidgetItem(list_, {valuesText(values), QString(text).remove('`').section('\n', 0, 0)});
        if (isFine) {
            item->setIcon(0, icon("success", Token::Success));
        } else {
            item->setIcon(0, gravest->severity == Severity::error ? icon("error", Token::Error)
                                                                  : icon("warning", Token::Warning));
        }
        item->setToolTip(1, "<p>" + toHtml(text) + "</p>");
    }
    refresh();
}

void SizesPage::apply(const Settings& values) {
    Fix fix{.title = verbatim(valuesText(values).toStdString()), .set = values};
    if (const auto target = fix.set.extract("arch")) {
        session_.setArch(find_arch(target.mapped()).value_or(session_.arch()));
    }
    if (!fix.set.empty()) {
        session_.requestFix(fix);
    }
    session_.run();
}

}  // namespace warpglass::views
