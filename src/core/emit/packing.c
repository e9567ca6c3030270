// Packs by random sequential adsorption ("dart throwing"), which looks natural but jams when about
// half of the space is covered. If that places too few, it tries lattices: hexagonal ones for
// discs, and rectangular ones for other shapes. The attempt that places the most wins.
#include "core/emit/packing.h"

#include "core/emit/enclosure.h"
#include "core/narrow_phase/pair.h"
#include "core/world/world_dynamics.h"

enum { MOST_MISSES = 100, SITES_PER_SHAPE = 64, SPARE_SITES = 4096, MOST_CELLS_ACROSS = 1 << 20 };
enum { BUCKETS_PER_SHAPE = 8, MOST_CLEARINGS = 12 };

// Neighbours on a lattice are this much further apart than their size, so that they do not touch.
#define SPACING 1.005
#define GOLDEN_FRACTION 0.6180339887498949

// The position of a shape in the present attempt.
typedef struct {
    Vector position;
    uint32_t next_in_bucket;
} Placement;

// One axis of a periodic spatial hash, whose cells are at least as wide as any of the shapes.
typedef struct {
    double period;
    uint32_t count;
} HashAxis;

// A shape that is placed in this disc touches no solid body.
typedef struct {
    Vector center;
    double radius;
} Clearing;

typedef struct {
    World *world;
    Problem *problem;
    bool has_failed;
    Shapes *shapes;
    size_t best_count; // this many of the shapes have their positions
    Vector size;       // of a box that holds any of them, with the spacing
    bool are_discs;
    Bounds area;
    const Enclosure *enclosure; // NULL if the whole area may be used
    ARRAY(Placement) placements;
    HashAxis columns;
    HashAxis rows;
    ARRAY(uint32_t) first_in_bucket; // Several cells may share a bucket.
    BodyStates near;
    Clearing clearings[MOST_CLEARINGS];
    int clearing_count;
    double trial_radius; // of the next clearing
} Packing;

static HashAxis hash_axis(double torus_size, double extent, double size) {
    double period = torus_size > 0 ? torus_size : extent + size;
    return (HashAxis){period, (uint32_t)clamp(period / size, 1, MOST_CELLS_ACROSS)};
}

// The cell of a coordinate, and then the cells on either side of it.
typedef struct {
    uint32_t each[3];
} Cells;

static Cells cells_round(HashAxis axis, double coordinate) {
    double turns = coordinate / axis.period;
    uint32_t cell = (uint32_t)((turns - floor(turns)) * axis.count);
    cell = cell < axis.count ? cell : 0;
    return (Cells){
        {cell, (cell > 0 ? cell : axis.count) - 1, cell + 1 < axis.count ? cell + 1 : 0}};
}

static uint32_t *bucket_of(const Packing *packing, uint32_t column, uint32_t row) {
    size_t cell = (size_t)row * (packing->columns.count | 1) + column;
    return &packing->first_in_bucket.items[cell & (packing->first_in_bucket.count - 1)];
}

static void empty_buckets(Packing *packing) {
    for (size_t index = 0; index < packing->first_in_bucket.count; index++) {
        packing->first_in_bucket.items[index] = NO_INDEX;
    }
}

static bool touches(const Packing *packing, Placed shape, const Geometry *other, Pose pose,
                    double distance) {
    return pair_within(shape, placed_at(other, pose), &world_settings(packing->world)->torus,
                       distance);
}

static bool bucket_touches(const Packing *packing, uint32_t first, Placed shape) {
    const Torus *torus = &world_settings(packing->world)->torus;
    for (uint32_t index = first; index != NO_INDEX;
         index = packing->placements.items[index].next_in_bucket) {
        Vector position = packing->placements.items[index].position;
        Vector apart = vector_absolute(
            torus_shortest(torus, vector_subtract(position, shape.transform.position)));
        if (apart.x <= packing->size.x && apart.y <= packing->size.y &&
            touches(packing, shape, packing->shapes->items[index].geometry, (Pose){position, 0},
                    0)) {
            return true;
        }
    }
    return false;
}

// The shape's own cell comes first, as it is the likeliest to refuse it.
static bool touches_placed_shape(const Packing *packing, Placed shape, Cells columns, Cells rows) {
    for (int cell = 0; cell < 9; cell++) {
        uint32_t first = *bucket_of(packing, columns.each[cell % 3], rows.each[cell / 3]);
        if (first != NO_INDEX && bucket_touches(packing, first, shape)) {
            return true;
        }
    }
    return false;
}

