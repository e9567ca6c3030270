// Measuring fills a second state, by merging the world's bodies with the old lists. Only when that
// has succeeded are the states swapped and the changes reported.
#include "core/field/field.h"

#include "core/narrow_phase/pair.h"

static Placed placed_body(const FieldBody *body) {
    return placed_at(body->shape.geometry, body->shape.pose);
}

static bool is_unchanged(const FieldBody *old, const FieldBody *body) {
    return old->shape.geometry == body->shape.geometry &&
           pose_equal(old->shape.pose, body->shape.pose);
}

// Measuring

// The work on one zone. `old` is NULL for a new one.
typedef struct {
    Field *field;
    FieldSettings settings;
    const Torus *torus;
    double now;
    bool is_stale; // the settings have changed, so no old measurement holds
    FieldZone *zone;
    const FieldZone *old;
    size_t next_old_pair;
} ZoneVisit;

static double share_across(double offset, double extent) {
    return extent > 0 ? clamp(0.5 + offset / extent, 0, 1) : 0.5;
}

static Vector place_in_zone(Placed zone, Vector position, const Torus *torus) {
    Bounds bounds = zone.geometry->bounds;
    Vector center = transform_apply(zone.transform, bounds_center(bounds));
    Vector offset = rotation_undo(zone.transform.rotation,
                                  torus_shortest(torus, vector_subtract(position, center)));
    Vector extent = bounds_extent(bounds);
    return (Vector){share_across(offset.x, extent.x), share_across(offset.y, extent.y)};
}

static void measure_pair(const ZoneVisit *visit, FieldPair *pair) {
    Placed zone = placed_body(&visit->zone->body);
    Placed visitor = placed_body(&pair->visitor);
    double range = visit->settings.range;
    bool touched = pair->touches;
    visit->field->pairs_measured++;
    pair->touches = pair_within(zone, visitor, visit->torus, 0);
    pair->touched_since = touched ? pair->touched_since : visit->now;
    bool needs_gap = pair->touches ? visit->settings.wants_depth : range > 0;
    double gap = needs_gap ? pair_measure(zone, visitor, visit->torus).gap : 0;
    pair->is_in_range = pair->touches || (range > 0 && gap <= range);
    if (!pair->is_in_range) {
        return;
    }
    PairValues values = {.level = pair->touches ? 1 : clamp(1 - gap / range, 0, 1),
                         .gap = gap,
                         .place =
                             place_in_zone(zone, pair->visitor.shape.pose.position, visit->torus)};
    pair->has_changed = values.level != pair->values.level || values.gap != pair->values.gap ||
                        !vector_equal(values.place, pair->values.place);
    pair->values = values;
}

static const FieldPair *find_old_pair(ZoneVisit *visit, uint64_t serial) {
    if (!visit->old) {
        return NULL;
    }
    const FieldPair *pairs = visit->field->state.pairs.items;
    size_t end = visit->old->first_pair + visit->old->pair_count;
    while (visit->next_old_pair < end && pairs[visit->next_old_pair].visitor.serial < serial) {
        visit->next_old_pair++;
    }
    bool is_found =
        visit->next_old_pair < end && pairs[visit->next_old_pair].visitor.serial == serial;
    return is_found ? &pairs[visit->next_old_pair] : NULL;
}

static FieldPair follow_pair(ZoneVisit *visit, FieldBody visitor) {
    const FieldPair *old = find_old_pair(visit, visitor.serial);
    FieldPair pair = old ? *old : (FieldPair){0};
    pair.visitor = visitor;
    if (!old || visit->is_stale || !is_unchanged(&old->visitor, &visitor) ||
        !is_unchanged(&visit->old->body, &visit->zone->body)) {
        measure_pair(visit, &pair);
        pair.has_changed |= !old || !old->is_in_range;
        visit->zone->is_cover_stale |= pair.touches;
    }
    return pair;
}

static bool measure_zone(ZoneVisit *visit, World *world, Problem *problem) {
    Field *field = visit->field;
    FieldZone *zone = visit->zone;
    BodyStates *near = &field->visitor_list;
    if (!world_list_near_shape(world, (Names){&visit->settings.visitors, 1},
                               placed_body(&zone->body), visit->settings.range, near, problem)) {
        return false;
    }
    size_t most = field->next.pairs.count + near->count;
    if (most > LIMIT_CONTACTS) {
        return FAIL(problem, "more than %d zones and visitors are near each other", LIMIT_CONTACTS);
    }
    if (!ARRAY_RESERVE(&field->next.pairs, most)) {
        return FAIL_MEMORY(problem);
    }
    zone->first_pair = field->next.pairs.count;
    for (size_t index = 0; index < near->count; index++) {
        FieldBody visitor = {near->items[index].shape, near->items[index].serial};
        if (visitor.serial != zone->body.serial) {
            ARRAY_APPEND(&field->next.pairs, follow_pair(visit, visitor));
        }
    }
    zone->pair_count = field->next.pairs.count - zone->first_pair;
    return true;
}

