#include "core/eval/device/rebinding.h"

#include <algorithm>

#include "core/eval/conversions.h"
#include "core/eval/device/builder.h"
#include "core/eval/device/vectors.h"

namespace warpglass::eval {
namespace {

bool is_scalar(const Value& value) {
    return value.is_number() || value.kind == Kind::symbolic;
}

Message remedy(const std::string& name, const Value& value) {
    return is_scalar(value)
               ? say("Make it a variable first, with `{0} = T.alloc_var(dtype, init)`, or give this value a "
                     "name "
                     "of its own.",
                     name)
               : say("Repeat the code for each choice, or use one buffer with an axis for the choice.");
}

bool is_uncertain(const Builder& builder, const Binding& binding) {
    return binding.replaced_on_line != 0 && !builder.is_open(binding.control);
}

}  // namespace

void note_use(Interpreter& in, const std::string& name, Binding& binding) {
    const Builder& builder = *in.builder;
    if ((binding.value.kind == Kind::symbolic || is_vector(binding.value)) &&
        !builder.is_open(binding.block)) {
        in.fail(say(
            "`{0}` was given its value inside a loop or a branch that has ended, and such a value does not "
            "outlive its block. Make it a variable first, with `{0} = T.alloc_var(dtype)`.",
            name));
    }
    if (is_uncertain(builder, binding)) {
        in.fail(Code::unsupported, say("What `{0}` is here depends on whether line {1} ran, which only the "
                                       "device knows, but a Python "
                                       "name is bound at compile time. {2}",
                                       name, binding.replaced_on_line, remedy(name, binding.value)));
    }
    if (!builder.is_open(binding.control)) {
        binding.control = 0;
        binding.last_use = 0;
    }
    binding.last_use = std::max(binding.last_use, builder.block());
}

Binding rebound(Interpreter& in, const std::string& name, const Binding* old, const Value& value) {
    const Builder& builder = *in.builder;
    Binding binding{
        .value = value, .block = builder.block(), .control = builder.control(), .exits = builder.exits};
    if (old == nullptr || binding.control == 0) {
        return binding;
    }
    const bool is_carried = builder.is_open(old->control) && builder.repeats(old->last_use, old->control);
    if (old->value.kind == value.kind && !is_uncertain(builder, *old) && equals(old->value, value, in.span)) {
        if (builder.is_open(old->block) &&
            (is_carried || old->replaced_on_line != 0 || old->control == binding.control)) {
            binding = *old;
            binding.value = value;
        } else if (builder.is_open(old->block)) {
            binding.block = old->block;
            binding.is_restated = true;
        }
        return binding;
    }
    // A number that hides a buffer cannot be meant for the next iteration, which would index it.
    const bool hides_buffer =
        is_scalar(value) && (old->value.kind == Kind::buffer || old->value.kind == Kind::region);
    if (is_carried && !hides_buffer) {
        in.fail(Code::unsupported, say("The loop has already used `{0}`, and would start again from the old "
                                       "value in each iteration: a "
                                       "Python name is bound at compile time. {1}",
                                       name, remedy(name, value)));
    }
    const bool replaces = old->control != binding.control || old->replaced_on_line != 0 || old->is_restated ||
                          old->exits != binding.exits;
    binding.replaced_on_line = replaces ? in.statement.line : 0;
    return binding;
}

void require_removable(const Interpreter& in, const std::string& name, const Binding& binding) {
    if (in.builder->control() > binding.control) {
        in.fail(Code::unsupported,
                say("This deletes `{0}` at compile time, whatever the device's loop or branch "
                    "around it does. Use another name for the new value.",
                    name));
    }
}

void require_changeable(const Interpreter& in, const Value& container) {
    const auto* sequence = container.as<Sequence>();
    const auto* dict = container.as<Dict>();
    const int made_in = sequence != nullptr ? sequence->control
                        : dict != nullptr   ? dict->control
                                            : container.as<Record>()->control;
    if (in.builder->control() > made_in) {
        in.fail(Code::unsupported, say("This changes a Python object once, at compile time, whatever the "
                                       "device's loop or branch around "
                                       "it does. Keep the values in `T.alloc_var` or `T.alloc_local`."));
    }
}

}  // namespace warpglass::eval
