// Parses OSC bundles and messages. Every length is checked against the bytes that are left.
#include "core/tuio/osc.h"

#include <string.h>

enum { WORD_BYTES = 4, TIME_TAG_BYTES = 8, DEEPEST_BUNDLE = 8 };

static bool take_bytes(OscBytes *from, size_t count, OscBytes *taken, Problem *problem) {
    if (count > from->count) {
        return FAIL(problem, "the OSC packet is cut off");
    }
    *taken = (OscBytes){from->bytes, count};
    *from = (OscBytes){from->bytes + count, from->count - count};
    return true;
}

static bool take_big_endian(OscBytes *from, size_t width, uint64_t *value, Problem *problem) {
    OscBytes taken;
    if (!take_bytes(from, width, &taken, problem)) {
        return false;
    }
    *value = 0;
    for (size_t index = 0; index < width; index++) {
        *value = *value << 8 | taken.bytes[index];
    }
    return true;
}

// A string ends with a zero byte, and is padded to a whole number of words.
static bool take_string(OscBytes *from, const char **text, Problem *problem) {
    const uint8_t *end = from->count > 0 ? memchr(from->bytes, 0, from->count) : NULL;
    size_t length = end ? (size_t)(end - from->bytes) : from->count;
    *text = (const char *)from->bytes;
    OscBytes taken;
    return take_bytes(from, (length / WORD_BYTES + 1) * WORD_BYTES, &taken, problem);
}

static bool split_element(OscBytes element, int depth, OscMessages *messages, Problem *problem);

static bool split_bundle(OscBytes rest, int depth, OscMessages *messages, Problem *problem) {
    if (depth == DEEPEST_BUNDLE) {
        return FAIL(problem, "OSC bundles are nested more than %d deep", DEEPEST_BUNDLE);
    }
    OscBytes element;
    if (!take_bytes(&rest, TIME_TAG_BYTES, &element, problem)) {
        return false;
    }
    while (rest.count > 0) {
        uint64_t size = 0;
        if (!take_big_endian(&rest, WORD_BYTES, &size, problem) ||
            !take_bytes(&rest, (size_t)size, &element, problem) ||
            !split_element(element, depth + 1, messages, problem)) {
            return false;
        }
    }
    return true;
}

static bool split_element(OscBytes element, int depth, OscMessages *messages, Problem *problem) {
    if (element.count == 0 || (element.bytes[0] != '/' && element.bytes[0] != '#')) {
        return FAIL(problem, "these bytes are not an OSC packet");
    }
    const char *address = NULL;
    if (!take_string(&element, &address, problem)) {
        return false;
    }
    if (strcmp(address, "#bundle") == 0) {
        return split_bundle(element, depth, messages, problem);
    }
    return ARRAY_PUSH(messages, (OscMessage){address, element}) || FAIL_MEMORY(problem);
}

bool osc_split_packet(OscBytes packet, OscMessages *messages, Problem *problem) {
    messages->count = 0;
    return split_element(packet, 0, messages, problem);
}

// The bytes of a number with this type tag, or 0 for any other type.
static size_t number_width(char tag) {
    if (tag == 'i' || tag == 'f') {
        return sizeof(uint32_t);
    }
    return tag == 'h' || tag == 'd' ? sizeof(uint64_t) : 0;
}

// Finds a message that is cut off even where its last arguments are never read.
static bool check_length(OscArguments arguments, Problem *problem) {
    for (const char *tag = arguments.tags; *tag == 's' || number_width(*tag) > 0; tag++) {
        const char *text = NULL;
        OscBytes number;
        if (*tag == 's' ? !take_string(&arguments.data, &text, problem)
                        : !take_bytes(&arguments.data, number_width(*tag), &number, problem)) {
            return false;
        }
    }
    return true;
}

bool osc_open_arguments(const OscMessage *message, OscArguments *arguments, Problem *problem) {
    arguments->data = message->rest;
    if (!take_string(&arguments->data, &arguments->tags, problem)) {
        return false;
    }
    if (arguments->tags[0] != ',') {
        return FAIL(problem, "an OSC message has no type tags");
    }
    arguments->tags++;
    return check_length(*arguments, problem);
}

bool osc_read_string(OscArguments *arguments, const char **text, Problem *problem) {
    if (arguments->tags[0] != 's') {
        return FAIL(problem, "a word is missing");
    }
    arguments->tags++;
    return take_string(&arguments->data, text, problem);
}

static double number_from_bits(char tag, uint64_t bits) {
    uint32_t word = (uint32_t)bits;
    float narrow = 0;
    double wide = 0;
    switch (tag) {
    case 'i':
        return (int32_t)word;
    case 'h':
        return (double)(int64_t)bits;
    case 'f':
        memcpy(&narrow, &word, sizeof narrow);
        return narrow;
    default:
        memcpy(&wide, &bits, sizeof wide);
        return wide;
    }
}

bool osc_read_number(OscArguments *arguments, double *value, Problem *problem) {
    char tag = arguments->tags[0];
    uint64_t bits = 0;
    if (number_width(tag) == 0) {
        return FAIL(problem, "a number is missing");
    }
    if (!take_big_endian(&arguments->data, number_width(tag), &bits, problem)) {
        return false;
    }
    arguments->tags++;
    *value = number_from_bits(tag, bits);
    return true;
}
