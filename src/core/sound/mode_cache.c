// A survey goes round the world's bodies and lists their geometries. Each is then measured, which
// gives its frame and a signature. Similar shapes have the same signature, and share one analysis.
#include "core/sound/mode_cache.h"

#include "core/base/array.h"
#include "core/base/hash_table.h"
#include "core/sound/plate.h"

// Past these limits, shapes keep their stand-ins.
enum { MOST_SHAPES = 2048, MOST_PLATES = 512 };

// The work of one call. A piece of analysis takes a few microseconds.
enum { SLOTS_AT_A_TIME = 64, PIECES_AT_A_TIME = 48 };

// A body that has been given a new shape must keep it for this many milliseconds before that is
// analysed, so that the outlines from a camera cost no analysis at all.
#define SETTLING_TIME 250.0

// A string of length 1 has this frequency, which is near that of a bar.
#define STRING_FREQUENCY 24.0

enum { SIGNATURE_DEGREE = 8, SIGNATURE_TERMS = MONOMIAL_COUNT(SIGNATURE_DEGREE) };
#define SIGNATURE_TOLERANCE 1e-4

// These are analysed at the start, and are the first plates. The rectangles are the stand-ins.
enum { DISC, SQUARE, OBLONG, BAR, STOCK_PLATES };

typedef struct {
    double aspect;
    double signature[SIGNATURE_TERMS]; // the low moments in its frame
    uint32_t users;
    PlateModes modes;
} Plate;

typedef struct {
    Geometry *geometry; // It is retained, so its address cannot be reused.
    PlateFrame frame;
    Plate *plate; // It stays NULL if the shape cannot be analysed.
    double first_seen;
    uint32_t last_round; // of the survey
    bool is_settled;
    bool was_hit; // Such shapes are analysed first.
    bool is_done;
} KnownShape;

typedef enum { FIND_FRAME, FIND_SIGNATURE, FIND_MOMENTS, FIND_MODES } Stage;

typedef struct {
    KnownShape *shape; // NULL when there is no job
    Stage stage;
    Moments moments;
    PlateAnalysis analysis;
} Job;

typedef struct {
    size_t next_slot;
    uint32_t round;
    uint64_t old_serials;  // Bodies below this serial were there before this round.
    uint64_t seen_serials; // the same, for the next round
} Survey;

struct ModeCache {
    KnownShape shapes[MOST_SHAPES];
    size_t shape_count;
    HashTable shapes_by_address;
    Plate *plates[MOST_PLATES];
    size_t plate_count;
    PlateFrame disc_frame; // for a radius of 1
    Survey survey;
    Job job;
};

static KnownShape *find_shape(ModeCache *cache, const Geometry *geometry) {
    uint32_t index = hash_table_find(&cache->shapes_by_address, (uintptr_t)geometry);
    return index == NO_INDEX ? NULL : &cache->shapes[index];
}

// The analysis

static void start_job(Job *job, KnownShape *shape) {
    double scale = 1 / shape->geometry->size;
    Vector shift = vector_scale(bounds_center(shape->geometry->bounds), -scale);
    job->shape = shape;
    job->stage = FIND_FRAME;
    moments_start(&job->moments, (Affine){scale, 0, 0, scale, shift}, 2);
}

static void finish_job(Job *job, Plate *plate) {
    if (plate) {
        plate->users++;
    }
    job->shape->plate = plate;
    job->shape->is_done = true;
    job->shape = NULL;
}

static bool is_close(double a, double b) {
    return fabs(a - b) <= SIGNATURE_TOLERANCE * (1 + fabs(a));
}

static Plate *find_similar_plate(const ModeCache *cache, const Job *job) {
    for (size_t index = 0; index < cache->plate_count; index++) {
        Plate *plate = cache->plates[index];
        bool matches = is_close(plate->aspect, job->shape->frame.aspect);
        for (int term = 0; matches && term < SIGNATURE_TERMS; term++) {
            matches = is_close(plate->signature[term], job->moments.values[term]);
        }
        if (matches) {
            return plate;
        }
    }
    return NULL;
}

// Plates that nothing uses are kept until their room is needed, since their shapes may come back.
static Plate *claim_plate(ModeCache *cache) {
    if (cache->plate_count < MOST_PLATES) {
        Plate *plate = calloc(1, sizeof *plate);
        cache->plates[cache->plate_count] = plate;
        cache->plate_count += plate != NULL;
        return plate;
    }
    for (size_t index = STOCK_PLATES; index < MOST_PLATES; index++) {
        if (cache->plates[index]->users == 0) {
            return cache->plates[index];
        }
    }
    return NULL;
}

