// Reads Open Sound Control 1.0 packets. Integers keep all their 32 bits.
#pragma once

#include "core/base/array.h"
#include "core/base/problem.h"

#include <stdint.h>

// A view of part of a packet.
typedef struct {
    const uint8_t *bytes;
    size_t count;
} OscBytes;

typedef struct {
    const char *address;
    OscBytes rest; // the type tags and the arguments
} OscMessage;

typedef ARRAY(OscMessage) OscMessages;

// Takes a message's arguments in turn.
typedef struct {
    const char *tags; // those of the arguments not yet taken
    OscBytes data;
} OscArguments;

// Replaces the array's contents with the packet's messages, those of nested bundles included. They
// point into the packet.
bool osc_split_packet(OscBytes packet, OscMessages *messages, Problem *problem);

bool osc_open_arguments(const OscMessage *message, OscArguments *arguments, Problem *problem);

static inline bool osc_has_more(const OscArguments *arguments) {
    return arguments->tags[0] != '\0';
}

bool osc_read_string(OscArguments *arguments, const char **text, Problem *problem);

// Takes an integer or a float of either width, since senders differ in which they use.
bool osc_read_number(OscArguments *arguments, double *value, Problem *problem);
