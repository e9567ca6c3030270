// Reading files, and replacing them whole or not at all. Paths are UTF-8.
#pragma once

#include "core/base/array.h"
#include "core/base/problem.h"

#include <stdio.h>

typedef ARRAY(char) Bytes;

// Returns a stream that the caller closes, or NULL. Fails past LIMIT_FILE_BYTES.
FILE *file_open_to_read(const char *path, size_t *size, Problem *problem);

// Fills an empty array, which the caller frees in any case. Fails past LIMIT_FILE_BYTES.
bool file_read_all(const char *path, Bytes *bytes, Problem *problem);

// Whether the file can be read, and has exactly these bytes, of which there are some.
bool file_holds(const char *path, const Bytes *bytes);

// A file that is there but cannot be opened is not missing.
bool file_is_missing(const char *path);

// Writes the new contents. It need not check the stream for errors.
typedef bool (*FileFiller)(FILE *file, const void *context, Problem *problem);

// Fills a file beside the old one, and moves it into place once it is safely on the disk. Fails
// past LIMIT_FILE_BYTES, since such a file could not be read again.
bool file_replace_atomically(const char *path, FileFiller fill, const void *context,
                             Problem *problem);
bool file_replace_with_bytes(const char *path, const Bytes *bytes, Problem *problem);
