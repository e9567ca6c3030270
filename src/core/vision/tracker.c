// Multi-object tracking: the life of each track, from its first blob through merges, splits and
// dropouts to its end.
#include "core/vision/tracker.h"

#include "core/base/sort.h"

#include <string.h>

// Data association decides which blob continues which track. A constant velocity predicts where
// each track is. Blobs are matched greedily by their overlap with that, then by their distance from
// it, and last along augmenting paths.

#define UNPAIRED UINT32_MAX

// Two parts of a split are the same size if the smaller has this share of the larger one's area.
#define SAME_SIZE 0.9

// A match is firm if the overlap is this share of the smaller of the two areas.
#define FIRM_OVERLAP 0.6

// Only so many tracks are considered for each blob, which bounds the time that a crowd takes.
enum { CANDIDATES_PER_BLOB = 8 };

static void pair_up(Tracker *tracker, uint32_t track, uint32_t blob) {
    tracker->of_tracks.items[track].partner = blob;
    tracker->of_blobs.items[blob].partner = track;
}

static bool reset_pairings(Tracker *tracker, size_t blob_count) {
    if (!ARRAY_RESERVE(&tracker->of_tracks, tracker->tracks.count) ||
        !ARRAY_RESERVE(&tracker->of_blobs, blob_count) ||
        !ARRAY_RESERVE(&tracker->candidates, blob_count * CANDIDATES_PER_BLOB) ||
        !ARRAY_RESERVE(&tracker->predictions, tracker->blob_count) ||
        !ARRAY_RESERVE(&tracker->overlaps, tracker->blob_count * blob_count + 1)) {
        return false;
    }
    for (size_t track = 0; track < tracker->tracks.count; track++) {
        tracker->of_tracks.items[track] = (Pairing){UNPAIRED, UNPAIRED, UNPAIRED};
    }
    for (size_t blob = 0; blob < blob_count; blob++) {
        tracker->of_blobs.items[blob] = (Pairing){UNPAIRED, UNPAIRED, UNPAIRED};
    }
    tracker->of_blobs.count = blob_count;
    return true;
}

static uint32_t overlap_of(const Tracker *tracker, uint32_t track, uint32_t blob) {
    if (track == UNPAIRED || blob == UNPAIRED) {
        return 0;
    }
    size_t row = tracker->tracks.items[track].blob;
    return tracker->overlaps.items[row * tracker->of_blobs.count + blob];
}

// Moves each blob of the last picture by its velocity, and counts what it then shares with each new
// blob.
static void count_overlaps(Tracker *tracker, const Blobs *blobs) {
    for (size_t index = 0; index < tracker->tracks.count; index++) {
        const Track *track = &tracker->tracks.items[index];
        if (track->state == TRACK_VISIBLE) {
            tracker->predictions.items[track->blob] = (Prediction){
                (int)nearest_whole(track->velocity.x), (int)nearest_whole(track->velocity.y), 0};
        }
    }
    size_t columns = blobs->list.count;
    memset(tracker->overlaps.items, 0, tracker->blob_count * columns * sizeof(uint32_t));
    for (size_t index = 0; index < tracker->runs.count; index++) {
        Run run = tracker->runs.items[index];
        Prediction *moved = &tracker->predictions.items[run.label];
        moved->hint = runs_count_overlaps(&blobs->runs, moved->hint, run.row + moved->shift_y,
                                          run.start + moved->shift_x, run.end + moved->shift_x,
                                          tracker->overlaps.items + run.label * columns);
    }
}

static void find_greatest_overlaps(Tracker *tracker, size_t columns) {
    for (uint32_t track = 0; track < tracker->tracks.count; track++) {
        bool is_visible = tracker->tracks.items[track].state == TRACK_VISIBLE;
        for (uint32_t blob = 0; is_visible && blob < columns; blob++) {
            uint32_t overlap = overlap_of(tracker, track, blob);
            uint32_t *best_blob = &tracker->of_tracks.items[track].most_overlapped;
            uint32_t *best_track = &tracker->of_blobs.items[blob].most_overlapped;
            *best_blob = overlap > overlap_of(tracker, track, *best_blob) ? blob : *best_blob;
            *best_track = overlap > overlap_of(tracker, *best_track, blob) ? track : *best_track;
        }
    }
}

