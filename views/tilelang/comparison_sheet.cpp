#include "views/tilelang/comparison_sheet.h"

#include <QFileInfo>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

#include <algorithm>

#include "views/panel/card.h"
#include "views/panel/severity_look.h"
#include "views/run/summary_card.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr int cellInset = 8;  // as a SummaryCard's

QLabel* plainLabel(const QString& text, const QFont& font, Token token) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setFont(font);
    setTextColor(label, token);
    return label;
}

// It may break after any dot, so that a narrow window needs no sideways scrolling.
QLabel* opcodeLabel(const std::string& opcode, Token token) {
    QLabel* label =
        plainLabel(toText(opcode).replace('.', QString('.') + QChar(0x200b)), Theme::codeFont(), token);
    label->setWordWrap(true);
    label->setAccessibleName(toText(opcode));
    return label;
}

// What the other compiler also has is muted, so that the differences stand out.
QWidget* instructionCell(const std::vector<std::string>& own, const std::vector<std::string>& other,
                         const std::vector<Diagnostic>& diagnostics, int line) {
    auto* cell = new QWidget;
    auto* column = new QVBoxLayout(cell);
    column->setContentsMargins(cellInset, 7, cellInset, 7);
    column->setSpacing(3);
    for (const std::string& opcode : own) {
        column->addWidget(
            opcodeLabel(opcode, std::ranges::count(other, opcode) > 0 ? Token::Muted : Token::Text));
    }
    for (const Diagnostic& found : diagnostics) {
        if (line > 0 && found.span.line == line && found.severity != Severity::note) {
            QLabel* mark = plainLabel(labelOf(found), Theme::uiFont(12, true), tokenOf(found.severity));
            mark->setContentsMargins(6, 1, 6, 1);
            mark->setToolTip("<p>" + toHtml(toText(found.message)) + "</p>");
            setFillColor(mark, softTokenOf(found.severity));
            column->addWidget(mark, 0, Qt::AlignLeft);
        }
    }
    column->addStretch();
    return cell;
}

// A line with a fault has a row even if it has no instruction of interest.
std::vector<LineInstructions> rowsOf(const TileLangComparison& compared) {
    std::vector<LineInstructions> rows = compared.lines;
    std::vector<Diagnostic> all = compared.ours.diagnostics;
    if (compared.their_file.empty()) {
        std::ranges::copy(compared.theirs.diagnostics, std::back_inserter(all));
    }
    for (const Diagnostic& found : all) {
        if (found.severity != Severity::note && found.span.line > 0 &&
            std::ranges::count(rows, found.span.line, &LineInstructions::line) == 0) {
            rows.push_back({.line = found.span.line});
        }
    }
    std::ranges::sort(rows, {},
                      [](const LineInstructions& row) { return std::pair(row.line == 0, row.line); });
    return rows;
}

}  // namespace

ComparisonSheet::ComparisonSheet(const Report& report, const TileLangComparison& compared)
    : grid_(new QGridLayout(this)) {
    setFillColor(this, Token::Surface);
    grid_->setContentsMargins(12, 12, 12, 12);
    grid_->setSpacing(0);
    for (int column = 0; column < 3; ++column) {
        grid_->setColumnStretch(column, 1);
    }
    addHeadings(report, compared.call);
    addVerdict(1, compared.ours, {});
    addVerdict(2, compared.theirs, toText(compared.their_file));
    const QStringList source = toText(report.text).split('\n');
    for (const LineInstructions& line : rowsOf(compared)) {
        addLine(line, source.value(line.line - 1).trimmed(), compared);
    }
    grid_->setRowStretch(grid_->rowCount(), 1);
}

