// Clips sprites, labels and handles to the frame, rounds them to pixels, and writes them as Tcl
// lists.
#include "pd/tk/painter.h"

#include "pd/draw/label.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// One call of `write_text` adds at most this many bytes.
enum { WORD_BYTES = 64 };
enum { PLAIN_WIDTH = 1, HOLLOW_WIDTH = 2, CONTACT_WIDTH = 3 };

// Either colour may be NULL, for none.
typedef struct {
    const Color *fill;
    const Color *outline;
    int width;
} MarkStyle;

// Writes into room that was reserved before.
__attribute__((format(printf, 2, 3))) static void write_text(TkMarks *marks, const char *format,
                                                             ...) {
    assert(marks->text.count + WORD_BYTES <= marks->text.capacity);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(marks->text.items + marks->text.count, WORD_BYTES, format, arguments);
    va_end(arguments);
    assert(length >= 0 && length < WORD_BYTES);
    marks->text.count += (size_t)length;
}

static bool reserve_words(TkMarks *marks, size_t count) {
    return ARRAY_RESERVE(&marks->text, marks->text.count + count * WORD_BYTES);
}

static void write_color(TkMarks *marks, const Color *color) {
    if (color) {
        write_text(marks, "#%06x ", color_packed(*color));
    } else {
        write_text(marks, "{} ");
    }
}

static void write_point(TkMarks *marks, Vector pixel) {
    Vector placed = vector_add(marks->layout.origin, pixel);
    write_text(marks, "%d %d ", (int)placed.x, (int)placed.y);
}

// Moves the path's points to whole pixels, `margin` inside the frame, and drops the repeats.
static void snap_path(TkMarks *marks, int margin) {
    Points *path = &marks->path;
    Vector size = marks->layout.size;
    size_t count = path->count;
    path->count = 0;
    for (size_t i = 0; i < count; i++) {
        Vector pixel = {nearest_whole(clamp(path->items[i].x, margin, size.x - margin)),
                        nearest_whole(clamp(path->items[i].y, margin, size.y - margin))};
        if (path->count == 0 || !vector_equal(pixel, path->items[path->count - 1])) {
            ARRAY_APPEND(path, pixel);
        }
    }
}

static bool set_path_to_rectangle(TkMarks *marks, Bounds bounds) {
    Points *path = &marks->path;
    path->count = 0;
    return ARRAY_PUSH(path, bounds.low) &&
           ARRAY_PUSH(path, (Vector){bounds.high.x, bounds.low.y}) &&
           ARRAY_PUSH(path, bounds.high) && ARRAY_PUSH(path, (Vector){bounds.low.x, bounds.high.y});
}

// Writes the path as a polygon, and empties it. An open one goes there and back, so that every
// sprite is made of one kind of item. What has shrunk to a single pixel becomes a dot.
static bool write_path(TkMarks *marks, MarkStyle style, bool is_open) {
    Points *path = &marks->path;
    snap_path(marks, style.width / 2);
    if (path->count == 1 && style.outline) {
        Bounds dot = bounds_grow((Bounds){path->items[0], path->items[0]}, marks->layout.zoom);
        if (!set_path_to_rectangle(marks, dot)) {
            return false;
        }
        snap_path(marks, style.width / 2);
        style.fill = style.outline;
        is_open = false;
    }
    size_t count = path->count;
    path->count = 0;
    if (count < 2) {
        return true;
    }
    if (!reserve_words(marks, count + 4)) {
        return false;
    }
    write_text(marks, "polygon {");
    write_color(marks, style.fill);
    write_color(marks, style.outline);
    write_text(marks, "%d} {", style.width);
    for (size_t i = 0; i < (is_open ? 2 * count - 2 : count); i++) {
        write_point(marks, path->items[i < count ? i : 2 * count - 2 - i]);
    }
    write_text(marks, "} ");
    return true;
}

static bool place_stroke(const Sprite *sprite, Contour stroke, Points *path) {
    const Vector *points = sprite->drawing->points.items + stroke.first;
    path->count = 0;
    if (!ARRAY_RESERVE(path, stroke.count)) {
        return false;
    }
    for (uint32_t i = 0; i < stroke.count; i++) {
        ARRAY_APPEND(path, affine_apply(sprite->to_pixels, points[i]));
    }
    return true;
}

// Clipping is half a pixel wider than the frame, so that rounding keeps a line along its edge.
static Bounds clipping_frame(const TkMarks *marks) {
    return bounds_grow((Bounds){{0, 0}, marks->layout.size}, 0.5);
}

// Adds a loop to the path by a bridge from the path's start. The bridge is crossed both ways, so
// Tk's even-odd rule leaves it out, and leaves holes open.
static bool bridge_to_loop(Points *path, const Points *loop) {
    if (loop->count == 0) {
        return true;
    }
    if (!ARRAY_RESERVE(path, path->count + loop->count + 2)) {
        return false;
    }
    for (size_t i = 0; i <= loop->count; i++) {
        ARRAY_APPEND(path, loop->items[i % loop->count]);
    }
    Vector start = path->items[0];
    ARRAY_APPEND(path, start);
    return true;
}

static bool write_area(TkMarks *marks, const Sprite *sprite, MarkStyle style) {
    const Tessellation *drawing = sprite->drawing;
    for (size_t i = 0; i < drawing->contours.count; i++) {
        Contour stroke = drawing->contours.items[i];
        if (stroke.is_loop && !(place_stroke(sprite, stroke, &marks->loop) &&
                                clip_loop(&marks->loop, &marks->scratch, clipping_frame(marks)) &&
                                bridge_to_loop(&marks->path, &marks->loop))) {
            return false;
        }
    }
    return write_path(marks, (MarkStyle){.fill = style.fill}, false);
}

