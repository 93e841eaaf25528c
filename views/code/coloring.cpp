#include "views/code/coloring.h"

#include <QHash>

#include "views/session/text.h"

namespace warpglass::views {
namespace {

const char* definitionName(Language language) {
    switch (language) {
    case Language::Ir:
        return "Python";
    case Language::Cuda:
        return "CUDA C++";
    case Language::Ptx:
        return "PTX";
    case Language::Sass:
        return "NVIDIA SASS";
    case Language::Plain:
        break;
    }
    return nullptr;
}

// KSyntaxHighlighting's default styles. Those that are not here stay plain.
const QHash<QString, Token>& tokensByStyle() {
    static const QHash<QString, Token> tokens{
        {"Keyword", Token::Keyword},      {"ControlFlow", Token::Keyword},   {"Preprocessor", Token::Keyword},
        {"Import", Token::String},        {"Extension", Token::Keyword},     {"Function", Token::Function},
        {"Attribute", Token::Function},   {"BuiltIn", Token::Type},          {"DataType", Token::Type},
        {"String", Token::String},        {"Char", Token::String},           {"SpecialChar", Token::Number},
        {"SpecialString", Token::String}, {"VerbatimString", Token::String}, {"DecVal", Token::Number},
        {"BaseN", Token::Number},         {"Float", Token::Number},          {"Constant", Token::Number},
        {"Comment", Token::Comment},      {"Documentation", Token::Comment}, {"CommentVar", Token::Comment},
        {"Annotation", Token::Comment},   {"Alert", Token::Warning},
    };
    return tokens;
}

RowStyles parseRuns(const QString& line) {
    RowStyles runs;
    const QStringList words = line.split(' ', Qt::SkipEmptyParts);
    for (qsizetype at = 0; at + 2 < words.size(); at += 3) {
        const QString& style = words[at + 2];
        if (const auto token = tokensByStyle().find(style); token != tokensByStyle().end()) {
            // Our PTX and SASS definitions keep the Extension style for matrix instructions.
            runs.push_back({words[at].toInt(), words[at + 1].toInt(), *token, style == "Extension"});
        }
    }
    return runs;
}

}  // namespace

Coloring colorListing(const Listing& listing, const HelperProgram& highlighter, const Progress& progress) {
    Coloring coloring{.rows = std::vector<RowStyles>(listing.rows.size())};
    const char* definition = definitionName(listing.language);
    if (definition == nullptr || listing.rows.empty()) {
        return coloring;
    }
    const HelperAnswer answer = highlighter.ask({definition}, listing.text().toStdString(), progress);
    coloring.problem = answer.problem;
    const QStringList lines = toText(answer.output.value_or("")).split('\n');
    for (qsizetype row = 0; row < std::min(lines.size(), qsizetype(listing.rows.size())); ++row) {
        coloring.rows[row] = parseRuns(lines[row]);
    }
    return coloring;
}

}  // namespace warpglass::views
