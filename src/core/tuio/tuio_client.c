// Applies TUIO frames to each tracker's sessions. All memory is reserved before anything changes.
#include "core/tuio/tuio_client.h"

#include "core/base/text.h"

// A frame that is further behind than this, or that comes this long after the newest, is not late:
// its tracker has restarted.
enum { MOST_FRAMES_LATE = 100, MOST_MILLISECONDS_LATE = 500 };

// Each further marker with one printed number gets an id that is this much higher.
enum { REPEATED_MARKER_STEP = 1000 };

static uint64_t body_key(TuioProfile profile, int32_t id) {
    return hash_key(profile, (uint32_t)id);
}

static void tell(const TuioClient *client, TuioChange change, TuioProfile profile,
                 const TuioSession *session) {
    client->listener.on_change(client->listener.context, change, profile, session);
}

// A cursor or a blob gets the lowest free id, and a marker its printed number if that is free.
static void add_body(TuioClient *client, TuioProfile profile, TuioSession *session) {
    session->id = profile == TUIO_MARKER ? session->state.marker : 0;
    while (hash_table_find(&client->bodies, body_key(profile, session->id)) != NO_INDEX) {
        session->id += profile == TUIO_MARKER ? REPEATED_MARKER_STEP : 1;
    }
    hash_table_put(&client->bodies, body_key(profile, session->id), 0);
    session->has_body = true;
    tell(client, TUIO_ADDED, profile, session);
}

static void remove_body(TuioClient *client, TuioProfile profile, TuioSession *session) {
    if (session->has_body) {
        hash_table_remove(&client->bodies, body_key(profile, session->id));
        session->has_body = false;
        tell(client, TUIO_REMOVED, profile, session);
    }
}

static void set_presence(TuioClient *client, TuioTracker *tracker, bool is_present) {
    if (tracker->is_present == is_present) {
        return;
    }
    tracker->is_present = is_present;
    client->present_count = is_present ? client->present_count + 1 : client->present_count - 1;
    if (client->present_count == (is_present ? 1 : 0)) {
        client->listener.on_presence(client->listener.context, is_present);
    }
}

static void expire_tracker(TuioClient *client, TuioTracker *tracker) {
    set_presence(client, tracker, false);
    for (TuioProfile profile = 0; profile < TUIO_PROFILES; profile++) {
        TuioStream *stream = &tracker->streams[profile];
        for (size_t index = 0; index < stream->sessions.count; index++) {
            remove_body(client, profile, &stream->sessions.items[index]);
        }
    }
}

static void free_tracker(TuioTracker *tracker) {
    for (TuioProfile profile = 0; profile < TUIO_PROFILES; profile++) {
        ARRAY_FREE(&tracker->streams[profile].sessions);
    }
}

static TuioTracker *find_tracker(const TuioClient *client, const char *name) {
    uint64_t name_hash = hash_text(name);
    for (size_t index = 0; index < client->trackers.count; index++) {
        if (client->trackers.items[index].name_hash == name_hash) {
            return &client->trackers.items[index];
        }
    }
    return NULL;
}

static bool has_bodies(const TuioTracker *tracker) {
    size_t count = 0;
    for (int profile = 0; profile < TUIO_PROFILES; profile++) {
        count += tracker->streams[profile].sessions.count;
    }
    return tracker->is_present && count > 0;
}

// A tracker may take a new name at each restart, so old ones make way once the list is full.
static bool drop_idle_tracker(TuioClient *client, double now, Problem *problem) {
    TuioTracker *idlest = NULL;
    for (size_t index = 0; index < client->trackers.count; index++) {
        TuioTracker *tracker = &client->trackers.items[index];
        if (!has_bodies(tracker) && tracker->heard < (idlest ? idlest->heard : now)) {
            idlest = tracker;
        }
    }
    if (!idlest) {
        return FAIL(problem, "past the limit of %d trackers", LIMIT_TRACKERS);
    }
    set_presence(client, idlest, false);
    free_tracker(idlest);
    *idlest = client->trackers.items[--client->trackers.count];
    return true;
}

static bool add_tracker(TuioClient *client, const char *name, double now, Problem *problem) {
    if (client->trackers.count == LIMIT_TRACKERS && !drop_idle_tracker(client, now, problem)) {
        return false;
    }
    TuioTracker tracker = {.name_hash = hash_text(name), .allowed_silence = INFINITY};
    for (int profile = 0; profile < TUIO_PROFILES; profile++) {
        tracker.streams[profile].newest_frame_time = -INFINITY;
    }
    return ARRAY_PUSH(&client->trackers, tracker) || FAIL_MEMORY(problem);
}

