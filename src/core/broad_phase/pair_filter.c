// Tests bounding circles, and then oriented bounding boxes by the separating axis test (SAT), four
// pairs at a time.
#include "core/broad_phase/pair_filter.h"

#include "core/broad_phase/pair_batch.h"

// Four proxies, transposed so that each vector holds one field.
typedef struct {
    Floats x;
    Floats y;
    Floats angle;
    Floats radius;
} ProxyPoses;

typedef struct {
    Floats half_width;
    Floats half_height;
    Floats slop;
    Floats sure_depth;
} ProxyBoxes;

typedef struct {
    Floats cosine;
    Floats sine;
} Rotations;

typedef struct {
    const Proxy *lane[LANES];
} FourProxies;

static inline FourProxies proxies_a(const Proxy *proxies, const SlotPair *four) {
    return (FourProxies){
        {&proxies[four[0].a], &proxies[four[1].a], &proxies[four[2].a], &proxies[four[3].a]}};
}

static inline FourProxies proxies_b(const Proxy *proxies, const SlotPair *four) {
    return (FourProxies){
        {&proxies[four[0].b], &proxies[four[1].b], &proxies[four[2].b], &proxies[four[3].b]}};
}

static inline ProxyPoses gather_poses(FourProxies four) {
    Columns fields = lanes_transpose(lanes_load(four.lane[0]), lanes_load(four.lane[1]),
                                     lanes_load(four.lane[2]), lanes_load(four.lane[3]));
    return (ProxyPoses){fields.column[0], fields.column[1], fields.column[2], fields.column[3]};
}

static inline ProxyBoxes gather_boxes(FourProxies four) {
    Columns fields = lanes_transpose(
        lanes_load(&four.lane[0]->half_width), lanes_load(&four.lane[1]->half_width),
        lanes_load(&four.lane[2]->half_width), lanes_load(&four.lane[3]->half_width));
    return (ProxyBoxes){fields.column[0], fields.column[1], fields.column[2], fields.column[3]};
}

static inline Floats roundings(const ProxyPoses *a, const ProxyPoses *b) {
    return PROXY_ROUNDING * (lanes_absolute(a->x) + lanes_absolute(a->y) + lanes_absolute(b->x) +
                             lanes_absolute(b->y));
}

bool pair_filter_circles(const Proxy *proxies, const Space *space, SlotPairs *pairs,
                         SlotPairs *close) {
    if (!ARRAY_RESERVE(close, close->count + pairs->count + LANES)) {
        return false;
    }
    Seams seams = seams_from(space);
    float release = (float)space->release * (1 + PROXY_RELATIVE_MARGIN);
    size_t count = pairs->count;
    const SlotPair *given = pairs->items;
    SlotPair *end = close->items + close->count;
    lanes_pad(pairs->items, count);
    for (size_t start = 0; start < count; start += MASK_BATCH) {
        size_t length = count - start < MASK_BATCH ? count - start : MASK_BATCH;
        PairMasks overlaps;
        for (size_t first = 0; first < length; first += LANES) {
            const SlotPair *four = &given[start + first];
            ProxyPoses a = gather_poses(proxies_a(proxies, four));
            ProxyPoses b = gather_poses(proxies_b(proxies, four));
            masks_store(&overlaps, first,
                        lanes_within(lanes_shortest(seams, b.x - a.x, b.y - a.y),
                                     a.radius + b.radius + roundings(&a, &b) + release));
        }
        end = pairs_keep(end, &given[start], &overlaps, length);
    }
    close->count = (size_t)(end - close->items);
    return true;
}

// A box is the same after a half turn, so Taylor series that are good to 4e-6 within a quarter turn
// of zero will do.
static inline Rotations rotations(Floats degrees) {
    Floats half_turns = degrees * (1.0F / 180);
    Floats angle = (half_turns - lanes_nearest_whole(half_turns)) * (float)PI;
    Floats square = angle * angle;
    Floats sine = square * (1.0F / 362880) - 1.0F / 5040;
    sine = (sine * square + 1.0F / 120) * square - 1.0F / 6;
    Floats cosine = square * (-1.0F / 3628800) + 1.0F / 40320;
    cosine = ((cosine * square - 1.0F / 720) * square + 1.0F / 24) * square - 0.5F;
    return (Rotations){cosine * square + 1, (sine * square + 1) * angle};
}

