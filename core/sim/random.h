// Seeded random numbers (SplitMix64). Unlike the standard distributions, they are the same with every
// library.
#pragma once

#include <cstdint>
#include <string_view>

namespace warpglass {

class Random {
public:
    // Each name has a stream of its own, so that adding a tensor leaves the others' values as they were.
    Random(uint64_t seed, std::string_view name) : state_(seed) {
        for (const char letter : name) {
            state_ = next() ^ static_cast<uint8_t>(letter);
        }
    }

    uint64_t next() {
        uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
        return mixed ^ (mixed >> 31);
    }

    int64_t below(int64_t limit) { return static_cast<int64_t>(next() % static_cast<uint64_t>(limit)); }

private:
    uint64_t state_;
};

}  // namespace warpglass