void ComparisonSheet::addHeadings(const Report& report, const RecordedCall& call) {
    const auto addHeading = [&](int column, const QString& title) {
        auto* heading = new QWidget;
        heading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        auto* row = new QHBoxLayout(heading);
        row->setContentsMargins(cellInset, 0, cellInset, 8);
        row->addWidget(plainLabel(title, Theme::uiFont(14, true), Token::Text), 1);
        grid_->addWidget(heading, 0, column);
        return row;
    };
    addHeading(0, tr("%1 for %2").arg(toText(report.kernel), toText(name_of(report.arch))));
    addHeading(1, "warpglass");
    QHBoxLayout* theirs = addHeading(2, toText(call.compiler));
    if (!call.launches.empty()) {
        auto* open = new QPushButton(icon("code"), tr("Open Its PTX"));
        auto* files = new QMenu(open);
        for (size_t index = 0; index < call.launches.size(); ++index) {
            const QString path = toText(call.ptx_file(index));
            files->addAction(QFileInfo(path).fileName(), this, [this, path] { Q_EMIT fileChosen(path); });
        }
        if (call.launches.size() == 1) {
            connect(open, &QPushButton::clicked, files->actions().front(), &QAction::trigger);
        } else {
            open->setMenu(files);
        }
        theirs->addWidget(open);
    }
    QStringList values;
    for (const Parameter& parameter : report.parameters) {
        if (!parameter.value.empty()) {
            values << toText(parameter.name + "=" + parameter.value);
        }
    }
    QLabel* parameters = plainLabel(values.join("  "), Theme::codeFont(11), Token::Muted);
    parameters->setWordWrap(true);
    parameters->setAlignment(Qt::AlignTop);
    parameters->setContentsMargins(cellInset, 0, cellInset, 8);
    grid_->addWidget(parameters, 1, 0);
}

// `otherFile` is where the run's lines are, if not in the source.
void ComparisonSheet::addVerdict(int column, const RunReport& run, const QString& otherFile) {
    RunSummary summary(run, false);
    summary.figures.clear();
    summary.hasTensors = false;  // so that the card has room for all of a fault's message
    if (summary.line > 0) {
        summary.place +=
            " · " + (otherFile.isEmpty()
                         ? tr("line %1").arg(summary.line)
                         : tr("line %1 of %2").arg(summary.line).arg(QFileInfo(otherFile).fileName()));
        summary.line = otherFile.isEmpty() ? summary.line : 0;
    }
    auto* card = new SummaryCard;
    card->setSummary(std::move(summary), false);
    connect(card, &SummaryCard::lineChosen, this, &ComparisonSheet::lineChosen);
    grid_->addWidget(card, 1, column, Qt::AlignTop);
}

void ComparisonSheet::addLine(const LineInstructions& line, const QString& source,
                              const TileLangComparison& compared) {
    auto* rule = new QWidget;
    rule->setFixedHeight(1);
    setFillColor(rule, Token::Border);
    const int row = grid_->rowCount() + 1;
    grid_->addWidget(rule, row - 1, 0, 1, 3);

    auto* place = new QHBoxLayout;
    place->setContentsMargins(cellInset, 7, cellInset, 7);
    place->setSpacing(10);
    auto* number = new QLabel(line.line > 0 ? QString("<a href='#'>%1</a>").arg(line.line) : QString());
    number->setFont(Theme::codeFont());
    number->setFixedWidth(30);
    number->setAlignment(Qt::AlignRight | Qt::AlignTop);
    number->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    connect(number, &QLabel::linkActivated, this, [this, at = line.line] { Q_EMIT lineChosen(at); });
    QLabel* text = line.line > 0 ? plainLabel(source, Theme::codeFont(), Token::Text)
                                 : plainLabel(tr("TileLang names no line of this file for these."),
                                              Theme::uiFont(12), Token::Muted);
    text->setWordWrap(true);
    text->setAlignment(Qt::AlignTop);
    place->addWidget(number);
    place->addWidget(text, 1);
    grid_->addLayout(place, row, 0);
    grid_->addWidget(instructionCell(line.ours, line.theirs, compared.ours.diagnostics, line.line), row, 1);
    grid_->addWidget(instructionCell(line.theirs, line.ours, compared.theirs.diagnostics,
                                     compared.their_file.empty() ? line.line : 0),
                     row, 2);
}

}  // namespace warpglass::views
