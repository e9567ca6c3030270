// Four floats at a time, in the compiler's own vector types, which serve SSE2 and NEON alike.
#pragma once

#include "core/body/proxy.h"

#include <string.h>

enum { LANES = 4 };

typedef float Floats __attribute__((vector_size(16)));
typedef int32_t Masks __attribute__((vector_size(16))); // -1 for true, 0 for false

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (Masks){__VA_ARGS__})
#endif

#define RARELY(condition) __builtin_expect(condition, 0)

typedef struct {
    Floats column[LANES];
} Columns;

static inline Floats lanes_load(const void *four_floats) {
    Floats loaded;
    memcpy(&loaded, four_floats, sizeof loaded);
    return loaded;
}

// From four records of four floats to one vector for each field.
static inline Columns lanes_transpose(Floats a, Floats b, Floats c, Floats d) {
    Floats front_ab = SHUFFLE(a, b, 0, 4, 1, 5);
    Floats front_cd = SHUFFLE(c, d, 0, 4, 1, 5);
    Floats back_ab = SHUFFLE(a, b, 2, 6, 3, 7);
    Floats back_cd = SHUFFLE(c, d, 2, 6, 3, 7);
    return (Columns){
        {SHUFFLE(front_ab, front_cd, 0, 1, 4, 5), SHUFFLE(front_ab, front_cd, 2, 3, 6, 7),
         SHUFFLE(back_ab, back_cd, 0, 1, 4, 5), SHUFFLE(back_ab, back_cd, 2, 3, 6, 7)}};
}

static inline Floats lanes_absolute(Floats values) {
    return (Floats)((Masks)values & INT32_MAX);
}

static inline Floats lanes_select(Masks which, Floats if_true, Floats if_false) {
    return (Floats)(((Masks)if_true & which) | ((Masks)if_false & ~which));
}

static inline Floats lanes_nearest_whole(Floats values) {
    Floats shifted = values + 0x1.8p23F;
    return shifted - 0x1.8p23F;
}

// A Space in floats.
typedef struct {
    float width;
    float height;
    float inverse_width;
    float inverse_height;
} Seams;

static inline Seams seams_from(const Space *space) {
    return (Seams){(float)space->size.x, (float)space->size.y, (float)space->inverse.x,
                   (float)space->inverse.y};
}

typedef struct {
    Floats x;
    Floats y;
} Offsets;

static inline Offsets lanes_shortest(Seams seams, Floats x, Floats y) {
    return (Offsets){x - seams.width * lanes_nearest_whole(x * seams.inverse_width),
                     y - seams.height * lanes_nearest_whole(y * seams.inverse_height)};
}

static inline Masks lanes_within(Offsets offsets, Floats distance) {
    return offsets.x * offsets.x + offsets.y * offsets.y <= distance * distance;
}

// Verdicts are gathered for a batch of pairs before any pair is kept. Stores whose addresses hang
// on a long calculation would hold up the loads of the next.
enum { VERDICTS = 256 };

typedef union {
    Masks fours[VERDICTS / LANES];
    int32_t each[VERDICTS];
} Verdicts;

// Appends the pairs whose verdict is true, without a branch, and returns the new end.
static inline SlotPair *verdicts_keep(SlotPair *end, const SlotPair *pairs,
                                      const Verdicts *verdicts, size_t count) {
#pragma GCC unroll 4
    for (size_t place = 0; place < count; place++) {
        *end = pairs[place];
        end -= verdicts->each[place];
    }
    return end;
}

// Repeats the last pair up to a multiple of four, past the list's count but within its capacity.
static inline void lanes_pad(SlotPair *pairs, size_t count) {
    for (size_t place = count; place % LANES != 0; place++) {
        pairs[place] = pairs[count - 1];
    }
}
