// A Python editor. It knows nothing of files or compiles. Lines count from 1, as in spans.
#pragma once

#include <vector>

#include "core/support/diagnostic.h"
#include "views/editor/scintilla.h"

namespace warpglass::views {

class CudaLexer;
class PythonLexer;

class SourceEdit : public QsciScintilla {
    Q_OBJECT

public:
    explicit SourceEdit(QWidget* parent = nullptr);

    void setPython(bool isPython);  // or else CUDA

    int currentLine() const;
    int currentColumn() const;
    void goTo(int line, int column = 0);  // column 0: the line's first character that is not blank
    QPoint pointBelow(int line) const;    // the start of its code, in the viewport

    // Replaces only what differs, as one step to undo, so that the cursor and the folds stay.
    void replaceAllText(const QString& text);
    void applyEdits(std::vector<TextEdit> edits);
    void toggleComment();
    void toggleFold();  // of the block that holds the cursor
    void centreOnCursor();

    // The dotted name that ends with the word at a byte position: {"T", "copy"}.
    QStringList nameAt(int position) const;

protected:
    enum Margin : uint8_t { SignMargin, NumberMargin, FoldMargin };

    int send(unsigned int message, long first = 0, long second = 0) const;
    int positionOf(int line, int column) const;
    void replaceRange(int start, int end, const QByteArray& utf8);
    void keyPressEvent(QKeyEvent* event) override;

private:
    void configure();
    void applyTheme();
    void fitNumberMargin();
    void followTyping(int character);
    void showKeywordInCallTip();
    bool listAddsToWord() const;
    QString indentationStep() const;
    void breakLine();
    void alignClosingLine();

    PythonLexer* lexer_;
    CudaLexer* cudaLexer_ = nullptr;  // while it is in use
};

}  // namespace warpglass::views