static Plate *store_plate(ModeCache *cache, const Job *job) {
    PlateModes modes;
    Plate *plate = plate_analysis_collect(&job->analysis, &modes) ? claim_plate(cache) : NULL;
    if (plate) {
        plate->aspect = job->shape->frame.aspect;
        memcpy(plate->signature, job->moments.values, sizeof plate->signature);
        plate->modes = modes;
    }
    return plate;
}

static void end_stage(ModeCache *cache, Job *job) {
    PlateFrame *frame = &job->shape->frame;
    Plate *similar = NULL;
    switch (job->stage++) {
    case FIND_FRAME:
        if (plate_frame_of_moments(&job->moments, frame)) {
            moments_start(&job->moments, frame->to_unit, SIGNATURE_DEGREE);
        } else {
            finish_job(job, NULL);
        }
        break;
    case FIND_SIGNATURE:
        similar = find_similar_plate(cache, job);
        if (similar) {
            finish_job(job, similar);
        } else {
            moments_start(&job->moments, frame->to_unit, HIGHEST_MOMENT);
        }
        break;
    case FIND_MOMENTS:
        plate_analysis_start(&job->analysis, frame->aspect);
        break;
    case FIND_MODES:
        finish_job(job, store_plate(cache, job));
        break;
    }
}

static void advance_job(ModeCache *cache, Job *job) {
    if (job->stage == FIND_MODES ? plate_analysis_advance(&job->analysis, &job->moments)
                                 : moments_advance(&job->moments, job->shape->geometry)) {
        end_stage(cache, job);
    }
}

static KnownShape *most_urgent_shape(ModeCache *cache) {
    KnownShape *first = NULL;
    for (KnownShape *shape = cache->shapes; shape < cache->shapes + cache->shape_count; shape++) {
        if (shape->is_settled && !shape->is_done) {
            if (shape->was_hit) {
                return shape;
            }
            first = first ? first : shape;
        }
    }
    return first;
}

// Returns true if there may be more to do.
static bool analyse(ModeCache *cache) {
    for (int piece = 0; piece < PIECES_AT_A_TIME; piece++) {
        if (!cache->job.shape) {
            KnownShape *shape = most_urgent_shape(cache);
            if (!shape) {
                return false;
            }
            start_job(&cache->job, shape);
        }
        advance_job(cache, &cache->job);
    }
    return true;
}

// The survey

static void note_body(ModeCache *cache, const BodyState *body, double now) {
    Survey *survey = &cache->survey;
    Geometry *geometry = body->shape.geometry;
    if (body->serial >= survey->seen_serials) {
        survey->seen_serials = body->serial + 1;
    }
    if (geometry->form == FORM_DISC || !geometry_has_area(geometry)) {
        return;
    }
    KnownShape *shape = find_shape(cache, geometry);
    if (!shape && cache->shape_count < MOST_SHAPES) {
        hash_table_put(&cache->shapes_by_address, (uintptr_t)geometry, cache->shape_count);
        shape = &cache->shapes[cache->shape_count++];
        *shape = (KnownShape){.geometry = geometry_retain(geometry), .first_seen = now};
    }
    if (shape) {
        shape->last_round = survey->round;
        shape->is_settled |=
            body->serial >= survey->old_serials || now - shape->first_seen >= SETTLING_TIME;
    }
}

// The last shape takes its place.
static void forget_shape(ModeCache *cache, size_t index) {
    KnownShape *shape = &cache->shapes[index];
    KnownShape *last = &cache->shapes[--cache->shape_count];
    hash_table_put(&cache->shapes_by_address, (uintptr_t)last->geometry, index);
    hash_table_remove(&cache->shapes_by_address, (uintptr_t)shape->geometry);
    geometry_release(shape->geometry);
    if (shape->plate) {
        shape->plate->users--;
    }
    if (cache->job.shape == shape) {
        cache->job.shape = NULL;
    } else if (cache->job.shape == last) {
        cache->job.shape = shape;
    }
    *shape = *last;
}

static void end_round(ModeCache *cache) {
    Survey *survey = &cache->survey;
    for (size_t index = cache->shape_count; index-- > 0;) {
        if (cache->shapes[index].last_round != survey->round) {
            forget_shape(cache, index);
        }
    }
    *survey = (Survey){.round = survey->round + 1, .old_serials = survey->seen_serials};
}

bool mode_cache_prepare(ModeCache *cache, const World *world, double now) {
    Survey *survey = &cache->survey;
    size_t slot_count = world ? world_slot_count(world) : 0;
    for (int quota = SLOTS_AT_A_TIME; quota > 0 && survey->next_slot < slot_count; quota--) {
        BodyState body;
        if (world_body_in_slot(world, survey->next_slot++, &body)) {
            note_body(cache, &body, now);
        }
    }
    bool is_among_new_bodies = survey->seen_serials > survey->old_serials;
    if (survey->next_slot >= slot_count) {
        end_round(cache);
    }
    return analyse(cache) || is_among_new_bodies;
}

