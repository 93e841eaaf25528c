#include "views/editor/python_language.h"

#include <QRegularExpression>

#include <array>

#include "core/eval/builtin_table.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr const char* pythonKeywords =
    "False None True and as assert async await break class continue def del elif else except finally for "
    "from global if import in is lambda nonlocal not or pass raise return try while with yield";

class Completer : public QsciAbstractAPIs {
public:
    using QsciAbstractAPIs::QsciAbstractAPIs;

    void updateAutoCompletionList(const QStringList& context, QStringList& list) override {
        list += completionsFor(context, lexer()->editor()->text());
    }

    // The context of a call ends in an empty word.
    QStringList callTips(const QStringList& context, int /*commas*/, QsciScintilla::CallTipsStyle /*style*/,
                         QList<int>& shifts) override {
        const QString signature = signatureOf(context.mid(0, context.size() - 1), lexer()->editor()->text());
        if (signature.isEmpty()) {
            return {};
        }
        shifts << 0;
        return {signature};
    }
};

QByteArray builtinNames() {
    QByteArray names = "abs len max min range";
    for (const BuiltinEntry& entry : all_builtins()) {
        // The lexer cannot tell `T.dtype` from the parameter that nearly every kernel has.
        if (entry.name != "dtype") {
            names += ' ' + toText(entry.name).toUtf8();
        }
    }
    return names;
}

// The line with the insides of its strings blanked, and without its comment.
QString codeOf(const QString& line) {
    static const QRegularExpression stringOrComment(R"("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|#.*)");
    QString code = line;
    for (const QRegularExpressionMatch& match : stringOrComment.globalMatch(line)) {
        const QChar filler = match.capturedView().startsWith('#') ? ' ' : '_';
        code.replace(match.capturedStart(), match.capturedLength(), QString(match.capturedLength(), filler));
    }
    return code;
}

}  // namespace

PythonLexer::PythonLexer(QObject* parent) : QsciLexerPython(parent) {
    setAPIs(new Completer(this));
    setFoldCompact(false);
    setFoldQuotes(true);
}

const char* PythonLexer::keywords(int set) const {
    static const QByteArray builtins = builtinNames();
    if (set == 1) {
        return pythonKeywords;
    }
    return set == 2 ? builtins.constData() : nullptr;
}

void PythonLexer::applyTheme(const QFont& font) {
    constexpr auto tokens = std::to_array<std::pair<int, Token>>({
        {Comment, Token::Comment},
        {CommentBlock, Token::Comment},
        {Number, Token::Number},
        {DoubleQuotedString, Token::String},
        {SingleQuotedString, Token::String},
        {TripleSingleQuotedString, Token::Comment},
        {TripleDoubleQuotedString, Token::Comment},
        {DoubleQuotedFString, Token::String},
        {SingleQuotedFString, Token::String},
        {TripleSingleQuotedFString, Token::String},
        {TripleDoubleQuotedFString, Token::String},
        {UnclosedString, Token::String},
        {Keyword, Token::Keyword},
        {ClassName, Token::Type},
        {FunctionMethodName, Token::Type},
        {Decorator, Token::Number},
        {HighlightedIdentifier, Token::Function},
        {Operator, Token::Muted},
    });
    setDefaultFont(font);
    setDefaultPaper(views::color(Token::Surface));
    setDefaultColor(views::color(Token::Text));
    setFont(font);
    setPaper(views::color(Token::Surface));
    setColor(views::color(Token::Text));
    for (const auto& [style, token] : tokens) {
        setColor(views::color(token), style);
    }
}

QStringList languageAliases(const QString& source) {
    static const QRegularExpression import(R"((?:tilelang\.|tilelang\s+import\s+)language\s+as\s+(\w+))");
    QStringList aliases{"T"};
    for (const QRegularExpressionMatch& match : import.globalMatch(source)) {
        aliases << match.captured(1);
    }
    return aliases;
}

QStringList completionsFor(const QStringList& context, const QString& source) {
    static const QRegularExpression word(R"((?<![\w.])[^\W\d]\w*)",
                                         QRegularExpression::UseUnicodePropertiesOption);
    QStringList names;
    if (context.size() == 2 && languageAliases(source).contains(context.front())) {
        for (const BuiltinEntry& entry : all_builtins()) {
            if (!entry.name.starts_with('_') || !context.back().isEmpty()) {
                names << toText(entry.name);
            }
        }
    } else if (context.size() == 1) {
        names = QString(pythonKeywords).split(' ');
        for (const QRegularExpressionMatch& match : word.globalMatch(source)) {
            names << match.captured();
        }
        // The word being typed is in the source once. If it is a whole name already, offer nothing: Return
        // would choose a longer name where a new line was meant.
        if (names.count(context.back()) > 1) {
            return {};
        }
        names.removeAll(context.back());
    }
    names.removeIf([&](const QString& name) { return !name.startsWith(context.back()); });
    names.removeDuplicates();
    names.sort();
    return names;
}

QString signatureOf(const QStringList& name, const QString& source) {
    if (name.size() == 2 && languageAliases(source).contains(name.front())) {
        const BuiltinEntry* entry = find_builtin(name.back().toStdString());
        return entry == nullptr ? QString() : name.back() + '(' + toText(entry->signature) + ')';
    }
    if (name.size() != 1) {
        return {};
    }
    const QRegularExpression definition(R"(\bdef\s+)" + QRegularExpression::escape(name.front()) +
                                        R"(\s*(\((?:[^()]++|(?1))*\)))");
    const QRegularExpressionMatch match = definition.match(source);
    return match.hasMatch() ? name.front() + match.captured(1).simplified() : QString();
}

QString indentationAfter(const QString& line, const QString& step) {
    static const QRegularExpression leading(R"(^[ \t]*)");
    static const QRegularExpression endsBlock(R"(^(return|pass|break|continue|raise)\b)");
    const QString indentation = leading.match(line).captured();
    const QString code = codeOf(line);
    QList<qsizetype> open;
    for (qsizetype at = 0; at < code.size(); ++at) {
        if (QStringView(u"([{").contains(code[at])) {
            open << at;
        } else if (QStringView(u")]}").contains(code[at]) && !open.isEmpty()) {
            open.removeLast();
        }
    }
    if (!open.isEmpty()) {
        const bool hanging = code.mid(open.back() + 1).trimmed().isEmpty();
        return indentation + (hanging ? step : QString(open.back() + 1 - indentation.size(), ' '));
    }
    if (code.trimmed().endsWith(':')) {
        return indentation + step;
    }
    const bool dedents = endsBlock.match(code.trimmed()).hasMatch() && indentation.endsWith(step);
    return dedents ? indentation.chopped(step.size()) : indentation;
}

}  // namespace warpglass::views
