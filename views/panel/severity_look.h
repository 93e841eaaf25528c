// How errors, warnings and notes look, wherever they are shown.
#pragma once

#include <array>

#include "core/support/diagnostic.h"
#include "views/theme/icons.h"

namespace warpglass::views {

inline Token tokenOf(Severity severity) {
    return std::array{Token::Error, Token::Warning, Token::Accent}.at(static_cast<size_t>(severity));
}

inline Token softTokenOf(Severity severity) {
    return std::array{Token::ErrorSoft, Token::WarningSoft, Token::AccentSoft}.at(
        static_cast<size_t>(severity));
}

// The word beside a problem. Scripts rely on the code of a misspelt `T.` name, which would mislead a reader.
inline QString labelOf(const Diagnostic& diagnostic) {
    const bool isSlip = diagnostic.message.id.find("Did you mean") != std::string::npos;
    return QString::fromStdString(std::string(isSlip ? "spelling" : name_of(diagnostic.code)));
}

inline QIcon iconOf(Severity severity) {
    return icon(QString::fromStdString(std::string(name_of(severity))), tokenOf(severity));
}

}  // namespace warpglass::views