// A track and a blob are related if either overlaps the other most. So two people who only brush
// each other's last place neither merge nor split.
static uint32_t largest_related_track(const Tracker *tracker, uint32_t blob) {
    const Track *tracks = tracker->tracks.items;
    uint32_t largest = UNPAIRED;
    for (uint32_t track = 0; track < tracker->tracks.count; track++) {
        Pairing pairing = tracker->of_tracks.items[track];
        bool is_related = pairing.most_overlapped == blob ||
                          tracker->of_blobs.items[blob].most_overlapped == track;
        if (is_related && pairing.partner == UNPAIRED &&
            (largest == UNPAIRED || tracks[track].area > tracks[largest].area)) {
            largest = track;
        }
    }
    return largest;
}

// The blobs come largest first, so the largest keeps the id both at a merge and at a split.
static void match_by_overlap(Tracker *tracker) {
    for (uint32_t blob = 0; blob < tracker->of_blobs.count; blob++) {
        uint32_t track = largest_related_track(tracker, blob);
        if (track != UNPAIRED) {
            pair_up(tracker, track, blob);
        }
    }
}

static double distance_from_prediction(const Track *track, const Blob *blob) {
    Vector predicted = vector_add_scaled(track->position, track->velocity, track->missed + 1);
    return vector_length(vector_subtract(blob->centroid, predicted));
}

static bool is_better(const void *first, const void *second, const void *context) {
    (void)context;
    const MatchCandidate *a = first;
    const MatchCandidate *b = second;
    if (a->is_reunion != b->is_reunion) {
        return a->is_reunion;
    }
    if (a->distance != b->distance) {
        return a->distance < b->distance;
    }
    return a->track != b->track ? a->track < b->track : a->blob < b->blob;
}

// Inserts a candidate into a sorted list of limited length, and returns the new length.
static size_t insert_candidate(MatchCandidate *best, size_t count, MatchCandidate candidate) {
    size_t place = count;
    for (; place > 0 && is_better(&candidate, &best[place - 1], NULL); place--) {
        if (place < CANDIDATES_PER_BLOB) {
            best[place] = best[place - 1];
        }
    }
    if (place < CANDIDATES_PER_BLOB) {
        best[place] = candidate;
    }
    return count + (count < CANDIDATES_PER_BLOB);
}

static void add_candidates(Tracker *tracker, const Blobs *blobs, uint32_t index, double reach) {
    const Blob *blob = &blobs->list.items[index];
    uint32_t parent = tracker->of_blobs.items[index].most_overlapped;
    MatchCandidate *best = tracker->candidates.items + tracker->candidates.count;
    size_t count = 0;
    for (uint32_t other = 0; other < tracker->tracks.count; other++) {
        if (tracker->of_tracks.items[other].partner != UNPAIRED) {
            continue;
        }
        const Track *track = &tracker->tracks.items[other];
        bool is_reunion = track->state == TRACK_MERGED && parent != UNPAIRED &&
                          track->host == tracker->tracks.items[parent].id;
        double distance = distance_from_prediction(track, blob);
        double square_move = vector_square(vector_subtract(blob->centroid, track->position));
        if (is_reunion || square_move <= reach * reach ||
            (track->missed > 0 && distance <= reach)) {
            count =
                insert_candidate(best, count, (MatchCandidate){is_reunion, distance, other, index});
        }
    }
    tracker->candidates.count += count;
}

// Size cannot tell apart two people of the same size who have crossed. The one that was merged then
// takes the part that lies nearer to its course, and its host takes the other.
static void reunite(Tracker *tracker, const Blobs *blobs, MatchCandidate candidate) {
    uint32_t host = tracker->of_blobs.items[candidate.blob].most_overlapped;
    uint32_t larger = tracker->of_tracks.items[host].partner;
    pair_up(tracker, candidate.track, candidate.blob);
    if (larger == UNPAIRED) {
        return;
    }
    const Blob *rival = &blobs->list.items[larger];
    const Track *track = &tracker->tracks.items[candidate.track];
    if (blobs->list.items[candidate.blob].area >= SAME_SIZE * rival->area &&
        distance_from_prediction(track, rival) < candidate.distance) {
        pair_up(tracker, candidate.track, larger);
        pair_up(tracker, host, candidate.blob);
    }
}