// Writes one mark for each part of a contour of pixels that lies inside the frame.
static bool write_stroke(TkMarks *marks, const Vector *pixels, Contour stroke, MarkStyle style) {
    Points *path = &marks->path;
    style.fill = NULL;
    path->count = 0;
    for (uint32_t i = 0; i < contour_edge_count(stroke); i++) {
        Edge edge = {pixels[i], pixels[(i + 1) % stroke.count]};
        if (!clip_edge(&edge, clipping_frame(marks))) {
            continue;
        }
        bool continues = path->count > 0 && vector_equal(path->items[path->count - 1], edge.from);
        if (!continues && !(write_path(marks, style, true) && ARRAY_PUSH(path, edge.from))) {
            return false;
        }
        if (!ARRAY_PUSH(path, edge.to)) {
            return false;
        }
    }
    bool is_closed = path->count > 1 && vector_equal(path->items[0], path->items[path->count - 1]);
    return write_path(marks, style, !is_closed);
}

static bool paint_sprite(void *context, const Sprite *sprite) {
    TkMarks *marks = context;
    const Tessellation *drawing = sprite->drawing;
    bool is_hollow = sprite->style & STYLE_HOLLOW;
    int plain_width = is_hollow ? HOLLOW_WIDTH : PLAIN_WIDTH;
    int width = sprite->in_contact ? CONTACT_WIDTH : plain_width;
    MarkStyle style = {is_hollow ? NULL : &sprite->fill, &sprite->outline,
                       width * marks->layout.zoom};
    bool is_one_loop = drawing->contours.count == 1 && drawing->contours.items[0].is_loop;
    marks->path.count = 0;
    if (is_one_loop && bounds_inside_frame(sprite->bounds, marks->layout.size, 0)) {
        return place_stroke(sprite, drawing->contours.items[0], &marks->path) &&
               write_path(marks, style, false);
    }
    bool written = is_hollow || write_area(marks, sprite, style);
    for (size_t i = 0; written && i < drawing->contours.count; i++) {
        Contour stroke = drawing->contours.items[i];
        written = place_stroke(sprite, stroke, &marks->loop) &&
                  write_stroke(marks, marks->loop.items, stroke, style);
    }
    return written;
}

static bool paint_joint(void *context, const JointFigure *figure) {
    TkMarks *marks = context;
    MarkStyle style = {NULL, &figure->color, figure->width * marks->layout.zoom};
    return write_stroke(marks, figure->points, (Contour){0, (uint32_t)figure->count, false}, style);
}

// Control characters would break the line, so they show as spaces.
static void write_hexadecimal(TkMarks *marks, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        write_text(marks, "%02x", byte < ' ' ? ' ' : byte);
    }
}

static bool paint_label(void *context, const Sprite *sprite) {
    TkMarks *marks = context;
    const TkLayout *layout = &marks->layout;
    double room = layout->size.x / layout->letter_size.x - 1;
    Label label;
    if (layout->size.y < layout->letter_size.y || !label_format(&label, sprite->key, (int)room)) {
        return true;
    }
    Vector size = {(label.letter_count + 1) * layout->letter_size.x, layout->letter_size.y};
    Bounds background = label_place(sprite, size, layout->size);
    size_t length = strlen(label.text);
    if (!set_path_to_rectangle(marks, background) ||
        !write_path(marks, (MarkStyle){.fill = &COLOR_BLACK}, false) ||
        !reserve_words(marks, length + 4)) {
        return false;
    }
    write_text(marks, "text {");
    write_hexadecimal(marks, label.text, length);
    write_text(marks, " %d} {", layout->font_size);
    write_point(marks, bounds_center(background));
    write_text(marks, "} ");
    return true;
}

static bool paint_line(void *context, Edge edge, Color color, int width) {
    TkMarks *marks = context;
    marks->path.count = 0;
    return !clip_edge(&edge, clipping_frame(marks)) ||
           (ARRAY_PUSH(&marks->path, edge.from) && ARRAY_PUSH(&marks->path, edge.to) &&
            write_path(marks, (MarkStyle){NULL, &color, width * marks->layout.zoom}, true));
}

// The place is rounded first, so that an icon looks the same wherever it is.
static bool paint_icon_part(void *context, Vector place, const IconPart *part) {
    TkMarks *marks = context;
    int zoom = marks->layout.zoom;
    Vector pixel = {nearest_whole(place.x), nearest_whole(place.y)};
    marks->path.count = 0;
    if (!ARRAY_RESERVE(&marks->path, part->count)) {
        return false;
    }
    for (int i = 0; i < part->count; i++) {
        ARRAY_APPEND(&marks->path, vector_add_scaled(pixel, part->points[i], zoom));
    }
    MarkStyle style = {part->is_open ? NULL : &part->fill, &part->edge, zoom};
    return write_path(marks, style, part->is_open);
}

const Painter TK_PAINTER = {.sprite = paint_sprite,
                            .joint = paint_joint,
                            .label = paint_label,
                            .guide = paint_line,
                            .icon_part = paint_icon_part};

void tk_marks_free(TkMarks *marks) {
    ARRAY_FREE(&marks->text);
    ARRAY_FREE(&marks->path);
    ARRAY_FREE(&marks->loop);
    ARRAY_FREE(&marks->scratch);
}
