// Multi-object tracking: the life of each track, from its first blob through merges, splits and
// dropouts to its end.
#include "core/vision/tracker.h"

#include "core/vision/matching.h"

// The weight of the latest move in a track's velocity, which is an exponential moving average.
#define VELOCITY_WEIGHT 0.5

static Track *find_track(const Tracker *tracker, int32_t id) {
    for (size_t index = 0; index < tracker->tracks.count; index++) {
        if (tracker->tracks.items[index].id == id) {
            return &tracker->tracks.items[index];
        }
    }
    return NULL;
}

// Whatever had merged into the track goes with it to the new host.
static void merge_into(Tracker *tracker, Track *track, Track *host) {
    for (size_t index = 0; index < tracker->tracks.count; index++) {
        Track *guest = &tracker->tracks.items[index];
        if (guest->state == TRACK_MERGED && guest->host == track->id) {
            guest->host = host->id;
        }
    }
    track->state = TRACK_MERGED;
    track->host = host->id;
    host->jumps = true;
    ARRAY_APPEND(&tracker->removed, track->id);
}

static void lose_blob(Tracker *tracker, size_t index, double now) {
    Track *track = &tracker->tracks.items[index];
    track->missed++;
    if (track->state != TRACK_VISIBLE) {
        return;
    }
    track->state = TRACK_VANISHED;
    track->lost_at = now;
    uint32_t blob = tracker->of_tracks.items[index].most_overlapped;
    if (blob != UNPAIRED) {
        merge_into(tracker, track, &tracker->tracks.items[tracker->of_blobs.items[blob].partner]);
    }
}

// A blob has split from the track that it overlaps most, unless it continues a visible track.
static void mark_split(Tracker *tracker, Pairing blob) {
    const Track *own = blob.partner == UNPAIRED ? NULL : &tracker->tracks.items[blob.partner];
    Track *parent = NULL;
    if (own && own->state == TRACK_MERGED) {
        parent = find_track(tracker, own->host);
    } else if (blob.most_overlapped != UNPAIRED && (!own || own->state == TRACK_VANISHED)) {
        parent = &tracker->tracks.items[blob.most_overlapped];
    }
    if (parent && parent->state != TRACK_MERGED) {
        parent->jumps = true;
    }
}

static void follow_blob(Track *track, const Blobs *blobs, uint32_t index) {
    const Blob *blob = &blobs->list.items[index];
    if (!track->jumps) {
        Vector move = vector_subtract(blob->centroid, track->position);
        Vector change =
            vector_add_scaled(vector_negate(track->velocity), move, 1 / (track->missed + 1));
        double weight = track->has_velocity ? VELOCITY_WEIGHT : 1;
        track->velocity = vector_add_scaled(track->velocity, change, weight);
        track->has_velocity = true;
    }
    track->state = TRACK_VISIBLE;
    track->blob = index;
    track->area = blob->area;
    track->position = blob->centroid;
    track->missed = 0;
}

static Tracker *next_sibling(Tracker *tracker) {
    return tracker->sibling ? tracker->sibling : tracker;
}

static bool is_id_taken(Tracker *tracker, int32_t id) {
    Tracker *other = tracker;
    do {
        if (find_track(other, id)) {
            return true;
        }
        other = next_sibling(other);
    } while (other != tracker);
    return false;
}

// There are far fewer tracks than ids, so a free one is soon found.
static int32_t take_id(Tracker *tracker) {
    int32_t id = tracker->next_id;
    while (is_id_taken(tracker, id)) {
        id = (id + 1) % TRACK_ID_COUNT;
    }
    Tracker *other = tracker;
    do {
        other->next_id = (id + 1) % TRACK_ID_COUNT;
        other = next_sibling(other);
    } while (other != tracker);
    return id;
}

static void start_track(Tracker *tracker, const Blobs *blobs, uint32_t index) {
    Track track = {.id = take_id(tracker), .position = blobs->list.items[index].centroid};
    follow_blob(&track, blobs, index);
    track.has_velocity = false;
    ARRAY_APPEND(&tracker->tracks, track);
}

