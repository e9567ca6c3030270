// [collide.edit] reshapes the bodies of a world with the mouse. The editing itself is in core/edit.
// This file follows the world as it comes and goes, lends the handles to its views, and saves each
// finished edit before it announces it.
#include "core/edit/editor.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/pointer.h"
#include "pd/runtime/setting_reader.h"
#include "pd/runtime/shape_reader.h"
#include "pd/world/body_intake.h"
#include "pd/world/edit_file.h"
#include "pd/world/saved_objects.h"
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
    BodyKeeper keeper;
    t_clock *merge_clock;
    bool is_merge_set;
    t_clock *load_clock;
    bool has_yielded; // The clock has let the other clocks of its instant go first.
    bool is_loaded;   // The file has been read into this world.
    bool is_locked;
    double radius;
    double pointer; // This is the one that drags.
} EditObject;

static BodyOrigin origin_of(void *named, BodyKey key) {
    return named_world_origin(named, key);
}

// Brings the editor's settings up to date, and tells whether there is a world.
static bool follow_world(EditObject *self) {
    NamedWorld *named = self->named;
    if (self->generation != named_world_generation(named)) {
        self->generation = named_world_generation(named);
        self->editor.settings.world = NULL;
        editor_forget(&self->editor);
        record_table_free(&self->editor.records.table);
        self->editor.records = (BodyRecords){0};
        self->is_loaded = false;
    }
    self->editor.records.holds_changes = self->file.name.as_given != NULL;
    self->editor.settings = (EditSettings){
        .world = named_world_world(named),
        .now = named_world_now(named),
        .groups = names_of(&self->groups),
        .radius = self->radius > 0 ? self->radius : RADIUS_PIXELS * named->overlays.pixel_size,
        .view_area = named->overlays.view_area,
        .origin_of = origin_of,
        .context = named};
    return self->editor.settings.world != NULL;
}

static bool list_handles(void *object, Handles *handles) {
    EditObject *self = object;
    return self->is_locked || !follow_world(self) || editor_list_handles(&self->editor, handles);
}

// The file

static EditedBodies edited_bodies(EditObject *self) {
    return (EditedBodies){self->named, &self->editor.settings, &self->editor.records};
}

// A change that could not be saved still stands, and the next one tries again.
static void finish_merge(EditObject *self, MergeNews news, bool must_save) {
    if (news.has_renumbered) {
        editor_forget(&self->editor);
    }
    self->named->overlays.revision++;
    bool is_quiet = news.evicted.name == NULL;
    console_warn_once(&self->object.console, &is_quiet,
                      "the patch has taken the id of a body that was added on site, which is now "
                      "%.80s %d",
                      is_quiet ? "" : news.evicted.name, news.evicted.id);
    Problem problem;
    if ((must_save || (news.has_outdated_file && self->file.has_marks)) &&
        !edit_file_save(&self->file, edited_bodies(self), &problem)) {
        console_error(&self->object.console, "file", problem.text);
    }
}

static void merge(EditObject *self, bool must_save) {
    if (!self->is_loaded || !self->file.name.as_given) {
        return;
    }
    MergeNews news;
    Problem problem;
    if (!records_merge(&self->editor.records, &self->editor.settings, &news, &problem)) {
        console_error(&self->object.console, "file", problem.text);
    }
    finish_merge(self, news, must_save);
}

static void merge_if_due(EditObject *self) {
    if (self->editor.records.is_merge_due) {
        merge(self, false);
    }
}

