#include "outlines.h"

static Vector polar(double radius, double turns) {
    return rotation_apply(rotation_from_degrees(360 * turns), (Vector){radius, 0});
}

Vector blob_point(int index, int lobes) {
    double turns = (double)index / BLOB_POINTS;
    return polar(75 + polar(20, lobes * turns).x + polar(5, 23 * turns).y, turns);
}

size_t outline_tokens(Token *tokens, int count, int lobes) {
    size_t length = 0;
    tokens[length++] = (Token){"poly", 0};
    tokens[length++] = (Token){NULL, count};
    for (int index = 0; index < count; index++) {
        Vector point = lobes > 0 ? blob_point(index, lobes)
                                 : polar(index % 2 ? 10 : 100, (double)index / count);
        tokens[length++] = (Token){NULL, (float)point.x};
        tokens[length++] = (Token){NULL, (float)point.y};
    }
    return length;
}
