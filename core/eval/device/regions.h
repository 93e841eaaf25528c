// The operands of tile operations, and the operations that go element by element over them.
#pragma once

#include "core/eval/builtin.h"
#include "core/ir/tile.h"

namespace warpglass::eval {

struct Operand {
    Value value;
    Span span;
};

Operand operand_of(Call& call, std::string_view name);

// Of a buffer, a slice or an element.
RegionValue region_value(Interpreter& in, const Operand& operand);

// Its extents must be known at compile time, and on chip it must not provably overrun its buffer.
tile::Region fixed_region(Interpreter& in, const Operand& operand);

// "(64, 32)"
std::string shape_text(const Shape& shape);
std::string shape_text(const std::vector<Expr>& shape);

Expr is_within(const Expr& index, const Expr& extent);

// The regions of a copy, after T.copy's rules: their extents agree once those of 1 are dropped.
std::pair<RegionValue, RegionValue> pair_regions(Interpreter& in, const Operand& source,
                                                 const Operand& target);

// The element of a region at a position along its axes that are not 1.
std::vector<Expr> indices_in(const RegionValue& region, const std::vector<Expr>& position);

// Outside the buffer these give the safe value, and do nothing, in every scope.
Expr guarded_load(Interpreter& in, const BufferRef& buffer, const std::vector<Expr>& indices);
void guarded_access(Interpreter& in, const BufferRef& buffer, const std::vector<Expr>& indices,
                    const std::function<void(const Expr& element)>& emit);

// Visits each position of the region: spread over the threads, or by each thread where the data is its own.
void for_each_position(Interpreter& in, const RegionValue& region, bool per_thread,
                       std::string_view operation,
                       const std::function<void(const std::vector<Expr>& position)>& visit);

void emit_copy(Interpreter& in, const Operand& source, const Operand& target, std::string_view operation,
               const std::optional<tile::BarrierSlot>& barrier = {});
void emit_fill(Interpreter& in, const Operand& target, const Value& value, std::string_view operation);

}  // namespace warpglass::eval
