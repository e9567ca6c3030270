// Segmentation by connected components, in two passes. The first sets aside each patch that has
// changed and whose outline is mostly sharp, which holds even if a coat matches the floor in
// places. The second cuts the rest along its edges and picks the room from the pieces, which holds
// even if the light changes everywhere as a visitor appears.
#include "core/vision/bare_room.h"

#include <math.h>
#include <string.h>

// These are shares of the threshold. An edge is a little less rough than that of the faintest
// visitor. A whole rim is better evidence than one square, and so needs less.
#define EDGE_SHARE 0.17F
#define RIM_SHARE 0.135F
#define CHANGED_SHARE 0.33F

// Both must also be this many times rougher than noise.
#define EDGE_OVER_NOISE 1.6F
#define RIM_OVER_NOISE 2.0F

// The search for the level of the noise takes a limited number of steps of this factor.
#define NOISE_STEP 1.2F
enum { NOISE_STEPS = 10 };

// A patch covers the room if this share of its rim is sharp. One that was a blob in the last
// picture needs less, since a visitor who is once taken for light stays so until they move.
#define SHARP_SHARE 0.5
#define SHARP_SHARE_OF_BLOB 0.2

// A change of more than this share of the picture is light, whatever outline it has left.
#define MOST_COVERED_SHARE 0.9

// When the light changes on this share of the picture, visitors are lost in that change. They are
// then taken to stay where they were.
#define RELIT_SHARE 0.15

// So much of the picture may change through noise alone.
#define STRAY_SHARE 0.003

// A piece needs this share of the picture to be the room alone, or to add to another piece.
#define LEAST_ROOM_SHARE 0.02
#define LEAST_OTHER_SHARE 0.04

// A square whose light has not changed counts this many times more toward being the room.
enum { UNCHANGED_WEIGHT = 8 };

// Returns about the first quartile of the roughness, unless that is too low to matter.
static float noise_level(const RoomEvidence *evidence) {
    size_t count = picture_pixel_count(evidence->roughness);
    float level = RIM_SHARE * evidence->threshold / RIM_OVER_NOISE;
    for (int step = 0; step < NOISE_STEPS; step++) {
        int smooth = 0;
        for (size_t index = 0; index < count; index++) {
            smooth += evidence->roughness.levels[index] < level;
        }
        if (4 * (size_t)smooth >= count) {
            break;
        }
        level *= NOISE_STEP;
    }
    return level;
}

static bool find_patches(BareRoom *room, Picture picture, Threshold threshold) {
    size_t count = 0;
    if (!mask_build(&room->mask, picture, threshold, 0) ||
        !runs_find(&room->runs, &room->mask, &count) || !ARRAY_RESERVE(&room->patches, count + 1)) {
        return false;
    }
    memset(room->patches.items, 0, count * sizeof(GridPatch));
    room->patches.count = count;
    return true;
}

static void paint_marks(const BareRoom *room, Picture picture) {
    picture_fill(picture, 0);
    for (size_t index = 0; index < room->runs.count; index++) {
        Run run = room->runs.items[index];
        float *levels = picture_row(picture, run.row);
        float mark = room->patches.items[run.label].mark;
        for (int column = run.start; column < run.end; column++) {
            levels[column] = mark;
        }
    }
}

// What covers the room

// A side that faces what was covered is no evidence. When a camera corrects its exposure for a
// large visitor, it is the room that changes, and the visitor may look as the room did.
static int faces_room(const BareRoom *room, int column, int row) {
    return column >= 0 && row >= 0 && column < room->covered.width && row < room->covered.height &&
           room->mask.origin[row * room->mask.stride + column] == MASK_OUTSIDE &&
           picture_row(room->covered, row)[column] == 0;
}

static void measure_rim(BareRoom *room, const RoomEvidence *evidence, Run run, float sharp) {
    const float *roughness = picture_row(evidence->roughness, run.row);
    const float *occupied = picture_row(evidence->occupied, run.row);
    GridPatch *patch = &room->patches.items[run.label];
    patch->size += run.end - run.start;
    for (int column = run.start; column < run.end; column++) {
        int sides = faces_room(room, column, run.row - 1) + faces_room(room, column, run.row + 1);
        sides += column == run.start && faces_room(room, column - 1, run.row);
        sides += column == run.end - 1 && faces_room(room, column + 1, run.row);
        patch->clear += occupied[column] <= 0;
        patch->rim += sides;
        patch->sharp_rim += roughness[column] > sharp ? sides : 0;
    }
}

// An outline that is short for its patch, such as that of a few holes, proves nothing.
static bool covers_room(GridPatch patch, size_t squares) {
    double share = 2 * patch.clear > patch.size ? SHARP_SHARE : SHARP_SHARE_OF_BLOB;
    return patch.sharp_rim > share * (patch.rim + sqrt(patch.size) / 2) &&
           patch.size < MOST_COVERED_SHARE * (double)squares;
}

