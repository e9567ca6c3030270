#include "core/world/sieve.h"

#include "core/world/lanes.h"

typedef struct {
    Floats x;
    Floats y;
    Floats angle;
    Floats slop;
    Floats half_width;
    Floats half_height;
    Floats reach;
    Floats sure_depth;
} FourSpots;

typedef struct {
    Floats cosine;
    Floats sine;
} Rotations;

static inline FourSpots gather(const Spot *a, const Spot *b, const Spot *c, const Spot *d) {
    Columns pose = lanes_transpose(lanes_load(a), lanes_load(b), lanes_load(c), lanes_load(d));
    Columns form = lanes_transpose(lanes_load(&a->half_width), lanes_load(&b->half_width),
                                   lanes_load(&c->half_width), lanes_load(&d->half_width));
    return (FourSpots){pose.column[0], pose.column[1], pose.column[2], pose.column[3],
                       form.column[0], form.column[1], form.column[2], form.column[3]};
}

static inline FourSpots gather_a(const Spot *spots, const SlotPair *four) {
    return gather(&spots[four[0].a], &spots[four[1].a], &spots[four[2].a], &spots[four[3].a]);
}

static inline FourSpots gather_b(const Spot *spots, const SlotPair *four) {
    return gather(&spots[four[0].b], &spots[four[1].b], &spots[four[2].b], &spots[four[3].b]);
}

bool sieve_circles(const Spot *spots, const Space *space, SlotPairs *pairs, SlotPairs *close) {
    if (!ARRAY_RESERVE(close, close->count + pairs->count + LANES)) {
        return false;
    }
    Seams seams = seams_from(space);
    float release = (float)space->release * (1 + SPOT_ROUGHNESS);
    size_t count = pairs->count;
    SlotPair *end = close->items + close->count;
    lanes_pad(pairs->items, count);
    for (size_t first = 0; first < count; first += LANES) {
        const SlotPair *four = &pairs->items[first];
        FourSpots a = gather_a(spots, four);
        FourSpots b = gather_b(spots, four);
        Masks overlap = lanes_within(lanes_shortest(seams, b.x - a.x, b.y - a.y),
                                     a.reach + a.slop + b.reach + b.slop + release);
        end = lanes_keep(end, four, overlap & lanes_before(first, count));
    }
    close->count = (size_t)(end - close->items);
    return true;
}

// Taylor series, good to 4e-6 within a quarter turn of zero.
static inline Rotations rotations(Floats angle) {
    Floats square = angle * angle;
    Floats sine = square * (1.0F / 362880) - 1.0F / 5040;
    sine = (sine * square + 1.0F / 120) * square - 1.0F / 6;
    Floats cosine = square * (-1.0F / 3628800) + 1.0F / 40320;
    cosine = ((cosine * square - 1.0F / 720) * square + 1.0F / 24) * square - 0.5F;
    return (Rotations){cosine * square + 1, (sine * square + 1) * angle};
}

// The gaps between two boxes' shadows on the two axes of the first. `between` is the size of the
// cosine and sine of the angle between them.
static inline Offsets shadow_gaps(const FourSpots *own, Rotations turn, const FourSpots *other,
                                  Rotations between, Offsets offset) {
    Floats along = lanes_absolute(offset.x * turn.cosine + offset.y * turn.sine);
    Floats across = lanes_absolute(offset.y * turn.cosine - offset.x * turn.sine);
    Floats width = other->half_width * between.cosine + other->half_height * between.sine;
    Floats height = other->half_width * between.sine + other->half_height * between.cosine;
    return (Offsets){along - own->half_width - width, across - own->half_height - height};
}

static inline Masks any_above(Offsets first, Offsets second, Floats bar) {
    return (first.x > bar) | (first.y > bar) | (second.x > bar) | (second.y > bar);
}

// Shapes that reach further than this may meet on a copy other than the nearest.
static float half_period(const Space *space) {
    double width = space->size.x > 0 ? space->size.x : INFINITY;
    double height = space->size.y > 0 ? space->size.y : INFINITY;
    return (float)(lesser(width, height) / 2) * (1 - SPOT_ROUGHNESS);
}

bool sieve_boxes(const Spot *spots, const Space *space, SlotPairs *pairs, SlotPairs *hits) {
    hits->count = 0;
    if (!ARRAY_RESERVE(hits, pairs->count + LANES)) {
        return false;
    }
    Seams seams = seams_from(space);
    float release = (float)space->release * (1 + SPOT_ROUGHNESS);
    float longest = half_period(space);
    size_t count = pairs->count;
    SlotPair *hits_end = hits->items;
    SlotPair *unsure_end = pairs->items;
    lanes_pad(pairs->items, count);
    for (size_t first = 0; first < count; first += LANES) {
        const SlotPair *four = &pairs->items[first];
        FourSpots a = gather_a(spots, four);
        FourSpots b = gather_b(spots, four);
        Offsets offset = lanes_shortest(seams, b.x - a.x, b.y - a.y);
        Rotations turn_a = rotations(a.angle);
        Rotations turn_b = rotations(b.angle);
        Rotations between = {
            lanes_absolute(turn_a.cosine * turn_b.cosine + turn_a.sine * turn_b.sine),
            lanes_absolute(turn_a.cosine * turn_b.sine - turn_a.sine * turn_b.cosine)};
        Offsets gaps_a = shadow_gaps(&a, turn_a, &b, between, offset);
        Offsets gaps_b = shadow_gaps(&b, turn_b, &a, between, offset);
        Floats reach = a.reach + b.reach;
        Floats doubt = a.slop + b.slop + (reach + a.slop + b.slop) * SPOT_ROUGHNESS;
        Masks misses =
            any_above(gaps_a, gaps_b, doubt + release) & (reach + doubt + release < longest);
        Masks hit = ~any_above(gaps_a, gaps_b, -doubt - a.sure_depth - b.sure_depth);
        Masks real = lanes_before(first, count);
        hits_end = lanes_keep(hits_end, four, hit & real);
        unsure_end = lanes_keep(unsure_end, four, ~(hit | misses) & real);
    }
    hits->count = (size_t)(hits_end - hits->items);
    pairs->count = (size_t)(unsure_end - pairs->items);
    return true;
}
