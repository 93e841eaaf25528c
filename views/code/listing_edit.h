// A read-only view of a listing. Its margin names each passage's source line, and marks a diff's changes.
#pragma once

#include <QPlainTextEdit>

#include "views/code/coloring.h"
#include "views/code/listing.h"

namespace warpglass::views {

class ListingEdit : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit ListingEdit(QWidget* parent = nullptr);

    // Rows that were there before keep their colours until `setStyles`, so a save does not flicker.
    void setListing(Listing listing);
    const Listing& listing() const { return listing_; }
    void setStyles(std::vector<RowStyles> styles);
    const std::vector<RowStyles>& styles() const { return styles_; }

    void setMarkedLine(int sourceLine);
    int markedLine() const { return markedLine_; }
    void setMatches(std::vector<TextPlace> matches, int length);

    TextPlace cursorPlace() const;
    TextPlace placeAt(QPoint viewportPoint) const;
    bool isRowOnView(int row) const;

    // Moves the cursor there, and scrolls so that as many as fit of `rows` rows are on view.
    void reveal(TextPlace place, int rows = 1);

Q_SIGNALS:
    void rowChosen(int row);  // by the user, with the mouse or the keyboard

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void forEachVisibleRow(const std::function<void(QTextBlock, const ListingRow&, QRectF)>& visit);
    void applyFormats(QTextBlock block) const;
    std::optional<Token> fillOf(const ListingRow& row) const;
    void paintMargin();
    void paintTicks();
    void layOutMargins();
    void restyle();
    int rowsOnView() const;

    Listing listing_;
    std::vector<RowStyles> styles_;
    std::vector<TextPlace> matches_;
    int matchLength_ = 0;
    int markedLine_ = 0;
    int styleVersion_ = 0;  // a block whose user state differs has old formats
    bool movingCursor_ = false;
    QWidget* margin_;
    QWidget* ticks_;
};

}  // namespace warpglass::views
