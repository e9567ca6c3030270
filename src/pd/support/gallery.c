#include "pd/support/gallery.h"

#include "pd/runtime/shape_reader.h"

static bool changed(Gallery *gallery) {
    gallery->revision++;
    return true;
}

static bool take_copy(Gallery *gallery, Reader *reader, bool is_ghost) {
    Shape shape;
    if (!read_placement(reader, &shape) ||
        !read_geometry(reader, shelf_geometry(&gallery->shelf, shape.key), &shape.geometry)) {
        return false;
    }
    bool is_news = is_ghost || !shelf_holds_only(&gallery->shelf, shape);
    bool taken = shelf_put(&gallery->shelf, shape, is_ghost, reader->problem);
    geometry_release(shape.geometry);
    return taken && (!is_news || changed(gallery));
}

static bool on_shape(void *self, Reader *reader) {
    return take_copy(self, reader, false);
}

static bool on_ghost(void *self, Reader *reader) {
    return take_copy(self, reader, true);
}

static bool remove_bodies(Gallery *gallery, BodyKey selector) {
    size_t before = gallery->shelf.copy_count;
    shelf_remove(&gallery->shelf, selector);
    return gallery->shelf.copy_count == before || changed(gallery);
}

static bool on_remove(void *self, Reader *reader) {
    BodyKey selector;
    return read_removal(reader, &selector) && remove_bodies(self, selector);
}

static bool on_clear(void *self, Reader *reader) {
    return read_end(reader) && remove_bodies(self, ANY_BODY);
}

// A picture has no speeds, and the shape itself follows.
static bool on_jump(void *self, Reader *reader) {
    (void)self;
    Jump jump;
    return read_jump(reader, &jump);
}

static bool read_color(Reader *reader, Color *color) {
    double red = 0;
    double green = 0;
    double blue = 0;
    double alpha = 1;
    if (!read_between(reader, "R", 0, 1, &red) || !read_between(reader, "G", 0, 1, &green) ||
        !read_between(reader, "B", 0, 1, &blue) ||
        (reader_has_more(reader) && !read_between(reader, "A", 0, 1, &alpha))) {
        return false;
    }
    *color = (Color){(float)red, (float)green, (float)blue, (float)alpha};
    return read_end(reader);
}

static bool on_color(void *self, Reader *reader) {
    Gallery *gallery = self;
    BodyKey selector;
    if (!read_selector(reader, &selector)) {
        return false;
    }
    if (!reader_has_more(reader)) {
        palette_forget(&gallery->palette, selector);
        return changed(gallery);
    }
    Color color;
    return read_color(reader, &color) &&
           palette_choose(&gallery->palette, selector, color, reader->problem) && changed(gallery);
}

static bool on_labels(void *self, Reader *reader) {
    Gallery *gallery = self;
    return read_switch(reader, &gallery->has_labels) && changed(gallery);
}

// The message without a name goes back to the shapes that were sent.
static bool on_world(void *self, Reader *reader) {
    Gallery *gallery = self;
    NamedWorld *entry = NULL;
    if (reader_has_more(reader) || reader->is_creating) {
        t_symbol *name = NULL;
        if (!read_world_name(reader, &name) || !read_end(reader)) {
            return false;
        }
        entry = named_world_acquire(name);
        if (!entry) {
            return FAIL_MEMORY(reader->problem);
        }
    }
    named_world_release(gallery->world);
    gallery->world = entry;
    return changed(gallery);
}

static bool on_area(void *self, Reader *reader) {
    Gallery *gallery = self;
    Bounds corners;
    if (!read_area(reader, &corners)) {
        return false;
    }
    if (corners.low.x == corners.high.x || corners.low.y == corners.high.y) {
        return FAIL(reader->problem, "an area to show needs both a width and a height");
    }
    gallery->area = (ShownArea){corners.low, corners.high};
    gallery->has_area = true;
    return true;
}

// clang-format off
const Command gallery_commands[] = {
    {"shape", on_shape, MESSAGE},
    {"ghost", on_ghost, MESSAGE},
    {"remove", on_remove, MESSAGE},
    {"clear", on_clear, MESSAGE},
    {"jump", on_jump, MESSAGE},
    {"color", on_color, MESSAGE},
    {"area", on_area, MESSAGE},
    {"labels", on_labels, SWITCH},
    {"world", on_world, FLAG(1)},
    {0},
};
// clang-format on

bool gallery_on_arguments(void *self, Reader *reader) {
    return !reader_has_more(reader) || on_area(self, reader);
}

static const World *shown_world(const Gallery *gallery) {
    return gallery->world ? named_world_world(gallery->world) : NULL;
}

ShownArea gallery_area(const Gallery *gallery, ShownArea fallback) {
    const World *world = shown_world(gallery);
    if (gallery->has_area || !world || !torus_wraps(&world_settings(world)->torus)) {
        return gallery->has_area ? gallery->area : fallback;
    }
    // A cylinder is shown as a square.
    Torus torus = world_settings(world)->torus;
    Vector size = {torus.size.x > 0 ? torus.size.x : torus.size.y,
                   torus.size.y > 0 ? torus.size.y : torus.size.x};
    return (ShownArea){torus.low, vector_add(torus.low, size)};
}

Edition gallery_edition(const Gallery *gallery) {
    return (Edition){gallery->revision, gallery->world ? named_world_revision(gallery->world) : 0};
}

bool gallery_list(const Gallery *gallery, BodyStates *bodies, Torus *torus, Problem *problem) {
    const World *world = shown_world(gallery);
    bodies->count = 0;
    *torus = world ? world_settings(world)->torus : (Torus){0};
    if (!world) {
        return gallery->world || shelf_list(&gallery->shelf, bodies, problem);
    }
    if (world_body_count(world) > LIMIT_SHOWN) {
        return FAIL(problem, "a world of more than %d bodies cannot be shown", LIMIT_SHOWN);
    }
    return world_list(world, (Names){0}, bodies, problem);
}

void gallery_report(Gallery *gallery, const Problem *problem) {
    if (problem && !gallery->is_failing) {
        console_error(&gallery->object.console, "drawing", problem->text);
    }
    gallery->is_failing = problem != NULL;
}

void gallery_free(Gallery *gallery) {
    named_world_release(gallery->world);
    shelf_free(&gallery->shelf);
    palette_free(&gallery->palette);
}
