// A row's operand as a buffer's view, so that it is drawn, compared and copied as a kernel's buffers are.
#pragma once

#include "core/atlas/sheets.h"
#include "core/inspect/buffer_view.h"

namespace warpglass::atlas {

// An operand that only shared memory holds is K-major, with the 128-byte swizzle. Throws a `usage` UserError
// for a sheet that the row lacks.
BufferView view_of(const Instruction& row, const std::string& sheet_name);

std::vector<std::string> viewed_sheets(const Instruction& row);

}  // namespace warpglass::atlas
