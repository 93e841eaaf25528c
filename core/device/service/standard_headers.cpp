#include "core/device/service/standard_headers.h"

namespace warpglass {
namespace {

std::string from_libcudacxx(const std::string& name) {
    return "#pragma once\n#include <cuda/std/" + name + ">\nnamespace std { using namespace ::cuda::std; }\n";
}

}  // namespace

const std::map<std::string, std::string>& standard_headers() {
    static const auto all = [] {
        // NVRTC declares printf, assert, memcpy and the maths functions itself, and libcu++ the integers.
        const std::string maths = R"(#pragma once
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#endif
#ifndef NAN
#define NAN __int_as_float(0x7fffffff)
#endif
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LN2 0.6931471805599453
#define M_PI 3.141592653589793
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
)";
        const std::string floats = R"(#pragma once
#define FLT_EPSILON 0x1p-23f
#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define DBL_EPSILON 0x1p-52
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
)";
        std::map<std::string, std::string> texts{{"math.h", maths},
                                                 {"float.h", floats},
                                                 {"cfloat", "#include <float.h>\n"},
                                                 {"cmath", from_libcudacxx("cmath") + "#include <math.h>\n"}};
        for (const std::string name : {"assert", "stdio", "stdlib", "string"}) {
            texts[name + ".h"] = texts["c" + name] = "";
        }
        for (const std::string name : {"limits", "stddef", "stdint"}) {
            texts[name + ".h"] = texts["c" + name] = from_libcudacxx("c" + name);
        }
        for (const char* name : {"array", "limits", "tuple", "type_traits", "utility"}) {
            texts[name] = from_libcudacxx(name);
        }
        return texts;
    }();
    return all;
}

}  // namespace warpglass
