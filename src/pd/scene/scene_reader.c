// The scene file parser. Pd's binbuf makes the atoms, but knows nothing of lines or comments, so it
// is given one chunk at a time: a line without its comment, or a part of a very long line.
#include "core/base/text.h"
#include "pd/scene/atomic_file.h"
#include "pd/scene/scene_statement.h"

#include <assert.h>
#include <string.h>

enum {
    CHUNK_BYTES = 16384,
    LONGEST_KEYWORD = 15,
    LONGEST_QUOTE = 80,
    // Enough for every point to be a circle of its own, under the deepest nest of maps.
    MOST_ATOMS = LIMIT_POINTS * LIMIT_NESTING * 8,
};

typedef struct {
    const char *at;
    const char *end;
    int line;
    bool is_mid_message; // there is a word since the last line break or semicolon
    t_binbuf *binbuf;
    const char *word;    // that started the statement being gathered
    ARRAY(t_atom) atoms; // of that statement, after its word
    int start_line;      // where it started, or 0 between statements
    SceneBuilder builder;
    Instance *instance;
    Problem *problem;
} Parser;

static bool fail_at_line(const Parser *parser, int line, const char *cause) {
    return FAIL(parser->problem, "line %d: %s", line, cause);
}

// From atoms to statements

static bool finish_statement(Parser *parser) {
    if (parser->start_line == 0) {
        return true;
    }
    Problem cause;
    Reader reader = {parser->atoms.items, (int)parser->atoms.count, &cause, false, false,
                     parser->instance};
    if (!statement_take(&parser->builder, parser->word, &reader, parser->start_line)) {
        return fail_at_line(parser, parser->start_line, cause.text);
    }
    parser->atoms.count = 0;
    parser->start_line = 0;
    return true;
}

static bool is_at_name(const Parser *parser) {
    return parser->start_line != 0 && parser->atoms.count == 0;
}

// A word that is too long to be a keyword stays as it is.
static t_symbol *lower_case(t_symbol *word) {
    char text[LONGEST_KEYWORD + 1] = "";
    for (size_t index = 0; word->s_name[index] != '\0'; index++) {
        if (index == LONGEST_KEYWORD) {
            return word;
        }
        text[index] = ascii_lower(word->s_name[index]);
    }
    return gensym(text);
}

static bool start_statement(Parser *parser, const char *word) {
    if (!finish_statement(parser)) {
        return false;
    }
    parser->word = word;
    parser->start_line = parser->line;
    return true;
}

static bool fail_bad_start(const Parser *parser, const t_atom *atom) {
    char word[MAXPDSTRING];
    atom_string(atom, word, sizeof word);
    return FAIL(parser->problem, "line %d: a body must start with 'shape', not '%s'", parser->line,
                strlen(word) <= LONGEST_QUOTE ? word : "...");
}

// Any word but the name is a keyword, and a statement may start without a semicolon before it.
static bool take_value(Parser *parser, t_atom atom) {
    if (atom.a_type == A_SYMBOL && !is_at_name(parser)) {
        atom.a_w.w_symbol = lower_case(atom.a_w.w_symbol);
        if (statement_starts_with(atom.a_w.w_symbol->s_name)) {
            return start_statement(parser, atom.a_w.w_symbol->s_name);
        }
        if (strstr(atom.a_w.w_symbol->s_name, BYTE_ORDER_MARK)) {
            return fail_at_line(parser, parser->line,
                                "a byte order mark inside a body: if files were joined here, start "
                                "the second on a new line");
        }
        // Text copied from a web page has these, and in an error they would look like spaces.
        if (strstr(atom.a_w.w_symbol->s_name, NO_BREAK_SPACE)) {
            return fail_at_line(parser, parser->line, "a no-break space: type an ordinary one");
        }
    }
    if (parser->start_line == 0) {
        return fail_bad_start(parser, &atom);
    }
    if (parser->atoms.count == MOST_ATOMS) {
        return fail_at_line(parser, parser->start_line, "past the limit of points in one geometry");
    }
    return ARRAY_PUSH(&parser->atoms, atom) || fail_at_line(parser, parser->line, "out of memory");
}

static bool take_atom(Parser *parser, t_atom atom) {
    switch (atom.a_type) {
    case A_SEMI:
        return finish_statement(parser);
    case A_COMMA:
        return fail_at_line(parser, parser->line,
                            "a comma: write decimals with a point, and \\, for a comma in a name");
    case A_DOLLAR:
    case A_DOLLSYM:
        return fail_at_line(
            parser, parser->line,
            "a $ argument, which a file cannot have: write \\$ for a dollar in a name");
    default:
        return take_value(parser, atom);
    }
}

// From text to atoms

static bool is_line_break(char character) {
    return character == '\n' || character == '\r';
}

static bool is_blank(char character) {
    return character == ' ' || character == '\t' || is_line_break(character);
}