static bool is_near_solid_body(Packing *packing, Placed shape, double distance) {
    if (!world_list_near_shape(packing->world, (Names){0}, shape, distance, &packing->near,
                               packing->problem)) {
        packing->has_failed = true;
        return true;
    }
    for (size_t index = 0; index < packing->near.count; index++) {
        const Shape *body = &packing->near.items[index].shape;
        if (world_are_solid(packing->world, packing->shapes->items->key.name, body->key.name) &&
            touches(packing, shape, body->geometry, body->pose, distance)) {
            return true;
        }
    }
    return false;
}

// Tries to prove a wide disc round the shape clear. The radius shrinks with each failure, and the
// trials end when it is too small to pay.
static void look_for_clearing(Packing *packing, Placed shape) {
    double size = vector_length(packing->size);
    if (packing->clearing_count == MOST_CLEARINGS || packing->trial_radius < 2 * size) {
        return;
    }
    if (is_near_solid_body(packing, shape, packing->trial_radius + size)) {
        packing->trial_radius *= 0.97;
    } else {
        packing->clearings[packing->clearing_count++] =
            (Clearing){shape.transform.position, packing->trial_radius};
    }
}

static bool touches_solid_body(Packing *packing, Placed shape) {
    for (int index = 0; index < packing->clearing_count; index++) {
        Clearing clearing = packing->clearings[index];
        if (vector_square(vector_subtract(shape.transform.position, clearing.center)) <
            clearing.radius * clearing.radius) {
            return false;
        }
    }
    look_for_clearing(packing, shape);
    return is_near_solid_body(packing, shape, 0);
}

// Puts the next shape at this position, if it fits there.
static bool try_position(Packing *packing, Vector position) {
    uint32_t index = (uint32_t)packing->placements.count;
    Placed shape = placed_at(packing->shapes->items[index].geometry, (Pose){position, 0});
    Cells columns = cells_round(packing->columns, position.x);
    Cells rows = cells_round(packing->rows, position.y);
    if (touches_placed_shape(packing, shape, columns, rows) || touches_solid_body(packing, shape)) {
        return false;
    }
    uint32_t *first = bucket_of(packing, columns.each[0], rows.each[0]);
    ARRAY_APPEND(&packing->placements, (Placement){position, *first});
    *first = index;
    return true;
}

static bool wants_more(const Packing *packing) {
    return !packing->has_failed && packing->best_count < packing->shapes->count &&
           packing->placements.count < packing->shapes->count;
}

static void finish_attempt(Packing *packing) {
    if (packing->placements.count > packing->best_count) {
        packing->best_count = packing->placements.count;
        for (size_t index = 0; index < packing->best_count; index++) {
            packing->shapes->items[index].pose.position = packing->placements.items[index].position;
        }
    }
    packing->placements.count = 0;
    empty_buckets(packing);
}

static void throw_darts(Packing *packing, Random *random) {
    for (int misses = 0; misses < MOST_MISSES && wants_more(packing);) {
        Vector position = packing->enclosure ? enclosure_random_point(packing->enclosure, random)
                                             : random_point(random, packing->area);
        misses = try_position(packing, position) ? 0 : misses + 1;
    }
    finish_attempt(packing);
}

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

// Stepping by this visits each of `count` sites once, and those visited so far are evenly spread.
static uint64_t spreading_stride(uint64_t count) {
    uint64_t stride = (uint64_t)((double)count * GOLDEN_FRACTION);
    while (greatest_common_divisor(count, stride) != 1) {
        stride++;
    }
    return stride;
}

// The lattice has a site at the middle of the area, moved by `shift` times the distances between
// its columns and its rows.
static void fill_lattice(Packing *packing, Vector shift) {
    Vector pitch = {packing->size.x, packing->size.y * (packing->are_discs ? sqrt(0.75) : 1)};
    Vector half = bounds_half(packing->area);
    Vector reach = {ceil(half.x / pitch.x), ceil(half.y / pitch.y)};
    if ((2 * reach.x + 1) * (2 * reach.y + 1) > UINT32_MAX) {
        return;
    }
    uint64_t columns = 2 * (uint64_t)reach.x + 1;
    uint64_t count = columns * (2 * (uint64_t)reach.y + 1);
    uint64_t stride = spreading_stride(count);
    uint64_t most_visits = SITES_PER_SHAPE * (uint64_t)packing->shapes->count + SPARE_SITES;
    for (uint64_t visit = 0; visit < count && visit < most_visits && wants_more(packing); visit++) {
        uint64_t site = visit * stride % count;
        uint64_t row = site / columns;
        double stagger = packing->are_discs && row % 2 == 1 ? -0.5 : 0;
        Vector offset = {((double)(site % columns) - reach.x + shift.x + stagger) * pitch.x,
                         ((double)row - reach.y + shift.y) * pitch.y};
        Vector position = vector_add(bounds_center(packing->area), offset);
        if (packing->enclosure ? enclosure_contains(packing->enclosure, position)
                               : fabs(offset.x) <= half.x && fabs(offset.y) <= half.y) {
            try_position(packing, position);
        }
    }
    finish_attempt(packing);
}