static void match_by_distance(Tracker *tracker, const Blobs *blobs, double reach) {
    tracker->candidates.count = 0;
    for (uint32_t blob = 0; blob < blobs->list.count; blob++) {
        if (tracker->of_blobs.items[blob].partner == UNPAIRED) {
            add_candidates(tracker, blobs, blob, reach);
        }
    }
    sort_items(tracker->candidates.items, tracker->candidates.count, sizeof(MatchCandidate),
               is_better, NULL);
    for (size_t index = 0; index < tracker->candidates.count; index++) {
        MatchCandidate candidate = tracker->candidates.items[index];
        if (tracker->of_tracks.items[candidate.track].partner != UNPAIRED ||
            tracker->of_blobs.items[candidate.blob].partner != UNPAIRED) {
            continue;
        }
        if (candidate.is_reunion) {
            reunite(tracker, blobs, candidate);
        } else {
            pair_up(tracker, candidate.track, candidate.blob);
        }
    }
}

static bool is_firm(const Tracker *tracker, const Blobs *blobs, uint32_t track) {
    uint32_t blob = tracker->of_tracks.items[track].partner;
    return blob != UNPAIRED && overlap_of(tracker, track, blob) >=
                                   FIRM_OVERLAP * lesser(tracker->tracks.items[track].area,
                                                         blobs->list.items[blob].area);
}

// Returns the nearest visible track in reach that no blob has asked for, and that could be taken.
static uint32_t nearest_loose_track(const Tracker *tracker, const Blobs *blobs, uint32_t blob,
                                    double reach) {
    uint32_t nearest = UNPAIRED;
    double least = reach * reach;
    for (uint32_t index = 0; index < tracker->tracks.count; index++) {
        const Track *track = &tracker->tracks.items[index];
        double square =
            vector_square(vector_subtract(blobs->list.items[blob].centroid, track->position));
        if (square <= least && track->state == TRACK_VISIBLE &&
            tracker->of_tracks.items[index].wanted_by == UNPAIRED &&
            !is_firm(tracker, blobs, index)) {
            nearest = index;
            least = square;
        }
    }
    return nearest;
}

// When people run in file, each may land near the last place of the one ahead, and take that track.
// The leader then has none, and the last track has no blob. A depth-first search finds such a
// chain, and moves every match in it along by one. Each track is tried once for the whole picture.
static void match_by_moving_along(Tracker *tracker, const Blobs *blobs, uint32_t blob,
                                  double reach) {
    Pairing *of_tracks = tracker->of_tracks.items;
    uint32_t track = UNPAIRED;
    while (blob != UNPAIRED) {
        track = nearest_loose_track(tracker, blobs, blob, reach);
        if (track != UNPAIRED) {
            of_tracks[track].wanted_by = blob;
            blob = of_tracks[track].partner;
        } else {
            uint32_t own = tracker->of_blobs.items[blob].partner;
            blob = own == UNPAIRED ? UNPAIRED : of_tracks[own].wanted_by;
        }
    }
    while (track != UNPAIRED) {
        blob = of_tracks[track].wanted_by;
        uint32_t released = tracker->of_blobs.items[blob].partner;
        pair_up(tracker, track, blob);
        track = released;
    }
}

// Fills the tracker's `of_tracks` and `of_blobs`, and changes no track. Returns false when memory
// runs out.
static bool match_blobs(Tracker *tracker, const Blobs *blobs, double reach) {
    if (!reset_pairings(tracker, blobs->list.count)) {
        return false;
    }
    count_overlaps(tracker, blobs);
    find_greatest_overlaps(tracker, blobs->list.count);
    match_by_overlap(tracker);
    match_by_distance(tracker, blobs, reach);
    for (uint32_t blob = 0; blob < blobs->list.count; blob++) {
        if (tracker->of_blobs.items[blob].partner == UNPAIRED) {
            match_by_moving_along(tracker, blobs, blob, reach);
        }
    }
    return true;
}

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
