// A listing with its footer: search, stepping through a source line's passages and, for CUDA, the outline and
// go-to-definition. It asks the helper processes by itself.
#pragma once

#include <QWidget>

#include "views/code/cuda_index.h"
#include "views/code/helper_program.h"
#include "views/code/listing.h"
#include "views/session/background_job.h"

class QLabel;
class QLineEdit;
class QToolButton;

namespace warpglass::views {

class ListingEdit;
class NoticeBar;

class ListingPane : public QWidget {
    Q_OBJECT

public:
    explicit ListingPane(HelperPrograms programs, QWidget* parent = nullptr);

    // `path` is where a foreign file's includes are looked for.
    void setListing(Listing listing, const QString& path = {});
    void showSentence(const QString& sentence);  // in place of the listing, until the next one
    QString sentence() const { return sentence_; }
    void setCaption(const QString& caption);

    void followLine(int sourceLine);
    void followCudaLine(int cudaLine);
    int cudaLineAtCursor() const;

    void startSearch(const QString& needle = {});
    void step(int direction);  // to the next or previous match, or else passage
    void showOutline();
    void goToDefinition();
    void goBack();
    void showInAtlas();  // the instruction on the cursor's row

    ListingEdit& edit() const { return *edit_; }
    const CudaIndex& index() const { return index_; }
    bool isBusy() const { return colorJob_.isActive() || indexJob_.isActive(); }

Q_SIGNALS:
    void lineChosen(int sourceLine);
    void indexed();
    void instructionChosen(const QString& opcode);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* makeFooter();
    std::function<void()> commandFor(const QKeyEvent& key);
    void askPrograms();
    void tell(const QString& problem);
    void chooseRow(int row);
    void jumpTo(TextPlace place);
    void search();
    void endSearch();
    void showContextMenu(QPoint point);
    std::vector<TextPlace> stops() const;
    void updateFooter();
    InstructionLink linkOn(int row) const;
    QString opcodeAt(QPoint point) const;

    HelperPrograms programs_;
    NoticeBar* notice_;
    ListingEdit* edit_;
    QLabel* empty_;
    QWidget* footer_ = nullptr;
    QToolButton* outline_ = nullptr;
    QToolButton* atlas_ = nullptr;
    QLabel* caption_ = nullptr;
    QLineEdit* needle_ = nullptr;
    QLabel* position_ = nullptr;
    std::vector<QToolButton*> steppers_;
    QString sentence_;
    QString captionText_;
    QString path_;
    bool indexable_ = false;  // whole CUDA, not a diff
    CudaIndex index_;
    std::vector<TextPlace> matches_;
    std::vector<TextPlace> history_;
    BackgroundJob colorJob_;
    BackgroundJob indexJob_;
};

}  // namespace warpglass::views
