#include "core/device/service/device_memory.h"

#include <algorithm>
#include <exception>

namespace warpglass {
namespace {

using cuda::check;
using cuda::driver;

constexpr size_t guard_bytes = 4096;
// As a float of any width it is a NaN or huge, so that a stray read spoils the result too.
constexpr uint8_t guard_value = 0xFE;

}  // namespace

Release on_release(std::function<void()> give_back) {
    return {nullptr, [give_back = std::move(give_back)](void*) {
                if (std::uncaught_exceptions() == 0) {
                    give_back();
                }
            }};
}

DeviceBuffer::DeviceBuffer(size_t bytes) : bytes_(bytes) {
    cuda::stream();
    cuda::DevicePointer start = 0;
    check(driver().allocate(&start, bytes + (2 * guard_bytes)), "cuMemAlloc");
    release_ = on_release([start] { driver().release(start); });
    address_ = start + guard_bytes;
    check(driver().fill(start, guard_value, bytes + (2 * guard_bytes)), "cuMemsetD8");
}

cuda::DevicePointer DeviceBuffer::pointers(int64_t pitch) const {
    if (!pointers_) {
        Tensor table = zeros(DType::uint64, {ceil_div(static_cast<int64_t>(bytes_), pitch)});
        for (int64_t entry = 0; entry < table.shape[0]; ++entry) {
            store_element(table.bytes.data(), table.dtype, entry, address_ + (entry * pitch));
        }
        pointers_ = std::make_shared<DeviceBuffer>(table.bytes.size());
        pointers_->upload(table);
    }
    return pointers_->address();
}

void DeviceBuffer::upload(const Tensor& tensor) const {
    if (bytes_ > 0) {
        check(driver().upload(address_, tensor.bytes.data(), bytes_), "cuMemcpyHtoD");
    }
}

void DeviceBuffer::download(Tensor& tensor) const {
    tensor.bytes.resize(bytes_);
    if (bytes_ > 0) {
        check(driver().download(tensor.bytes.data(), address_, bytes_), "cuMemcpyDtoH");
    }
}

void DeviceBuffer::enqueue_copy_from(const DeviceBuffer& other) const {
    if (bytes_ > 0) {
        check(driver().copy(address_, other.address_, bytes_, cuda::stream()), "cuMemcpyDtoDAsync");
    }
}

bool DeviceBuffer::guards_intact() const {
    std::vector<uint8_t> guards(2 * guard_bytes);
    check(driver().download(guards.data(), address_ - guard_bytes, guard_bytes), "cuMemcpyDtoH");
    check(driver().download(&guards[guard_bytes], address_ + bytes_, guard_bytes), "cuMemcpyDtoH");
    return guards == std::vector<uint8_t>(guards.size(), guard_value);
}

DeviceTensors allocate_like(const std::vector<Tensor>& tensors) {
    DeviceTensors buffers;
    for (const Tensor& tensor : tensors) {
        buffers.emplace_back(tensor.bytes.size());
    }
    return buffers;
}

void upload(const DeviceTensors& buffers, const std::vector<Tensor>& tensors) {
    for (size_t index = 0; index < buffers.size(); ++index) {
        buffers[index].upload(tensors[index]);
    }
}

void download(const DeviceTensors& buffers, std::vector<Tensor>& tensors) {
    for (size_t index = 0; index < buffers.size(); ++index) {
        buffers[index].download(tensors[index]);
    }
}

void enqueue_copy(const DeviceTensors& target, const DeviceTensors& source) {
    for (size_t index = 0; index < target.size(); ++index) {
        target[index].enqueue_copy_from(source[index]);
    }
}

bool same_bytes(const std::vector<Tensor>& left, const std::vector<Tensor>& right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                      [](const Tensor& one, const Tensor& other) { return one.bytes == other.bytes; });
}

}  // namespace warpglass
