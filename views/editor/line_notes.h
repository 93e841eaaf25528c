// What the editor says about the source, taken from a report.
#pragma once

#include <QString>
#include <QStringList>

#include <map>
#include <string>

#include "core/driver/compile.h"

namespace warpglass::views {

// The telling parts of an opcode: "wgmma.m64n128k16", "cp.async". The tensor copies are "TMA".
QString shortOpcode(const std::string& opcode);

// For each source line with an operation, the instructions chosen for it, shortened.
std::map<int, QString> instructionNotes(const Report& report);

// The buffer that a name means on a line, by its name in the selection; empty if there is none.
std::string bufferNamed(const Report& report, const QString& name, int line);

// These give rich text, or nothing.
QString describeBuffer(const Report& report, const std::string& name);
QString describeBuiltin(const QString& name);
QString describeInstructions(const Report& report, int line);

}  // namespace warpglass::views
