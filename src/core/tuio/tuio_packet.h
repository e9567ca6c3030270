// Decodes the three two-dimensional profiles of TUIO 1.1 from one OSC packet.
#pragma once

#include "core/base/vector.h"
#include "core/tuio/osc.h"

typedef enum { TUIO_CURSOR, TUIO_MARKER, TUIO_BLOB, TUIO_PROFILES } TuioProfile;

// The frame number of a repeat, which is never late. A frame with no `fseq` has it too.
enum { TUIO_UNNUMBERED = -1 };

// What a `set` message says. Positions and sizes are shares of each axis.
typedef struct {
    int32_t session;
    int32_t marker; // the number printed on a marker
    Vector position;
    double radians;
    Vector size;    // of a blob
    bool is_moving; // Its velocity is not zero.
} TuioSet;

// The messages of one profile, up to and including its `fseq`.
typedef struct {
    TuioProfile profile;
    const char *source; // "" if the tracker gives no name
    int32_t number;
    bool has_alive;
    size_t first_alive; // these four index the packet's arrays for the profile
    size_t alive_count;
    size_t first_set;
    size_t set_count;
} TuioFrame;

// A zeroed one is empty, and one that is decoded again reuses its memory.
typedef struct {
    OscMessages messages;
    ARRAY(TuioFrame) frames;
    ARRAY(int32_t) alive[TUIO_PROFILES];
    ARRAY(TuioSet) sets[TUIO_PROFILES];
} TuioPacket;

// Messages that are not TUIO are skipped. The frames' sources point into the bytes.
bool tuio_packet_decode(TuioPacket *packet, OscBytes bytes, Problem *problem);

void tuio_packet_free(TuioPacket *packet);
