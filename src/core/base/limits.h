// The limits that the manual states. A message or step that exceeds one is refused as a whole, with
// an error that names the limit.
#pragma once

#define LIMIT_NUMBER 1e9

enum {
    LIMIT_ID = 16777216,
    LIMIT_POINTS = 16384,
    LIMIT_NESTING = 16,
    LIMIT_EDGES = 65536,
    LIMIT_COPIES = 256,
    LIMIT_BODIES = 1000000,
    LIMIT_CONTACTS = 1000000,
    LIMIT_JOINTS = 100000,
    LIMIT_FILE_BYTES = 256 * 1024 * 1024,
};
