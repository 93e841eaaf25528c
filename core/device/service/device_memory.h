// Tensors in the GPU's memory.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/device/service/driver.h"
#include "core/types/tensor.h"

namespace warpglass {

// Gives something back to the driver when its last copy goes. While an exception is leaving it does not: that
// call would wait for a kernel that hangs, and a worker ends after a failure anyway.
using Release = std::shared_ptr<void>;
Release on_release(std::function<void()> give_back);

// An allocation between two guard zones of a known byte.
class DeviceBuffer {
public:
    explicit DeviceBuffer(size_t bytes);

    cuda::DevicePointer address() const { return address_; }

    // Of a table of the addresses that lie this many bytes apart here. It is made at first use.
    cuda::DevicePointer pointers(int64_t pitch) const;

    void upload(const Tensor& tensor) const;
    void download(Tensor& tensor) const;
    void enqueue_copy_from(const DeviceBuffer& other) const;

    bool guards_intact() const;

private:
    size_t bytes_;
    cuda::DevicePointer address_ = 0;
    Release release_;
    mutable std::shared_ptr<DeviceBuffer> pointers_;
};

// One buffer for each of a job's tensors.
using DeviceTensors = std::vector<DeviceBuffer>;

DeviceTensors allocate_like(const std::vector<Tensor>& tensors);
void upload(const DeviceTensors& buffers, const std::vector<Tensor>& tensors);
void download(const DeviceTensors& buffers, std::vector<Tensor>& tensors);
void enqueue_copy(const DeviceTensors& target, const DeviceTensors& source);

bool same_bytes(const std::vector<Tensor>& left, const std::vector<Tensor>& right);

}  // namespace warpglass
