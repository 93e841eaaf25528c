#include "views/code/catalogue_link.h"

#include <QHash>
#include <QRegularExpression>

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

}  // namespace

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
