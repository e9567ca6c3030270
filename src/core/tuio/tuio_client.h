// A TUIO client: follows the sessions of any number of trackers, and gives each a body id. Times
// are in milliseconds.
#pragma once

#include "core/base/hash_table.h"
#include "core/base/silence.h"
#include "core/tuio/tuio_packet.h"

enum { LIMIT_TRACKERS = 64, LIMIT_SESSIONS = 1024 };

typedef struct {
    TuioSet state;
    int32_t id;    // of its body
    bool has_body; // false once its tracker has timed out
} TuioSession;

// One profile of one tracker.
typedef struct {
    ARRAY(TuioSession) sessions;
    int32_t newest_frame;
    double newest_frame_time;
    bool is_moving;    // Its last frame had a session in motion.
    Silence stillness; // its frames since the tracker last reported a change
} TuioStream;

typedef struct {
    uint64_t name_hash;
    double heard;
    // Many trackers send nothing while nothing moves, so silence proves one dead only after it has
    // been heard to send steady frames that change nothing. Until then this is INFINITY.
    double allowed_silence;
    // One that has been heard to report that its sessions stopped is not silent while they move.
    bool reports_stops;
    bool is_present; // it has been heard, and has not timed out since
    TuioStream streams[TUIO_PROFILES];
} TuioTracker;

typedef enum { TUIO_ADDED, TUIO_MOVED, TUIO_REMOVED } TuioChange;

// The callbacks must not call the client.
typedef struct {
    void (*on_presence)(void *context, bool any_is_present);
    void (*on_change)(void *context, TuioChange change, TuioProfile profile,
                      const TuioSession *session);
    void *context;
} TuioListener;

// A zeroed one is empty. The owner sets the first two fields.
typedef struct {
    TuioListener listener;
    double timeout; // as in core/base/silence.h
    ARRAY(TuioTracker) trackers;
    size_t present_count;
    HashTable bodies; // the profile and id of each body
    TuioPacket packet;
} TuioClient;

// A bad packet changes nothing.
bool tuio_client_receive(TuioClient *client, OscBytes bytes, double now, Problem *problem);

// Removes the bodies of the trackers that have been silent for too long. They come back with the
// next `alive` that lists them.
void tuio_client_expire(TuioClient *client, double now);

// When to call tuio_client_expire next, or INFINITY.
double tuio_client_next_due(const TuioClient *client);

// Removes every body, and forgets every tracker.
void tuio_client_clear(TuioClient *client);

// Tells the listener of every body, as if it had changed in this way.
void tuio_client_repeat(const TuioClient *client, TuioChange change);

// Forgets every tracker, without telling the listener.
void tuio_client_free(TuioClient *client);
