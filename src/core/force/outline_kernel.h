// Adds the force of one outline to a batch of targets. The edges that may be nearest to some point
// of the batch's box are listed, and each target tries all of those. Points are measured from the
// centre of the source, or of one of its copies on a torus.
#pragma once

#include "core/force/force_law.h"

enum { MOST_COPIES = 9 };

// One copy of the source.
typedef struct {
    float shift_x; // This leads from the source's own frame to the copy's.
    float shift_y;
    float box_x; // the centre of the batch's box
    float box_y;
    const TableEdge **candidates; // in rising order
    const TableEdge **end;
} OutlineCopy;

// A vertex near the centre of the box, as an offset from that centre.
typedef struct {
    float x;
    float y;
} Witness;

typedef struct {
    const ForceJob *job;
    const SourceDisc *disc;
    const OutlineTable *table;
    OutlineCopy copies[MOST_COPIES];
    int copy_count;
    bool is_clear; // The box is well outside the bounds of every copy.
} OutlineSearch;

// The nearest edges of WIDTH targets so far. Where the box is clear, the targets' offsets from
// those edges are all that is needed. Otherwise they are their offsets from the edges' copies.
typedef struct {
    Offsets offset;
    Wide square;
    Wide edge; // This is known only if the box is not clear.
} NearestLanes;

// Lists the offsets along one axis from the copies that can be nearest to some point of the box.
// `room` is the sum of the two half sizes. The copy with the nearest centre comes first.
WIDE_INLINE int offsets_along(double offset, double side, double room, double offsets[3]) {
    int count = 1;
    offsets[0] = offset;
    if (side > 0 && side / 2 - fabs(offset) < room) {
        offsets[count++] = offset - copysign(side, offset);
        offsets[count] = offset + copysign(side, offset);
        count += side / 2 + fabs(offset) < room;
    }
    return count;
}

WIDE_INLINE void list_copies(OutlineSearch *search, Vector half) {
    const ForceJob *job = search->job;
    Vector direct = vector_subtract(job->batch->center, search->disc->source->center);
    Vector nearest = space_shortest(job->space, direct);
    Vector room = vector_add(half, job->batch->half);
    double columns[3];
    double rows[3];
    int column_count = offsets_along(nearest.x, job->space->size.x, room.x, columns);
    int row_count = offsets_along(nearest.y, job->space->size.y, room.y, rows);
    double reach = job->force->range + job->batch->largest;
    search->copy_count = 0;
    for (int row = 0; row < row_count; row++) {
        for (int column = 0; column < column_count; column++) {
            Vector box = {columns[column], rows[row]};
            search->copies[search->copy_count] = (OutlineCopy){.shift_x = (float)(box.x - direct.x),
                                                               .shift_y = (float)(box.y - direct.y),
                                                               .box_x = (float)box.x,
                                                               .box_y = (float)box.y};
            search->copy_count +=
                row + column == 0 ||
                gaps_square(vector_subtract(vector_absolute(box), room)) <= reach * reach;
        }
    }
    // So near to an edge, a direction would be lost in rounding.
    double margin = search->disc->bound / 256;
    search->is_clear =
        gaps_square(vector_subtract(vector_absolute(nearest), room)) > margin * margin;
}

// Any vertex would do as the witness, so its place may take the low bits of its squared distance.
WIDE_INLINE Witness find_witness(const OutlineTable *table, const OutlineCopy *copy) {
    Wide least = wide_all(FLT_MAX);
    WideMask places = lane_numbers();
    for (size_t first = 0; first < table->count; first += WIDTH, places += WIDTH) {
        Offsets offsets = {column_load(table->x, first) - copy->box_x,
                           column_load(table->y, first) - copy->box_y};
        WideMask square = (WideMask)(offsets_square(offsets) + FLT_MIN);
        least = wide_lesser(least, (Wide)((square & -MOST_TABLE_VERTICES) | places));
    }
    least = wide_lesser(least, SHUFFLE_FOURS(least, least, 2, 3, 0, 1));
    places = (WideMask)wide_lesser(least, SHUFFLE_FOURS(least, least, 1, 0, 3, 2));
    int32_t place = places[0];
    for (int lane = LANES; lane < WIDTH; lane += LANES) {
        place = places[lane] < place ? places[lane] : place;
    }
    place &= MOST_TABLE_VERTICES - 1;
    return (Witness){table->x[place] - copy->box_x, table->y[place] - copy->box_y};
}

