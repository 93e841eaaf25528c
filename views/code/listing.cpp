#include "views/code/listing.h"

#include <QRegularExpression>

#include <algorithm>

#include "views/session/text.h"

namespace warpglass::views {
namespace {

int lineAt(const std::vector<int>& lines, int index) {
    return index >= 0 && index < std::ssize(lines) ? lines[index] : 0;
}

// Both tools pad their columns for a wide terminal.
QString compacted(const QString& text) {
    const QString words = text.simplified();
    return text.front().isSpace() ? "  " + words : words;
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

size_t mainPassage(const std::vector<Passage>& passages) {
    int longest = 0;
    for (const Passage& passage : passages) {
        longest = std::max(longest, passage.rows);
    }
    const auto isLarge = [longest](const Passage& passage) { return 4 * passage.rows >= longest; };
    return std::find_if(passages.begin(), passages.end(), isLarge) - passages.begin();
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
    return listing;
}

Listing cudaListing(const Report& report) {
    Listing listing = plainListing(toText(report.cuda.text), Language::Cuda);
    for (int row = 0; row < std::ssize(listing.rows); ++row) {
        listing.rows[row].cudaLine = row + 1;
        listing.rows[row].sourceLine = lineAt(report.cuda.source_lines, row);
    }
    return listing;
}

Listing machineListing(const Report& report, const MachineCode& code, Language language) {
    const Listing whole = plainListing(toText(code.content), language);
    Listing listing{.language = language};
    for (int row = 0; row < std::ssize(whole.rows); ++row) {
        const QString& text = whole.rows[row].text;
        if (!text.trimmed().isEmpty()) {
            const int cudaLine = lineAt(code.cuda_lines, row);
            listing.rows.push_back(
                {compacted(text), lineAt(report.cuda.source_lines, cudaLine - 1), cudaLine});
        }
    }
    return listing;
}

}  // namespace warpglass::views
