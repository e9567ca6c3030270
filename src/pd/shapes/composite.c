// [shape.or], [shape.and] and [shape.cut]: one shape made of the parts that arrive as `shape`.
#include "pd/runtime/shape_reader.h"
#include "pd/shapes/geometry_builder.h"

#include <m_imp.h>
#include <string.h>

typedef struct {
    Shape shape;
    bool is_hole;
    bool is_being_removed; // left out of the geometry that is being tried
} ReceivedPart;

typedef ARRAY(ReceivedPart) Parts;

typedef struct {
    ShapeObject shape;
    const char *word;
    bool is_cut;
    Parts parts;
    Parts built_parts; // while there is a draft, the parts of the geometry that was last built
    t_clock *load_clock;
    bool warned_of_ghost;
} Composite;

static size_t count_parts(const Composite *composite, bool holes) {
    size_t count = 0;
    for (size_t index = 0; index < composite->parts.count; index++) {
        const ReceivedPart *part = &composite->parts.items[index];
        count += !part->is_being_removed && part->is_hole == holes;
    }
    return count;
}

static void serialize_parts(Composite *composite, bool holes) {
    for (size_t index = 0; index < composite->parts.count; index++) {
        const ReceivedPart *part = &composite->parts.items[index];
        if (!part->is_being_removed && part->is_hole == holes) {
            const Geometry *geometry = part->shape.geometry;
            Rotation turn = rotation_from_degrees(part->shape.pose.angle);
            Affine map = {turn.cosine, turn.sine, -turn.sine, turn.cosine,
                          part->shape.pose.position};
            builder_add_map(&composite->shape, map);
            builder_add_tokens(&composite->shape, GEOMETRY_TOKENS(geometry), geometry->token_count);
        }
    }
}

static void serialize_operator(Composite *composite, const char *word, size_t count) {
    builder_add_word(&composite->shape, word);
    builder_add_number(&composite->shape, (double)count);
}

static bool serialize_composite(Composite *composite, Problem *problem) {
    size_t room = 4;
    for (size_t index = 0; index < composite->parts.count; index++) {
        room += MAP_TOKENS + composite->parts.items[index].shape.geometry->token_count;
    }
    if (!builder_begin(&composite->shape, room, problem)) {
        return false;
    }
    size_t solids = count_parts(composite, false);
    if (solids == 0) {
        return true;
    }
    size_t operands = composite->is_cut ? 1 + count_parts(composite, true) : solids;
    serialize_operator(composite, composite->word, operands);
    if (composite->is_cut && solids > 1) {
        serialize_operator(composite, "or", solids);
    }
    serialize_parts(composite, false);
    serialize_parts(composite, true);
    return true;
}

extern const ClassSpec shape_or_spec;
extern const ClassSpec shape_and_spec;
extern const ClassSpec shape_cut_spec;

static bool is_composite(const t_object *box) {
    const ClassSpec *spec = class_registry_spec_of(box);
    return spec == &shape_or_spec || spec == &shape_and_spec || spec == &shape_cut_spec;
}

// Sets the load clock of this composite and of those downstream. Clocks for one logical time fire
// in the order they were set, so each composite outputs after its parts.
static void set_load_clocks(Composite *composite, int depth) {
    clock_delay(composite->load_clock, 0);
    t_outlet *outlet = NULL;
    t_outconnect *wire = obj_starttraverseoutlet(&composite->shape.object.pd, &outlet, 0);
    while (wire && depth < LIMIT_NESTING) {
        t_object *sink = NULL;
        t_inlet *inlet = NULL;
        int inlet_index = 0;
        wire = obj_nexttraverseoutlet(wire, &sink, &inlet, &inlet_index);
        if (is_composite(sink)) {
            set_load_clocks((Composite *)sink, depth + 1);
        }
    }
}

static void output_after_parts(Composite *composite) {
    composite->shape.shape_is_pending = true;
    set_load_clocks(composite, 0);
}

static void release_parts(Parts *parts) {
    for (size_t index = 0; index < parts->count; index++) {
        geometry_release(parts->items[index].shape.geometry);
    }
    parts->count = 0;
}

// Call this before a change of parts, which may prove impossible to build only later.
static bool remember_built_parts(Composite *composite, Problem *problem) {
    if (composite->shape.draft) {
        return true;
    }
    release_parts(&composite->built_parts);
    if (!ARRAY_RESERVE(&composite->built_parts, composite->parts.count)) {
        return FAIL_MEMORY(problem);
    }
    for (size_t index = 0; index < composite->parts.count; index++) {
        geometry_retain(composite->parts.items[index].shape.geometry);
        ARRAY_APPEND(&composite->built_parts, composite->parts.items[index]);
    }
    return true;
}

// If the draft cannot be built, all the changes of parts that it holds are undone.
static void build_draft(void *self, const DraftEntry *entry) {
    (void)entry;
    Composite *composite = self;
    ShapeObject *shape = &composite->shape;
    Problem problem;
    if (shape->draft && !builder_build_draft(shape, &problem)) {
        Parts refused = composite->parts;
        composite->parts = composite->built_parts;
        composite->built_parts = refused;
        shape_drop_draft(shape);
        draft_queue_drop_messages(&shape->object.instance->drafts, shape->object.source);
        console_error(&shape->object.console, "shape", problem.text);
    }
    release_parts(&composite->built_parts);
}

// The first geometry is built at once, so that bodies join a world in the order that they came. So
// is one that pivots on its centroid, which the output needs.
static bool commit_parts(Composite *composite, const Reader *reader) {
    ShapeObject *shape = &composite->shape;
    DraftQueue *queue = &shape->object.instance->drafts;
    bool may_draft =
        shape->geometry && !shape->local.pivots_on_center && draft_queue_reserve(queue);
    if (!(may_draft ? builder_commit_draft(shape, reader) : builder_commit(shape, reader))) {
        return false;
    }
    if (shape->draft) {
        draft_queue_add_build(queue, &shape->object.drafts, build_draft);
    }
    return true;
}

