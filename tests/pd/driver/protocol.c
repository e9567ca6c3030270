#include "protocol.h"

#include "core/base/array.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    FILE *replies;
    ARRAY(char) line;
    char *rest;
} channel;

void protocol_open(void) {
    channel.replies = fdopen(dup(STDOUT_FILENO), "wb");
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

bool protocol_read_line(void) {
    fflush(channel.replies);
    channel.line.count = 0;
    for (int letter = getchar(); letter != '\n'; letter = getchar()) {
        if (letter == EOF || !ARRAY_PUSH(&channel.line, (char)letter)) {
            return false;
        }
    }
    bool complete = ARRAY_PUSH(&channel.line, '\0');
    channel.rest = channel.line.items;
    return complete;
}

static char *take_word(void) {
    char *word = channel.rest;
    channel.rest += strcspn(word, " ");
    if (*channel.rest == ' ') {
        *channel.rest++ = '\0';
    }
    return word;
}

double protocol_take_number(void) {
    return strtod(take_word(), NULL);
}

const char *protocol_take_text(void) {
    char *word = take_word();
    size_t length = strlen(word + 1) / 2;
    for (size_t place = 0; place < length; place++) {
        char digits[] = {word[1 + 2 * place], word[2 + 2 * place], '\0'};
        word[place] = (char)strtol(digits, NULL, 16);
    }
    word[length] = '\0';
    return word;
}

void *protocol_take_address(void) {
    return (void *)(uintptr_t)protocol_take_number();
}

t_binbuf *protocol_take_atoms(void) {
    // Counted first, since a binbuf that grows by one atom at a time takes quadratic time.
    int count = *channel.rest != '\0';
    for (const char *letter = channel.rest; *letter; letter++) {
        count += *letter == ' ';
    }
    t_binbuf *atoms = binbuf_new();
    binbuf_resize(atoms, count);
    for (t_atom *atom = binbuf_getvec(atoms); count > 0; count--, atom++) {
        if (*channel.rest == '\'') {
            SETSYMBOL(atom, gensym(protocol_take_text()));
        } else {
            SETFLOAT(atom, (t_float)protocol_take_number());
        }
    }
    return atoms;
}

void protocol_begin(const char *kind) {
    fputs(kind, channel.replies);
}

void protocol_put_number(double number) {
    fprintf(channel.replies, " %.17g", number);
}

void protocol_put_text(const char *text) {
    fputs(" '", channel.replies);
    for (; *text; text++) {
        fprintf(channel.replies, "%02x", (unsigned char)*text);
    }
}

void protocol_put_address(const void *address) {
    protocol_put_number((double)(uintptr_t)address);
}

void protocol_put_atoms(int count, const t_atom *atoms) {
    for (const t_atom *atom = atoms; atom < atoms + count; atom++) {
        if (atom->a_type == A_FLOAT) {
            protocol_put_number(atom->a_w.w_float);
        } else if (atom->a_type == A_SYMBOL) {
            protocol_put_text(atom->a_w.w_symbol->s_name);
        } else {
            char text[MAXPDSTRING];
            atom_string(atom, text, sizeof text);
            protocol_put_text(text);
        }
    }
}

void protocol_end(void) {
    fputc('\n', channel.replies);
}
