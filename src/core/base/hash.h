// The 64-bit FNV-1a hash of text.
#pragma once

#include <stdint.h>

#define HASH_START UINT64_C(0xCBF29CE484222325)

static inline uint64_t hash_add_byte(uint64_t hash, char byte) {
    return (hash ^ (unsigned char)byte) * UINT64_C(0x100000001B3);
}

static inline uint64_t hash_text(const char *text) {
    uint64_t hash = HASH_START;
    for (; *text; text++) {
        hash = hash_add_byte(hash, *text);
    }
    return hash;
}
