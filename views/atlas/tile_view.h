// The swizzle modes of a tile in shared memory, with its descriptor for a multiply or its tensor map for TMA.
#pragma once

#include <QScrollArea>

#include "core/atlas/shared_tile.h"

class QComboBox;
class QGridLayout;
class QLabel;

namespace warpglass::views {

class TilePicture;

class TileView : public QScrollArea {
    Q_OBJECT

public:
    explicit TileView(QWidget* parent = nullptr);

    void showOperandOf(const Instruction& row);
    void showTensorCopy();

private:
    QLayout* makeChoices();
    atlas::TileChoice choice() const;
    void offerLegalChoices();
    void refresh();
    void showFields(const atlas::SharedTile& tile);
    void addFields(const std::vector<atlas::DescriptorField>& fields);

    const Instruction* row_ = nullptr;  // null for TMA
    QComboBox* operand_;
    QComboBox* major_;
    QComboBox* dtype_;
    QComboBox* swizzle_;
    QLabel* chunk_;
    QLabel* summary_;
    TilePicture* picture_;
    QLabel* fieldsTitle_;
    QGridLayout* fields_;
};

}  // namespace warpglass::views
