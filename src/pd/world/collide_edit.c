// [collide.edit] reshapes the bodies of a world with the mouse. The editing itself is in core/edit.
// This file follows the world as it comes and goes, lends the handles to its views, and saves each
// finished edit before it announces it.
#include "core/edit/editor.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/pointer.h"
#include "pd/runtime/setting_reader.h"
#include "pd/runtime/shape_reader.h"
#include "pd/world/body_link.h"
#include "pd/world/edit_file.h"
#include "pd/world/world_hint.h"

// With no -radius, a handle can be picked from this many pixels away in the view that has the
// mouse.
enum { RADIUS_PIXELS = 8 };

typedef struct {
    Object object;
    t_outlet *outlet;
    const t_canvas *patch;
    NamedWorld *named;
    uint64_t generation; // The editor's selection and history belong to this world of the name.
    NameList groups;
    Editor editor;
    Overlay overlay;
    Listener listener;
    WorldHint hint;
    EditFile file;
    t_clock *load_clock;
    bool has_yielded; // The clock has let the other clocks of its instant go first.
    bool is_loaded;   // The file has been read into this world.
    bool is_locked;
    double radius;
    double pointer; // This is the one that drags.
} EditObject;

static bool is_linked(void *named, BodyKey key) {
    return body_links_find(named, key) != NULL;
}

// Brings the editor's settings up to date, and tells whether there is a world.
static bool follow_world(EditObject *self) {
    NamedWorld *named = self->named;
    if (self->generation != named_world_generation(named)) {
        self->generation = named_world_generation(named);
        self->editor.settings.world = NULL;
        editor_forget(&self->editor);
        self->is_loaded = false;
    }
    self->editor.settings = (EditSettings){
        .world = named_world_world(named),
        .now = named_world_now(named),
        .groups = names_of(&self->groups),
        .radius = self->radius > 0 ? self->radius : RADIUS_PIXELS * named->overlays.pixel_size,
        .view_area = named->overlays.view_area,
        .is_rigid = is_linked,
        .context = named};
    return self->editor.settings.world != NULL;
}

static bool list_handles(void *object, Handles *handles) {
    EditObject *self = object;
    return self->is_locked || !follow_world(self) || editor_list_handles(&self->editor, handles);
}

// The file

static void load_if_due(EditObject *self) {
    if (self->is_loaded) {
        return;
    }
    self->is_loaded = true;
    editor_forget(&self->editor);
    self->named->overlays.revision++;
    Problem problem;
    if (!edit_file_load(&self->file, self->named, names_of(&self->groups), &problem)) {
        console_error(&self->object.console, "file", problem.text);
    }
}

// Clocks of one instant run in the order in which they were set. Setting this one again puts it
// behind those that were set while the patch loaded.
static void on_load_clock(EditObject *self) {
    self->has_yielded = !self->has_yielded;
    if (self->has_yielded) {
        clock_delay(self->load_clock, 0);
    } else if (follow_world(self)) {
        load_if_due(self);
        dispatcher_flush(&self->named->dispatcher);
    }
}

static void load_soon(EditObject *self) {
    self->has_yielded = false;
    clock_delay(self->load_clock, 0);
}

// A world that is created later, or retyped, gets the file after its first step.
static bool on_event(void *object, const Event *event) {
    EditObject *self = object;
    if (event->kind == EVENT_STEP && follow_world(self) && !self->is_loaded) {
        load_soon(self);
    }
    return false;
}

// Editing

// An edit that could not be saved still stands, and the next one tries again.
static bool report_news(EditObject *self, bool succeeded) {
    EditNews news = self->editor.news;
    Outbox *outbox = &self->object.outbox;
    Problem problem;
    self->editor.news = (EditNews){0};
    self->named->overlays.revision++;
    if (news.has_changed &&
        !edit_file_save(&self->file, self->named, names_of(&self->groups), &problem)) {
        console_error(&self->object.console, "file", problem.text);
    }
    if (news.has_selected) {
        write_keyed(outbox, self->outlet, "select", self->editor.selection.key, NULL, 0);
    }
    if (news.has_changed) {
        write_keyed(outbox, self->outlet, "changed", news.changed, NULL, 0);
    }
    return succeeded;
}

static void finish_drag(EditObject *self) {
    if (follow_world(self) && self->editor.gesture.is_active) {
        editor_release(&self->editor);
        report_news(self, true);
    }
}

// Returns false if there is no world. The file is read first, so that no edit can overwrite it.
static bool begin_edit(EditObject *self) {
    if (!follow_world(self)) {
        world_hint_say_missing(&self->hint);
        return false;
    }
    finish_drag(self);
    load_if_due(self);
    return true;
}

static bool is_dragging(EditObject *self) {
    return follow_world(self) && self->editor.gesture.is_active;
}

// A second `down` of the pointer that drags means that its `up` was lost.
static bool on_down(void *object, Reader *reader) {
    EditObject *self = object;
    Pointer pointer;
    if (!pointer_read(reader, &pointer)) {
        return false;
    }
    if (self->is_locked || (is_dragging(self) && pointer.number != self->pointer) ||
        !begin_edit(self)) {
        return true;
    }
    self->pointer = pointer.number;
    return report_news(self, editor_press(&self->editor, pointer.position, reader->problem));
}

static bool follow_pointer(EditObject *self, Reader *reader, bool is_up) {
    Pointer pointer;
    if (!pointer_read(reader, &pointer)) {
        return false;
    }
    if (!is_dragging(self) || pointer.number != self->pointer) {
        return true;
    }
    bool followed = editor_drag(&self->editor, pointer.position, reader->problem);
    if (is_up) {
        editor_release(&self->editor);
    }
    return report_news(self, followed);
}

