// Applies TUIO frames to each tracker's sessions. All memory is reserved before anything changes.
#include "core/tuio/tuio_client.h"

#include "core/base/hash.h"

// A frame that is further behind than this, or that comes this long after the newest, is not late:
// its tracker has restarted.
enum { MOST_FRAMES_LATE = 100, MOST_MILLISECONDS_LATE = 500 };

static uint64_t body_key(TuioProfile profile, int32_t id) {
    return hash_key(profile, (uint32_t)id);
}

static void tell(const TuioClient *client, TuioChange change, TuioProfile profile,
                 const TuioSession *session) {
    client->listener.on_change(client->listener.context, change, profile, session);
}

// Of two markers with the same number, the earlier has the body until it leaves.
static void add_body(TuioClient *client, TuioProfile profile, TuioSession *session) {
    uint64_t key = body_key(profile, session->id);
    if (hash_table_find(&client->bodies, key) == NO_INDEX) {
        hash_table_put(&client->bodies, key, 0);
        session->has_body = true;
        tell(client, TUIO_ADDED, profile, session);
    }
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

static void forget_tracker(TuioClient *client, TuioTracker *tracker) {
    for (TuioProfile profile = 0; profile < TUIO_PROFILES; profile++) {
        TuioStream *stream = &tracker->streams[profile];
        for (size_t index = 0; index < stream->sessions.count; index++) {
            hash_table_remove(&client->ids, body_key(profile, stream->sessions.items[index].id));
        }
        ARRAY_FREE(&stream->sessions);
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
    forget_tracker(client, idlest);
    *idlest = client->trackers.items[--client->trackers.count];
    return true;
}

static bool add_tracker(TuioClient *client, const char *name, double now, Problem *problem) {
    if (client->trackers.count == LIMIT_TRACKERS && !drop_idle_tracker(client, now, problem)) {
        return false;
    }
    TuioTracker tracker = {.name_hash = hash_text(name)};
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
    return (hash_table_reserve(&client->bodies, most) && hash_table_reserve(&client->ids, most)) ||
           FAIL_MEMORY(problem);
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
            hash_table_remove(&client->ids, body_key(frame->profile, session->id));
        }
    }
    stream->sessions.count = kept;
}

static int32_t choose_id(TuioClient *client, TuioProfile profile, const TuioSet *set) {
    if (profile == TUIO_MARKER) {
        return set->marker;
    }
    if (client->keeps_session_ids) {
        return tuio_session_id(set->session);
    }
    int32_t id = 0;
    while (hash_table_find(&client->ids, body_key(profile, id)) != NO_INDEX) {
        id++;
    }
    hash_table_put(&client->ids, body_key(profile, id), 0);
    return id;
}

static void apply_set(TuioClient *client, TuioStream *stream, TuioProfile profile,
                      const TuioSet *set) {
    size_t index = 0;
    while (index < stream->sessions.count &&
           stream->sessions.items[index].state.session != set->session) {
        index++;
    }
    if (index == stream->sessions.count) {
        ARRAY_APPEND(&stream->sessions,
                     (TuioSession){*set, choose_id(client, profile, set), false});
    }
    TuioSession *session = &stream->sessions.items[index];
    // A tracker that has restarted may give an old session id to another marker.
    if (session->state.marker != set->marker) {
        remove_body(client, profile, session);
        session->id = set->marker;
    }
    session->state = *set;
    if (session->has_body) {
        tell(client, TUIO_MOVED, profile, session);
    } else {
        add_body(client, profile, session);
    }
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
    if (frame->has_alive) {
        remove_dead_sessions(client, stream, frame);
        const int32_t *alive =
            frame->alive_count > 0 ? packet->alive[profile].items + frame->first_alive : NULL;
        client->listener.on_alive(client->listener.context, profile, alive, frame->alive_count);
    }
    for (size_t index = 0; index < frame->set_count; index++) {
        const TuioSet *set = &packet->sets[profile].items[frame->first_set + index];
        if (is_alive(packet, frame, set->session)) {
            apply_set(client, stream, profile, set);
        }
    }
    for (size_t index = 0; frame->has_alive && index < stream->sessions.count; index++) {
        add_body(client, profile, &stream->sessions.items[index]);
    }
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

void tuio_client_expire(TuioClient *client, double time) {
    for (size_t index = 0; index < client->trackers.count; index++) {
        if (client->trackers.items[index].heard <= time) {
            expire_tracker(client, &client->trackers.items[index]);
        }
    }
}

double tuio_client_oldest_heard(const TuioClient *client) {
    double oldest = INFINITY;
    for (size_t index = 0; index < client->trackers.count; index++) {
        const TuioTracker *tracker = &client->trackers.items[index];
        oldest = tracker->is_present ? lesser(oldest, tracker->heard) : oldest;
    }
    return oldest;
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
        forget_tracker(client, &client->trackers.items[index]);
    }
    ARRAY_FREE(&client->trackers);
    client->present_count = 0;
    hash_table_free(&client->bodies);
    hash_table_free(&client->ids);
    tuio_packet_free(&client->packet);
}
