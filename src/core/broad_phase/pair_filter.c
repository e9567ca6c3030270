#include "core/broad_phase/pair_filter.h"

#include "core/broad_phase/pair_batch.h"

// The two halves of four spots.
typedef struct {
    Floats x;
    Floats y;
    Floats angle;
    Floats radius;
} Places;

typedef struct {
    Floats half_width;
    Floats half_height;
    Floats slop;
    Floats sure_depth;
} Forms;

typedef struct {
    Floats cosine;
    Floats sine;
} Rotations;

typedef struct {
    const Proxy *lane[LANES];
} FourSpots;

static inline FourSpots spots_a(const Proxy *proxies, const SlotPair *four) {
    return (FourSpots){
        {&proxies[four[0].a], &proxies[four[1].a], &proxies[four[2].a], &proxies[four[3].a]}};
}

static inline FourSpots spots_b(const Proxy *proxies, const SlotPair *four) {
    return (FourSpots){
        {&proxies[four[0].b], &proxies[four[1].b], &proxies[four[2].b], &proxies[four[3].b]}};
}

static inline Places gather_places(FourSpots four) {
    Columns fields = lanes_transpose(lanes_load(four.lane[0]), lanes_load(four.lane[1]),
                                     lanes_load(four.lane[2]), lanes_load(four.lane[3]));
    return (Places){fields.column[0], fields.column[1], fields.column[2], fields.column[3]};
}

static inline Forms gather_forms(FourSpots four) {
    Columns fields = lanes_transpose(
        lanes_load(&four.lane[0]->half_width), lanes_load(&four.lane[1]->half_width),
        lanes_load(&four.lane[2]->half_width), lanes_load(&four.lane[3]->half_width));
    return (Forms){fields.column[0], fields.column[1], fields.column[2], fields.column[3]};
}

static inline Floats roundings(const Places *a, const Places *b) {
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
    for (size_t start = 0; start < count; start += VERDICTS) {
        size_t length = count - start < VERDICTS ? count - start : VERDICTS;
        Verdicts overlaps;
        for (size_t first = 0; first < length; first += LANES) {
            const SlotPair *four = &given[start + first];
            Places a = gather_places(spots_a(proxies, four));
            Places b = gather_places(spots_b(proxies, four));
            overlaps.fours[first / LANES] =
                lanes_within(lanes_shortest(seams, b.x - a.x, b.y - a.y),
                             a.radius + b.radius + roundings(&a, &b) + release);
        }
        end = verdicts_keep(end, &given[start], &overlaps, length);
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

// The gaps between two boxes' shadows on the two axes of the first. `between` is the size of the
// cosine and sine of the angle between them.
static inline Offsets shadow_gaps(const Forms *own, Rotations turn, const Forms *other,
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

// What rounding may have done to a gap. A float holds an angle of many turns only roughly.
static inline Floats doubts(const Places *a, const Places *b) {
    Floats degrees = lanes_absolute(a->angle) + lanes_absolute(b->angle);
    return roundings(a, b) + (a->radius + b->radius) * (PROXY_RELATIVE_MARGIN + degrees * 2e-8F);
}

// Shapes that reach further than this may meet on a copy other than the nearest.
static float half_period(const Space *space) {
    double width = space->size.x > 0 ? space->size.x : INFINITY;
    double height = space->size.y > 0 ? space->size.y : INFINITY;
    return (float)(lesser(width, height) / 2) * (1 - PROXY_RELATIVE_MARGIN);
}

// What comparing two boxes needs to know of the space.
typedef struct {
    Seams seams;
    float release;
    float half_period;
} Surroundings;

static inline void compare_boxes(const Proxy *proxies, const SlotPair *four,
                                 const Surroundings *surroundings, Masks *hit, Masks *unsure) {
    Places a = gather_places(spots_a(proxies, four));
    Places b = gather_places(spots_b(proxies, four));
    Offsets offset = lanes_shortest(surroundings->seams, b.x - a.x, b.y - a.y);
    Rotations turn_a = rotations(a.angle);
    Rotations turn_b = rotations(b.angle);
    Rotations between = {lanes_absolute(turn_a.cosine * turn_b.cosine + turn_a.sine * turn_b.sine),
                         lanes_absolute(turn_a.cosine * turn_b.sine - turn_a.sine * turn_b.cosine)};
    Forms form_a = gather_forms(spots_a(proxies, four));
    Forms form_b = gather_forms(spots_b(proxies, four));
    Offsets gaps_a = shadow_gaps(&form_a, turn_a, &form_b, between, offset);
    Offsets gaps_b = shadow_gaps(&form_b, turn_b, &form_a, between, offset);
    Floats doubt = form_a.slop + form_b.slop + doubts(&a, &b);
    Floats clear = doubt + surroundings->release;
    Masks misses = any_above(gaps_a, gaps_b, clear) &
                   (a.radius + b.radius + clear < surroundings->half_period);
    *hit = ~any_above(gaps_a, gaps_b, -doubt - form_a.sure_depth - form_b.sure_depth);
    *unsure = ~(*hit | misses);
}

bool pair_filter_boxes(const Proxy *proxies, const Space *space, SlotPairs *pairs,
                       SlotPairs *hits) {
    hits->count = 0;
    if (!ARRAY_RESERVE(hits, pairs->count + 1)) {
        return false;
    }
    Surroundings surroundings = {
        seams_from(space), (float)space->release * (1 + PROXY_RELATIVE_MARGIN), half_period(space)};
    size_t count = pairs->count;
    SlotPair *hits_end = hits->items;
    SlotPair *unsure_end = pairs->items;
    lanes_pad(pairs->items, count);
    for (size_t start = 0; start < count; start += VERDICTS) {
        const SlotPair *batch = &pairs->items[start];
        size_t length = count - start < VERDICTS ? count - start : VERDICTS;
        Verdicts are_hits;
        Verdicts are_unsure;
        for (size_t first = 0; first < length; first += LANES) {
            compare_boxes(proxies, &batch[first], &surroundings, &are_hits.fours[first / LANES],
                          &are_unsure.fours[first / LANES]);
        }
        hits_end = verdicts_keep(hits_end, batch, &are_hits, length);
        unsure_end = verdicts_keep(unsure_end, batch, &are_unsure, length);
    }
    hits->count = (size_t)(hits_end - hits->items);
    pairs->count = (size_t)(unsure_end - pairs->items);
    return true;
}