// Looks from `*place` on, and leaves it at the first zone that is no older than the serial.
static FieldZone *find_zone(const FieldState *state, size_t *place, uint64_t serial) {
    while (*place < state->zones.count && state->zones.items[*place].body.serial < serial) {
        ++*place;
    }
    bool is_found = *place < state->zones.count && state->zones.items[*place].body.serial == serial;
    return is_found ? &state->zones.items[*place] : NULL;
}

static bool measure_all(ZoneVisit visit, World *world, Problem *problem) {
    Field *field = visit.field;
    field->next.zones.count = 0;
    field->next.pairs.count = 0;
    if (!world_list(world, (Names){&visit.settings.zones, 1}, &field->zone_list, problem)) {
        return false;
    }
    if (!ARRAY_RESERVE(&field->next.zones, field->zone_list.count)) {
        return FAIL_MEMORY(problem);
    }
    size_t place = 0;
    for (size_t index = 0; index < field->zone_list.count; index++) {
        FieldBody body = {field->zone_list.items[index].shape,
                          field->zone_list.items[index].serial};
        visit.old = find_zone(&field->state, &place, body.serial);
        visit.next_old_pair = visit.old ? visit.old->first_pair : 0;
        FieldZone zone = visit.old ? *visit.old : (FieldZone){0};
        zone.has_spans &= zone.body.shape.geometry == body.shape.geometry;
        zone.body = body;
        visit.zone = &zone;
        if (!measure_zone(&visit, world, problem)) {
            return false;
        }
        ARRAY_APPEND(&field->next.zones, zone);
    }
    return true;
}

// Reporting

static void report_end_of_pair(const Field *field, const FieldZone *zone, const FieldPair *pair) {
    PairValues last = {.gap = pair->values.gap, .place = pair->values.place};
    field->listener.on_pair(field->listener.context, zone->body.shape.key.id,
                            pair->visitor.shape.key.id, last);
}

// Ends the old zone's pairs that are not in range in `zone`, which is NULL if it has gone.
static void end_old_pairs(Field *field, const FieldZone *old, FieldZone *zone) {
    size_t place = zone ? zone->first_pair : 0;
    size_t end = zone ? place + zone->pair_count : 0;
    const FieldPair *pairs = field->next.pairs.items;
    for (size_t index = old->first_pair; index < old->first_pair + old->pair_count; index++) {
        const FieldPair *pair = &field->state.pairs.items[index];
        while (place < end && pairs[place].visitor.serial < pair->visitor.serial) {
            place++;
        }
        bool remains = place < end && pairs[place].visitor.serial == pair->visitor.serial;
        if (pair->is_in_range && !(remains && pairs[place].is_in_range)) {
            report_end_of_pair(field, old, pair);
        }
        if (zone && pair->touches && !(remains && pairs[place].touches)) {
            zone->is_cover_stale = true;
        }
    }
}

static void report_zone(const Field *field, FieldZone *zone, ZoneValues values, bool always) {
    if (always || values.count != zone->values.count || values.level != zone->values.level ||
        values.cover != zone->values.cover) {
        field->listener.on_zone(field->listener.context, zone->body.shape.key.id, values);
    }
    zone->values = values;
}

static void release_state(FieldState *state) {
    for (size_t index = 0; index < state->zones.count; index++) {
        geometry_release(state->zones.items[index].body.shape.geometry);
    }
    for (size_t index = 0; index < state->pairs.count; index++) {
        geometry_release(state->pairs.items[index].visitor.shape.geometry);
    }
}

// Ends are reported first, since a new body may have the id of one that has gone.
static void commit_next_state(Field *field) {
    size_t place = 0;
    for (size_t index = 0; index < field->state.zones.count; index++) {
        FieldZone *old = &field->state.zones.items[index];
        FieldZone *zone = find_zone(&field->next, &place, old->body.serial);
        end_old_pairs(field, old, zone);
        if (!zone) {
            report_zone(field, old, (ZoneValues){0}, false);
            span_table_free(&old->spans);
        }
    }
    FieldState next = field->next;
    for (size_t index = 0; index < next.zones.count; index++) {
        geometry_retain(next.zones.items[index].body.shape.geometry);
    }
    for (size_t index = 0; index < next.pairs.count; index++) {
        geometry_retain(next.pairs.items[index].visitor.shape.geometry);
    }
    release_state(&field->state);
    field->next = field->state;
    field->state = next;
}

static void report_pairs(Field *field, const FieldZone *zone, bool reports_all, double now) {
    for (size_t index = zone->first_pair; index < zone->first_pair + zone->pair_count; index++) {
        FieldPair *pair = &field->state.pairs.items[index];
        if (pair->is_in_range && (pair->touches || pair->has_changed || reports_all)) {
            pair->values.age = pair->touches ? now - pair->touched_since : 0;
            field->listener.on_pair(field->listener.context, zone->body.shape.key.id,
                                    pair->visitor.shape.key.id, pair->values);
        }
        pair->has_changed = false;
    }
}