// The responses

// A string lies along the longer side of its bounds. Its partial k moves as sin(k pi x).
static Response string_response(const Geometry *geometry, Vector place) {
    double x = affine_apply(plate_frame_of_bounds(geometry->bounds).to_unit, place).x;
    // Its very ends do not move at all, and a hit there must still be heard.
    Rotation step = rotation_from_degrees(90 + 90 * clamp(x, -0.94, 0.94));
    Response response = {.lowest = STRING_FREQUENCY / geometry->size};
    Vector phase = {1, 0};
    for (int partial = 0; partial < PARTIALS; partial++) {
        phase = rotation_apply(step, phase);
        response.ratios.values[partial] = (float)(partial + 1);
        response.amplitudes.values[partial] = fabs(phase.y) > 1e-6 ? (float)fabs(2 * phase.y) : 0;
    }
    return response;
}

static Response plate_response(const Plate *plate, double length, Vector point) {
    return (Response){.lowest = plate->modes.lowest / length,
                      .ratios = plate->modes.ratios,
                      .amplitudes = plate_amplitudes(&plate->modes, point)};
}

static Response disc_response(const ModeCache *cache, const Geometry *geometry, Vector place) {
    Vector offset = vector_subtract(place, geometry_points(geometry)[0]);
    Vector point = {lesser(vector_length(offset) / geometry->radius, 1), 0};
    return plate_response(cache->plates[DISC], cache->disc_frame.length * geometry->radius,
                          affine_apply(cache->disc_frame.to_unit, point));
}

static Response stand_in_response(const ModeCache *cache, const Geometry *geometry, Vector place) {
    PlateFrame frame = plate_frame_of_bounds(geometry->bounds);
    const Plate *plate = cache->plates[frame.aspect < 1.4 ? SQUARE
                                       : frame.aspect < 4 ? OBLONG
                                                          : BAR];
    Response response = plate_response(plate, frame.length, affine_apply(frame.to_unit, place));
    response.is_stand_in = true;
    return response;
}

bool mode_cache_respond(ModeCache *cache, const Geometry *geometry, Vector place,
                        Response *response) {
    if (!(geometry->size > 0)) {
        return false;
    }
    KnownShape *shape = NULL;
    if (geometry->form == FORM_DISC) {
        *response = disc_response(cache, geometry, place);
    } else if (!geometry_has_area(geometry)) {
        *response = string_response(geometry, place);
    } else if ((shape = find_shape(cache, geometry)) && shape->plate) {
        *response = plate_response(shape->plate, shape->frame.length,
                                   affine_apply(shape->frame.to_unit, place));
    } else {
        *response = stand_in_response(cache, geometry, place);
    }
    if (shape) {
        shape->was_hit = true;
    }
    return true;
}

static bool add_stock_plate(ModeCache *cache, const Token *tokens, size_t count) {
    Problem problem;
    KnownShape shape = {.geometry = geometry_build(tokens, count, &problem)};
    if (shape.geometry) {
        start_job(&cache->job, &shape);
    }
    while (cache->job.shape) {
        advance_job(cache, &cache->job);
    }
    if (cache->plate_count == DISC + 1) {
        cache->disc_frame = shape.frame;
    }
    geometry_release(shape.geometry);
    return shape.plate != NULL;
}

ModeCache *mode_cache_create(void) {
    ModeCache *cache = calloc(1, sizeof *cache);
    if (cache && hash_table_reserve(&cache->shapes_by_address, MOST_SHAPES) &&
        add_stock_plate(cache, (Token[]){{"circle", 0}, {NULL, 1}}, 2) &&
        add_stock_plate(cache, (Token[]){{"box", 0}, {NULL, 1}, {NULL, 1}}, 3) &&
        add_stock_plate(cache, (Token[]){{"box", 0}, {NULL, 2}, {NULL, 1}}, 3) &&
        add_stock_plate(cache, (Token[]){{"box", 0}, {NULL, 10}, {NULL, 1}}, 3)) {
        return cache;
    }
    mode_cache_destroy(cache);
    return NULL;
}

void mode_cache_destroy(ModeCache *cache) {
    if (!cache) {
        return;
    }
    for (size_t index = 0; index < cache->shape_count; index++) {
        geometry_release(cache->shapes[index].geometry);
    }
    for (size_t index = 0; index < cache->plate_count; index++) {
        free(cache->plates[index]);
    }
    hash_table_free(&cache->shapes_by_address);
    free(cache);
}
