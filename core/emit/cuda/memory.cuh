// Addresses, and values narrower than a byte.

// @part TensorMap
struct alignas(64) TensorMap { u64 opaque[16]; };  // CUtensorMap

// @part shared_address
DEVICE unsigned shared_address(const void* pointer) {
    return (unsigned)__cvta_generic_to_shared(pointer);
}

// @part as_words
DEVICE unsigned* as_words(void* registers) {
    return (unsigned*)registers;
}

// @part get_packed
// Values narrower than a byte are packed lowest bits first.
template <int bits, typename Index>
DEVICE unsigned get_packed(const u8* bytes, Index index) {
    return bytes[index / (8 / bits)] >> (index & (8 / bits - 1)) * bits & ((1u << bits) - 1);
}

// @part get_packed_atomically
// A relaxed load: other threads may be storing the other values of the byte.
template <int bits, typename Index>
DEVICE unsigned get_packed_atomically(const volatile u8* bytes, Index index) {
    return bytes[index / (8 / bits)] >> (index & (8 / bits - 1)) * bits & ((1u << bits) - 1);
}

// @part set_packed
// Rewrites the whole byte, so no other thread may write to it meanwhile.
template <int bits, typename Index>
DEVICE void set_packed(u8* bytes, Index index, unsigned value) {
    const int shift = (index & (8 / bits - 1)) * bits;
    const unsigned mask = ((1u << bits) - 1) << shift;
    u8& byte = bytes[index / (8 / bits)];
    byte = (byte & ~mask) | (value << shift & mask);
}

// @part set_packed_atomically
// Leaves the other values of the word to other threads.
template <int bits, typename Index>
DEVICE void set_packed_atomically(u8* bytes, Index index, unsigned value) {
    const int shift = (index & (32 / bits - 1)) * bits;
    const unsigned mask = ((1u << bits) - 1) << shift;
    unsigned* word = (unsigned*)bytes + index / (32 / bits);
    asm volatile("red.and.b32 [%0], %1;" ::"l"(word), "r"(~mask | value << shift) : "memory");
    asm volatile("red.or.b32 [%0], %1;" ::"l"(word), "r"(mask & value << shift) : "memory");
}

// @part store_8
// As an assignment, a wide store may be cut into words and not be put together again.
DEVICE void store_8(void* to, const void* from) {
    const uint2 words = *(const uint2*)from;
    asm volatile("st.global.v2.b32 [%0], {%1, %2};" ::"l"(to), "r"(words.x), "r"(words.y) : "memory");
}

// @part store_16
// As an assignment, a wide store may be cut into words and not be put together again.
DEVICE void store_16(void* to, const void* from) {
    const uint4 words = *(const uint4*)from;
    asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};"
                 ::"l"(to), "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w) : "memory");
}
