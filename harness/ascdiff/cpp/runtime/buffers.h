// What the runtime knows of Python's buffers, for the accesses that it checks itself.
#pragma once

#include <string.h>

#include "runtime.h"

namespace ascdiff {

// As in kernels_py.core.memory, kernels_py.core.validity and kernels_py.core.chips.
enum Space { kLocal, kGlobal, kReadOnly };
constexpr uint8_t kUndefined = 0, kDefined = 1;
constexpr uint64_t kCacheLine = 64;

// Up to 8 bytes as a number. A copy of a known size is one instruction.
inline uint64_t load(const void* from, uint64_t size)
{
    if (uint32_t word; size == 4) return memcpy(&word, from, 4), word;
    if (uint64_t word; size == 8) return memcpy(&word, from, 8), word;
    if (uint16_t word; size == 2) return memcpy(&word, from, 2), word;
    uint64_t word = 0;
    while (size--) word = word << 8 | static_cast<const uint8_t*>(from)[size];
    return word;
}

inline void store(void* to, uint64_t size, uint64_t word)
{
    if (size == 4) memcpy(to, &word, 4);
    else if (size == 8) memcpy(to, &word, 8);
    else if (size == 2) memcpy(to, &word, 2);
    else for (uint64_t i = 0; i < size; ++i) static_cast<uint8_t*>(to)[i] = word >> 8 * i;
}

constexpr uint64_t kEightDefined = 0x0101010101010101 * kDefined;

inline bool are_defined(const uint8_t* states, uint64_t size)
{
    for (; size > 8; states += 8, size -= 8) {
        if (load(states, 8) != kEightDefined) return false;
    }
    return load(states, size) == kEightDefined >> (64 - 8 * size);
}

inline void define(uint8_t* states, uint64_t size)
{
    if (size <= 8) store(states, size, kEightDefined);
    else memset(states, kDefined, size);
}

inline bool is_in_a_memory(uint64_t address)
{
    return shared.memory.has(address) || Range{fibre->place.ub, uint64_t(shared.ub_bytes)}.has(address);
}

}  // namespace ascdiff
