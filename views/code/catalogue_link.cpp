#include "views/code/catalogue_link.h"

#include <QHash>
#include <QRegularExpression>

#include "core/atlas/search.h"
#include "core/isa/tensor_memory.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

// The same for all spellings of one instruction. Only types and layouts mean something by their position.
QString canonical(const QString& opcode) {
    static const QRegularExpression type(R"(^((b?f|tf|s|u|b)\d+|u?e\dm\d)$)");
    QStringList types;
    QStringList layouts;
    QStringList others;
    for (const QString& word : opcode.split('.')) {
        if (type.match(word).hasMatch()) {
            types << word;
        } else if (word == "row" || word == "col") {
            layouts << word;
        } else if (word != "shared" && word != "shared::cta") {
            others << (word == "sp::ordered_metadata" ? "sp" : word);
        }
    }
    others.sort();
    return (others + layouts + types).join('.');
}

InstructionLink linkOf(const QRegularExpressionMatch& match, const QString& opcode) {
    return {static_cast<int>(match.capturedStart(1)), static_cast<int>(match.capturedLength(1)), opcode};
}

InstructionLink opcodeIn(const QString& text) {
    static const QRegularExpression opcode(
        R"(\b((?:mma|wgmma|ldmatrix|stmatrix|tcgen05|cp)(?:\.\w+(?:::\w+)*)+))");
    const QRegularExpressionMatch match = opcode.match(text);
    if (!match.hasMatch()) {
        return {};
    }
    if (match.captured(1).startsWith(toText(atlas::tensor_copy_name))) {
        return linkOf(match, match.captured(1));
    }
    const Instruction* row = catalogueRowFor(match.captured(1));
    if (row != nullptr) {
        return linkOf(match, toText(row->opcode));
    }
    // The PTX of tcgen05.mma leaves the shape and types to a descriptor, so it stands for many rows.
    return atlas::has_entry(match.captured(1).toStdString() + '/') ? linkOf(match, match.captured(1))
                                                                   : InstructionLink();
}

// A function that starts in the first column and holds one instruction stands for it.
QHash<QString, QString> wrappersIn(const Listing& listing) {
    static const QRegularExpression definition(R"(^\w[^(]*?(\w+)\()");
    QHash<QString, QString> wrappers;
    QString function;
    for (const ListingRow& row : listing.rows) {
        if (const QRegularExpressionMatch match = definition.match(row.text); match.hasMatch()) {
            function = row.text.contains("__global__") ? QString() : match.captured(1);
        }
        if (row.link.length > 0 && !function.isEmpty() && !row.text.trimmed().startsWith("//")) {
            wrappers[function] =
                wrappers.value(function, row.link.opcode) == row.link.opcode ? row.link.opcode : "";
        }
        function = row.text.startsWith('}') ? QString() : function;
    }
    return wrappers;
}

}  // namespace

void linkInstructions(Listing& listing) {
    for (ListingRow& row : listing.rows) {
        row.link = listing.language != Language::Plain ? opcodeIn(row.text) : InstructionLink();
    }
    const QHash<QString, QString> wrappers =
        listing.language == Language::Cuda ? wrappersIn(listing) : QHash<QString, QString>();
    static const QRegularExpression call(R"(\b(\w+)[(<])");
    for (size_t index = 0; !wrappers.empty() && index < listing.rows.size(); ++index) {
        ListingRow& row = listing.rows[index];
        for (const QRegularExpressionMatch& match : call.globalMatch(row.text)) {
            if (const QString opcode = wrappers.value(match.captured(1));
                !opcode.isEmpty() && row.link.length == 0) {
                row.link = linkOf(match, opcode);
            }
        }
    }
}

void narrowLinks(Listing& listing, const Report& report) {
    for (ListingRow& row : listing.rows) {
        for (size_t step = 0; row.link.length > 0 && step < report.path.size(); ++step) {
            const std::optional<GemmTiling>& tiling = report.path[step].tiling;
            if (tiling && !tiling->depth.empty() && report.path[step].span.line == row.sourceLine &&
                toText(ptx_opcode(*tiling->depth.front().instruction)) == row.link.opcode) {
                row.link.opcode = toText(tiling->depth.front().instruction->opcode);
            }
        }
    }
}

void linkMachineInstructions(Listing& sass, const Listing& cuda) {
    static const QRegularExpression mnemonic(
        R"(\b((?:[A-Z]+MMA|LDSM|STSM|UTMALDG|UTMASTG|LDTM|STTM)\b[\w.]*))");
    for (ListingRow& row : sass.rows) {
        const QRegularExpressionMatch match = mnemonic.match(row.text);
        if (match.hasMatch() && row.cudaLine > 0 && row.cudaLine <= std::ssize(cuda.rows)) {
            const InstructionLink& origin = cuda.rows[row.cudaLine - 1].link;
            row.link = origin.length > 0 ? linkOf(match, origin.opcode) : InstructionLink();
        }
    }
}

const Instruction* catalogueRowFor(const QString& opcode) {
    if (const Instruction* exact = find_instruction(opcode.toStdString())) {
        return exact;
    }
    static const QHash<QString, const Instruction*> rows = [] {
        QHash<QString, const Instruction*> byKey;
        for (const Instruction& row : catalogue()) {
            byKey.insert(canonical(toText(row.opcode)), &row);
        }
        return byKey;
    }();
    return rows.value(canonical(opcode));
}

}  // namespace warpglass::views