static void load_if_due(EditObject *self) {
    if (self->is_loaded) {
        return;
    }
    self->is_loaded = true;
    editor_forget(&self->editor);
    MergeNews news = {0};
    Problem problem;
    if (self->file.name.as_given &&
        !edit_file_load(&self->file, edited_bodies(self), &news, &problem)) {
        console_error(&self->object.console, "file", problem.text);
    }
    bool is_quiet = self->file.lacking_count == 0;
    console_warn_once(&self->object.console, &is_quiet,
                      "%.200s lacks %d of the patch's bodies, which therefore count as deleted",
                      self->file.name.as_given, (int)self->file.lacking_count);
    finish_merge(self, news, false);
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

// What comes to the world

// A drawing comes as many messages, so it is merged at the end of their instant.
static void merge_soon(EditObject *self) {
    const BodyRecords *records = &self->editor.records;
    if (records->is_merge_due && records->holds_changes && !self->is_merge_set) {
        self->is_merge_set = true;
        clock_delay(self->merge_clock, 0);
    }
}

static void on_merge_clock(EditObject *self) {
    self->is_merge_set = false;
    if (follow_world(self)) {
        merge_if_due(self);
        dispatcher_flush(&self->named->dispatcher);
    }
}

// Any shape of a drawing tells that the drawing has come, whatever its group.
static bool is_concerned(EditObject *self, BodyKey selector, BodyOrigin origin) {
    return (origin == ORIGIN_DRAWING || selector.name == ANY_NAME ||
            is_edited_group(names_of(&self->groups), selector.name)) &&
           follow_world(self);
}

static const BodyRecord *on_shape(void *object, Shape shape, BodyOrigin origin) {
    EditObject *self = object;
    if (!is_concerned(self, shape.key, origin)) {
        return NULL;
    }
    const BodyRecord *change =
        records_offer_shape(&self->editor.records, &self->editor.settings, shape, origin);
    merge_soon(self);
    return change;
}

// A drawing that has just come is merged while its bodies are still there.
static bool on_removal(void *object, BodyKey selector, BodyOrigin origin) {
    EditObject *self = object;
    if (!is_concerned(self, selector, origin)) {
        return true;
    }
    if (selector.name == ANY_NAME || selector.id == ANY_ID) {
        merge_if_due(self);
    }
    bool removes =
        records_offer_removal(&self->editor.records, &self->editor.settings, selector, origin);
    merge_soon(self);
    return removes;
}

static void on_read(void *object, Names replaced_groups) {
    EditObject *self = object;
    follow_world(self);
    records_take_originals(&self->editor.records, &self->editor.settings, replaced_groups);
    merge_if_due(self);
}

// What is known of a shape object's body does not pass to another object that gets its id.
static bool note_edit(EditObject *self, Edit edit) {
    BodyRecords *records = &self->editor.records;
    BoxIdentity box = saved_objects_identify(self->named, edit.after.key);
    BodyRecord *record = record_table_make(&records->table, edit.after.key);
    if (!record) {
        return false;
    }
    BoxIdentity old = record->saved.box;
    if (old.text != 0 && old.text != box.text && old.place != box.place && box.text != 0) {
        record_forget(record);
    }
    record->saved.box = box;
    return records_note_edit(records, &self->editor.settings, edit);
}

static void on_edit(void *object, Edit edit) {
    EditObject *self = object;
    if (!is_concerned(self, edit.after.key, ORIGIN_MESSAGE)) {
        return;
    }
    if (note_edit(self, edit)) {
        merge(self, true);
    } else {
        console_error(&self->object.console, "file", "out of memory");
    }
}

// Editing

// Saving may renumber the bodies and so clear the history, which holds the edit's geometries.
static void tell_editors(const NamedWorld *named, Edit edit) {
    geometry_retain(edit.before.geometry);
    geometry_retain(edit.after.geometry);
    for (const BodyKeeper *each = named->origins.keepers; each; each = each->next) {
        each->on_edit(each->owner, edit);
    }
    geometry_release(edit.before.geometry);
    geometry_release(edit.after.geometry);
}

static bool report_news(EditObject *self, bool succeeded) {
    EditNews news = self->editor.news;
    BodyKey selected = self->editor.selection.key;
    Outbox *outbox = &self->object.outbox;
    self->editor.news = (EditNews){0};
    self->named->overlays.revision++;
    if (news.has_changed) {
        tell_editors(self->named, news.change);
    }
    if (news.has_selected) {
        write_keyed(outbox, self->outlet, "select", selected, NULL, 0);
    }
    if (news.has_changed) {
        write_keyed(outbox, self->outlet, "changed", news.change.after.key, NULL, 0);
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
    merge_if_due(self);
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

static bool on_revert(void *object, Reader *reader) {
    EditObject *self = object;
    BodyKey key = ANY_BODY;
    if ((reader_has_more(reader) && !read_key(reader, &key)) || !read_end(reader)) {
        return false;
    }
    if ((key.name == ANY_NAME && self->is_locked) || !begin_edit(self)) {
        return true;
    }
    const Selection *selection = &self->editor.selection;
    key = key.name == ANY_NAME && selection->has_body ? selection->key : key;
    return key.name == ANY_NAME ||
           report_news(self, editor_revert(&self->editor, key, reader->problem));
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
    self->merge_clock = clock_new(self, (t_method)on_merge_clock);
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
    self->keeper = (BodyKeeper){on_shape, on_removal, on_read, on_edit, self, NULL};
    body_origins_add_keeper(&self->named->origins, &self->keeper);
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
        body_origins_remove_keeper(&self->named->origins, &self->keeper);
        dispatcher_remove_listener(&self->named->dispatcher, &self->listener);
    }
    editor_free(&self->editor);
    clock_free(self->merge_clock);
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
    {"revert", on_revert, MESSAGE},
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
