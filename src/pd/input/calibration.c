// Reads corners from atoms, and writes and parses calibration files. A file holds the two messages
// that set the corners, so a patch can also play it with [textfile].
#include "pd/input/calibration.h"

#include "core/base/text.h"
#include "pd/scene/atomic_file.h"
#include "pd/scene/number_writer.h"

#include <string.h>

#define FAIL_FOREIGN(problem)                                                                      \
    FAIL(problem, "not a calibration, which is 'from' and 'onto' with 8 numbers each, in UTF-8")

enum { CORNER_NUMBERS = 8, MOST_FILE_BYTES = 65536 };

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

static bool put_calibration(FILE *file, const void *context, Problem *problem) {
    (void)problem;
    const Calibration *calibration = context;
    put_quad(file, "from", &calibration->from);
    put_quad(file, "onto", &calibration->onto);
    return true;
}

bool calibration_write(const char *path, const Calibration *calibration, Problem *problem) {
    return file_replace_atomically(path, put_calibration, calibration, problem);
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

static bool parse_atoms(Reader *file, Calibration *calibration) {
    bool has_from = false;
    bool has_onto = false;
    bool is_parsed = true;
    while (is_parsed && reader_has_more(file)) {
        if (!has_from && reader_accept(file, "from")) {
            has_from = true;
            is_parsed = take_corners(file, "from", &calibration->from);
        } else if (!has_onto && reader_accept(file, "onto")) {
            has_onto = true;
            is_parsed = take_corners(file, "onto", &calibration->onto);
        } else {
            return FAIL_FOREIGN(file->problem);
        }
    }
    return is_parsed && ((has_from && has_onto) || FAIL_FOREIGN(file->problem));
}

static bool parse_text(Bytes *text, Calibration *calibration, Problem *problem) {
    if (text->count > MOST_FILE_BYTES || memchr(text->items, '\0', text->count)) {
        return FAIL_FOREIGN(problem);
    }
    blank_punctuation(text);
    t_binbuf *binbuf = binbuf_new();
    binbuf_text(binbuf, text->items, text->count);
    Reader file = {
        .atoms = binbuf_getvec(binbuf), .count = binbuf_getnatom(binbuf), .problem = problem};
    bool is_parsed = parse_atoms(&file, calibration);
    binbuf_free(binbuf);
    return is_parsed;
}

bool calibration_read(const char *path, Calibration *calibration, Problem *problem) {
    Bytes text = {0};
    Calibration parsed;
    bool is_read = file_read_all(path, &text, problem) && parse_text(&text, &parsed, problem);
    ARRAY_FREE(&text);
    if (is_read) {
        *calibration = parsed;
    }
    return is_read;
}