// This matters when a body that has fallen far away makes the box huge.
WIDE_INLINE float rounding_of_squares(const OutlineSearch *search, Witness witness) {
    return 16 * FLT_EPSILON *
           (witness.x * witness.x + witness.y * witness.y +
            (float)vector_square(search->job->batch->half));
}

// Returns a bit for each of a word of vertices that may be nearer than the witness to some point of
// the box. The difference of the two squared distances is linear in that point, so it is least at a
// corner. Along an edge, it falls below its value at both ends by no more than the slack.
WIDE_INLINE uint64_t rivals_in_word(const OutlineSearch *search, const OutlineCopy *copy,
                                    Witness witness, size_t word_start) {
    const OutlineTable *table = search->table;
    Vector half = search->job->batch->half;
    float limit =
        witness.x * witness.x + witness.y * witness.y + rounding_of_squares(search, witness);
    uint64_t rivals = 0;
    for (size_t bit = 0; bit < VERTICES_IN_WORD && word_start + bit < table->count; bit += WIDTH) {
        size_t first = word_start + bit;
        Offsets offsets = {column_load(table->x, first) - copy->box_x,
                           column_load(table->y, first) - copy->box_y};
        Wide gain = wide_absolute(offsets.x - witness.x) * (float)(2 * half.x) +
                    wide_absolute(offsets.y - witness.y) * (float)(2 * half.y) +
                    column_load(table->slack, first);
        rivals |= (uint64_t)wide_bits(offsets_square(offsets) - gain <= limit) << bit;
    }
    return rivals;
}

// An edge is a candidate if either of its ends is a rival.
WIDE_INLINE void list_candidates(const OutlineSearch *search, OutlineCopy *copy, Witness witness) {
    const OutlineTable *table = search->table;
    const TableEdge **end = copy->candidates;
    uint64_t rivals = rivals_in_word(search, copy, witness, 0);
    for (size_t first = 0; first < table->count; first += VERTICES_IN_WORD) {
        uint64_t next = rivals_in_word(search, copy, witness, first + VERTICES_IN_WORD);
        uint64_t edges = (rivals | rivals >> 1 | next << (VERTICES_IN_WORD - 1)) &
                         table->starts_edge[first / VERTICES_IN_WORD];
        for (; edges != 0; edges &= edges - 1) {
            *end++ = &table->edges.items[first + (size_t)__builtin_ctzll(edges)];
        }
        rivals = next;
    }
    copy->end = end;
}

// Along one axis, the most by which a copy's bounds are nearer than the witness to a side of the
// box, in squared distance.
WIDE_INLINE double lead_along(double box, double box_half, double half, double witness) {
    double low = greater(fabs(box - box_half) - half, 0);
    double high = greater(fabs(box + box_half) - half, 0);
    return greater((witness + box_half) * (witness + box_half) - low * low,
                   (witness - box_half) * (witness - box_half) - high * high);
}

// Drops the copies that are further than the first one's witness from every point of the box, and
// lists the candidates of the others.
WIDE_INLINE void narrow_copies(OutlineSearch *search, Vector half) {
    Vector box_half = search->job->batch->half;
    OutlineCopy *last = search->copies;
    Witness witness = find_witness(search->table, last);
    last->candidates = search->table->candidates.items;
    list_candidates(search, last, witness);
    for (int index = 1; index < search->copy_count; index++) {
        OutlineCopy copy = search->copies[index];
        double lead = lead_along(copy.box_x, box_half.x, half.x, witness.x) +
                      lead_along(copy.box_y, box_half.y, half.y, witness.y);
        if (lead > -rounding_of_squares(search, witness)) {
            copy.candidates = last->end;
            list_candidates(search, &copy, find_witness(search->table, &copy));
            *++last = copy;
        }
    }
    search->copy_count = (int)(last - search->copies) + 1;
}