static bool on_drag(void *object, Reader *reader) {
    return follow_pointer(object, reader, false);
}

static bool on_up(void *object, Reader *reader) {
    return follow_pointer(object, reader, true);
}

static bool on_add(void *object, Reader *reader) {
    EditObject *self = object;
    const char *name = NULL;
    Vector position;
    Geometry *geometry = NULL;
    if (!read_name(reader, &name) || !read_vector(reader, "X", "Y", &position) ||
        !read_built_geometry(reader, &geometry)) {
        return false;
    }
    bool done = !begin_edit(self) || report_news(self, editor_add(&self->editor, name, position,
                                                                  geometry, reader->problem));
    geometry_release(geometry);
    return done;
}

static bool run_command(EditObject *self, Reader *reader, bool (*command)(Editor *, Problem *)) {
    return !begin_edit(self) || report_news(self, command(&self->editor, reader->problem));
}

// While it is locked nobody can see the selection, so a stray key must not act on it.

static bool on_duplicate(void *object, Reader *reader) {
    EditObject *self = object;
    return read_end(reader) && (self->is_locked || run_command(self, reader, editor_duplicate));
}

static bool on_delete(void *object, Reader *reader) {
    EditObject *self = object;
    return read_end(reader) && (self->is_locked || run_command(self, reader, editor_delete));
}

static bool on_nudge(void *object, Reader *reader) {
    EditObject *self = object;
    Vector shift;
    return read_vector(reader, "DX", "DY", &shift) && read_end(reader) &&
           (self->is_locked || !begin_edit(self) ||
            report_news(self, editor_nudge(&self->editor, shift, reader->problem)));
}

static bool on_undo(void *object, Reader *reader) {
    return read_end(reader) && run_command(object, reader, editor_undo);
}

static bool on_redo(void *object, Reader *reader) {
    return read_end(reader) && run_command(object, reader, editor_redo);
}

// Settings

static bool on_lock(void *object, Reader *reader) {
    EditObject *self = object;
    if (!read_switch(reader, &self->is_locked)) {
        return false;
    }
    if (self->is_locked) {
        finish_drag(self);
    }
    self->named->overlays.revision++;
    return true;
}

static bool on_radius(void *object, Reader *reader) {
    EditObject *self = object;
    if (!read_nonnegative_setting(reader, "R", &self->radius)) {
        return false;
    }
    self->named->overlays.revision++;
    return true;
}

// The message without a name stops the saving.
static bool on_file(void *object, Reader *reader) {
    EditObject *self = object;
    EditFile file = {0};
    if ((reader_has_more(reader) || reader->is_creating) &&
        !(read_file_name(reader, self->patch, &file.name) && read_end(reader))) {
        return false;
    }
    finish_drag(self);
    edit_file_free(&self->file);
    self->file = file;
    if (file.name.as_given) {
        self->is_loaded = false;
        load_soon(self);
    }
    return true;
}

// The object

static void send_events(void *object) {
    dispatcher_flush(&((EditObject *)object)->named->dispatcher);
}

static void init(void *object) {
    EditObject *self = object;
    self->patch = canvas_getcurrent();
    self->outlet = object_add_outlet(&self->object);
    self->load_clock = clock_new(self, (t_method)on_load_clock);
    self->object.outbox.keeps_order = true;
}

static bool on_arguments(void *object, Reader *reader) {
    EditObject *self = object;
    t_symbol *name = gensym("");
    if ((reader_has_more(reader) && !read_world_name(reader, &name)) ||
        !read_name_list(reader, &self->groups)) {
        return false;
    }
    self->named = named_world_acquire(name);
    if (!self->named) {
        return FAIL_MEMORY(reader->problem);
    }
    self->overlay = (Overlay){.list = list_handles, .owner = self};
    overlays_add(&self->named->overlays, &self->overlay);
    self->listener = (Listener){.object = &self->object, .on_event = on_event};
    dispatcher_add_listener(&self->named->dispatcher, &self->listener, false);
    world_hint_start(&self->hint, &self->object, self->named);
    return true;
}

static void destroy(void *object) {
    EditObject *self = object;
    if (self->named) {
        follow_world(self);
        overlays_remove(&self->named->overlays, &self->overlay);
        dispatcher_remove_listener(&self->named->dispatcher, &self->listener);
    }
    editor_free(&self->editor);
    edit_file_free(&self->file);
    world_hint_free(&self->hint);
    clock_free(self->load_clock);
    named_world_release(self->named);
    ARRAY_FREE(&self->groups);
}

// clang-format off
static const Command commands[] = {
    {"down", on_down, MESSAGE},
    {"drag", on_drag, MESSAGE},
    {"up", on_up, MESSAGE},
    {"add", on_add, MESSAGE},
    {"duplicate", on_duplicate, MESSAGE},
    {"delete", on_delete, MESSAGE},
    {"nudge", on_nudge, MESSAGE},
    {"undo", on_undo, MESSAGE},
    {"redo", on_redo, MESSAGE},
    {"lock", on_lock, SWITCH},
    {"radius", on_radius, FLAG(1)},
    {"file", on_file, FLAG(1)},
    {0},
};
// clang-format on

const ClassSpec collide_edit_spec = {
    .name = "collide.edit",
    .size = sizeof(EditObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .after_message = send_events,
    .destroy = destroy,
};