static bool reserve_frame(TuioClient *client, const TuioFrame *frame, double now,
                          Problem *problem) {
    if (!find_tracker(client, frame->source) && !add_tracker(client, frame->source, now, problem)) {
        return false;
    }
    TuioTracker *tracker = find_tracker(client, frame->source);
    tracker->heard = now;
    TuioStream *stream = &tracker->streams[frame->profile];
    size_t most = stream->sessions.count + client->packet.sets[frame->profile].count;
    if ((frame->has_alive ? frame->alive_count : most) > LIMIT_SESSIONS) {
        return FAIL(problem, "past the limit of %d sessions of one kind", LIMIT_SESSIONS);
    }
    return ARRAY_RESERVE(&stream->sessions, most) || FAIL_MEMORY(problem);
}

static bool reserve_ids(TuioClient *client, Problem *problem) {
    size_t most = 0;
    for (int profile = 0; profile < TUIO_PROFILES; profile++) {
        most += client->packet.sets[profile].count;
        for (size_t index = 0; index < client->trackers.count; index++) {
            most += client->trackers.items[index].streams[profile].sessions.count;
        }
    }
    return hash_table_reserve(&client->bodies, most) || FAIL_MEMORY(problem);
}

// Frame numbers are compared modulo 2^32. A large frame comes as several packets with one number.
static bool accept_frame_number(TuioStream *stream, int32_t number, double now) {
    if (number == TUIO_UNNUMBERED || number == 0) {
        return true;
    }
    uint32_t behind = (uint32_t)stream->newest_frame - (uint32_t)number;
    if (behind > 0 && behind <= MOST_FRAMES_LATE &&
        now - stream->newest_frame_time < MOST_MILLISECONDS_LATE) {
        return false;
    }
    stream->newest_frame = number;
    stream->newest_frame_time = now;
    return true;
}

static bool is_alive(const TuioPacket *packet, const TuioFrame *frame, int32_t session) {
    for (size_t index = 0; index < frame->alive_count; index++) {
        if (packet->alive[frame->profile].items[frame->first_alive + index] == session) {
            return true;
        }
    }
    return !frame->has_alive;
}

static void remove_dead_sessions(TuioClient *client, TuioStream *stream, const TuioFrame *frame) {
    size_t kept = 0;
    for (size_t index = 0; index < stream->sessions.count; index++) {
        TuioSession *session = &stream->sessions.items[index];
        if (is_alive(&client->packet, frame, session->state.session)) {
            stream->sessions.items[kept++] = *session;
        } else {
            remove_body(client, frame->profile, session);
        }
    }
    stream->sessions.count = kept;
}

static bool states_equal(const TuioSet *a, const TuioSet *b) {
    return a->marker == b->marker && vector_equal(a->position, b->position) &&
           a->radians == b->radians && vector_equal(a->size, b->size);
}

// Returns whether the session is new or has changed.
static bool apply_set(TuioClient *client, TuioStream *stream, TuioProfile profile,
                      const TuioSet *set) {
    size_t index = 0;
    while (index < stream->sessions.count &&
           stream->sessions.items[index].state.session != set->session) {
        index++;
    }
    bool is_new = index == stream->sessions.count;
    if (is_new) {
        ARRAY_APPEND(&stream->sessions, (TuioSession){.state = *set});
    }
    TuioSession *session = &stream->sessions.items[index];
    bool has_changed = is_new || !states_equal(&session->state, set);
    // A tracker that has restarted may give an old session id to another marker.
    if (session->state.marker != set->marker) {
        remove_body(client, profile, session);
    }
    session->state = *set;
    if (session->has_body) {
        tell(client, TUIO_MOVED, profile, session);
    } else {
        add_body(client, profile, session);
    }
    return has_changed;
}

static bool has_timed_out_sessions(const TuioStream *stream) {
    for (size_t index = 0; index < stream->sessions.count; index++) {
        if (!stream->sessions.items[index].has_body) {
            return true;
        }
    }
    return false;
}

// Each profile is counted by itself, since a tracker may send an empty frame of the others with
// every change.
static void learn_stillness(TuioTracker *tracker, TuioStream *stream, bool has_changed,
                            double now) {
    for (int profile = 0; has_changed && profile < TUIO_PROFILES; profile++) {
        tracker->streams[profile].stillness = (Silence){0};
    }
    silence_hear(&stream->stillness, now);
    double allowed = silence_allowed(&stream->stillness, TIMEOUT_AUTOMATIC);
    if (allowed < INFINITY) {
        tracker->allowed_silence = allowed;
    }
}