// Returns the offsets to points from the nearest points of segments. It is given their offsets from
// the segments' starts, and how far along the segments' lines they lie.
WIDE_INLINE Offsets offsets_from_segments(Offsets point, Offsets direction, Wide along) {
    along = wide_lesser(wide_positive(along), wide_all(1));
    return (Offsets){point.x - along * direction.x, point.y - along * direction.y};
}

WIDE_INLINE Offsets offsets_select(WideMask which, Offsets if_true, Offsets if_false) {
    return (Offsets){wide_select(which, if_true.x, if_false.x),
                     wide_select(which, if_true.y, if_false.y)};
}

// The candidates are in rising order, so the latest to win a comparison has the highest place.
WIDE_INLINE NearestLanes nearest_in_copy(const OutlineCopy *copy, Offsets point, bool is_clear) {
    point = (Offsets){point.x + copy->shift_x, point.y + copy->shift_y};
    NearestLanes nearest = {point, wide_all(INFINITY), {0}};
    for (const TableEdge **each = copy->candidates; each < copy->end; each++) {
        const float *segment = (const float *)&(*each)->segment;
        Offsets start = {point.x - segment[0], point.y - segment[1]};
        Offsets direction = {wide_all(segment[2]), wide_all(segment[3])};
        Wide along =
            (start.x * direction.x + start.y * direction.y) * ((const float *)&(*each)->side)[2];
        Offsets offset = offsets_from_segments(start, direction, along);
        Wide square = offsets_square(offset);
        WideMask is_nearer = square < nearest.square;
        if (is_clear) {
            nearest.offset = offsets_select(is_nearer, offset, nearest.offset);
        } else {
            nearest.edge =
                wide_greater(nearest.edge, wide_keep(is_nearer, wide_all((*each)->place)));
        }
        nearest.square = wide_lesser(nearest.square, square);
    }
    return nearest;
}

WIDE_INLINE NearestLanes nearest_edges(const OutlineSearch *search, Offsets point, bool is_clear) {
    NearestLanes nearest = nearest_in_copy(&search->copies[0], point, is_clear);
    for (int index = 1; index < search->copy_count; index++) {
        NearestLanes other = nearest_in_copy(&search->copies[index], point, is_clear);
        WideMask is_nearer = other.square < nearest.square;
        nearest = (NearestLanes){offsets_select(is_nearer, other.offset, nearest.offset),
                                 wide_lesser(other.square, nearest.square),
                                 wide_select(is_nearer, other.edge, nearest.edge)};
    }
    return nearest;
}

#define EDGE_FIELD(table, field, places)                                                           \
    load_records((RecordPlaces){(char *)&(table)->edges.items->field, sizeof(TableEdge), places,   \
                                NULL, false})

// A point inside a loop gets a negative gap and the opposite direction. A point that faces a side
// gets the normal of that side, which is exact even if the point all but lies on it.
WIDE_INLINE void apply_sides(const OutlineSearch *search, const int32_t *places, Wide along,
                             Offsets offset, SeparationLanes *separation) {
    WideRecords side = EDGE_FIELD(search->table, side, places);
    WideRecords corners = EDGE_FIELD(search->table, corners, places);
    Offsets outward = {side.x, side.y};
    // From very far away, floats cannot tell the front of a loop from its back.
    WideMask is_in_loop = (side.w > 0) & (separation->gap <= search->disc->bound);
    outward = offsets_select((along <= 0) & is_in_loop, (Offsets){corners.x, corners.y}, outward);
    outward = offsets_select((along >= 1) & is_in_loop, (Offsets){corners.z, corners.w}, outward);
    WideMask is_behind = offset.x * outward.x + offset.y * outward.y < 0;
    Wide sign = wide_keep(is_behind & is_in_loop, wide_all(-1));
    Wide facing = wide_keep(is_behind & ~is_in_loop, wide_all(-1));
    WideMask faces_side = ((along > 0) & (along < 1)) | (separation->gap == 0);
    separation->away = offsets_select(
        faces_side, (Offsets){wide_signed(side.x, facing), wide_signed(side.y, facing)},
        (Offsets){wide_signed(offset.x, sign), wide_signed(offset.y, sign)});
    separation->length = wide_select(faces_side, wide_all(1), separation->length);
    separation->gap = wide_signed(separation->gap, sign);
}

