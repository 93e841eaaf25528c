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

// A call tip is as wide as its longest line.
QString wrapped(QString signature) {
    constexpr qsizetype widest = 80;
    for (qsizetype start = 0; signature.size() - start > widest;) {
        const qsizetype comma = signature.lastIndexOf(", ", start + widest);
        if (comma < start) {
            break;
        }
        start = comma + 2;
        signature.replace(comma + 1, 1, "\n    ");
    }
    return signature;
}

class Completer : public QsciAbstractAPIs {
public:
    using QsciAbstractAPIs::QsciAbstractAPIs;

    void updateAutoCompletionList(const QStringList& context, QStringList& list) override {
        const QsciScintilla* editor = lexer()->editor();
        const QString before =
            editor->text(0, static_cast<int>(editor->SendScintilla(QsciScintilla::SCI_GETCURRENTPOS)));
        if (expectsKnownName(before)) {
            list += completionsFor(context, editor->text()) + keywordsFor(before, editor->text());
        }
    }

    // The context of a call ends in an empty word.
    QStringList callTips(const QStringList& context, int /*commas*/, QsciScintilla::CallTipsStyle /*style*/,
                         QList<int>& shifts) override {
        const QString signature = signatureOf(context.mid(0, context.size() - 1), lexer()->editor()->text());
        if (signature.isEmpty()) {
            return {};
        }
        shifts << 0;
        return {wrapped(signature)};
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

constexpr QChar inString = u'"';

// The text with its strings, closed or not, filled with `inString`, and its comments with `inComment`.
QString codeOf(const QString& text, QChar inComment) {
    static const QRegularExpression stringOrComment(
        R"(("""|''')[\s\S]*?(?:\1|\z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|#.*)");
    QString code = text;
    for (const QRegularExpressionMatch& match : stringOrComment.globalMatch(text)) {
        const QChar filler = match.capturedView().startsWith('#') ? inComment : inString;
        for (qsizetype at = match.capturedStart(); at < match.capturedEnd(); ++at) {
            code[at] = code[at] == '\n' ? code[at] : filler;
        }
    }
    return code;
}

QString leadingBlanks(const QString& line) {
    static const QRegularExpression leading(R"(^[ \t]*)");
    return leading.match(line).captured();
}

struct Opening {
    qsizetype lineStart = 0;
    qsizetype bracket = -1;  // the innermost one that is still open
};

// Looks back from the end of the code, over the brackets that its last line closes.
Opening openingOf(const QString& code) {
    const auto lineStart = [&code](qsizetype at) { return code.left(at).lastIndexOf('\n') + 1; };
    int depth = 0;
    for (qsizetype at = code.size() - 1; at >= 0; --at) {
        if (QStringView(u")]}").contains(code[at])) {
            ++depth;
        } else if (QStringView(u"([{").contains(code[at]) && depth-- == 0) {
            return {lineStart(at), at};
        } else if (code[at] == '\n' && depth == 0) {
            return {at + 1};
        }
    }
    return {depth == 0 ? 0 : lineStart(code.size())};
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

bool expectsKnownName(const QString& before) {
    static const QRegularExpression introduces(R"(\b(?:def|class|as|for|import)\s+\w*$)");
    const QString code = codeOf(before, inString);
    return !code.endsWith(inString) && !introduces.match(code.mid(code.lastIndexOf('\n') + 1)).hasMatch();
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
        for (const QRegularExpressionMatch& match : word.globalMatch(codeOf(source, ' '))) {
            names << match.captured();
        }
        // The word being typed is in the source once. If it is a whole name already, offer nothing.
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

QString callTipAt(const QString& before, const QString& source) {
    static const QRegularExpression callee(R"([\w.]+$)");
    const QString code = codeOf(before, ' ');
    // A call's earlier lines count too, so look back as if from one line.
    const qsizetype bracket = openingOf(QString(code).replace('\n', ' ')).bracket;
    if (bracket < 0 || code[bracket] != '(') {
        return {};
    }
    return wrapped(
        signatureOf(callee.match(code.left(bracket).section('\n', -1)).captured().split('.'), source));
}

QStringList keywordsFor(const QString& before, const QString& source) {
    static const QRegularExpression argumentStart(R"([(,]\s*(\w+)\z)");
    static const QRegularExpression keyword(R"([(,]\s*(\w+)(?::[^,=]*)?=)");
    constexpr qsizetype lookBack = 200;
    const QRegularExpressionMatch typed = argumentStart.match(before.right(lookBack));
    QStringList keywords;
    const QString signature = typed.hasMatch() ? callTipAt(before, source) : QString();
    for (const QRegularExpressionMatch& match : keyword.globalMatch(signature)) {
        // One that is typed out may as well be a variable of that name.
        if (match.captured(1).startsWith(typed.captured(1)) && match.captured(1) != typed.captured(1)) {
            keywords << match.captured(1) + '=';
        }
    }
    return keywords;
}

QString indentationAfter(const QString& before, const QString& step) {
    static const QRegularExpression endsBlock(R"(^(return|pass|break|continue|raise)\b)");
    const QString code = codeOf(before, ' ');
    const auto [lineStart, bracket] = openingOf(code);
    const QString indentation = leadingBlanks(before.mid(lineStart));
    if (bracket >= 0) {
        const bool hanging = code.mid(bracket + 1).section('\n', 0, 0).trimmed().isEmpty();
        return indentation + (hanging ? step : QString(bracket + 1 - lineStart - indentation.size(), ' '));
    }
    const QString statement = code.mid(lineStart).trimmed();
    if (statement.endsWith(':')) {
        return indentation + step;
    }
    const bool dedents = endsBlock.match(statement).hasMatch() && indentation.endsWith(step);
    return dedents ? indentation.chopped(step.size()) : indentation;
}

std::optional<QString> closingIndentation(const QString& before, const QString& step) {
    static const QRegularExpression bracket(R"(^\s*[)\]}]$)");
    static const QRegularExpression clause(R"(^\s*(else:|elif )$)");
    const QString code = codeOf(before, ' ');
    const qsizetype lineStart = code.lastIndexOf('\n') + 1;
    const QString line = code.mid(lineStart);
    if (bracket.match(line).hasMatch()) {
        const Opening opening = openingOf(code);
        return opening.bracket < 0 ? std::optional(leadingBlanks(before.mid(opening.lineStart)))
                                   : std::nullopt;
    }
    if (!clause.match(line).hasMatch()) {
        return std::nullopt;
    }
    // Where it is no longer level with the statement above, it has been put in its place already.
    QString above = code.left(lineStart);
    while (!above.isEmpty() && above.back().isSpace()) {
        above.chop(1);
    }
    const Opening opening = openingOf(above);
    const QString statement = above.mid(opening.lineStart);
    const QString indentation = leadingBlanks(line);
    static const QRegularExpression branch(R"(^\s*(el)?if\b)");
    const bool moves = opening.bracket < 0 && indentation == leadingBlanks(statement) &&
                       indentation.endsWith(step) && !branch.match(statement).hasMatch();
    return moves ? std::optional(indentation.chopped(step.size())) : std::nullopt;
}

}  // namespace warpglass::views
