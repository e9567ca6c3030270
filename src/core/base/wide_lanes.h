// Vectors of WIDTH floats, which is 4, 8 or 16, for code that is compiled once for each width.
// Every operation rounds as its scalar counterpart does.
#pragma once

#include "core/base/simd.h"

#include <stdbool.h>
#include <stddef.h>

#ifndef WIDTH
#define WIDTH 4
#endif

typedef float Wide __attribute__((vector_size(4 * WIDTH)));
typedef int32_t WideMask __attribute__((vector_size(4 * WIDTH)));

typedef struct {
    Wide x;
    Wide y;
} WideVector;

// The four fields of WIDTH records.
typedef struct {
    Wide x;
    Wide y;
    Wide z;
    Wide w;
} WideRecords;

#ifdef __clang__
#define WIDE_SHUFFLE __builtin_shufflevector
#else
#define WIDE_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (WideMask){__VA_ARGS__})
#endif

// SHUFFLE_FOURS shuffles each group of four lanes as SHUFFLE would.
#define IN_GROUP(group, index) (4 * (group) + (index) % 4 + (index) / 4 * WIDTH)
#define GROUP(group, i, j, k, l)                                                                   \
    IN_GROUP(group, i), IN_GROUP(group, j), IN_GROUP(group, k), IN_GROUP(group, l)

#if WIDTH == 16
#define SHUFFLE_FOURS(a, b, ...)                                                                   \
    WIDE_SHUFFLE(a, b, GROUP(0, __VA_ARGS__), GROUP(1, __VA_ARGS__), GROUP(2, __VA_ARGS__),        \
                 GROUP(3, __VA_ARGS__))
#elif WIDTH == 8
#define SHUFFLE_FOURS(a, b, ...) WIDE_SHUFFLE(a, b, GROUP(0, __VA_ARGS__), GROUP(1, __VA_ARGS__))
#define X86(name) __builtin_ia32_##name##256
#ifdef __clang__
#define WIDE_JOIN(low, high) __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7)
#else
#define WIDE_JOIN(low, high) __builtin_ia32_vinsertf128_ps256(__builtin_ia32_ps256_ps(low), high, 1)
#endif
#else
#define SHUFFLE_FOURS SHUFFLE
#define X86(name) __builtin_ia32_##name
#endif

WIDE_INLINE Wide wide_all(float value) {
    return value - (Wide){0};
}

WIDE_INLINE WideMask wide_not(WideMask which) {
    return ~which;
}

WIDE_INLINE Wide wide_keep(WideMask which, Wide values) {
    return (Wide)(which & (WideMask)values);
}

WIDE_INLINE Wide wide_select(WideMask which, Wide if_true, Wide if_false) {
    return (Wide)((which & (WideMask)if_true) | (~which & (WideMask)if_false));
}

WIDE_INLINE Wide wide_absolute(Wide values) {
    return (Wide)((WideMask)values & INT32_MAX);
}

// Negates the values whose `signs` are negative.
WIDE_INLINE Wide wide_signed(Wide values, Wide signs) {
    return (Wide)((WideMask)values ^ ((WideMask)signs & INT32_MIN));
}

#if WIDTH == 16
#define wide_greater _mm512_max_ps
#define wide_lesser _mm512_min_ps
#define wide_sqrt _mm512_sqrt_ps
#define wide_bits(masks) ((unsigned)_mm512_movepi32_mask((__m512i)(masks)))
#elif defined __SSE__
#define wide_greater X86(maxps)
#define wide_lesser X86(minps)
#define wide_sqrt X86(sqrtps)
#define wide_bits(masks) ((unsigned)X86(movmskps)((Wide)(masks))) // one for each lane
#else
#define wide_greater lanes_greater
#define wide_lesser lanes_lesser
#define wide_sqrt lanes_root
#define wide_bits lanes_bits
#endif
#define wide_any(masks) (wide_bits(masks) != 0)

WIDE_INLINE Wide wide_nearest_whole(Wide values) {
    Wide shifted = values + 0x1.8p23F;
    return shifted - 0x1.8p23F;
}

WIDE_INLINE Wide wide_positive(Wide values) {
    return wide_greater(values, (Wide){0});
}

WIDE_INLINE Wide wide_within(Wide values, Wide limit) {
    return wide_lesser(wide_greater(values, -limit), limit);
}

