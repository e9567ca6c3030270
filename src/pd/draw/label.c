// Formats a body's label, cutting it between UTF-8 characters, and places it in the frame.
#include "pd/draw/label.h"

#include "core/base/text.h"

#include <stdio.h>

bool label_format(Label *label, BodyKey key, int room) {
    int id_letters = snprintf(NULL, 0, " %d", (int)key.id);
    int name_room = (room < LABEL_LETTERS ? room : LABEL_LETTERS) - id_letters;
    int letters = 0;
    int bytes = 0;
    for (; key.name[bytes] && bytes < name_room * LETTER_BYTES; bytes++) {
        if (!utf8_is_continuation(key.name[bytes])) {
            if (letters == name_room) {
                break;
            }
            letters++;
        }
    }
    (void)snprintf(label->text, sizeof label->text, "%.*s %d", bytes, key.name, (int)key.id);
    label->letter_count = letters + id_letters;
    return name_room > 0;
}

static bool is_one_loop(const Geometry *geometry) {
    if (geometry_is_hull(geometry)) {
        return geometry->point_count > 2 || geometry->radius > 0;
    }
    const Outline *outline = geometry_outline(geometry);
    return outline->chain_count == 1 && outline->loop_count == 1;
}

Bounds label_place(const Sprite *sprite, Vector label_size, Vector frame_size) {
    Vector extent = bounds_extent(sprite->bounds);
    Vector corner = vector_add_scaled(bounds_center(sprite->bounds), label_size, -0.5);
    bool would_hide_it = extent.y < 2 * label_size.y ||
                         (extent.x < label_size.x + label_size.y && extent.y < 6 * label_size.y);
    if (would_hide_it || !is_one_loop(sprite->geometry)) {
        double margin = label_size.y / 4;
        double above = sprite->bounds.low.y - margin - label_size.y;
        corner.y = above >= 0 ? above : sprite->bounds.high.y + margin;
    }
    corner.x = nearest_whole(greater(lesser(corner.x, frame_size.x - label_size.x), 0));
    corner.y = nearest_whole(greater(lesser(corner.y, frame_size.y - label_size.y), 0));
    return (Bounds){corner, vector_add(corner, label_size)};
}
