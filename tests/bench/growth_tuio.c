// Writes an OSC bundle with the `alive`, `set` and `fseq` messages of TUIO 1.1.
#include "growth_tuio.h"

#include <stdint.h>
#include <string.h>

static void append_word(t_binbuf *atoms, uint32_t word) {
    binbuf_addv(atoms, "iiii", word >> 24, word >> 16 & 255, word >> 8 & 255, word & 255);
}

static void append_float(t_binbuf *atoms, float number) {
    uint32_t word = 0;
    memcpy(&word, &number, sizeof word);
    append_word(atoms, word);
}

static void append_letters(t_binbuf *atoms, const char *text) {
    for (; *text; text++) {
        binbuf_addv(atoms, "i", *text);
    }
}

static void append_text(t_binbuf *atoms, const char *text) {
    append_letters(atoms, text);
    do {
        binbuf_addv(atoms, "i", 0);
    } while (binbuf_getnatom(atoms) % 4 != 0);
}

// Starts a message of whole numbers followed by floats, which the caller appends.
static void begin_message(t_binbuf *atoms, const char *command, int wholes, int floats) {
    int tag_bytes = (2 + wholes + floats) / 4 * 4 + 4;
    int command_bytes = (int)strlen(command) / 4 * 4 + 4;
    append_word(atoms, (uint32_t)(12 + tag_bytes + command_bytes + 4 * (wholes + floats)));
    append_text(atoms, "/tuio/2Dcur");
    append_letters(atoms, ",s");
    for (int tag = 0; tag < wholes + floats; tag++) {
        append_letters(atoms, tag < wholes ? "i" : "f");
    }
    append_text(atoms, "");
    append_text(atoms, command);
}

void append_tuio_frame(t_binbuf *atoms, int cursors, int frame) {
    t_binbuf *bundle = binbuf_new();
    append_text(bundle, "#bundle");
    append_word(bundle, 0);
    append_word(bundle, 1);
    begin_message(bundle, "alive", cursors, 0);
    for (int cursor = 0; cursor < cursors; cursor++) {
        append_word(bundle, (uint32_t)(frame + cursor));
    }
    for (int cursor = 0; cursor < cursors; cursor++) {
        begin_message(bundle, "set", 1, 5);
        append_word(bundle, (uint32_t)(frame + cursor));
        for (int value = 0; value < 5; value++) {
            append_float(bundle, (float)cursor / (float)cursors);
        }
    }
    begin_message(bundle, "fseq", 1, 0);
    append_word(bundle, (uint32_t)frame + 1);
    binbuf_add(atoms, binbuf_getnatom(bundle), binbuf_getvec(bundle));
    binbuf_free(bundle);
}