static void add_copies(Field *field, Placed zone, Placed visitor) {
    Tiling tiling =
        tiling_near(&field->torus, placed_bounds(&zone), placed_bounds(&visitor), (Vector){0, 0});
    Vector shift;
    for (uint32_t index = 0; tiling_shift(&tiling, index, &shift); index++) {
        Transform copy = placed_shifted(&visitor, shift).transform;
        coverage_add(&field->coverage,
                     (Placed){visitor.geometry, transform_relative(zone.transform, copy)});
    }
}

// When memory runs out this keeps the last value, and the next step tries again.
static double measure_cover(Field *field, FieldZone *zone) {
    double cover = zone->values.cover;
    zone->has_spans = zone->has_spans ||
                      span_table_build(&zone->spans, zone->body.shape.geometry, &field->coverage);
    if (!zone->has_spans) {
        return cover;
    }
    coverage_begin(&field->coverage, &zone->spans);
    for (size_t index = zone->first_pair; index < zone->first_pair + zone->pair_count; index++) {
        const FieldPair *pair = &field->state.pairs.items[index];
        if (pair->touches) {
            add_copies(field, placed_body(&zone->body), placed_body(&pair->visitor));
        }
    }
    zone->is_cover_stale = !coverage_finish(&field->coverage, &cover);
    return cover;
}

static ZoneValues sum_up_zone(Field *field, FieldZone *zone) {
    ZoneValues values = {0};
    for (size_t index = zone->first_pair; index < zone->first_pair + zone->pair_count; index++) {
        const FieldPair *pair = &field->state.pairs.items[index];
        values.count += pair->touches;
        values.level = greater(values.level, pair->is_in_range ? pair->values.level : 0);
    }
    if (values.count > 0 && field->settings.wants_cover) {
        values.cover = zone->is_cover_stale ? measure_cover(field, zone) : zone->values.cover;
    }
    return values;
}

static void report_zones(Field *field, bool reports_all) {
    for (size_t index = 0; index < field->state.zones.count; index++) {
        FieldZone *zone = &field->state.zones.items[index];
        report_zone(field, zone, sum_up_zone(field, zone), reports_all);
    }
}

static bool settings_equal(FieldSettings a, FieldSettings b) {
    return a.zones == b.zones && a.visitors == b.visitors && a.range == b.range &&
           a.wants_cover == b.wants_cover && a.wants_depth == b.wants_depth;
}

bool field_update(Field *field, World *world, FieldSettings settings, bool reports_all, double now,
                  Problem *problem) {
    const Torus *torus = &world_settings(world)->torus;
    uint64_t zones_revision = world_group(world, settings.zones).revision;
    uint64_t visitors_revision = world_group(world, settings.visitors).revision;
    bool is_stale =
        !settings_equal(settings, field->settings) || !vector_equal(torus->size, field->torus.size);
    if (is_stale || zones_revision != field->zones_revision ||
        visitors_revision != field->visitors_revision) {
        ZoneVisit visit = {field, settings, torus, now, is_stale, NULL, NULL, 0};
        if (!measure_all(visit, world, problem)) {
            field_drop_lost_bodies(field, world);
            return false;
        }
        commit_next_state(field);
        field->settings = settings;
        field->torus = *torus;
        field->zones_revision = zones_revision;
        field->visitors_revision = visitors_revision;
    }
    for (size_t index = 0; index < field->state.zones.count; index++) {
        report_pairs(field, &field->state.zones.items[index], reports_all, now);
    }
    report_zones(field, reports_all);
    return true;
}

static bool exists(const World *world, const FieldBody *body) {
    BodyState state;
    return world && world_find(world, body->shape.key, &state) && state.serial == body->serial;
}

// The lost bodies stay in the lists, out of range, until the next measurement leaves them out.
void field_drop_lost_bodies(Field *field, const World *world) {
    for (size_t place = 0; place < field->state.zones.count; place++) {
        FieldZone *zone = &field->state.zones.items[place];
        for (size_t index = zone->first_pair; index < zone->first_pair + zone->pair_count;
             index++) {
            FieldPair *pair = &field->state.pairs.items[index];
            if (pair->is_in_range &&
                !(exists(world, &zone->body) && exists(world, &pair->visitor))) {
                report_end_of_pair(field, zone, pair);
                zone->is_cover_stale |= pair->touches;
                pair->is_in_range = false;
                pair->touches = false;
            }
        }
    }
    report_zones(field, false);
}

void field_free(Field *field) {
    for (size_t index = 0; index < field->state.zones.count; index++) {
        span_table_free(&field->state.zones.items[index].spans);
    }
    release_state(&field->state);
    ARRAY_FREE(&field->state.zones);
    ARRAY_FREE(&field->state.pairs);
    ARRAY_FREE(&field->next.zones);
    ARRAY_FREE(&field->next.pairs);
    ARRAY_FREE(&field->zone_list);
    ARRAY_FREE(&field->visitor_list);
    coverage_free(&field->coverage);
    *field = (Field){.listener = field->listener};
}
