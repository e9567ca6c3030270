#include "specimen.h"

#include "core/base/array.h"
#include "spell.h"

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

static Specimen finish(Tokens *tokens, Pose pose) {
    Problem problem;
    Geometry *geometry = geometry_build(tokens->items, tokens->count, &problem);
    if (!geometry) {
        fprintf(stderr, "a specimen was refused: %s\n", problem.text);
        abort();
    }
    ARRAY_FREE(tokens);
    return (Specimen){geometry, pose};
}

// How many numbers after the word are counts or factors rather than lengths.
static int plain_numbers(const char *word) {
    if (strcmp(word, "map") == 0) {
        return 4;
    }
    return strcmp(word, "box") != 0 && strcmp(word, "circle") != 0 && strcmp(word, "ellipse") != 0;
}

static Specimen scaled(const Token *given, size_t count, Pose pose, double scale) {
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

Specimen specimen_scaled(const char *text, double scale) {
    Spelling spelling = spell(text);
    const Token *tokens = spelling.tokens;
    Pose pose = {{tokens[0].number, tokens[1].number}, tokens[2].number};
    Specimen specimen = scaled(tokens + 3, spelling.count - 3, pose, scale);
    spelling_free(&spelling);
    return specimen;
}

Specimen specimen_from_text(const char *text) {
    return specimen_scaled(text, 1);
}

Specimen specimen_rescaled(Specimen specimen, double scale) {
    return scaled(specimen.geometry->tokens, specimen.geometry->token_count, specimen.pose, scale);
}

Specimen specimen_squeezed(Specimen specimen, double factor) {
    const Geometry *geometry = specimen.geometry;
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
        Token token = geometry->tokens[index];
        token.number *= is_box && index == 2 ? factor : 1;
        add_token(&tokens, token);
    }
    return finish(&tokens, specimen.pose);
}

typedef struct {
    Random *random;
    bool on_lattice;
    Tokens tokens;
} Maker;

static double draw(Maker *maker, double low, double high) {
    double number = random_between(maker->random, low, high);
    return maker->on_lattice ? nearest_whole(number) : number;
}

static void add_drawn(Maker *maker, int count, double low, double high) {
    for (int index = 0; index < count; index++) {
        add_number(&maker->tokens, draw(maker, low, high));
    }
}

static void add_box(Maker *maker) {
    add_word(&maker->tokens, "box");
    add_number(&maker->tokens, 2 * draw(maker, 0.6, 3));
    add_number(&maker->tokens, 2 * draw(maker, 0.6, 3));
}

static void add_poly(Maker *maker, int points) {
    add_word(&maker->tokens, "poly");
    add_number(&maker->tokens, points);
    add_drawn(maker, 2 * points, -3, 3);
}

static void add_line(Maker *maker, int points, double radius) {
    add_word(&maker->tokens, "line");
    add_number(&maker->tokens, points);
    add_number(&maker->tokens, radius);
    add_drawn(maker, 2 * points, -3, 3);
}

static void add_map(Maker *maker, bool only_moves) {
    add_word(&maker->tokens, "map");
    for (int factor = 0; factor < 4; factor++) {
        add_number(&maker->tokens, (factor % 3 == 0) + (only_moves ? 0 : draw(maker, -0.7, 0.7)));
    }
    add_drawn(maker, 2, -2, 2);
}

static void add_round_poly(Maker *maker, int points, double inner) {
    add_word(&maker->tokens, "poly");
    add_number(&maker->tokens, points);
    for (int point = 0; point < points; point++) {
        double degrees = (point + random_between(maker->random, 0, 0.8)) * 360 / points;
        Vector spoke = {random_between(maker->random, inner, 3), 0};
        spoke = rotation_apply(rotation_from_degrees(degrees), spoke);
        add_number(&maker->tokens, spoke.x);
        add_number(&maker->tokens, spoke.y);
    }
}

static void add_composite(Maker *maker, const char *word) {
    add_word(&maker->tokens, word);
    add_number(&maker->tokens, 2);
    add_box(maker);
    add_map(maker, true);
    if (word[0] == 'o' && random_below(maker->random, 2)) {
        add_line(maker, 3, 0);
    } else {
        add_box(maker);
    }
}

static void add_geometry(Maker *maker) {
    uint32_t kind = random_below(maker->random, 61) / 5;
    int extra = (int)random_below(maker->random, 6);
    if (kind == 1 || (kind == 2 && extra < 2) || kind == 12) {
        add_map(maker, kind == 2);
    }
    if (kind <= 1) {
        add_box(maker);
    } else if (kind == 2) {
        add_word(&maker->tokens, "circle");
        add_drawn(maker, 1, 0, 2);
    } else if (kind == 3 || kind == 4) {
        add_poly(maker, kind == 3 ? 1 + extra / 2 : 4 + extra);
    } else if (kind == 5 || kind == 6) {
        add_line(maker, 2 + (kind == 5 ? 0 : extra), kind == 5 ? draw(maker, 0, 1.5) : 0);
    } else if (kind == 7 || kind == 8) {
        add_round_poly(maker, 4 + 5 * extra, kind == 7 ? 3 : 1);
    } else if (kind <= 11) {
        add_composite(maker, kind == 9 ? "or" : "cut");
    } else {
        add_word(&maker->tokens, "ellipse");
        add_drawn(maker, 2, 1, 6);
    }
}

Specimen specimen_random(Random *random, double spread, bool on_lattice) {
    for (;;) {
        Maker maker = {random, on_lattice, {0}};
        add_geometry(&maker);
        Pose pose;
        pose.position.x = draw(&maker, -spread, spread);
        pose.position.y = draw(&maker, -spread, spread);
        pose.angle = 90 * draw(&maker, -2, 2);
        Specimen specimen = finish(&maker.tokens, pose);
        if (specimen.geometry->form != FORM_EMPTY) {
            return specimen;
        }
        specimen_free(specimen);
    }
}

Specimen specimen_star(int points, double outer, double inner) {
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

Placed specimen_placed(Specimen specimen) {
    return placed_at(specimen.geometry, specimen.pose);
}

void specimen_print(Specimen specimen) {
    Pose pose = specimen.pose;
    fprintf(stderr, "%.17g %.17g %.17g", pose.position.x, pose.position.y, pose.angle);
    for (uint32_t index = 0; index < specimen.geometry->token_count; index++) {
        Token token = specimen.geometry->tokens[index];
        if (token.word) {
            fprintf(stderr, " %s", token.word);
        } else {
            fprintf(stderr, " %.17g", token.number);
        }
    }
    fprintf(stderr, "\n");
}

void specimen_free(Specimen specimen) {
    geometry_release(specimen.geometry);
}

int specimen_rounds(int usual) {
    const char *effort = getenv("TEST_EFFORT");
    return effort ? usual * (int)strtol(effort, NULL, 10) : usual;
}
