#include "views/layout/journey_model.h"

#include <algorithm>

#include "core/inspect/buffer_facts.h"
#include "views/session/text.h"

namespace warpglass::views {

JourneyStop describeStop(const FlowStop& flow, const BufferView& view) {
    JourneyStop stop{.flow = flow, .access = default_picture(view).access};
    for (size_t access = 0; access < view.accesses.size(); ++access) {
        if (view.accesses[access].trace.span.line == flow.span.line) {
            stop.access = access;
        }
    }
    const std::vector<int64_t> elements = elements_in(view, flow.box);
    if (elements.empty()) {
        return stop;
    }
    std::vector<int> threads;
    const Picture byThread = picture_of(view, {.access = stop.access});
    for (const int64_t element : elements) {
        const std::vector<int> holders = threads_of(view, element, stop.access);
        threads.insert(threads.end(), holders.begin(), holders.end());
        if (!holders.empty()) {
            stop.colours.push_back(colour_of(byThread, holders.front()));
        }
    }
    if (elements.size() == 1) {
        stop.place = place_of(view, elements.front());
    }
    const bool hasSeveral =
        !threads.empty() && std::count(threads.begin(), threads.end(), threads[0]) < std::ssize(threads);
    stop.holders = hasSeveral ? say("threads {0}", threads_text(threads))
                              : holders_of(view, elements.front(), stop.access);
    return stop;
}

void JourneyModel::setStops(std::vector<JourneyStop> stops) {
    beginResetModel();
    stops_ = std::move(stops);
    endResetModel();
}

QModelIndex JourneyModel::indexOfBuffer(const std::string& name) const {
    const auto found = std::find_if(stops_.begin(), stops_.end(),
                                    [&](const JourneyStop& stop) { return stop.flow.buffer == name; });
    return index(static_cast<int>(found - stops_.begin()));
}

int JourneyModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(stops_.size());
}

QVariant JourneyModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const JourneyStop& stop = stops_.at(index.row());
    const QString title = toText(box_text(stop.flow.buffer, stop.flow.box));
    QStringList facts = {toText(stop.flow.value), toText(stop.place), toText(stop.holders)};
    facts.removeAll(QString());
    switch (role) {
    case Qt::DisplayRole:
        return title;
    case FactsRole:
        return facts.join(" · ");
    case Qt::AccessibleTextRole:
        return title + ": " + facts.join(", ");
    case Qt::ToolTipRole:
        return toHtml('`' + title + "`\n" + facts.join('\n'));
    default:
        return {};
    }
}

}  // namespace warpglass::views
