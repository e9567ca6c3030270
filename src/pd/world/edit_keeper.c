// Follows the world of [collide.edit] as it comes and goes, and decides when to load, merge and
// save.
#include "pd/world/edit_keeper.h"

#include "pd/world/body_intake.h"
#include "pd/world/saved_objects.h"

// With no -radius, a handle can be picked from this many pixels away in the view that has the
// mouse.
enum { RADIUS_PIXELS = 8 };

static BodyOrigin origin_of(void *named, BodyKey key) {
    return named_world_origin(named, key);
}

bool edit_keeper_follow_world(EditObject *self) {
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

void edit_keeper_catch_up(EditObject *self) {
    load_if_due(self);
    merge_if_due(self);
}

// Clocks of one instant run in the order in which they were set. Setting this one again puts it
// behind those that were set while the patch loaded.
static void on_load_clock(EditObject *self) {
    self->has_yielded = !self->has_yielded;
    if (self->has_yielded) {
        clock_delay(self->load_clock, 0);
    } else if (edit_keeper_follow_world(self)) {
        load_if_due(self);
        dispatcher_flush(&self->named->dispatcher);
    }
}

void edit_keeper_reload(EditObject *self) {
    self->is_loaded = false;
    self->has_yielded = false;
    clock_delay(self->load_clock, 0);
}

// A world that is created later, or retyped, gets the file after its first step.
static bool on_event(void *object, const Event *event) {
    EditObject *self = object;
    if (event->kind == EVENT_STEP && edit_keeper_follow_world(self) && !self->is_loaded) {
        edit_keeper_reload(self);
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
    if (edit_keeper_follow_world(self)) {
        merge_if_due(self);
        dispatcher_flush(&self->named->dispatcher);
    }
}

// Any shape of a drawing tells that the drawing has come, whatever its group.
static bool is_concerned(EditObject *self, BodyKey selector, BodyOrigin origin) {
    return (origin == ORIGIN_DRAWING || selector.name == ANY_NAME ||
            is_edited_group(names_of(&self->groups), selector.name)) &&
           edit_keeper_follow_world(self);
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
    edit_keeper_follow_world(self);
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

// Saving may renumber the bodies and so clear the history, which holds the edit's geometries.
void edit_keeper_tell_all(const NamedWorld *named, Edit edit) {
    geometry_retain(edit.before.geometry);
    geometry_retain(edit.after.geometry);
    for (const BodyKeeper *each = named->origins.keepers; each; each = each->next) {
        each->on_edit(each->owner, edit);
    }
    geometry_release(edit.before.geometry);
    geometry_release(edit.after.geometry);
}

void edit_keeper_start(EditObject *self) {
    self->load_clock = clock_new(self, (t_method)on_load_clock);
    self->merge_clock = clock_new(self, (t_method)on_merge_clock);
    self->keeper = (BodyKeeper){on_shape, on_removal, on_read, on_edit, self, NULL};
    body_origins_add_keeper(&self->named->origins, &self->keeper);
    self->listener = (Listener){.object = &self->object, .on_event = on_event};
    dispatcher_add_listener(&self->named->dispatcher, &self->listener, false);
}

// A drag under way must let go of its body in the present world, not in one that has closed.
void edit_keeper_stop(EditObject *self) {
    edit_keeper_follow_world(self);
    body_origins_remove_keeper(&self->named->origins, &self->keeper);
    dispatcher_remove_listener(&self->named->dispatcher, &self->listener);
    clock_free(self->load_clock);
    clock_free(self->merge_clock);
}
