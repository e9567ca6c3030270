// Tests bounding circles, and oriented bounding boxes by the separating axis test (SAT), for WIDTH
// pairs at a time. A source file defines WIDTH and FILTER, and includes this.
#pragma once

#include "core/broad_phase/pair_batch.h"
#include "core/broad_phase/pair_filter.h"

// Proxies, transposed so that each vector holds one field.
typedef struct {
    Wide x;
    Wide y;
    Wide angle;
    Wide radius;
} ProxyPoses;

typedef struct {
    Wide half_width;
    Wide half_height;
    Wide slop;
    Wide sure_depth;
} ProxyBoxes;

typedef struct {
    Wide cosine;
    Wide sine;
} Rotations;

typedef struct {
    int32_t a[WIDTH];
    int32_t b[WIDTH];
} WidePairs;

// The last pair fills the lanes that are left over.
WIDE_INLINE WidePairs load_pairs(const SlotPair *pairs, size_t count) {
    WidePairs loaded;
    SlotPair padded[WIDTH];
    if (RARELY(count < WIDTH)) {
        for (size_t lane = 0; lane < WIDTH; lane++) {
            padded[lane] = pairs[lane < count ? lane : count - 1];
        }
        pairs = padded;
    }
#pragma GCC unroll 16
    for (size_t lane = 0; lane < WIDTH; lane++) {
        loaded.a[lane] = (int32_t)pairs[lane].a;
        loaded.b[lane] = (int32_t)pairs[lane].b;
    }
    return loaded;
}

WIDE_INLINE ProxyPoses gather_poses(const Proxy *proxies, const int32_t *slots) {
    WideRecords fields = WIDE_GATHER(proxies, x, slots);
    return (ProxyPoses){fields.x, fields.y, fields.z, fields.w};
}

WIDE_INLINE ProxyBoxes gather_boxes(const Proxy *proxies, const int32_t *slots) {
    WideRecords fields = WIDE_GATHER(proxies, half_width, slots);
    return (ProxyBoxes){fields.x, fields.y, fields.z, fields.w};
}

WIDE_INLINE Wide roundings(const ProxyPoses *a, const ProxyPoses *b) {
    return PROXY_ROUNDING *
           (wide_absolute(a->x) + wide_absolute(a->y) + wide_absolute(b->x) + wide_absolute(b->y));
}

// A box is the same after a half turn, so Taylor series that are good to 4e-6 within a quarter turn
// of zero will do.
WIDE_INLINE Rotations rotations(Wide degrees) {
    Wide half_turns = degrees * (1.0F / 180);
    Wide angle = (half_turns - wide_nearest_whole(half_turns)) * (float)PI;
    Wide square = angle * angle;
    Wide sine = square * (1.0F / 362880) - 1.0F / 5040;
    sine = (sine * square + 1.0F / 120) * square - 1.0F / 6;
    Wide cosine = square * (-1.0F / 3628800) + 1.0F / 40320;
    cosine = ((cosine * square - 1.0F / 720) * square + 1.0F / 24) * square - 0.5F;
    return (Rotations){cosine * square + 1, (sine * square + 1) * angle};
}

// The gaps between two boxes' projections on the two axes of the first. `between` holds the
// absolute cosine and sine of the angle between the boxes.
WIDE_INLINE Offsets axis_gaps(const ProxyBoxes *own, Rotations turn, const ProxyBoxes *other,
                              Rotations between, Offsets offset) {
    Wide along = wide_absolute(offset.x * turn.cosine + offset.y * turn.sine);
    Wide across = wide_absolute(offset.y * turn.cosine - offset.x * turn.sine);
    Wide width = other->half_width * between.cosine + other->half_height * between.sine;
    Wide height = other->half_width * between.sine + other->half_height * between.cosine;
    return (Offsets){along - own->half_width - width, across - own->half_height - height};
}

WIDE_INLINE Wide largest_gap(Offsets first, Offsets second) {
    return wide_greater(wide_greater(first.x, first.y), wide_greater(second.x, second.y));
}

// A bound on the rounding error of a gap. It grows with the angles, which floats hold less exactly
// after many turns.
WIDE_INLINE Wide error_bounds(const ProxyPoses *a, const ProxyPoses *b) {
    Wide degrees = wide_absolute(a->angle) + wide_absolute(b->angle);
    return roundings(a, b) + (a->radius + b->radius) * (PROXY_RELATIVE_MARGIN + degrees * 2e-8F);
}

// Shapes whose radii add up to more than this may meet on a periodic image other than the nearest.
static inline float half_period(const Space *space) {
    double width = space->size.x > 0 ? space->size.x : INFINITY;
    double height = space->size.y > 0 ? space->size.y : INFINITY;
    return (float)(lesser(width, height) / 2) * (1 - PROXY_RELATIVE_MARGIN);
}

// The properties of the space that the tests need.
typedef struct {
    Seams seams;
    float release;
    float half_period;
} FilterSpace;

// What the test of two boxes needs of their poses.
typedef struct {
    Offsets offset;
    Rotations turn_a;
    Rotations turn_b;
    Wide error;
    Wide radii;
} PairFrames;

