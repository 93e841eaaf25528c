// What there is to say about a buffer, an access or an element, in words.
#pragma once

#include <string>
#include <vector>

#include "core/inspect/buffer_picture.h"

namespace warpglass {

std::string shape_text(const Shape& shape);                     // "128 × 64"
std::string box_text(const std::string& name, const Box& box);  // "a[3, 0:64]"
std::string element_text(const BufferView& view, int64_t element);

// "0–3, 64–67". A long list ends in an ellipsis.
std::string threads_text(std::vector<int> threads);

Message scope_label(const BufferEntry& entry);
Message colouring_label(Colouring colouring);
Message colouring_label(const BufferView& view,
                        Colouring colouring);  // in tensor memory's words, if it is there

// Where it lives and how much room it takes.
Message describe(const BufferView& view);

Message access_label(const AccessView& access);  // "line 9: write"

// Its width, then its bank conflicts or sector efficiency, and what the trace leaves out.
Message cost_of(const BufferView& view, const AccessView& access);

// That, and its contested bytes.
Message describe(const BufferView& view, const AccessView& access);

// An element's register and bits, or its byte and bank.
Message place_of(const BufferView& view, int64_t element);

// Who holds the element, or touches it in this access.
Message holders_of(const BufferView& view, int64_t element, size_t access);

// All of the above for one element, a line each, with the dense columns of sparse metadata.
std::vector<Message> element_facts(const BufferView& view, int64_t element, size_t access);

}  // namespace warpglass
