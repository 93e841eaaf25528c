// What the editor knows of Python and TileLang while the text is still being typed.
#pragma once

#include <QStringList>

#include <optional>

#include "views/editor/scintilla.h"

namespace warpglass::views {

// Colours Python, with the names of `tilelang.language` picked out. It also completes names and gives
// signatures, for the editor that it is set on.
class PythonLexer : public QsciLexerPython {
public:
    explicit PythonLexer(QObject* parent);

    const char* keywords(int set) const override;
    void applyTheme(const QFont& font);
};

// The names by which a file knows `tilelang.language`: "T", and any other that it imports it as.
QStringList languageAliases(const QString& source);

// False in a comment or a string, and where a new name is being given. `before` is the text up to the cursor.
bool expectsKnownName(const QString& before);

// `context` is a dotted name, whose last part is still being typed: {"T", "all"}.
QStringList completionsFor(const QStringList& context, const QString& source);

// Of a builtin or of one of the file's own functions; empty if the name is neither.
QString signatureOf(const QStringList& name, const QString& source);

// Of the call that the cursor is in: its signature on short lines, and those of its keywords that complete
// the word at the cursor, each with its `=`.
QString callTipAt(const QString& before, const QString& source);
QStringList keywordsFor(const QString& before, const QString& source);

// What a new line starts with, given the text up to the cursor and one step of indentation.
QString indentationAfter(const QString& before, const QString& step);

// What the cursor's line starts with, if it has just become a closing bracket, `else:` or `elif`.
std::optional<QString> closingIndentation(const QString& before, const QString& step);

}  // namespace warpglass::views
