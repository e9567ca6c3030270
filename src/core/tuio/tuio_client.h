// A TUIO client: follows the sessions of any number of trackers, and gives each a body id. Times
// are in milliseconds.
#pragma once

#include "core/base/hash_table.h"
#include "core/tuio/tuio_packet.h"

enum { LIMIT_TRACKERS = 64, LIMIT_SESSIONS = 1024 };

typedef struct {
    TuioSet state;
    int32_t id;
    bool has_body; // false while its tracker is silent, or another session has the same id
} TuioSession;

// One profile of one tracker.
typedef struct {
    ARRAY(TuioSession) sessions;
    int32_t newest_frame;
    double newest_frame_time;
} TuioStream;

typedef struct {
    uint64_t name_hash;
    double heard;
    bool is_present; // it has been heard, and has not timed out since
    TuioStream streams[TUIO_PROFILES];
} TuioTracker;

typedef enum { TUIO_ADDED, TUIO_MOVED, TUIO_REMOVED } TuioChange;

// The callbacks must not call the client.
typedef struct {
    void (*on_presence)(void *context, bool any_is_present);
    void (*on_alive)(void *context, TuioProfile profile, const int32_t *sessions, size_t count);
    void (*on_change)(void *context, TuioChange change, TuioProfile profile,
                      const TuioSession *session);
    void *context;
} TuioListener;

// A zeroed one is empty. The owner sets the first two fields, the second only while it is empty.
typedef struct {
    TuioListener listener;
    bool keeps_session_ids;
    ARRAY(TuioTracker) trackers;
    size_t present_count;
    HashTable bodies; // the profile and id of each body
    HashTable ids;    // the profile and id of each session that was given the lowest free one
    TuioPacket packet;
} TuioClient;

// The body id of a session with `keeps_session_ids`. It fits a float.
static inline int32_t tuio_session_id(int32_t session) {
    return session & 0xFFFFFF;
}

// A bad packet changes nothing.
bool tuio_client_receive(TuioClient *client, OscBytes bytes, double now, Problem *problem);

// Removes the bodies of the trackers that were last heard at or before `time`. They come back with
// the next `alive` that lists them.
void tuio_client_expire(TuioClient *client, double time);

// When the longest silent of the present trackers was heard, or INFINITY.
double tuio_client_oldest_heard(const TuioClient *client);

// Tells the listener of every body, as if it had changed in this way.
void tuio_client_repeat(const TuioClient *client, TuioChange change);

// Forgets every tracker, without telling the listener.
void tuio_client_free(TuioClient *client);