WIDE_INLINE WideRecords wide_transpose(Wide a, Wide b, Wide c, Wide d) {
    Wide front_ab = SHUFFLE_FOURS(a, b, 0, 4, 1, 5);
    Wide front_cd = SHUFFLE_FOURS(c, d, 0, 4, 1, 5);
    Wide back_ab = SHUFFLE_FOURS(a, b, 2, 6, 3, 7);
    Wide back_cd = SHUFFLE_FOURS(c, d, 2, 6, 3, 7);
    return (WideRecords){SHUFFLE_FOURS(front_ab, front_cd, 0, 1, 4, 5),
                         SHUFFLE_FOURS(front_ab, front_cd, 2, 3, 6, 7),
                         SHUFFLE_FOURS(back_ab, back_cd, 0, 1, 4, 5),
                         SHUFFLE_FOURS(back_ab, back_cd, 2, 3, 6, 7)};
}

// A lane's record is `stride` bytes after the previous one's, or at `places[lane]` times that. If
// it `is_indirect`, it is `stride` bytes after the lane's own pointer.
typedef struct {
    char *first;
    size_t stride;
    const int32_t *places;
    char *const *pointers;
    bool is_indirect;
} RecordPlaces;

WIDE_INLINE char *record_of(RecordPlaces records, int lane) {
    return records.is_indirect
               ? records.pointers[lane] + records.stride
               : records.first +
                     records.stride * (uint32_t)(records.places ? records.places[lane] : lane);
}

WIDE_INLINE void store_four(RecordPlaces records, int lane, Floats values) {
    __builtin_memcpy(record_of(records, lane), &values, sizeof values);
}

// One vector holds the records of `lane` and of every fourth lane after it.
WIDE_INLINE Wide load_record(RecordPlaces records, int lane) {
    Floats first = lanes_load(record_of(records, lane));
#if WIDTH == 16
    Wide all = _mm512_castps128_ps512(first);
    all = _mm512_insertf32x4(all, lanes_load(record_of(records, lane + 4)), 1);
    all = _mm512_insertf32x4(all, lanes_load(record_of(records, lane + 8)), 2);
    return _mm512_insertf32x4(all, lanes_load(record_of(records, lane + 12)), 3);
#elif WIDTH == 8
    return WIDE_JOIN(first, lanes_load(record_of(records, lane + 4)));
#else
    return first;
#endif
}

WIDE_INLINE void store_record(RecordPlaces records, int lane, Wide values) {
#if WIDTH == 16
    store_four(records, lane, _mm512_castps512_ps128(values));
    store_four(records, lane + 4, _mm512_extractf32x4_ps(values, 1));
    store_four(records, lane + 8, _mm512_extractf32x4_ps(values, 2));
    store_four(records, lane + 12, _mm512_extractf32x4_ps(values, 3));
#else
    store_four(records, lane, (Floats){values[0], values[1], values[2], values[3]});
#endif
#if WIDTH == 8
    store_four(records, lane + 4, __builtin_ia32_vextractf128_ps256(values, 1));
#endif
}

WIDE_INLINE WideRecords load_records(RecordPlaces records) {
    return wide_transpose(load_record(records, 0), load_record(records, 1), load_record(records, 2),
                          load_record(records, 3));
}

WIDE_INLINE void store_records(RecordPlaces records, WideRecords fields) {
    WideRecords rows = wide_transpose(fields.x, fields.y, fields.z, fields.w);
    store_record(records, 0, rows.x);
    store_record(records, 1, rows.y);
    store_record(records, 2, rows.z);
    store_record(records, 3, rows.w);
}

WIDE_INLINE WideRecords wide_gather(Floats *records, const int32_t *places) {
    return load_records((RecordPlaces){(char *)records, sizeof *records, places, NULL, false});
}

WIDE_INLINE void wide_scatter(Floats *records, const int32_t *places, WideRecords fields) {
    store_records((RecordPlaces){(char *)records, sizeof *records, places, NULL, false}, fields);
}

// These read and write four floats, starting at a field, of each of WIDTH structs. The structs are
// at `places`, or consecutive, or where `pointers` lead.
#define WIDE_GATHER(structs, field, places)                                                        \
    load_records((RecordPlaces){(char *)&(structs)->field, sizeof *(structs), places, NULL, false})
#define WIDE_LOAD(structs, field) WIDE_GATHER(structs, field, NULL)
#define WIDE_FETCH(pointers, Type, field)                                                          \
    load_records((RecordPlaces){NULL, offsetof(Type, field), NULL, (char *const *)(pointers), true})
#define WIDE_STORE(structs, field, ...)                                                            \
    store_records((RecordPlaces){(char *)&(structs)->field, sizeof *(structs), NULL, NULL, false}, \
                  (WideRecords){__VA_ARGS__})
