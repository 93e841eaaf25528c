// Colours CUDA C++ in the editor, and PTX well enough.
#pragma once

#include "views/editor/scintilla.h"

namespace warpglass::views {

class CudaLexer : public QsciLexerCPP {
public:
    explicit CudaLexer(QObject* parent);

    const char* keywords(int set) const override;
    void applyTheme(const QFont& font);
};

}  // namespace warpglass::views
