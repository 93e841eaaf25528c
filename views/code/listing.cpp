#include "views/code/listing.h"

#include <QRegularExpression>

#include <algorithm>

#include "core/driver/foreign.h"
#include "views/code/catalogue_link.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

int lineAt(const std::vector<int>& lines, int index) {
    return index >= 0 && index < std::ssize(lines) ? lines[index] : 0;
}

// Both tools pad their columns for a wide terminal.
// Inline assembly leaves several statements on a line.
QStringList compactRows(const QString& text, Language language) {
    QString words = text.simplified();
    if (language == Language::Ptx && !words.contains("//")) {
        words.replace("; ", ";\n  ");
    }
    return words.isEmpty() ? QStringList() : (text.front().isSpace() ? "  " + words : words).split('\n');
}

}  // namespace

QString Listing::text() const {
    QStringList lines;
    for (const ListingRow& row : rows) {
        lines << row.text;
    }
    return lines.join('\n');
}

std::vector<Passage> Listing::passagesOf(int sourceLine) const {
    std::vector<Passage> passages;
    for (int row = 0; sourceLine > 0 && row < std::ssize(rows); ++row) {
        if (rows[row].sourceLine != sourceLine) {
            continue;
        }
        if (row == 0 || rows[row - 1].sourceLine != sourceLine) {
            passages.push_back({.firstRow = row});
        }
        ++passages.back().rows;
    }
    return passages;
}

std::optional<Passage> Listing::heartOf(int sourceLine) const {
    static const QRegularExpression multiply(R"(\bmma(_async)?\.|MMA\b)");
    const bool machineCode = language == Language::Ptx || language == Language::Sass;
    const std::vector<Passage> passages = passagesOf(sourceLine);
    int longest = 0;
    for (const Passage& passage : passages) {
        longest = std::max(longest, passage.rows);
        for (int row = passage.firstRow; machineCode && row < passage.firstRow + passage.rows; ++row) {
            if (multiply.match(rows[row].text).hasMatch()) {
                return Passage{row, passage.firstRow + passage.rows - row};
            }
        }
    }
    const auto isLarge = [longest](const Passage& passage) { return 4 * passage.rows >= longest; };
    const auto large = std::find_if(passages.begin(), passages.end(), isLarge);
    return large == passages.end() ? std::nullopt : std::optional(*large);
}

std::optional<int> Listing::firstRowOfCudaLine(int cudaLine) const {
    for (int row = 0; cudaLine > 0 && row < std::ssize(rows); ++row) {
        if (rows[row].cudaLine == cudaLine) {
            return row;
        }
    }
    return std::nullopt;
}

std::vector<TextPlace> Listing::find(const QString& needle) const {
    std::vector<TextPlace> places;
    for (int row = 0; !needle.isEmpty() && row < std::ssize(rows); ++row) {
        qsizetype column = 0;
        while ((column = rows[row].text.indexOf(needle, column, Qt::CaseInsensitive)) >= 0) {
            places.push_back({row, static_cast<int>(column)});
            column += needle.size();
        }
    }
    return places;
}

Listing plainListing(const QString& text, Language language) {
    // QTextDocument starts a new row at each of these, which would put rows and lines out of step.
    static const QRegularExpression otherBreaks(R"([\r\x{2028}\x{2029}\x{fdd0}\x{fdd1}])");
    QStringList lines = QString(text).replace("\r\n", "\n").replace(otherBreaks, " ").split('\n');
    if (lines.back().isEmpty()) {
        lines.removeLast();
    }
    Listing listing{.language = language};
    for (const QString& line : lines) {
        listing.rows.push_back({.text = line});
    }
    linkInstructions(listing);
    return listing;
}

Listing cudaListing(const Report& report) {
    Listing listing = plainListing(toText(report.cuda.text), Language::Cuda);
    for (int row = 0; row < std::ssize(listing.rows); ++row) {
        listing.rows[row].cudaLine = row + 1;
        listing.rows[row].sourceLine = lineAt(report.cuda.source_lines, row);
    }
    narrowLinks(listing, report);
    return listing;
}

Listing ptxListing(const Foreign& foreign) {
    const Listing whole = plainListing(toText(foreign.ptx), Language::Plain);
    Listing listing{.language = Language::Ptx};
    int line = 0;
    for (int row = 0; row < std::ssize(whole.rows); ++row) {
        // A directive or a comment between two instructions stays in their passage.
        const QString text = whole.rows[row].text.simplified();
        const bool isAside =
            text.isEmpty() || text.startsWith(".loc") || text.startsWith("//") || text.startsWith('$');
        line = isAside ? line : lineAt(foreign.source_lines, row);
        if (!isAside && row > 0 && listing.rows.back().text.trimmed().startsWith(".loc")) {
            listing.rows.back().sourceLine = line;
        }
        listing.rows.push_back({whole.rows[row].text.startsWith('\t') ? "  " + text : text, line});
    }
    linkInstructions(listing);
    return listing;
}

Listing machineListing(const Report& report, const MachineCode& code, Language language) {
    const Listing whole = plainListing(toText(code.content), Language::Plain);
    Listing listing{.language = language};
    for (int row = 0; row < std::ssize(whole.rows); ++row) {
        const int cudaLine = lineAt(code.cuda_lines, row);
        for (const QString& text : compactRows(whole.rows[row].text, language)) {
            listing.rows.push_back({text, lineAt(report.cuda.source_lines, cudaLine - 1), cudaLine});
        }
    }
    language == Language::Sass ? linkMachineInstructions(listing, cudaListing(report))
                               : linkInstructions(listing);
    narrowLinks(listing, report);
    return listing;
}

}  // namespace warpglass::views
