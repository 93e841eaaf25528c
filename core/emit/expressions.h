// Expressions and addresses as C. Each operation computes what arithmetic.h defines; where the operands'
// bounds show that C's own operator does, that is printed.
#pragma once

#include <unordered_set>

#include "core/emit/names.h"
#include "core/emit/values.h"
#include "core/ir/atomic_loads.h"
#include "core/ir/thread.h"

namespace warpglass::emit {

// All that one kernel's printers share.
class Expressions {
public:
    explicit Expressions(Prelude& prelude) : prelude(prelude), values(prelude), names(prelude) {}

    Code print(const Expr& expr);

    // The buffer as an array of its element_type.
    Code array(const BufferRef& buffer);

    // The array that holds the element, and its index there. They differ from the address's own behind a
    // pointer.
    std::pair<Code, Expr> place(const thread::Address& address);

    // The byte that holds the element.
    Code pointer(const thread::Address& address);

    // `index / divisor`, for an index that is a multiple of it or is to be rounded down.
    Code scaled_down(const Expr& index, int divisor);

    void note_write(const BufferRef& buffer) { written_.insert(storage_of(buffer).get()); }
    bool is_written(const BufferRef& buffer) const { return written_.contains(buffer.get()); }

    Prelude& prelude;
    Values values;
    Names names;
    thread::AtomicLoads atomic_loads;
    std::vector<Var> scalars;  // the kernel's, which a variant puts in place of the program's

private:
    Code load(const ExprNode& node);
    Code operation(const ExprNode& node);
    Code computed(const Expr& expr);
    Code rounded_once(const ExprNode& node);
    Code float_operation(const ExprNode& node);
    Code integer_operation(const ExprNode& node);
    Code modular(const ExprNode& node);
    Code division(const ExprNode& node);
    Code shift(const ExprNode& node);
    Code bit_count(const ExprNode& node);
    Code generic(std::string_view function, const ExprNode& node);

    std::unordered_set<const Buffer*> written_;
};

}  // namespace warpglass::emit
