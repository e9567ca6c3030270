// Follows how near the bodies of one group, the visitors, are to those of another, the zones. Only
// the pairs that have moved are measured again. Times are in milliseconds.
#pragma once

#include "core/field/coverage.h"
#include "core/world/world.h"

// A body as it was last measured. Its geometry is retained.
typedef struct {
    Shape shape;
    uint64_t serial;
} FieldBody;

typedef struct {
    double level;
    double gap;
    Vector place; // U and V
    double age;
} PairValues;

typedef struct {
    double count;
    double level;
    double cover;
} ZoneValues;

// A visitor that the broad phase found near a zone. It may still be out of range.
typedef struct {
    FieldBody visitor;
    PairValues values;
    double touched_since;
    bool touches;
    bool is_in_range;
    bool has_changed; // since it was last reported
} FieldPair;

typedef struct {
    FieldBody body;
    size_t first_pair;
    size_t pair_count;
    ZoneValues values; // as last reported
    SpanTable spans;
    bool has_spans; // they are built when COVER is first needed for this geometry
    bool is_cover_stale;
} FieldZone;

// Both lists are in the order in which the bodies were added.
typedef struct {
    ARRAY(FieldZone) zones;
    ARRAY(FieldPair) pairs; // zone by zone
} FieldState;

typedef struct {
    const char *zones; // either name may be ANY_NAME
    const char *visitors;
    double range;
    bool wants_cover; // without it, COVER is 0
    bool wants_depth; // without it, the GAP of a pair that touches is 0
} FieldSettings;

// The callbacks must not call the field or the world.
typedef struct {
    void (*on_pair)(void *context, int32_t zone, int32_t visitor, PairValues values);
    void (*on_zone)(void *context, int32_t zone, ZoneValues values);
    void *context;
} FieldListener;

// A zeroed one is empty. The owner sets the listener.
typedef struct {
    FieldListener listener;
    FieldSettings settings; // these four are as they were at the last measurement
    Torus torus;
    uint64_t zones_revision;
    uint64_t visitors_revision;
    FieldState state;
    FieldState next;
    BodyStates zone_list;
    BodyStates visitor_list;
    Coverage coverage;
    uint64_t pairs_measured; // so far
} Field;

// Measures the world, and reports the pairs and then the zones that have changed, or all of them.
// If measuring fails, the field keeps its last values for the bodies that still exist.
bool field_update(Field *field, World *world, FieldSettings settings, bool reports_all, double now,
                  Problem *problem);

// Ends the pairs that have lost a body, and reports what that changes. It cannot fail. With a NULL
// world, every body is lost.
void field_drop_lost_bodies(Field *field, const World *world);

void field_free(Field *field);
