// The tile IR being built: the program, the kernel that is open, and its open blocks.
#pragma once

#include <map>
#include <set>

#include "core/eval/interpreter.h"

namespace warpglass::eval {

enum class Construct : uint8_t { kernel, role, branch, loop, parallel };

// A global tensor whose elements are stored in another order than they are indexed in.
struct Remapping {
    BufferRef physical;
    Value forward;
};

// A parameter of the kernel function that is bound at launch.
struct LaunchArgument {
    std::string name;
    std::optional<Value> passed;  // by the file's own call
    std::optional<Value> fallback;
    BufferRef tensor;  // one of these two, once its annotation has been evaluated
    Var scalar;
    bool is_pointer = false;  // T.make_tensor or T.match_buffer gives it its tensor
    std::vector<Expr> shape;  // of the tensor, as declared
};

class Builder {
public:
    explicit Builder(Interpreter& in) : in_(in) {}

    bool tracing = false;  // a kernel function is running
    int exits = 0;         // by `break` and `continue`, so far
    bool fast_math = false;
    bool tilelang_specialises = true;  // its pass_configs let TileLang add a producer
    std::vector<LaunchArgument> arguments;
    tile::Program program;  // as yet without the arguments
    tile::Kernel kernel;    // while in_kernel()
    std::array<int, 3> thread_extents{1, 1, 1};
    std::array<int, 3> cluster_extents{1, 1, 1};
    std::map<const Buffer*, tile::ReduceOp> reducers;
    std::map<const Buffer*, Remapping> remappings;
    BufferRef random_state;
    Value combiner;                   // of the enclosing T.attr
    tile::If* open_branch = nullptr;  // of the T.If directly around

    bool in_kernel() const { return !blocks_.empty(); }
    void require_kernel(std::string_view operation) const;

    // Blocks are numbered as they open. Block 0 is the host, which is always open.
    int block() const { return blocks_.empty() ? 0 : blocks_.back().number; }
    bool is_open(int block) const;
    bool is_conditional_since(int block) const;
    int control() const;  // the innermost open branch or loop, or 0
    int next_block() const { return blocks_opened_ + 1; }

    // Whether a loop that opened after the block `since` holds the block `inner`, and is still open.
    bool repeats(int inner, int since) const;
    std::vector<Expr> conditions() const;  // that hold here
    bool in_parallel() const;
    bool in_role() const;
    std::optional<Construct> innermost_loop() const;

    // The statements that `fill` emits. They run where `condition` holds. A `while` loop repeats its test
    // too, which is the blocks from `head` on.
    tile::Block capture(Construct construct, const std::function<void()>& fill, Expr condition = {},
                        int head = 0);

    // Refuses a statement that uses a value or a buffer whose block has ended.
    void emit(tile::Node node, std::string_view operation = {});
    void append(tile::Block statements);

    // It lives until the open block ends.
    std::shared_ptr<Variable> declare(Variable variable);
    Expr let(const std::string& name, const Expr& value);
    std::shared_ptr<Buffer> allocate(Buffer buffer);
    std::string unique_name(const std::string& name);
    BufferRef scratch(const std::string& name, DType dtype, Scope scope, const Shape& shape);

    // 0 to 2 for x to z.
    Expr thread_axis(size_t axis) const;

private:
    struct OpenBlock {
        int number = 0;
        Construct construct = Construct::kernel;
        Expr condition;
        int first = 0;  // of the blocks that belong to it
        tile::Block statements;
        std::vector<Var> variables;
    };

    bool any_since(int block, Construct least) const;
    void check_lifetimes(const tile::Statement& statement) const;

    Interpreter& in_;
    std::vector<OpenBlock> blocks_;
    int blocks_opened_ = 0;
    std::map<std::string, int> buffer_names_;
    std::set<Var> ended_variables_;
    std::set<BufferRef> ended_buffers_;
};

}  // namespace warpglass::eval
