// A kernel's text while a seeded generator writes it.
#pragma once

#include <initializer_list>
#include <random>
#include <string>

namespace warpglass {

class KernelText {
public:
    explicit KernelText(uint32_t seed) : random_(seed) {}

    int below(int count) { return static_cast<int>(random_() % count); }
    bool one_in(int count) { return below(count) == 0; }

    template <typename Value>
    Value pick(std::initializer_list<Value> values) {
        return values.begin()[below(static_cast<int>(values.size()))];
    }

    void line(int depth, const std::string& code) {
        text += std::string(4 * static_cast<size_t>(depth), ' ') + code + "\n";
    }

    std::string text = "import tilelang.language as T\n";

private:
    std::mt19937 random_;
};

}  // namespace warpglass