WIDE_INLINE SeparationLanes separation_outside(Offsets offset, Wide square) {
    Wide distance = wide_sqrt(square);
    return (SeparationLanes){offset, distance, distance};
}

WIDE_INLINE SeparationLanes separation_from_edges(const OutlineSearch *search,
                                                  const NearestLanes *nearest) {
    int32_t places[WIDTH];
    WideMask whole = __builtin_convertvector(nearest->edge, WideMask);
    __builtin_memcpy(places, &whole, sizeof places);
    WideRecords segment = EDGE_FIELD(search->table, segment, places);
    Offsets start = {nearest->offset.x - segment.x, nearest->offset.y - segment.y};
    Offsets direction = {segment.z, segment.w};
    Wide along =
        (start.x * direction.x + start.y * direction.y) / (offsets_square(direction) + FLT_MIN);
    Offsets offset = offsets_from_segments(start, direction, along);
    SeparationLanes separation = separation_outside(offset, offsets_square(offset));
    apply_sides(search, places, along, offset, &separation);
    return separation;
}

static inline void find_extents(const ForceJob *job, size_t first,
                                const SeparationLanes *separation, Wide *extents) {
    for (int lane = 0; lane < WIDTH && first + lane < batch_of(job).end; lane++) {
        (*extents)[lane] =
            (float)force_target_extent(job->targets, first + lane, inward_at(separation, lane));
    }
}

// The search and the rest are two loops, which lets the processor overlap the rounds of each.
WIDE_INLINE void add_candidates(const OutlineSearch *search, Law law, bool is_clear,
                                bool are_discs) {
    const ForceJob *job = search->job;
    const SourceDisc disc = *search->disc;
    const TargetBatch batch = batch_of(job);
    NearestLanes found[LARGEST_BATCH / WIDTH];
    NearestLanes *nearest = found;
    for (size_t first = batch.first; first < batch.end; first += WIDTH) {
        TargetLanes targets = targets_load(&batch, first);
        *nearest++ = nearest_edges(search, offsets_from_disc(&targets, &disc), is_clear);
    }
    float rounding = (float)disc.source->placed.geometry->radius;
    nearest = found;
    for (size_t first = batch.first; first < batch.end; first += WIDTH, nearest++) {
        TargetLanes targets = targets_load(&batch, first);
        SeparationLanes separation = is_clear ? separation_outside(nearest->offset, nearest->square)
                                              : separation_from_edges(search, nearest);
        Wide extents = law.kind == FORCE_WIND ? (Wide){0} : targets.radius;
        if (law.kind != FORCE_WIND && !are_discs) {
            SeparationLanes copy = separation; // Only this has to be in memory.
            find_extents(job, first, &copy, &extents);
        }
        separation.gap -= extents + rounding;
        SumLanes sums = {0};
        law_add(law, &disc, &targets, &separation, &sums);
        sums_store(&batch, law, &targets, &sums);
    }
}

// The usual case is compiled apart, which takes the branches out of its loops.
static inline void kernel_add_outline(const ForceJob *job, const SourceDisc *disc,
                                      const OutlineTable *table, Vector half) {
    OutlineSearch search;
    search.job = job;
    search.disc = disc;
    search.table = table;
    list_copies(&search, half);
    narrow_copies(&search, half);
    Law law = law_of(job);
    if (!search.is_clear) {
        add_candidates(&search, law, false, job->targets->are_discs);
    } else if (law.kind == FORCE_ATTRACT && job->targets->are_discs) {
        add_candidates(&search, law, true, true);
    } else {
        add_candidates(&search, law, true, job->targets->are_discs);
    }
}