static void apply_pairings(Tracker *tracker, const Blobs *blobs, double now) {
    for (size_t index = 0; index < tracker->tracks.count; index++) {
        tracker->tracks.items[index].jumps = false;
    }
    for (size_t index = 0; index < blobs->list.count; index++) {
        mark_split(tracker, tracker->of_blobs.items[index]);
    }
    for (size_t index = 0; index < tracker->tracks.count; index++) {
        if (tracker->of_tracks.items[index].partner == UNPAIRED) {
            lose_blob(tracker, index, now);
        }
    }
    for (uint32_t index = 0; index < blobs->list.count; index++) {
        uint32_t track = tracker->of_blobs.items[index].partner;
        if (track == UNPAIRED) {
            start_track(tracker, blobs, index);
        } else {
            follow_blob(&tracker->tracks.items[track], blobs, index);
        }
    }
}

static void end_expired_tracks(Tracker *tracker, double hold, double now) {
    size_t kept = 0;
    for (size_t index = 0; index < tracker->tracks.count; index++) {
        Track track = tracker->tracks.items[index];
        bool is_crowded = kept + tracker->tracks.count - index > LIMIT_TRACKS;
        if (track.state == TRACK_VISIBLE || (now < track.lost_at + hold && !is_crowded)) {
            tracker->tracks.items[kept++] = track;
        } else if (track.state == TRACK_VANISHED) {
            ARRAY_APPEND(&tracker->removed, track.id);
        }
    }
    tracker->tracks.count = kept;
}

bool tracker_update(Tracker *tracker, const Blobs *blobs, TrackerSettings settings, double now) {
    size_t most_tracks = tracker->tracks.count + blobs->list.count;
    if (!ARRAY_RESERVE(&tracker->tracks, most_tracks) ||
        !ARRAY_RESERVE(&tracker->removed, most_tracks) ||
        !ARRAY_RESERVE(&tracker->runs, blobs->runs.count) ||
        !match_blobs(tracker, blobs, settings.reach)) {
        return false;
    }
    tracker->removed.count = 0;
    apply_pairings(tracker, blobs, now);
    end_expired_tracks(tracker, settings.hold, now);
    tracker->runs.count = 0;
    for (size_t index = 0; index < blobs->runs.count; index++) {
        ARRAY_APPEND(&tracker->runs, blobs->runs.items[index]);
    }
    tracker->blob_count = blobs->list.count;
    return true;
}

double tracker_next_expiry(const Tracker *tracker, double hold) {
    double next = INFINITY;
    for (size_t index = 0; index < tracker->tracks.count; index++) {
        const Track *track = &tracker->tracks.items[index];
        if (track->state != TRACK_VISIBLE) {
            next = lesser(next, track->lost_at + hold);
        }
    }
    return next;
}

void tracker_expire(Tracker *tracker, double hold, double now) {
    tracker->removed.count = 0;
    end_expired_tracks(tracker, hold, now);
}

void tracker_clear(Tracker *tracker) {
    tracker->removed.count = 0;
    for (size_t index = 0; index < tracker->tracks.count; index++) {
        if (tracker->tracks.items[index].state != TRACK_MERGED) {
            ARRAY_APPEND(&tracker->removed, tracker->tracks.items[index].id);
        }
    }
    tracker->tracks.count = 0;
    tracker->runs.count = 0;
    tracker->blob_count = 0;
}

static void leave_ring(Tracker *tracker) {
    Tracker *before = tracker;
    while (next_sibling(before) != tracker) {
        before = next_sibling(before);
    }
    before->sibling = tracker->sibling;
    tracker->sibling = NULL;
}

void tracker_share_ids(Tracker *tracker, Tracker *other) {
    assert(other != tracker);
    leave_ring(tracker);
    if (other) {
        assert(tracker->tracks.count == 0);
        tracker->sibling = next_sibling(other);
        tracker->next_id = other->next_id;
        other->sibling = tracker;
    }
}

void tracker_free(Tracker *tracker) {
    leave_ring(tracker);
    ARRAY_FREE(&tracker->predictions);
    ARRAY_FREE(&tracker->tracks);
    ARRAY_FREE(&tracker->removed);
    ARRAY_FREE(&tracker->runs);
    ARRAY_FREE(&tracker->overlaps);
    ARRAY_FREE(&tracker->of_tracks);
    ARRAY_FREE(&tracker->of_blobs);
    ARRAY_FREE(&tracker->candidates);
}
