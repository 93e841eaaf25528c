// A visitor for std::variant, made of lambdas.
#pragma once

namespace warpglass {

template <typename... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};

template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace warpglass
