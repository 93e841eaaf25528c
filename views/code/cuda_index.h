// What warpglass-clang reads from CUDA text.
#pragma once

#include <QStringList>

#include <optional>
#include <vector>

#include "core/ptx/launch_draft.h"
#include "views/code/helper_program.h"
#include "views/code/listing.h"

namespace warpglass::views {

struct OutlineEntry {
    QString name;
    bool isKernel = false;
    int firstRow = 0;
    int lastRow = 0;
    QString signature;  // these two of a kernel
    std::vector<ptx::DraftParameter> parameters;
};

struct NameUse {
    TextPlace place;
    int length = 0;
    TextPlace definition;
};

struct MatrixInstruction {
    QString opcode;  // as the PTX spells it, or a call: "wmma::mma_sync m16n16k16"
    int line = 0;
    QString header;      // the included file that `line` is in; empty for the text itself
    bool inTree = true;  // false where clang could not check the statement, and it was read from its tokens
};

struct CudaIndex {
    std::vector<OutlineEntry> outline;
    std::vector<NameUse> uses;
    std::vector<MatrixInstruction> instructions;
    QStringList missingHeaders;
    int errors = 0;
    bool wasRead = false;
    QString problem;

    const OutlineEntry* entryAround(int row) const;  // the innermost
    std::optional<TextPlace> definitionAt(TextPlace place) const;
};

// Blocks: call it off the UI thread. Quoted includes are looked for beside `path`, which may be empty.
CudaIndex indexCuda(const Listing& cuda, const QString& path, const HelperProgram& clang,
                    const Progress& progress = {});

}  // namespace warpglass::views
