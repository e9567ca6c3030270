// [collide.edit] reshapes the bodies of a world with the mouse. The editing itself is in core/edit.
// This file has the object's messages, and lends its handles to the world's views.
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/shape_reader.h"
#include "pd/world/edit_keeper.h"

static bool list_handles(void *object, Handles *handles) {
    EditObject *self = object;
    return self->is_locked || !edit_keeper_follow_world(self) ||
           editor_list_handles(&self->editor, handles);
}

// Editing

static bool report_news(EditObject *self, bool succeeded) {
    EditNews news = self->editor.news;
    BodyKey selected = self->editor.selection.key;
    Outbox *outbox = &self->object.outbox;
    self->editor.news = (EditNews){0};
    self->named->overlays.revision++;
    if (news.has_changed) {
        edit_keeper_tell_all(self->named, news.change);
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
    if (edit_keeper_follow_world(self) && self->editor.gesture.is_active) {
        editor_release(&self->editor);
        report_news(self, true);
    }
}

// Returns false if there is no world. The file is read first, so that no edit can overwrite it.
static bool begin_edit(EditObject *self) {
    if (!edit_keeper_follow_world(self)) {
        world_hint_say_missing(&self->hint);
        return false;
    }
    finish_drag(self);
    edit_keeper_catch_up(self);
    return true;
}

static bool is_dragging(EditObject *self) {
    return edit_keeper_follow_world(self) && self->editor.gesture.is_active;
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
    edit_file_free(&self->file);
    self->file = file;
    if (file.name.as_given) {
        edit_keeper_reload(self);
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
    edit_keeper_start(self);
    world_hint_start(&self->hint, &self->object, self->named);
    return true;
}

static void destroy(void *object) {
    EditObject *self = object;
    if (self->named) {
        edit_keeper_stop(self);
        overlays_remove(&self->named->overlays, &self->overlay);
    }
    editor_free(&self->editor);
    edit_file_free(&self->file);
    world_hint_free(&self->hint);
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
