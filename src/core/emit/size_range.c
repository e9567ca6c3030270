// Scales a geometry by rewriting its tokens.
#include "core/emit/size_range.h"

#include "core/shape/grammar.h"

#include <string.h>

// All the sizes of an outline together have about this many edges, so that building them is quick.
enum { EDGES_OF_ALL_SIZES = 4096, FEWEST_SIZES = 4 };

static uint32_t size_count(const Geometry *original) {
    return original->form == FORM_OUTLINE
               ? (uint32_t)clamp((double)EDGES_OF_ALL_SIZES / geometry_edge_count(original),
                                 FEWEST_SIZES, MOST_SIZES)
               : MOST_SIZES;
}

// These are the middles of equal intervals, so no size is 0 even with a variation of 1.
static double scale_at(double variation, uint32_t index, uint32_t count) {
    return 1 + variation * ((2.0 * index + 1) / count - 1);
}

// A box, a circle or an ellipse stays a plain one, which is faster than the same under a `map`.
static Geometry *build_scaled(const Geometry *original, double scale, Problem *problem) {
    const Token map[] = {{"map", 0},    {NULL, scale}, {NULL, 0}, {NULL, 0},
                         {NULL, scale}, {NULL, 0},     {NULL, 0}};
    const Token *source = GEOMETRY_TOKENS(original);
    PartKind kind = part_read(source).kind;
    bool is_plain = kind == PART_BOX || kind == PART_CIRCLE || kind == PART_ELLIPSE;
    size_t prefix = is_plain ? 0 : COUNT_OF(map);
    size_t count = prefix + original->token_count;
    Token *tokens = malloc(count * sizeof *tokens);
    if (!tokens) {
        (void)FAIL_MEMORY(problem);
        return NULL;
    }
    memcpy(tokens, map, prefix * sizeof *tokens);
    memcpy(tokens + prefix, source, original->token_count * sizeof *tokens);
    for (size_t index = 1; is_plain && index < count; index++) {
        tokens[index].number *= scale;
    }
    Geometry *scaled = geometry_build(tokens, count, problem);
    free(tokens);
    return scaled;
}

static void release_sizes(SizeRange *range) {
    for (size_t index = 0; index < MOST_SIZES; index++) {
        geometry_release(range->sizes[index]);
        range->sizes[index] = NULL;
    }
}

bool size_range_set_variation(SizeRange *range, double variation, Problem *problem) {
    if (variation == range->variation) {
        return true;
    }
    uint32_t count = size_count(range->original);
    Geometry *largest = NULL;
    if (variation > 0) {
        largest = build_scaled(range->original, scale_at(variation, count - 1, count), problem);
        if (!largest) {
            return false;
        }
    }
    release_sizes(range);
    range->sizes[count - 1] = largest;
    range->variation = variation;
    return true;
}

// A number is drawn even with no variation, so that a seed gives the same places either way.
Geometry *size_range_pick(SizeRange *range, Random *random, Problem *problem) {
    uint32_t count = size_count(range->original);
    uint32_t index = random_below(random, count);
    if (range->variation == 0) {
        return range->original;
    }
    if (!range->sizes[index]) {
        range->sizes[index] =
            build_scaled(range->original, scale_at(range->variation, index, count), problem);
    }
    return range->sizes[index];
}

void size_range_free(SizeRange *range) {
    release_sizes(range);
    geometry_release(range->original);
}
