#include "views/code/listing_diff.h"

#include <QCoreApplication>
#include <QHash>

#include <algorithm>

namespace warpglass::views {
namespace {

// The search takes time and memory in the square of the edits. Past this many, the texts are shown whole.
constexpr int maxEdits = 2000;

std::vector<int> numberRows(const Listing& listing, QHash<QString, int>& numbers) {
    std::vector<int> result;
    for (const ListingRow& row : listing.rows) {
        // One more instruction would otherwise change the address of all that follow.
        const bool addressed = listing.language == Language::Sass && row.text.trimmed().startsWith("/*");
        const QString key = addressed ? row.text.section("*/", 1) : row.text;
        if (!numbers.contains(key)) {
            numbers.insert(key, static_cast<int>(numbers.size()));
        }
        result.push_back(numbers.value(key));
    }
    return result;
}

// Myers' algorithm. frontier[i] is how many rows of `before` can be passed with a given number of edits, of
// which i are removals.
using Frontier = std::vector<int>;

bool endsWithAddition(const Frontier& previous, int removals) {
    return removals == 0 || (removals < std::ssize(previous) && previous[removals - 1] < previous[removals]);
}

std::vector<Change> walkBack(const std::vector<Frontier>& frontiers, int removals) {
    std::vector<Change> script;
    for (auto edits = std::ssize(frontiers) - 1; edits > 0; --edits) {
        const Frontier& previous = frontiers[edits - 1];
        const bool added = endsWithAddition(previous, removals);
        const int start = added ? previous[removals] : previous[removals - 1] + 1;
        script.insert(script.end(), frontiers[edits][removals] - start, Change::None);
        script.push_back(added ? Change::Added : Change::Removed);
        removals -= added ? 0 : 1;
    }
    script.insert(script.end(), frontiers[0][0], Change::None);
    std::reverse(script.begin(), script.end());
    return script;
}

std::vector<Change> editScript(const std::vector<int>& before, const std::vector<int>& after) {
    std::vector<Frontier> frontiers;
    for (int edits = 0; edits <= maxEdits; ++edits) {
        frontiers.emplace_back(edits + 1);
        for (int removals = 0; removals <= edits; ++removals) {
            int x = 0;
            if (edits > 0) {
                const Frontier& previous = frontiers[edits - 1];
                x = endsWithAddition(previous, removals) ? previous[removals] : previous[removals - 1] + 1;
            }
            int y = x + edits - 2 * removals;
            while (x < std::ssize(before) && y < std::ssize(after) && before[x] == after[y]) {
                ++x;
                ++y;
            }
            frontiers[edits][removals] = x;
            if (x == std::ssize(before) && y == std::ssize(after)) {
                return walkBack(frontiers, removals);
            }
        }
    }
    std::vector<Change> script(before.size(), Change::Removed);
    script.insert(script.end(), after.size(), Change::Added);
    return script;
}

}  // namespace

Listing diffListings(const Listing& before, const Listing& after) {
    QHash<QString, int> numbers;
    const std::vector<int> oldNumbers = numberRows(before, numbers);
    const std::vector<int> newNumbers = numberRows(after, numbers);
    Listing diff{.language = after.language};
    auto oldRow = before.rows.begin();
    auto newRow = after.rows.begin();
    for (const Change change : editScript(oldNumbers, newNumbers)) {
        diff.rows.push_back(change == Change::Removed ? ListingRow{.text = oldRow->text} : *newRow);
        diff.rows.back().change = change;
        oldRow += change == Change::Added ? 0 : 1;
        newRow += change == Change::Removed ? 0 : 1;
    }
    return diff;
}

Listing foldUnchanged(const Listing& diff, int context) {
    Listing folded{.language = diff.language};
    const auto isChanged = [](const ListingRow& row) { return row.change != Change::None; };
    for (auto start = diff.rows.begin(); start != diff.rows.end();) {
        const auto end = std::find_if(start, diff.rows.end(), isChanged);
        const int head = start == diff.rows.begin() ? 0 : context;
        const int tail = end == diff.rows.end() ? 0 : context;
        if (const auto hidden = end - start - head - tail; hidden > 1) {
            folded.rows.insert(folded.rows.end(), start, start + head);
            const QString label =
                QCoreApplication::translate("ListingDiff", "%1 unchanged lines").arg(hidden);
            folded.rows.push_back({.text = label, .change = Change::Gap});
            start = end - tail;
        }
        const auto next = std::find_if_not(end, diff.rows.end(), isChanged);
        folded.rows.insert(folded.rows.end(), start, next);
        start = next;
    }
    return folded;
}

int countRows(const Listing& diff, Change change) {
    const auto matches = [change](const ListingRow& row) { return row.change == change; };
    return static_cast<int>(std::count_if(diff.rows.begin(), diff.rows.end(), matches));
}

QString changeSummary(const Listing& diff) {
    const int added = countRows(diff, Change::Added);
    const int removed = countRows(diff, Change::Removed);
    return added + removed == 0
               ? QCoreApplication::translate("ListingDiff", "No difference")
               : QCoreApplication::translate("ListingDiff", "%1 added, %2 removed").arg(added).arg(removed);
}

}  // namespace warpglass::views