WIDE_INLINE PairFrames frames_of(const Proxy *proxies, WidePairs pairs, const FilterSpace *space) {
    ProxyPoses a = gather_poses(proxies, pairs.a);
    ProxyPoses b = gather_poses(proxies, pairs.b);
    return (PairFrames){lanes_shortest(space->seams, b.x - a.x, b.y - a.y), rotations(a.angle),
                        rotations(b.angle), error_bounds(&a, &b), a.radius + b.radius};
}

WIDE_INLINE void compare_boxes(const Proxy *proxies, WidePairs pairs, const PairFrames *frames,
                               const FilterSpace *space, WideMask *hit, WideMask *unsure) {
    Rotations turn_a = frames->turn_a;
    Rotations turn_b = frames->turn_b;
    Rotations between = {wide_absolute(turn_a.cosine * turn_b.cosine + turn_a.sine * turn_b.sine),
                         wide_absolute(turn_a.cosine * turn_b.sine - turn_a.sine * turn_b.cosine)};
    ProxyBoxes box_a = gather_boxes(proxies, pairs.a);
    ProxyBoxes box_b = gather_boxes(proxies, pairs.b);
    Offsets gaps_a = axis_gaps(&box_a, turn_a, &box_b, between, frames->offset);
    Offsets gaps_b = axis_gaps(&box_b, turn_b, &box_a, between, frames->offset);
    Wide error = box_a.slop + box_b.slop + frames->error;
    Wide clear = error + space->release;
    Wide gap = largest_gap(gaps_a, gaps_b);
    WideMask misses = (gap > clear) & (frames->radii + clear < space->half_period);
    *hit = gap + error + box_a.sure_depth + box_b.sure_depth <= 0;
    *unsure = ~(*hit | misses);
}

WIDE_INLINE FilterSpace filter_space(const Space *space) {
    return (FilterSpace){seams_from(space), (float)space->release * (1 + PROXY_RELATIVE_MARGIN),
                         half_period(space)};
}

WIDE_INLINE WideMask compare_circles(const Proxy *proxies, WidePairs pairs,
                                     const FilterSpace *space) {
    ProxyPoses a = gather_poses(proxies, pairs.a);
    ProxyPoses b = gather_poses(proxies, pairs.b);
    return lanes_within(lanes_shortest(space->seams, b.x - a.x, b.y - a.y),
                        a.radius + b.radius + roundings(&a, &b) + space->release);
}

static inline bool filter_circles(const Proxy *proxies, const Space *space, const SlotPairs *pairs,
                                  SlotPairs *close) {
    if (!ARRAY_RESERVE(close, close->count + pairs->count + 1)) {
        return false;
    }
    FilterSpace in_floats = filter_space(space);
    SlotPair *end = close->items + close->count;
    for (size_t start = 0, count = pairs->count; start < count; start += MASK_BATCH) {
        const SlotPair *batch = &pairs->items[start];
        size_t length = count - start < MASK_BATCH ? count - start : MASK_BATCH;
        PairMasks overlaps;
        for (size_t first = 0; first < length; first += WIDTH) {
            masks_store(
                &overlaps, first,
                compare_circles(proxies, load_pairs(batch + first, length - first), &in_floats));
        }
        end = pairs_keep(end, batch, &overlaps, length);
    }
    close->count = (size_t)(end - close->items);
    return true;
}

static inline bool filter_boxes(const Proxy *proxies, const Space *space, SlotPairs *pairs,
                                SlotPairs *hits) {
    hits->count = 0;
    if (!ARRAY_RESERVE(hits, pairs->count + 1)) {
        return false;
    }
    FilterSpace in_floats = filter_space(space);
    size_t count = pairs->count;
    SlotPair *hits_end = hits->items;
    SlotPair *unsure_end = pairs->items;
    for (size_t start = 0; start < count; start += MASK_BATCH) {
        const SlotPair *batch = &pairs->items[start];
        size_t length = count - start < MASK_BATCH ? count - start : MASK_BATCH;
        PairMasks are_hits;
        PairMasks are_unsure;
        WideMask any_unsure = {0};
        // Two short loops overlap their rounds better than one long one.
        PairFrames frames[MASK_BATCH / WIDTH];
        for (size_t first = 0; first < length; first += WIDTH) {
            frames[first / WIDTH] =
                frames_of(proxies, load_pairs(batch + first, length - first), &in_floats);
        }
        for (size_t first = 0; first < length; first += WIDTH) {
            WideMask hit;
            WideMask unsure;
            compare_boxes(proxies, load_pairs(batch + first, length - first),
                          &frames[first / WIDTH], &in_floats, &hit, &unsure);
            masks_store(&are_hits, first, hit);
            masks_store(&are_unsure, first, unsure);
            any_unsure |= unsure;
        }
        hits_end = pairs_keep(hits_end, batch, &are_hits, length);
        if (wide_any(any_unsure)) {
            unsure_end = pairs_keep(unsure_end, batch, &are_unsure, length);
        }
    }
    hits->count = (size_t)(hits_end - hits->items);
    pairs->count = (size_t)(unsure_end - pairs->items);
    return true;
}

#ifdef FILTER
const PairFilter FILTER = {filter_circles, filter_boxes};
#endif
