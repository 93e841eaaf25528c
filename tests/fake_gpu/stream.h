// The stand-in GPU's one stream. Its memory is the host's, and its clock moves only when work runs.
#pragma once

#include <cuda.h>

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace fake_gpu {

using Work = std::function<void()>;

struct Stream {
    CUresult state = CUDA_SUCCESS;  // a fault and a hang both last
    double milliseconds = 0;
    std::vector<Work>* captured = nullptr;

    void submit(Work work) const {
        if (captured != nullptr) {
            captured->push_back(std::move(work));
        } else if (state == CUDA_SUCCESS) {
            work();
        }
    }
};

Stream& stream();

struct Function {
    std::string name;
    bool from_ptx = false;
    int shared_limit_bytes = 48 << 10;
};

struct Launch {
    Function function;
    std::array<unsigned, 3> grid{};
    unsigned threads = 0;
    unsigned shared_bytes = 0;
    bool overlaps = false;
    unsigned cluster_blocks = 1;
};

// What a kernel does is chosen by its name. The arguments are read at once, as the driver reads them.
Work work_of(const Launch& launch, void** arguments);

}  // namespace fake_gpu
