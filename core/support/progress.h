// How long work tells of its progress, and learns that it is no longer wanted.
#pragma once

#include <exception>
#include <functional>

#include "core/support/message.h"

namespace warpglass {

class Cancelled : public std::exception {};

// Both functions may be empty, and may be called from any thread.
struct Progress {
    std::function<bool()> cancelled;
    std::function<void(const Message& activity, double fraction)> advanced;

    void stop_if_cancelled() const {
        if (cancelled && cancelled()) {
            throw Cancelled();
        }
    }
};

}  // namespace warpglass