// Parts load in any order, so a composite with -pos delays its output until all have loaded.
static bool rebuild(Composite *composite, Reader reader) {
    ShapeObject *shape = &composite->shape;
    bool waits = shape->outputs_at_load && shape->object.instance->is_loading;
    reader.at_right_inlet |= waits;
    if (!serialize_composite(composite, reader.problem) || !commit_parts(composite, &reader)) {
        return false;
    }
    if (waits) {
        output_after_parts(composite);
    }
    return true;
}

static size_t find_part(const Composite *composite, BodyKey key) {
    size_t index = 0;
    while (index < composite->parts.count &&
           !key_equal(composite->parts.items[index].shape.key, key)) {
        index++;
    }
    return index;
}

static bool on_shape(void *self, Reader *reader) {
    Composite *composite = self;
    ReceivedPart part = {.is_hole = composite->is_cut && reader->at_right_inlet};
    size_t count = composite->parts.count;
    bool is_draft = reader->instance->sources.current.sends_draft;
    if (!(ARRAY_RESERVE(&composite->parts, count + 1) || FAIL_MEMORY(reader->problem)) ||
        !remember_built_parts(composite, reader->problem) ||
        !(is_draft ? read_draft_shape : read_shape)(reader, &part.shape)) {
        return false;
    }
    size_t index = find_part(composite, part.shape.key);
    ReceivedPart former = index < count ? composite->parts.items[index] : (ReceivedPart){0};
    composite->parts.items[index] = part;
    composite->parts.count += index == count;
    if (!rebuild(composite, *reader)) {
        composite->parts.items[index] = former;
        composite->parts.count = count;
        geometry_release(part.shape.geometry);
        return false;
    }
    geometry_release(former.shape.geometry);
    return true;
}

static bool remove_parts(Composite *composite, const Reader *reader, BodyKey selector) {
    if (!remember_built_parts(composite, reader->problem)) {
        return false;
    }
    ReceivedPart *parts = composite->parts.items;
    for (size_t index = 0; index < composite->parts.count; index++) {
        parts[index].is_being_removed = key_selects(selector, parts[index].shape.key);
    }
    bool succeeded = rebuild(composite, *reader);
    size_t kept = 0;
    for (size_t index = 0; index < composite->parts.count; index++) {
        if (succeeded && parts[index].is_being_removed) {
            geometry_release(parts[index].shape.geometry);
        } else {
            parts[index].is_being_removed = false;
            parts[kept++] = parts[index];
        }
    }
    composite->parts.count = kept;
    return succeeded;
}

static bool on_remove(void *self, Reader *reader) {
    BodyKey selector;
    return read_removal(reader, &selector) && remove_parts(self, reader, selector);
}

static bool on_clear(void *self, Reader *reader) {
    return read_end(reader) && remove_parts(self, reader, ANY_BODY);
}

static bool on_ghost(void *self, Reader *reader) {
    Composite *composite = self;
    if (!read_ignored_shape(reader)) {
        return false;
    }
    console_warn_once(&composite->shape.object.console, &composite->warned_of_ghost,
                      "ghosts are ignored: put [torus.wrap] after this object, not before it");
    return true;
}

// A part's `jump NAME ID` means nothing here, since a change of geometry is never swept.
static bool on_jump(void *self, Reader *reader) {
    if (reader->count == 2 && !reader_at_number(reader)) {
        BodyKey part;
        return read_selector(reader, &part);
    }
    return shape_on_jump(self, reader);
}

static void on_parts_loaded(Composite *composite) {
    if (composite->shape.shape_is_pending) {
        shape_output_at_load(&composite->shape);
    }
}

static void on_loadbang(ShapeObject *shape, t_float action) {
    if (shape_is_due_at_load(shape, action)) {
        output_after_parts((Composite *)shape);
    }
}

static void add_methods(t_class *class) {
    shape_add_methods_with_loadbang(class, on_loadbang);
}

static void init(void *self) {
    Composite *composite = self;
    shape_init(self);
    composite->word = composite->shape.object.source.key.name;
    composite->is_cut = strcmp(composite->word, "cut") == 0;
    composite->load_clock = clock_new(composite, (t_method)on_parts_loaded);
}

static void destroy(void *self) {
    Composite *composite = self;
    release_parts(&composite->parts);
    release_parts(&composite->built_parts);
    ARRAY_FREE(&composite->parts);
    ARRAY_FREE(&composite->built_parts);
    clock_free(composite->load_clock);
    shape_destroy(&composite->shape);
}

static const Command commands[] = {
    {"shape", on_shape, MESSAGE}, {"ghost", on_ghost, MESSAGE}, {"remove", on_remove, MESSAGE},
    {"clear", on_clear, MESSAGE}, {"jump", on_jump, MESSAGE},   {0},
};

#define COMPOSITE_SPEC_FIELDS                                                                      \
    .size = sizeof(Composite), .commands = commands, .keeps_shapes = true, .init = init,           \
    .destroy = destroy, .add_methods = add_methods, SHAPE_SPEC_FIELDS

const ClassSpec shape_or_spec = {.name = "shape.or", COMPOSITE_SPEC_FIELDS};
const ClassSpec shape_and_spec = {.name = "shape.and", COMPOSITE_SPEC_FIELDS};
const ClassSpec shape_cut_spec = {.name = "shape.cut", COMPOSITE_SPEC_FIELDS};
