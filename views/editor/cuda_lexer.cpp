#include "views/editor/cuda_lexer.h"

#include <array>

#include "views/theme/theme.h"

namespace warpglass::views {

CudaLexer::CudaLexer(QObject* parent) : QsciLexerCPP(parent) {
    setFoldCompact(false);
}

const char* CudaLexer::keywords(int set) const {
    return set != 2 ? QsciLexerCPP::keywords(set)
                    : "__global__ __device__ __shared__ __constant__ __restrict__ __forceinline__ "
                      "__launch_bounds__ "
                      "__syncthreads __syncwarp threadIdx blockIdx blockDim gridDim";
}

void CudaLexer::applyTheme(const QFont& font) {
    constexpr auto tokens = std::to_array<std::pair<int, Token>>({
        {Comment, Token::Comment},
        {CommentLine, Token::Comment},
        {CommentDoc, Token::Comment},
        {CommentLineDoc, Token::Comment},
        {Number, Token::Number},
        {DoubleQuotedString, Token::String},
        {SingleQuotedString, Token::String},
        {RawString, Token::String},
        {Keyword, Token::Keyword},
        {KeywordSet2, Token::Function},
        {PreProcessor, Token::Type},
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
        setColor(views::color(token),
                 style + InactiveDefault);  // which arm of an #if counts is not known here
    }
}

}  // namespace warpglass::views
