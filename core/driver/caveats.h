// The sentences that mark a target or an instruction as never run on hardware.
#pragma once

#include <optional>

#include "core/isa/catalogue.h"
#include "core/lower/decisions.h"

namespace warpglass {

std::optional<Message> hardware_caveat(Arch arch);
std::optional<Message> hardware_caveat(const Instruction& row);
std::optional<Message> hardware_caveat(const PathStep& step);

}  // namespace warpglass