// The gaps between two boxes' projections on the two axes of the first. `between` holds the
// absolute cosine and sine of the angle between the boxes.
static inline Offsets axis_gaps(const ProxyBoxes *own, Rotations turn, const ProxyBoxes *other,
                                Rotations between, Offsets offset) {
    Floats along = lanes_absolute(offset.x * turn.cosine + offset.y * turn.sine);
    Floats across = lanes_absolute(offset.y * turn.cosine - offset.x * turn.sine);
    Floats width = other->half_width * between.cosine + other->half_height * between.sine;
    Floats height = other->half_width * between.sine + other->half_height * between.cosine;
    return (Offsets){along - own->half_width - width, across - own->half_height - height};
}

static inline Floats largest_gap(Offsets first, Offsets second) {
    return lanes_greater(lanes_greater(first.x, first.y), lanes_greater(second.x, second.y));
}

// A bound on the rounding error of a gap. It grows with the angles, which floats hold less exactly
// after many turns.
static inline Floats error_bounds(const ProxyPoses *a, const ProxyPoses *b) {
    Floats degrees = lanes_absolute(a->angle) + lanes_absolute(b->angle);
    return roundings(a, b) + (a->radius + b->radius) * (PROXY_RELATIVE_MARGIN + degrees * 2e-8F);
}

// Shapes whose radii add up to more than this may meet on a periodic image other than the nearest.
static float half_period(const Space *space) {
    double width = space->size.x > 0 ? space->size.x : INFINITY;
    double height = space->size.y > 0 ? space->size.y : INFINITY;
    return (float)(lesser(width, height) / 2) * (1 - PROXY_RELATIVE_MARGIN);
}

// The properties of the space that the box test needs.
typedef struct {
    Seams seams;
    float release;
    float half_period;
} BoxTestSpace;

static inline void compare_boxes(const Proxy *proxies, const SlotPair *four,
                                 const BoxTestSpace *box_space, Masks *hit, Masks *unsure) {
    ProxyPoses a = gather_poses(proxies_a(proxies, four));
    ProxyPoses b = gather_poses(proxies_b(proxies, four));
    Offsets offset = lanes_shortest(box_space->seams, b.x - a.x, b.y - a.y);
    Rotations turn_a = rotations(a.angle);
    Rotations turn_b = rotations(b.angle);
    Rotations between = {lanes_absolute(turn_a.cosine * turn_b.cosine + turn_a.sine * turn_b.sine),
                         lanes_absolute(turn_a.cosine * turn_b.sine - turn_a.sine * turn_b.cosine)};
    ProxyBoxes box_a = gather_boxes(proxies_a(proxies, four));
    ProxyBoxes box_b = gather_boxes(proxies_b(proxies, four));
    Offsets gaps_a = axis_gaps(&box_a, turn_a, &box_b, between, offset);
    Offsets gaps_b = axis_gaps(&box_b, turn_b, &box_a, between, offset);
    Floats error = box_a.slop + box_b.slop + error_bounds(&a, &b);
    Floats clear = error + box_space->release;
    Floats gap = largest_gap(gaps_a, gaps_b);
    Masks misses = (gap > clear) & (a.radius + b.radius + clear < box_space->half_period);
    *hit = gap + error + box_a.sure_depth + box_b.sure_depth <= 0;
    *unsure = ~(*hit | misses);
}

bool pair_filter_boxes(const Proxy *proxies, const Space *space, SlotPairs *pairs,
                       SlotPairs *hits) {
    hits->count = 0;
    if (!ARRAY_RESERVE(hits, pairs->count + 1)) {
        return false;
    }
    BoxTestSpace box_space = {
        seams_from(space), (float)space->release * (1 + PROXY_RELATIVE_MARGIN), half_period(space)};
    size_t count = pairs->count;
    SlotPair *hits_end = hits->items;
    SlotPair *unsure_end = pairs->items;
    lanes_pad(pairs->items, count);
    for (size_t start = 0; start < count; start += MASK_BATCH) {
        const SlotPair *batch = &pairs->items[start];
        size_t length = count - start < MASK_BATCH ? count - start : MASK_BATCH;
        PairMasks are_hits;
        PairMasks are_unsure;
        Masks any_unsure = {0};
        for (size_t first = 0; first < length; first += LANES) {
            Masks hit;
            Masks unsure;
            compare_boxes(proxies, &batch[first], &box_space, &hit, &unsure);
            masks_store(&are_hits, first, hit);
            masks_store(&are_unsure, first, unsure);
            any_unsure |= unsure;
        }
        hits_end = pairs_keep(hits_end, batch, &are_hits, length);
        if (lanes_bits(any_unsure) != 0) {
            unsure_end = pairs_keep(unsure_end, batch, &are_unsure, length);
        }
    }
    hits->count = (size_t)(hits_end - hits->items);
    pairs->count = (size_t)(unsure_end - pairs->items);
    return true;
}
