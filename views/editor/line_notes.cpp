#include "views/editor/line_notes.h"
#include "core/inspect/short_opcode.h"

#include <QCoreApplication>

#include "core/eval/builtin_table.h"
#include "core/inspect/buffer_view.h"
#include "views/session/scope_text.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

struct Hover {
    Q_DECLARE_TR_FUNCTIONS(Hover)
};

QString shapeText(const Shape& shape) {
    QStringList extents;
    for (const int64_t extent : shape) {
        extents << QString::number(extent);
    }
    return extents.join(" × ");
}

QString placementText(const Placement& placement) {
    if (placement.registers) {
        const RegisterLayout& layout = *placement.registers;
        const QString text = is_replicated(layout)
                                 ? Hover::tr("In registers, replicated: %1 threads hold %2 values each.")
                                 : Hover::tr("In registers: %1 threads hold %2 values each.");
        return text.arg(layout.thread_count()).arg(layout.slot_count());
    }
    if (!placement.memory) {
        return {};
    }
    const int swizzle = placement.memory->swizzle_bytes();
    QString text = swizzle > 0 ? Hover::tr("In shared memory, with a %1-byte swizzle.").arg(swizzle)
                               : Hover::tr("In shared memory, not swizzled.");
    if (placement.stages > 1) {
        text += '\n' + Hover::tr("%1 pipeline stages take %2.")
                           .arg(placement.stages)
                           .arg(bytesText(size_bytes(*placement.memory) * placement.stages));
    }
    return text;
}

}  // namespace

QString shortOpcode(const std::string& opcode) {
    return toText(short_opcode(opcode));
}

std::map<int, QString> instructionNotes(const Report& report) {
    std::map<int, QString> notes;
    for (const PathStep& step : report.path) {
        QStringList opcodes;
        for (const std::string& opcode : step.instructions) {
            opcodes << shortOpcode(opcode);
        }
        opcodes.removeDuplicates();
        // Of a line's variants, the first is the fast one.
        if (!opcodes.isEmpty()) {
            notes.try_emplace(step.span.line, opcodes.join(" + "));
        }
    }
    return notes;
}

std::string bufferNamed(const Report& report, const QString& name, int line) {
    std::string found;
    const std::string wanted = name.toStdString();
    for (const BufferEntry& entry : list_buffers(report)) {
        if (entry.buffer && entry.buffer->name == wanted && (found.empty() || entry.span.line <= line)) {
            found = entry.name;
        }
    }
    return found;
}

QString describeBuffer(const Report& report, const std::string& name) {
    for (const BufferEntry& entry : list_buffers(report)) {
        if (entry.name != name) {
            continue;
        }
        const int64_t bytes =
            ceil_div(saturating_multiply(element_count(entry.shape), storage_bits(entry.dtype)), 8);
        QString text = QString("`%1`: %2 %3, %4, %5")
                           .arg(toText(name), shapeText(entry.shape), toText(name_of(entry.dtype)),
                                scopeText(entry), bytesText(bytes));
        for (const Placement& placement : report.placements) {
            if (placement.buffer == entry.buffer) {
                text += '\n' + placementText(placement);
            }
        }
        return toHtml(text.trimmed());
    }
    return {};
}

QString describeBuiltin(const QString& name) {
    const BuiltinEntry* entry = find_builtin(name.toStdString());
    if (entry == nullptr) {
        return {};
    }
    if (const std::optional<DType> dtype = find_dtype(entry->name)) {
        return toHtml(
            "`T." + name + "`\n" +
            Hover::tr("A dtype of %1 bits. Called with a value, it casts the value.").arg(info(*dtype).bits));
    }
    const QString call = !entry->is_called ? name : name + '(' + toText(entry->signature) + ')';
    return toHtml("`T." + call + "`\n" + toText(Message{.id = std::string(entry->summary)}));
}

QString describeInstructions(const Report& report, int line) {
    QStringList opcodes;
    for (const PathStep& step : report.path) {
        for (const std::string& opcode : step.instructions) {
            if (step.span.line == line) {
                opcodes << '`' + toText(opcode) + '`';
            }
        }
    }
    opcodes.removeDuplicates();
    return opcodes.isEmpty() ? QString() : toHtml(opcodes.join('\n'));
}

}  // namespace warpglass::views
