// Tells when an item of a view is chosen. `currentChanged` will not do: a view that merely gets the focus
// makes its first item current.
#pragma once

#include <QAbstractItemView>

#include <functional>

namespace warpglass::views {

inline void whenChosen(QAbstractItemView* view, std::function<void(const QModelIndex&)> act) {
    QObject::connect(view->selectionModel(), &QItemSelectionModel::selectionChanged, view,
                     [act = std::move(act)](const QItemSelection& selected) {
                         if (!selected.isEmpty()) {
                             act(selected.front().topLeft());
                         }
                     });
}

}  // namespace warpglass::views
