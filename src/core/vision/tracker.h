// Gives the blobs of successive pictures ids that last. Times are in milliseconds.
#pragma once

#include "core/vision/blobs.h"

enum { TRACK_ID_COUNT = 1000000 };

// Past this many tracks, those that are not visible end early, the oldest first.
enum { LIMIT_TRACKS = 4 * LIMIT_BLOBS };

typedef struct {
    double reach; // how far a blob may move and keep its id, if it does not overlap its last place
    double hold;  // how long a track lasts without a blob
} TrackerSettings;

typedef enum {
    TRACK_VISIBLE,  // It has a blob in the latest picture.
    TRACK_VANISHED, // It has no blob, but keeps its body.
    TRACK_MERGED,   // Its blob has joined that of its host, and it has no body.
} TrackState;

typedef struct {
    int32_t id;
    TrackState state;
    uint32_t blob; // while visible, its index in the latest picture
    bool jumps;    // Its blob has just merged or split, so its move is no real motion.
    int32_t host;  // while merged, the id of the track that it is part of
    double area;
    Vector position;
    Vector velocity; // in pixels for each picture
    bool has_velocity;
    double missed; // the number of pictures since it was visible
    double lost_at;
} Track;

// What one track or one blob has been paired with, as indices.
typedef struct {
    uint32_t most_overlapped;
    uint32_t partner;
    uint32_t wanted_by; // for a track, the blob that would take it, while others are moved along
} Pairing;

// Where one blob of the last picture is expected, and where the search for its next run starts.
typedef struct {
    int shift_x;
    int shift_y;
    size_t hint;
} Prediction;

typedef struct {
    bool is_reunion; // The blob has split from the track's host.
    double distance;
    uint32_t track;
    uint32_t blob;
} MatchCandidate;

// A zeroed value is empty.
typedef struct Tracker {
    ARRAY(Track) tracks;    // The oldest comes first.
    ARRAY(int32_t) removed; // the ids that lost their bodies in the latest call
    int32_t next_id;
    struct Tracker *sibling; // the next in a ring of those that share their ids, or NULL
    Runs runs;               // those of the latest picture
    size_t blob_count;

    // The rest is working memory.
    ARRAY(Prediction) predictions;
    ARRAY(uint32_t) overlaps;
    ARRAY(Pairing) of_tracks;
    ARRAY(Pairing) of_blobs;
    ARRAY(MatchCandidate) candidates;
} Tracker;

// Takes the next picture's blobs. Returns false when memory runs out, with the tracks as they were.
bool tracker_update(Tracker *tracker, const Blobs *blobs, TrackerSettings settings, double now);

// Returns the time at which the next track without a blob ends, or infinity.
double tracker_next_expiry(const Tracker *tracker, double hold);

// Ends the tracks that have been without a blob for `hold`.
void tracker_expire(Tracker *tracker, double hold, double now);

// Ends all tracks. The ids go on counting.
void tracker_clear(Tracker *tracker);

// From now on the tracker gives out no id that `other` has, or any that shares ids with that. It
// must have no tracks. With NULL it shares with none. Neither tracker may move in memory meanwhile.
void tracker_share_ids(Tracker *tracker, Tracker *other);

void tracker_free(Tracker *tracker);
