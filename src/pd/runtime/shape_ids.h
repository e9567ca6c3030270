// The shape objects of one Pd instance: which ids they hold, and which of them is speaking.
#pragma once

#include "core/base/array.h"
#include "core/base/hash_table.h"
#include "core/contact/event.h"
#include "core/shape/geometry_cache.h"

#include <m_pd.h>

// A shape object, as those who receive its shapes know it. No object has the serial 0.
typedef struct {
    uint32_t serial;
    BodyKey key;
} ShapeSource;

typedef struct {
    const char *name;
    int32_t lowest_unused; // no id below this one is free
} RosterName;

typedef struct {
    HashTable living;
} ShapeSources;

// Like a symbol, it lasts as long as the instance.
typedef struct {
    t_pd pd;
    ARRAY(RosterName) names;
    HashTable name_indexes;
    HashTable holders;    // how many objects hold each name and id
    ShapeSources sources; // by the serial of each shape object: whether its id is a default one
    uint32_t last_serial;
    ShapeSource speaking; // whose output is under way
    bool is_loading;      // that output stems from a -pos
    GeometryCache geometries;
    ARRAY(Token) tokens; // scratch, for the geometry being read
    size_t object_count;
    struct Keeper *keepers;
    t_clock *departure_clock; // for the keepers
} Roster;

void roster_setup(void);
Roster *roster_get(void);

// The same number for the same name and id, under 2^63. False if no object ever held the name.
bool roster_code(const Roster *roster, BodyKey key, uint64_t *code);
BodyKey roster_decode(const Roster *roster, uint64_t code);

// Holds a key, replacing ANY_ID with the lowest id unused for the name. False without memory.
bool roster_hold(Roster *roster, BodyKey *key);
void roster_release(Roster *roster, BodyKey key);

// Gives a new shape object its serial. False without memory.
bool roster_enroll(Roster *roster, ShapeSource *source);
void roster_strike(Roster *roster, ShapeSource source);
bool roster_is_living(const Roster *roster, uint32_t serial);

// A default id depends on the order of creation. The second function accepts any number.
void roster_note_default_id(Roster *roster, ShapeSource source, bool has_default_id);
bool shape_sources_has_default_id(const ShapeSources *sources, uint32_t serial);
