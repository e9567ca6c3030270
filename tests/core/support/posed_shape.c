// Builds posed shapes from text, from other posed shapes, or from seeded random numbers.
#include "posed_shape.h"

#include "core/base/array.h"
#include "tokenize.h"

#include <stdio.h>
#include <string.h>

typedef ARRAY(Token) Tokens;

static void add_token(Tokens *tokens, Token token) {
    if (!ARRAY_PUSH(tokens, token)) {
        abort();
    }
}

static void add_word(Tokens *tokens, const char *word) {
    add_token(tokens, (Token){word, 0});
}

static void add_number(Tokens *tokens, double number) {
    add_token(tokens, (Token){NULL, number});
}

static PosedShape finish(Tokens *tokens, Pose pose) {
    Problem problem;
    Geometry *geometry = geometry_build(tokens->items, tokens->count, &problem);
    if (!geometry) {
        fprintf(stderr, "a posed shape was refused: %s\n", problem.text);
        abort();
    }
    ARRAY_FREE(tokens);
    return (PosedShape){geometry, pose};
}

// Returns how many of the numbers after the word are counts or factors, which must not be scaled.
static int plain_numbers(const char *word) {
    if (strcmp(word, "map") == 0) {
        return 4;
    }
    return strcmp(word, "box") != 0 && strcmp(word, "circle") != 0 && strcmp(word, "ellipse") != 0;
}

static PosedShape scaled(const Token *given, size_t count, Pose pose, double scale) {
    Tokens tokens = {0};
    int plain = 0;
    for (size_t index = 0; index < count; index++) {
        Token token = given[index];
        if (token.word) {
            plain = plain_numbers(token.word);
        } else if (plain-- <= 0) {
            token.number *= scale;
        }
        add_token(&tokens, token);
    }
    return finish(&tokens, (Pose){vector_scale(pose.position, scale), pose.angle});
}

PosedShape posed_shape_scaled(const char *text, double scale) {
    TokenList token_list = tokenize(text);
    const Token *tokens = token_list.tokens;
    Pose pose = {{tokens[0].number, tokens[1].number}, tokens[2].number};
    PosedShape posed = scaled(tokens + 3, token_list.count - 3, pose, scale);
    token_list_free(&token_list);
    return posed;
}

PosedShape posed_shape_from_text(const char *text) {
    return posed_shape_scaled(text, 1);
}

PosedShape posed_shape_rescaled(PosedShape posed, double scale) {
    return scaled(GEOMETRY_TOKENS(posed.geometry), posed.geometry->token_count, posed.pose, scale);
}

PosedShape posed_shape_squeezed(PosedShape posed, double factor) {
    const Geometry *geometry = posed.geometry;
    Tokens tokens = {0};
    bool is_box = geometry->form == FORM_BOX;
    if (!is_box) {
        const double numbers[] = {1, 0, 0, factor, 0, 0};
        add_word(&tokens, "map");
        for (size_t index = 0; index < COUNT_OF(numbers); index++) {
            add_number(&tokens, numbers[index]);
        }
    }
    for (uint32_t index = 0; index < geometry->token_count; index++) {
        Token token = GEOMETRY_TOKENS(geometry)[index];
        token.number *= is_box && index == 2 ? factor : 1;
        add_token(&tokens, token);
    }
    return finish(&tokens, posed.pose);
}

typedef struct {
    Random *random;
    bool on_lattice;
    Tokens tokens;
} Generator;

static double random_number(Generator *generator, double low, double high) {
    double number = random_between(generator->random, low, high);
    return generator->on_lattice ? nearest_whole(number) : number;
}

static void add_random_numbers(Generator *generator, int count, double low, double high) {
    for (int index = 0; index < count; index++) {
        add_number(&generator->tokens, random_number(generator, low, high));
    }
}

static void add_box(Generator *generator) {
    add_word(&generator->tokens, "box");
    add_number(&generator->tokens, 2 * random_number(generator, 0.6, 3));
    add_number(&generator->tokens, 2 * random_number(generator, 0.6, 3));
}

static void add_poly(Generator *generator, int points) {
    add_word(&generator->tokens, "poly");
    add_number(&generator->tokens, points);
    add_random_numbers(generator, 2 * points, -3, 3);
}

static void add_line(Generator *generator, int points, double radius) {
    add_word(&generator->tokens, "line");
    add_number(&generator->tokens, points);
    add_number(&generator->tokens, radius);
    add_random_numbers(generator, 2 * points, -3, 3);
}

