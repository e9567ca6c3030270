// Facts about ASCII and UTF-8, and a hash of text. Unlike <ctype.h>, they ignore the locale.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

static inline char ascii_lower(char byte) {
    return byte >= 'A' && byte <= 'Z' ? (char)(byte - 'A' + 'a') : byte;
}

static inline char ascii_upper(char byte) {
    return byte >= 'a' && byte <= 'z' ? (char)(byte - 'a' + 'A') : byte;
}

// For words of a few letters, this is quicker than a call of strcmp.
static inline bool words_equal(const char *a, const char *b) {
    for (; *a == *b; a++, b++) {
        if (*a == '\0') {
            return true;
        }
    }
    return false;
}

// Whether the byte is the second or a later one of a character.
static inline bool utf8_is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

// The 64-bit FNV-1a hash.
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
