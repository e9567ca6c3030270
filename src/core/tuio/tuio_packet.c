// Groups a packet's TUIO messages into frames, and checks every value.
#include "core/tuio/tuio_packet.h"

#include "core/base/hash_table.h"
#include "core/base/problem.h"

#include <string.h>

static const char *const ADDRESSES[TUIO_PROFILES] = {"/tuio/2Dcur", "/tuio/2Dobj", "/tuio/2Dblb"};

typedef struct {
    TuioPacket *packet;
    const char *source;
    size_t open_frames[TUIO_PROFILES]; // each profile's frame that awaits its `fseq`, or NO_INDEX
    OscArguments arguments;
    Problem *problem;
} Decoder;

static bool read_finite(Decoder *decoder, double *value) {
    return osc_read_number(&decoder->arguments, value, decoder->problem) &&
           (fabs(*value) <= LIMIT_NUMBER ||
            FAIL(decoder->problem, "a number is not finite, or is too large"));
}

static bool read_finite_pair(Decoder *decoder, Vector *vector) {
    return read_finite(decoder, &vector->x) && read_finite(decoder, &vector->y);
}

static bool read_integer(Decoder *decoder, int32_t *integer) {
    double value = 0;
    if (!osc_read_number(&decoder->arguments, &value, decoder->problem)) {
        return false;
    }
    if (!(value >= INT32_MIN && value <= INT32_MAX && value == nearest_whole(value))) {
        return FAIL(decoder->problem, "an id or frame number is not a whole number of 32 bits");
    }
    *integer = (int32_t)value;
    return true;
}

static bool read_marker(Decoder *decoder, int32_t *marker) {
    return read_integer(decoder, marker) &&
           ((*marker >= -LIMIT_ID && *marker <= LIMIT_ID) ||
            FAIL(decoder->problem, "a marker's number is past the limit of %d", LIMIT_ID));
}

// A world finds its own speeds, so the velocity may be missing or spoilt, and only tells of motion.
static bool read_is_moving(Decoder *decoder) {
    Vector velocity;
    Problem unused;
    return osc_read_number(&decoder->arguments, &velocity.x, &unused) &&
           osc_read_number(&decoder->arguments, &velocity.y, &unused) &&
           vector_square(velocity) > 0;
}

static bool decode_set(Decoder *decoder, TuioFrame *frame) {
    TuioProfile profile = frame->profile;
    TuioSet set = {0};
    if (!read_integer(decoder, &set.session) ||
        (profile == TUIO_MARKER && !read_marker(decoder, &set.marker)) ||
        !read_finite_pair(decoder, &set.position) ||
        (profile != TUIO_CURSOR && !read_finite(decoder, &set.radians)) ||
        (profile == TUIO_BLOB && !read_finite_pair(decoder, &set.size))) {
        return false;
    }
    set.is_moving = read_is_moving(decoder);
    frame->set_count++;
    return ARRAY_PUSH(&decoder->packet->sets[profile], set) || FAIL_MEMORY(decoder->problem);
}

static bool decode_alive(Decoder *decoder, TuioFrame *frame) {
    frame->has_alive = true;
    frame->first_alive = decoder->packet->alive[frame->profile].count;
    for (frame->alive_count = 0; osc_has_more(&decoder->arguments); frame->alive_count++) {
        int32_t session = 0;
        if (!read_integer(decoder, &session)) {
            return false;
        }
        if (!ARRAY_PUSH(&decoder->packet->alive[frame->profile], session)) {
            return FAIL_MEMORY(decoder->problem);
        }
    }
    return true;
}

// Returns NULL when memory runs out.
static TuioFrame *open_frame(Decoder *decoder, TuioProfile profile) {
    TuioPacket *packet = decoder->packet;
    if (decoder->open_frames[profile] == NO_INDEX) {
        TuioFrame frame = {.profile = profile,
                           .source = decoder->source,
                           .number = TUIO_UNNUMBERED,
                           .first_set = packet->sets[profile].count};
        if (!ARRAY_PUSH(&packet->frames, frame)) {
            return NULL;
        }
        decoder->open_frames[profile] = packet->frames.count - 1;
    }
    return &packet->frames.items[decoder->open_frames[profile]];
}

static bool decode_command(Decoder *decoder, TuioProfile profile, const char *command) {
    TuioFrame *frame = open_frame(decoder, profile);
    if (!frame) {
        return FAIL_MEMORY(decoder->problem);
    }
    if (strcmp(command, "source") == 0) {
        bool is_read = osc_read_string(&decoder->arguments, &decoder->source, decoder->problem);
        frame->source = decoder->source;
        return is_read;
    }
    if (strcmp(command, "alive") == 0) {
        return decode_alive(decoder, frame);
    }
    if (strcmp(command, "fseq") == 0) {
        decoder->open_frames[profile] = NO_INDEX;
        return read_integer(decoder, &frame->number);
    }
    return strcmp(command, "set") != 0 || decode_set(decoder, frame);
}

static bool decode_message(Decoder *decoder, const OscMessage *message, Problem *problem) {
    int profile = 0;
    while (profile < TUIO_PROFILES && strcmp(message->address, ADDRESSES[profile]) != 0) {
        profile++;
    }
    const char *command = "message";
    return profile == TUIO_PROFILES ||
           (osc_open_arguments(message, &decoder->arguments, decoder->problem) &&
            osc_read_string(&decoder->arguments, &command, decoder->problem) &&
            decode_command(decoder, (TuioProfile)profile, command)) ||
           FAIL(problem, "%s %.16s: %.200s", message->address, command, decoder->problem->text);
}

bool tuio_packet_decode(TuioPacket *packet, OscBytes bytes, Problem *problem) {
    Problem cause;
    Decoder decoder = {.packet = packet, .source = "", .problem = &cause};
    packet->frames.count = 0;
    for (int profile = 0; profile < TUIO_PROFILES; profile++) {
        decoder.open_frames[profile] = NO_INDEX;
        packet->alive[profile].count = 0;
        packet->sets[profile].count = 0;
    }
    bool is_decoded = osc_split_packet(bytes, &packet->messages, problem);
    for (size_t index = 0; is_decoded && index < packet->messages.count; index++) {
        is_decoded = decode_message(&decoder, &packet->messages.items[index], problem);
    }
    return is_decoded;
}

void tuio_packet_free(TuioPacket *packet) {
    ARRAY_FREE(&packet->messages);
    ARRAY_FREE(&packet->frames);
    for (int profile = 0; profile < TUIO_PROFILES; profile++) {
        ARRAY_FREE(&packet->alive[profile]);
        ARRAY_FREE(&packet->sets[profile]);
    }
}