// Makes the squares that are covered, or were in the last picture, as rough as can be.
static bool set_aside_covered(BareRoom *room, const RoomEvidence *evidence, float sharp) {
    size_t count = picture_pixel_count(room->squares);
    Threshold changed = {CHANGED_SHARE * evidence->threshold, false};
    if (!find_patches(room, evidence->change, changed)) {
        return false;
    }
    for (size_t index = 0; index < room->runs.count; index++) {
        measure_rim(room, evidence, room->runs.items[index], sharp);
    }
    int relit = 0;
    for (size_t index = 0; index < room->patches.count; index++) {
        GridPatch *patch = &room->patches.items[index];
        if (covers_room(*patch, count)) {
            patch->mark = patch->clear < patch->size ? COVERED_BY_VISITOR : COVERED;
        } else {
            relit += patch->size;
        }
    }
    paint_marks(room, room->squares);
    for (size_t index = 0; index < count; index++) {
        bool is_covered = room->squares.levels[index] + room->covered.levels[index] > 0;
        float roughness = evidence->roughness.levels[index];
        evidence->roughness.levels[index] = is_covered ? INFINITY : roughness;
    }
    if (!evidence->is_dark && relit < RELIT_SHARE * (double)count) {
        picture_copy(room->covered, room->squares);
    }
    return true;
}

// Which piece is the room

static void assess_run(GridPatch *patch, const RoomEvidence *evidence, Run run) {
    const float *occupied = picture_row(evidence->occupied, run.row);
    const float *counted = picture_row(evidence->counted, run.row);
    const float *change = picture_row(evidence->change, run.row);
    float tolerance = CHANGED_SHARE * evidence->threshold;
    GridPatch sum = *patch;
    for (int column = run.start; column < run.end; column++) {
        int counts = counted[column] > 0;
        int is_clear = counts & (occupied[column] <= 0);
        sum.size += counts;
        sum.clear += is_clear;
        sum.unchanged += is_clear & (change[column] < tolerance);
    }
    *patch = sum;
}

static const GridPatch *likeliest_room(const BareRoom *room, bool doubts_blobs, double least) {
    const GridPatch *best = NULL;
    double most = least;
    for (size_t index = 0; index < room->patches.count; index++) {
        const GridPatch *patch = &room->patches.items[index];
        int score =
            (doubts_blobs ? patch->size : patch->clear) + UNCHANGED_WEIGHT * patch->unchanged;
        if (score > most && patch->size > least) {
            best = patch;
            most = score;
        }
    }
    return best;
}

static bool has_changed(GridPatch patch) {
    return 2 * patch.unchanged < patch.clear;
}

// A visitor can cut the room in two. So another large piece joins the likeliest, unless a blob has
// lain on it or its light alone has changed.
static void choose_room(BareRoom *room, const RoomEvidence *evidence) {
    int counted = 0;
    for (size_t index = 0; index < picture_pixel_count(evidence->counted); index++) {
        counted += evidence->counted.levels[index] > 0;
    }
    const GridPatch *best =
        likeliest_room(room, evidence->doubts_blobs, LEAST_ROOM_SHARE * counted);
    room->is_in_sight = best != NULL;
    for (size_t index = 0; best && index < room->patches.count; index++) {
        GridPatch *patch = &room->patches.items[index];
        bool joins = patch->size > LEAST_OTHER_SHARE * counted &&
                     4 * patch->clear > 3 * patch->size &&
                     (!has_changed(*patch) || has_changed(*best));
        patch->mark = patch == best || joins ? 1 : 0;
    }
}

bool bare_room_is_unchanged(const RoomEvidence *evidence) {
    size_t count = picture_pixel_count(evidence->change);
    float tolerance = CHANGED_SHARE * evidence->threshold;
    int changed = 0;
    for (size_t index = 0; index < count; index++) {
        changed +=
            (evidence->change.levels[index] > tolerance) & (evidence->occupied.levels[index] <= 0);
    }
    return changed <= STRAY_SHARE * (double)count;
}

bool bare_room_find(BareRoom *room, const RoomEvidence *evidence) {
    float noise = noise_level(evidence);
    float edge = greater_float(EDGE_SHARE * evidence->threshold, EDGE_OVER_NOISE * noise);
    if (!set_aside_covered(room, evidence, RIM_OVER_NOISE * noise) ||
        !find_patches(room, evidence->roughness, (Threshold){edge, true})) {
        return false;
    }
    for (size_t index = 0; index < room->runs.count; index++) {
        Run run = room->runs.items[index];
        assess_run(&room->patches.items[run.label], evidence, run);
    }
    choose_room(room, evidence);
    paint_marks(room, room->squares);
    for (size_t index = 0; index < picture_pixel_count(room->squares); index++) {
        room->squares.levels[index] *= evidence->counted.levels[index];
    }
    return true;
}

void bare_room_free(BareRoom *room) {
    mask_free(&room->mask);
    ARRAY_FREE(&room->runs);
    ARRAY_FREE(&room->patches);
}
