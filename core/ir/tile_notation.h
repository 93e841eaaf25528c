// Each form of tile IR is described once, as a series of calls on a Notation. One that writes prints the
// values that it is shown, and one that reads fills them in, so the printer and the parser cannot drift
// apart.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/ir/tile.h"

namespace warpglass::tile {

class Notation {
public:
    using Form = std::function<void()>;

    Notation() = default;
    Notation(const Notation&) = delete;
    Notation(Notation&&) = delete;
    Notation& operator=(const Notation&) = delete;
    Notation& operator=(Notation&&) = delete;
    virtual ~Notation() = default;

    virtual bool reads() const = 0;

    // Writes the words if `is_there`, or reads them if they come next. Returns whether they are there.
    virtual bool maybe(bool is_there, std::string_view words) = 0;

    // The same for a whole line, with what is indented under it.
    virtual bool line(bool is_there, const Form& form) = 0;

    // Ends a heading, and goes through the lines under it. Unless it `shares_names`, those bound there end
    // with it.
    virtual void indented(const Form& lines, bool shares_names) = 0;

    virtual void require(bool holds, std::string_view expected) = 0;
    virtual void place(Span& span) = 0;
    virtual void number(int64_t& value) = 0;
    virtual void name(std::string& word) = 0;
    virtual void until(std::string& text, std::string_view stops) = 0;
    virtual void expr(Expr& value, std::optional<DType> dtype) = 0;
    virtual void buffer(BufferRef& used) = 0;

    // A reader makes it, and knows it by its name from here on.
    virtual void bind(Var& variable, Variable fields) = 0;
    virtual void bind(BufferRef& buffer, Buffer fields) = 0;

    // Words and values in turn.
    template <typename... Parts>
    void operator()(Parts&&... parts) {
        (part(parts), ...);
    }

    // Left out where the value is the usual one.
    template <typename Value>
    void option(std::string_view opening, Value& value, const std::type_identity_t<Value>& usual = {}) {
        if (maybe(value != usual, opening)) {
            part(value);
        } else {
            value = usual;
        }
    }

    template <typename Value>
    void option(std::string_view opening, std::optional<Value>& value) {
        if (maybe(value.has_value(), opening)) {
            part(value ? *value : value.emplace());
        }
    }

    void flag(std::string_view words, bool& value, bool usual = false) {
        value = maybe(value != usual, words) != usual;
    }

    // An empty name goes last, since it always matches.
    template <typename Enum, typename Names>
    void choice(Enum& value, const Names& names) {
        size_t at = 0;
        while (at < std::size(names) && !maybe(at == static_cast<size_t>(value), names[at])) {
            ++at;
        }
        require(at < std::size(names), names[0]);
        value = static_cast<Enum>(at);
    }

    // With commas between them, and `closing` after them.
    template <typename Item, typename Each>
    void list(std::vector<Item>& items, std::string_view closing, const Each& each) {
        for (size_t at = 0; !maybe(at == items.size(), closing); ++at) {
            part(at == 0 ? "" : ", ");
            each(at == items.size() ? items.emplace_back() : items[at]);
        }
    }

    template <typename Item>
    void list(std::vector<Item>& items, std::string_view closing) {
        list(items, closing, [&](Item& item) { part(item); });
    }

    // One on each line.
    template <typename Item, typename Each>
    void lines(std::vector<Item>& items, const Each& each) {
        for (size_t at = 0;; ++at) {
            Item item = at < items.size() ? items[at] : Item{};
            if (!line(at < items.size(), [&] { each(item); })) {
                return;
            }
            if (at == items.size()) {
                items.push_back(std::move(item));
            }
        }
    }

private:
    void part(const char* words) { require(maybe(true, words), words); }
    void part(int64_t& value) { number(value); }
    void part(int& value);
    void part(std::string& word) { name(word); }
    void part(DType& dtype);
    void part(Expr& value) { expr(value, std::nullopt); }
    void part(BufferRef& used) { buffer(used); }
    void part(Region& region);
    void part(BarrierSlot& slot);
    void part(ThreadRange& threads);
    void part(Digit& digit);
};

void describe(Notation& io, Program& program);
void describe(Notation& io, Kernel& kernel, Block& block);

// With where it is kept, if there is a kernel.
void describe(Notation& io, Kernel* kernel, BufferRef& buffer);

std::string ring_name(const Kernel& kernel, size_t ring);

}  // namespace warpglass::tile