// A stop counts only if nothing but the stop can have caused its frame.
static void learn_stops(TuioTracker *tracker, TuioStream *stream, bool is_moving,
                        bool repeats_places) {
    tracker->reports_stops |= stream->is_moving && !is_moving && repeats_places;
    stream->is_moving = is_moving;
}

static void apply_frame(TuioClient *client, const TuioFrame *frame, double now) {
    const TuioPacket *packet = &client->packet;
    TuioProfile profile = frame->profile;
    TuioTracker *tracker = find_tracker(client, frame->source);
    TuioStream *stream = &tracker->streams[profile];
    set_presence(client, tracker, true);
    if (!accept_frame_number(stream, frame->number, now)) {
        return;
    }
    size_t count_before = stream->sessions.count;
    if (frame->has_alive) {
        remove_dead_sessions(client, stream, frame);
    }
    // A tracker whose sessions have outlived its timeout was not dead, and is judged afresh.
    if (has_timed_out_sessions(stream)) {
        tracker->allowed_silence = INFINITY;
        tracker->reports_stops = false;
    }
    bool has_changed = stream->sessions.count < count_before;
    bool is_moving = false;
    for (size_t index = 0; index < frame->set_count; index++) {
        const TuioSet *set = &packet->sets[profile].items[frame->first_set + index];
        if (is_alive(packet, frame, set->session)) {
            has_changed |= apply_set(client, stream, profile, set);
            is_moving |= set->is_moving;
        }
    }
    for (size_t index = 0; frame->has_alive && index < stream->sessions.count; index++) {
        if (!stream->sessions.items[index].has_body) {
            add_body(client, profile, &stream->sessions.items[index]);
        }
    }
    learn_stillness(tracker, stream, has_changed, now);
    learn_stops(tracker, stream, is_moving, frame->set_count > 0 && !has_changed);
}

bool tuio_client_receive(TuioClient *client, OscBytes bytes, double now, Problem *problem) {
    const TuioPacket *packet = &client->packet;
    if (!tuio_packet_decode(&client->packet, bytes, problem)) {
        return false;
    }
    for (size_t index = 0; index < packet->frames.count; index++) {
        if (!reserve_frame(client, &packet->frames.items[index], now, problem)) {
            return false;
        }
    }
    if (!reserve_ids(client, problem)) {
        return false;
    }
    for (size_t index = 0; index < packet->frames.count; index++) {
        apply_frame(client, &packet->frames.items[index], now);
    }
    return true;
}

static double automatic_timeout(const TuioTracker *tracker) {
    bool is_moving = false;
    for (int profile = 0; profile < TUIO_PROFILES; profile++) {
        is_moving |= tracker->streams[profile].is_moving;
    }
    bool owes_stop = tracker->reports_stops && is_moving;
    return tracker->allowed_silence == INFINITY && owes_stop ? LEAST_SILENCE
                                                             : tracker->allowed_silence;
}

static double deadline(const TuioClient *client, const TuioTracker *tracker) {
    if (!tracker->is_present || client->timeout == 0) {
        return INFINITY;
    }
    return tracker->heard + (client->timeout > 0 ? client->timeout : automatic_timeout(tracker));
}

void tuio_client_expire(TuioClient *client, double now) {
    for (size_t index = 0; index < client->trackers.count; index++) {
        if (deadline(client, &client->trackers.items[index]) <= now) {
            expire_tracker(client, &client->trackers.items[index]);
        }
    }
}

double tuio_client_next_due(const TuioClient *client) {
    double due = INFINITY;
    for (size_t index = 0; index < client->trackers.count; index++) {
        due = lesser(due, deadline(client, &client->trackers.items[index]));
    }
    return due;
}

void tuio_client_clear(TuioClient *client) {
    for (size_t index = 0; index < client->trackers.count; index++) {
        expire_tracker(client, &client->trackers.items[index]);
    }
    tuio_client_free(client);
}

void tuio_client_repeat(const TuioClient *client, TuioChange change) {
    for (size_t tracker = 0; tracker < client->trackers.count; tracker++) {
        for (TuioProfile profile = 0; profile < TUIO_PROFILES; profile++) {
            const TuioStream *stream = &client->trackers.items[tracker].streams[profile];
            for (size_t index = 0; index < stream->sessions.count; index++) {
                if (stream->sessions.items[index].has_body) {
                    tell(client, change, profile, &stream->sessions.items[index]);
                }
            }
        }
    }
}

void tuio_client_free(TuioClient *client) {
    for (size_t index = 0; index < client->trackers.count; index++) {
        free_tracker(&client->trackers.items[index]);
    }
    ARRAY_FREE(&client->trackers);
    client->present_count = 0;
    hash_table_free(&client->bodies);
    tuio_packet_free(&client->packet);
}