// Within a message, only a `#` that stands alone starts a comment, since `#1` may be a name.
static bool at_comment(const Parser *parser) {
    const char *next = parser->at + 1;
    return *parser->at == '#' &&
           (!parser->is_mid_message || next == parser->end || is_blank(*next));
}

// Files that were joined have a mark wherever each began, which is where a message could start.
static bool at_byte_order_mark(const Parser *parser) {
    size_t length = strlen(BYTE_ORDER_MARK);
    return !parser->is_mid_message && (size_t)(parser->end - parser->at) >= length &&
           memcmp(parser->at, BYTE_ORDER_MARK, length) == 0;
}

// Moves past a word, with its escapes. binbuf would silently split one that is too long.
static bool skip_word(Parser *parser) {
    int length = 0;
    while (parser->at < parser->end && !is_blank(*parser->at) && *parser->at != ';') {
        if (*parser->at == '\\' && ++parser->at == parser->end) {
            return fail_at_line(parser, parser->line, "the file ends with a backslash");
        }
        if (*parser->at == '\0') {
            return fail_at_line(parser, parser->line,
                                "this is not UTF-8 text: save the file as UTF-8");
        }
        parser->line += *parser->at++ == '\n';
        if (++length == MAXPDSTRING) {
            return fail_at_line(parser, parser->line, "a word is too long for Pd");
        }
    }
    parser->is_mid_message = true;
    return true;
}

static bool at_line_end(const Parser *parser) {
    return parser->at == parser->end || is_line_break(*parser->at) || at_comment(parser);
}

static bool skip_chunk(Parser *parser) {
    const char *start = parser->at;
    while (!at_line_end(parser) && parser->at - start < CHUNK_BYTES) {
        if (parser->at > start && at_byte_order_mark(parser)) {
            break;
        }
        if (*parser->at == ';' || is_blank(*parser->at)) {
            parser->is_mid_message = parser->is_mid_message && *parser->at != ';';
            parser->at++;
        } else if (!skip_word(parser)) {
            return false;
        }
    }
    return true;
}

static void skip_to_next_line(Parser *parser) {
    while (parser->at < parser->end && !is_line_break(*parser->at)) {
        parser->at++;
    }
    if (parser->at < parser->end) {
        bool is_crlf = parser->end - parser->at >= 2 && memcmp(parser->at, "\r\n", 2) == 0;
        parser->at += is_crlf ? 2 : 1;
    }
    parser->line++;
    parser->is_mid_message = false;
}

static bool take_chunk(Parser *parser) {
    const char *start = parser->at;
    int first_line = parser->line;
    if (!skip_chunk(parser)) {
        return false;
    }
    int last_line = parser->line; // differs if a name contains a line break
    parser->line = first_line;
    binbuf_text(parser->binbuf, start, (size_t)(parser->at - start));
    const t_atom *atoms = binbuf_getvec(parser->binbuf);
    int count = binbuf_getnatom(parser->binbuf);
    for (int index = 0; index < count; index++) {
        if (!take_atom(parser, atoms[index])) {
            return false;
        }
    }
    parser->line = last_line;
    return true;
}

static bool take_text(Parser *parser) {
    while (parser->at < parser->end) {
        if (at_byte_order_mark(parser) && !is_at_name(parser)) {
            parser->at += strlen(BYTE_ORDER_MARK);
        } else if (at_line_end(parser)) {
            skip_to_next_line(parser);
        } else if (!take_chunk(parser)) {
            return false;
        }
    }
    return finish_statement(parser);
}

bool scene_parse(const char *text, size_t length, const Torus *torus, Scene *scene,
                 Problem *problem) {
    Instance *instance = instance_acquire();
    if (!instance) {
        return FAIL(problem, "line 1: out of memory");
    }
    assert(scene->bodies.count == 0);
    scene->version = 1;
    Parser parser = {.at = text,
                     .end = text + length,
                     .line = 1,
                     .binbuf = binbuf_new(),
                     .instance = instance,
                     .builder = {.scene = scene, .torus = torus},
                     .problem = problem};
    bool done = take_text(&parser);
    binbuf_free(parser.binbuf);
    ARRAY_FREE(&parser.atoms);
    scene_builder_free(&parser.builder);
    instance_release(instance);
    return done;
}

bool scene_read(const char *path, const Torus *torus, Scene *scene, Problem *problem) {
    Bytes bytes = {0};
    bool done = file_read_all(path, &bytes, problem) &&
                scene_parse(bytes.items, bytes.count, torus, scene, problem);
    ARRAY_FREE(&bytes);
    return done;
}

bool scene_text_read(const char *path, const Torus *torus, SceneText *text, Problem *problem) {
    if (file_holds(path, &text->bytes)) {
        return true;
    }
    scene_text_clear(text);
    text->torus = *torus;
    bool done = file_read_all(path, &text->bytes, problem) &&
                scene_parse(text->bytes.items, text->bytes.count, torus, &text->scene, problem);
    if (!done) {
        scene_text_clear(text);
    }
    return done;
}
