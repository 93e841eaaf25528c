// The readers of untrusted bytes, each as a function that takes anything. A refusal is fine. A crash, another
// exception, or a result that breaks what its header promises is a fault, and escapes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpglass::fuzz {

struct Target {
    bool (*read)(std::string_view bytes);  // whether the bytes were accepted
    std::vector<std::string> (*seeds)();   // accepted inputs, for mutations to start from
};

extern const Target parser;
extern const Target npy;
extern const Target protocol;

}  // namespace warpglass::fuzz