static void add_map(Generator *generator, bool only_moves) {
    add_word(&generator->tokens, "map");
    for (int factor = 0; factor < 4; factor++) {
        add_number(&generator->tokens,
                   (factor % 3 == 0) + (only_moves ? 0 : random_number(generator, -0.7, 0.7)));
    }
    add_random_numbers(generator, 2, -2, 2);
}

static void add_round_poly(Generator *generator, int points, double inner) {
    add_word(&generator->tokens, "poly");
    add_number(&generator->tokens, points);
    for (int point = 0; point < points; point++) {
        double degrees = (point + random_between(generator->random, 0, 0.8)) * 360 / points;
        Vector spoke = {random_between(generator->random, inner, 3), 0};
        spoke = rotation_apply(rotation_from_degrees(degrees), spoke);
        add_number(&generator->tokens, spoke.x);
        add_number(&generator->tokens, spoke.y);
    }
}

static void add_composite(Generator *generator, const char *word) {
    add_word(&generator->tokens, word);
    add_number(&generator->tokens, 2);
    add_box(generator);
    add_map(generator, true);
    if (word[0] == 'o' && random_below(generator->random, 2)) {
        add_line(generator, 3, 0);
    } else {
        add_box(generator);
    }
}

static void add_geometry(Generator *generator) {
    uint32_t kind = random_below(generator->random, 61) / 5;
    int extra = (int)random_below(generator->random, 6);
    if (kind == 1 || (kind == 2 && extra < 2) || kind == 12) {
        add_map(generator, kind == 2);
    }
    if (kind <= 1) {
        add_box(generator);
    } else if (kind == 2) {
        add_word(&generator->tokens, "circle");
        add_random_numbers(generator, 1, 0, 2);
    } else if (kind == 3 || kind == 4) {
        add_poly(generator, kind == 3 ? 1 + extra / 2 : 4 + extra);
    } else if (kind == 5 || kind == 6) {
        add_line(generator, 2 + (kind == 5 ? 0 : extra),
                 kind == 5 ? random_number(generator, 0, 1.5) : 0);
    } else if (kind == 7 || kind == 8) {
        add_round_poly(generator, 4 + 5 * extra, kind == 7 ? 3 : 1);
    } else if (kind <= 11) {
        add_composite(generator, kind == 9 ? "or" : "cut");
    } else {
        add_word(&generator->tokens, "ellipse");
        add_random_numbers(generator, 2, 1, 6);
    }
}

PosedShape posed_shape_random(Random *random, double spread, bool on_lattice) {
    for (;;) {
        Generator generator = {random, on_lattice, {0}};
        add_geometry(&generator);
        Pose pose;
        pose.position.x = random_number(&generator, -spread, spread);
        pose.position.y = random_number(&generator, -spread, spread);
        pose.angle = 90 * random_number(&generator, -2, 2);
        PosedShape posed = finish(&generator.tokens, pose);
        if (posed.geometry->form != FORM_EMPTY) {
            return posed;
        }
        posed_shape_free(posed);
    }
}

PosedShape posed_shape_star(int points, double outer, double inner) {
    Tokens tokens = {0};
    add_word(&tokens, "poly");
    add_number(&tokens, points);
    for (int point = 0; point < points; point++) {
        Vector spoke = {point % 2 ? inner : outer, 0};
        spoke = rotation_apply(rotation_from_degrees(360.0 * point / points), spoke);
        add_number(&tokens, spoke.x);
        add_number(&tokens, spoke.y);
    }
    return finish(&tokens, (Pose){{0, 0}, 0});
}

Placed posed_shape_placed(PosedShape posed) {
    return placed_at(posed.geometry, posed.pose);
}

void posed_shape_print(PosedShape posed) {
    Pose pose = posed.pose;
    fprintf(stderr, "%.17g %.17g %.17g", pose.position.x, pose.position.y, pose.angle);
    for (uint32_t index = 0; index < posed.geometry->token_count; index++) {
        Token token = GEOMETRY_TOKENS(posed.geometry)[index];
        if (token.word) {
            fprintf(stderr, " %s", token.word);
        } else {
            fprintf(stderr, " %.17g", token.number);
        }
    }
    fprintf(stderr, "\n");
}

void posed_shape_free(PosedShape posed) {
    geometry_release(posed.geometry);
}

int test_rounds(int usual) {
    const char *effort = getenv("TEST_EFFORT");
    return effort ? usual * (int)strtol(effort, NULL, 10) : usual;
}
