// The sign that stands for a host's state, wherever it is shown.
#pragma once

#include "views/hosts/host_probe.h"
#include "views/theme/icons.h"

namespace warpglass::views {

inline QIcon iconOf(const HostState& state) {
    if (state.link == HostState::Link::Failed) {
        return icon("error", Token::Error);
    }
    if (state.link == HostState::Link::Connected && state.machine.gpu) {
        return state.machine.nvrtc.missing ? icon("warning", Token::Warning) : icon("chip", Token::Success);
    }
    return icon(state.launcher.empty() ? "chip" : "host");
}

}  // namespace warpglass::views
