// A device function whose body is one `asm` statement. It numbers the operands and wraps long lists.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpglass::emit {

class InlinePtx {
public:
    void parameter(std::string declaration) { parameters_.push_back(std::move(declaration)); }

    // These return the operand as the PTX names it. A constraint that starts with `+` or `=` is an output's,
    // and outputs come first.
    std::string operand(std::string_view constraint, std::string_view value);
    std::string vector(std::string_view constraint, std::string_view array, int count);

    // `before` is PTX that declares a register; the whole is then put in a scope of its own.
    std::string function(std::string_view name, std::string_view opcode,
                         const std::vector<std::string>& operands, bool touches_memory,
                         std::string_view before = {}) const;

private:
    std::vector<std::string> parameters_;
    std::vector<std::string> outputs_;
    std::vector<std::string> inputs_;
};

}  // namespace warpglass::emit
