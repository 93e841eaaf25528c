// The JSON forms of reports, as docs/cli.md describes them.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/device/machine.h"
#include "core/driver/compile.h"
#include "core/driver/machine_code.h"

namespace warpglass {

using Json = nlohmann::ordered_json;

// Numbers, booleans, None, strings, tuples and lists become their like. Anything else stays text.
Json literal_to_json(std::string_view python);

Json settings_to_json(const Settings& settings);

Json fix_to_json(const Fix& fix);

// "ok" and "diagnostics".
Json outcome_to_json(const std::vector<Diagnostic>& diagnostics);

Json report_to_json(const Report& report);
Json kernels_to_json(const std::vector<KernelListing>& kernels);
Json passes_to_json(const std::vector<PassRecord>& passes);

// Without the content, which may be binary.
Json machine_code_to_json(const MachineCode& code);

Json machine_to_json(const Machine& machine);
Json instruction_to_json(const Instruction& row, bool with_fragments);

}  // namespace warpglass
