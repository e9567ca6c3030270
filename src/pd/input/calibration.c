// Reads corners from atoms, and writes and parses calibration files. A file holds the messages that
// set the corners, so a patch can also play it with [textfile].
#include "pd/input/calibration.h"

#include "core/base/text.h"
#include "pd/scene/atomic_file.h"
#include "pd/scene/number_writer.h"

#include <string.h>

enum { CORNER_NUMBERS = 8, MOST_FILE_BYTES = 65536, MOST_QUADS = 2 };

// A file has each of these words once, in any order, and four corners after each.
typedef struct {
    const char *words[MOST_QUADS];
    size_t count;
    const char *refusal; // This is the error for any other file.
} FileFormat;

typedef struct {
    const FileFormat *format;
    Quad quads[MOST_QUADS];
} QuadFile;

static const FileFormat CALIBRATION_FORMAT = {
    {"from", "onto"},
    2,
    "not a calibration, which is 'from' and 'onto' with 8 numbers each, in UTF-8"};

static const FileFormat CORNERS_FORMAT = {
    {"corners"}, 1, "not a corners file, which is 'corners' and 8 numbers, in UTF-8"};

bool read_quad(Reader *reader, Quad *quad) {
    if (reader->count == 2 || reader->count == 4) {
        Bounds area;
        if (!read_area(reader, &area)) {
            return false;
        }
        *quad = quad_from_area(area);
        return quad_check(quad, reader->problem);
    }
    if (reader->count != CORNER_NUMBERS) {
        return FAIL(reader->problem, "four corners are 8 numbers, and an area 2 or 4, not %d",
                    reader->count);
    }
    for (size_t index = 0; index < COUNT_OF(quad->corners); index++) {
        if (!read_vector(reader, "X", "Y", &quad->corners[index])) {
            return false;
        }
    }
    return quad_check(quad, reader->problem);
}

static void put_quad(FILE *file, const char *word, const Quad *quad) {
    (void)fputs(word, file);
    for (size_t index = 0; index < COUNT_OF(quad->corners); index++) {
        file_put_number(file, quad->corners[index].x);
        file_put_number(file, quad->corners[index].y);
    }
    (void)fputs(";\n", file);
}

static bool put_quads(FILE *file, const void *context, Problem *problem) {
    (void)problem;
    const QuadFile *contents = context;
    for (size_t index = 0; index < contents->format->count; index++) {
        put_quad(file, contents->format->words[index], &contents->quads[index]);
    }
    return true;
}

bool calibration_write(const char *path, const Calibration *calibration, Problem *problem) {
    QuadFile contents = {&CALIBRATION_FORMAT, {calibration->from, calibration->onto}};
    return file_replace_atomically(path, put_quads, &contents, problem);
}

bool corners_write(const char *path, const Quad *corners, Problem *problem) {
    QuadFile contents = {&CORNERS_FORMAT, {*corners}};
    return file_replace_atomically(path, put_quads, &contents, problem);
}

// Turns a byte order mark, comments and semicolons into spaces.
static void blank_punctuation(Bytes *text) {
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (text->count >= mark && memcmp(text->items, BYTE_ORDER_MARK, mark) == 0) {
        memset(text->items, ' ', mark);
    }
    bool in_comment = false;
    for (size_t index = 0; index < text->count; index++) {
        char character = text->items[index];
        in_comment = character == '#' || (in_comment && character != '\n' && character != '\r');
        if (in_comment || character == ';') {
            text->items[index] = ' ';
        }
    }
}

// Takes the numbers up to the next word. A file that was cut short must not pass as an area.
static bool take_corners(Reader *file, const char *word, Quad *quad) {
    Problem cause;
    Reader numbers = {.atoms = file->atoms, .problem = &cause};
    for (; reader_at_number(file); file->atoms++, file->count--) {
        numbers.count++;
    }
    if (reader_has_more(file) && file->atoms->a_type == A_COMMA) {
        return FAIL(file->problem, "'%s' has a comma: write decimals with a point", word);
    }
    if (numbers.count != CORNER_NUMBERS) {
        return FAIL(file->problem, "'%s' needs 8 numbers but has %d", word, numbers.count);
    }
    return read_quad(&numbers, quad) || FAIL(file->problem, "%s: %s", word, cause.text);
}

static bool parse_atoms(Reader *file, QuadFile *contents) {
    const FileFormat *format = contents->format;
    bool is_found[MOST_QUADS] = {false};
    for (size_t taken = 0; taken < format->count; taken++) {
        size_t index = 0;
        while (index < format->count &&
               (is_found[index] || !reader_accept(file, format->words[index]))) {
            index++;
        }
        if (index == format->count) {
            return FAIL(file->problem, "%s", format->refusal);
        }
        is_found[index] = true;
        if (!take_corners(file, format->words[index], &contents->quads[index])) {
            return false;
        }
    }
    return !reader_has_more(file) || FAIL(file->problem, "%s", format->refusal);
}

static bool parse_text(Bytes *text, QuadFile *contents, Problem *problem) {
    if (text->count > MOST_FILE_BYTES || memchr(text->items, '\0', text->count)) {
        return FAIL(problem, "%s", contents->format->refusal);
    }
    blank_punctuation(text);
    t_binbuf *binbuf = binbuf_new();
    binbuf_text(binbuf, text->items, text->count);
    Reader file = {
        .atoms = binbuf_getvec(binbuf), .count = binbuf_getnatom(binbuf), .problem = problem};
    bool is_parsed = parse_atoms(&file, contents);
    binbuf_free(binbuf);
    return is_parsed;
}

static bool read_quads(const char *path, QuadFile *contents, Problem *problem) {
    Bytes text = {0};
    bool is_read = file_read_all(path, &text, problem) && parse_text(&text, contents, problem);
    ARRAY_FREE(&text);
    return is_read;
}

bool calibration_read(const char *path, Calibration *calibration, Problem *problem) {
    QuadFile contents = {.format = &CALIBRATION_FORMAT};
    if (!read_quads(path, &contents, problem)) {
        return false;
    }
    *calibration = (Calibration){contents.quads[0], contents.quads[1]};
    return true;
}

bool corners_read(const char *path, Quad *corners, Problem *problem) {
    QuadFile contents = {.format = &CORNERS_FORMAT};
    if (!read_quads(path, &contents, problem)) {
        return false;
    }
    *corners = contents.quads[0];
    return true;
}
