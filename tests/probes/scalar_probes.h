// Probes of the emitter's arithmetic: every operation on a dtype, and every cast from it.
#pragma once

#include "core/atlas/probe.h"

namespace warpglass::probes {

struct ScalarProbe {
    Var a;
    Var b;
    std::vector<Expr> cases;  // of a and b
    Probe probe;              // its tensors are a, b, and the result (case, operand pair) as Bits
};

ScalarProbe scalar_probe(DType dtype);

// One line for each case in which the result is not what arithmetic.h defines.
std::vector<std::string> wrong_cases(const ScalarProbe& scalar, const Tensor& result);

}  // namespace warpglass::probes
