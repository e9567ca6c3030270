// An emitter makes free bodies in one group of a world, and removes them again when they are too
// old or too many. Its rate and its bodies' ages follow the world's own time, so a slow motion or
// a pause holds for them too. Times are in milliseconds.
#pragma once

#include "core/contact/index_queue.h"
#include "core/emit/packing.h"
#include "core/emit/size_range.h"

// In bodies a second. It also limits the rate after `timescale`.
#define HIGHEST_EMISSION_RATE 100000.0

// The ids of the group that have been seen in use. A clear bit only means that the id may be free,
// since others add bodies to the group too.
typedef struct {
    ARRAY(uint64_t) used; // a bit set
    size_t first_open;    // the words before this one are full
} IdSearch;

// A zeroed one needs its name, its `most` and its original size. The caller may change the
// settings, but calls emitter_advance before it changes `rate`, and after `life` or `most`.
typedef struct {
    const char *name;
    SizeRange sizes;
    Bounds from;
    Vector velocity;
    double spread;
    double rate; // in bodies a second
    double life; // 0 is for ever
    size_t most; // at least 1
    Random random;

    // The bodies that the latest call made, if it succeeded.
    Shapes made;

    IdSearch ids;
    IndexQueue by_age;    // the ids of its bodies, the oldest first
    ARRAY(double) births; // indexed by id, in the time of `clock`
    size_t count;
    double advanced; // the caller's time at the latest emitter_advance
    double clock;    // the world's own time then
    double owed;     // the fraction of a body that the rate has earned since the last one
} Emitter;

// Makes one body at this position or, if that is NULL, somewhere in `from`.
bool emitter_emit(Emitter *emitter, World *world, const Vector *position, double now,
                  Problem *problem);

// Makes as many of `count` bodies as fit and as `most` allows, in `from` or, if any groups are
// named, in the space that they enclose.
bool emitter_fill(Emitter *emitter, World *world, size_t count, Names containers, double now,
                  Problem *problem);

// Makes bodies at equal distances along the line, the last one at its end. Rods join each to the
// next, and the first to the background at the line's start.
bool emitter_chain(Emitter *emitter, World *world, size_t count, Edge line, double now,
                   Problem *problem);

// Lets time pass: removes the bodies that are too old or too many, and makes those that are due.
bool emitter_advance(Emitter *emitter, World *world, double now, Problem *problem);

// When to call emitter_advance next if the timescale stays as it is, or INFINITY.
double emitter_next_due(const Emitter *emitter, const World *world);

// Removes the bodies in `made` again, and empties it.
void emitter_take_back(Emitter *emitter, World *world, double now);

void emitter_clear(Emitter *emitter, World *world, double now);

// The caller reports every body that leaves the world, also those that the emitter itself removes.
void emitter_note_removal(Emitter *emitter, BodyKey key);

// Forgets the bodies of a world that has gone, and counts time from `now`.
void emitter_restart(Emitter *emitter, double now);

void emitter_free(Emitter *emitter);