static void pack_area(Packing *packing, Bounds area, Random *random) {
    static const Vector shifts[] = {{0, 0}, {0.5, 0.5}, {0.5, 0}, {0, 0.5}};
    Vector torus = world_settings(packing->world)->torus.size;
    packing->area = area;
    packing->trial_radius = lesser(bounds_half(area).x, bounds_half(area).y);
    packing->columns = hash_axis(torus.x, bounds_extent(area).x, packing->size.x);
    packing->rows = hash_axis(torus.y, bounds_extent(area).y, packing->size.y);
    throw_darts(packing, random);
    for (size_t index = 0; index < COUNT_OF(shifts) && wants_more(packing); index++) {
        fill_lattice(packing, shifts[index]);
    }
}

static void pack_enclosure(Packing *packing, const Enclosure *enclosure, Random *random) {
    if (enclosure->inside.count > 0) {
        packing->enclosure = enclosure;
        pack_area(packing, enclosure->bounds, random);
        packing->enclosure = NULL;
    }
}

// A container counts as open only if nothing fits in a closed part of it. Otherwise the hollow
// between a jar and its handle would be filled too.
static bool pack_container(Packing *packing, Names containers, Random *random) {
    if (!world_list(packing->world, containers, &packing->near, packing->problem)) {
        return false;
    }
    if (packing->near.count == 0) {
        return FAIL(packing->problem, "GROUP has no bodies yet, so it encloses nothing");
    }
    Enclosure enclosure = {0};
    double cell_size = lesser(packing->size.x, packing->size.y) / 4;
    bool is_built = enclosure_build(&enclosure, &packing->near, cell_size);
    if (is_built) {
        pack_enclosure(packing, &enclosure, random);
    }
    if (is_built && packing->best_count == 0) {
        enclosure_close_openings(&enclosure);
        pack_enclosure(packing, &enclosure, random);
    }
    enclosure_free(&enclosure);
    return is_built || FAIL_MEMORY(packing->problem);
}

static void measure_shapes(Packing *packing) {
    Bounds bounds = bounds_empty();
    packing->are_discs = true;
    for (size_t index = 0; index < packing->shapes->count; index++) {
        const Geometry *geometry = packing->shapes->items[index].geometry;
        bounds = bounds_merge(bounds, geometry->bounds);
        packing->are_discs &= geometry->form == FORM_DISC;
    }
    // A line has no thickness and a point no size, but the cells of a lattice need both.
    Vector size = vector_scale(bounds_extent(bounds), SPACING);
    double least = greater(vector_length(size) / 32, LEAST_SIZE);
    packing->size = (Vector){greater(size.x, least), greater(size.y, least)};
}

static bool make_buckets(Packing *packing) {
    size_t count = 1;
    while (count < BUCKETS_PER_SHAPE * packing->shapes->count) {
        count *= 2;
    }
    if (!ARRAY_RESERVE(&packing->first_in_bucket, count)) {
        return false;
    }
    packing->first_in_bucket.count = count;
    empty_buckets(packing);
    return true;
}

bool pack_shapes(World *world, PackingRegion region, Shapes *shapes, Random *random,
                 Problem *problem) {
    assert(shapes->count > 0);
    Packing packing = {.world = world, .problem = problem, .shapes = shapes};
    measure_shapes(&packing);
    bool succeeded =
        (ARRAY_RESERVE(&packing.placements, shapes->count) && make_buckets(&packing)) ||
        FAIL_MEMORY(problem);
    if (succeeded && region.containers.count > 0) {
        succeeded = pack_container(&packing, region.containers, random);
    } else if (succeeded) {
        pack_area(&packing, region.area, random);
    }
    shapes->count = packing.best_count;
    ARRAY_FREE(&packing.placements);
    ARRAY_FREE(&packing.first_in_bucket);
    ARRAY_FREE(&packing.near);
    return succeeded && !packing.has_failed;
}
