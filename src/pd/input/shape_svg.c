// [shape.svg] sends the shapes of an SVG drawing. It keeps the parsed file, so that a new setting
// takes effect at once, without the disk.
#include "core/svg/drawing.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/object.h"
#include "pd/scene/atomic_file.h"
#include "pd/scene/file_name.h"

#include <g_canvas.h>
#include <stdio.h>
#include <string.h>

enum { NOTES_BYTES = 440 };

// What the console says after the count of each kind of omission.
static const struct {
    const char *noun;
    const char *advice;
} omission_notes[OMISSION_KINDS] = {
    [OMITTED_TEXT] = {"text", "skipped (convert text to paths)"},
    [OMITTED_IMAGE] = {"image", "skipped (trace images)"},
    [OMITTED_LINK] = {"link", "to another file skipped"},
    [OMITTED_MARKERS] = {"path", "without arrowheads or markers (convert strokes to paths)"},
    [OMITTED_FILTER] = {"filter", "ignored (shadows and blurs)"},
    [OMITTED_DASHES] = {"dashed stroke", "left unbroken"},
    [OMITTED_CLIP] = {"mask", "ignored (use only plain shapes in masks and clips)"},
};

typedef struct {
    SvgOptions options;
    const char *name; // the one group for all shapes, or NULL
} Settings;

// A drawing as it is sent.
typedef struct {
    SvgDrawing drawing;
    ARRAY(BodyKey) keys; // one for each shape
} Output;

typedef struct {
    Object object;
    const t_canvas *patch;
    t_outlet *shapes;
    t_outlet *colors;
    t_outlet *count;
    FileName file;        // the file last read, or else the argument; `as_given` may be NULL
    SvgDocument document; // empty until a file has been read
    Settings settings;
    Output output;
} SvgObject;

static bool has_document(const SvgObject *self) {
    return self->document.elements.count > 0;
}

static void output_free(Output *output) {
    svg_drawing_free(&output->drawing);
    ARRAY_FREE(&output->keys);
}

static bool name_shapes(Output *output, const char *group, BodyKeyMap *present) {
    const SvgDrawing *drawing = &output->drawing;
    for (size_t index = 0; index < drawing->shapes.count; index++) {
        const SvgShape *shape = &drawing->shapes.items[index];
        BodyKey key = {group ? group : gensym(svg_shape_name(drawing, shape))->s_name, shape->id};
        if (!ARRAY_PUSH(&output->keys, key) || key_map_add(present, key_alone(key)) == NO_INDEX) {
            return false;
        }
    }
    return true;
}

// Queues the whole drawing. If `present` is given, the keys of `earlier` that it lacks are removed.
static void queue_output(SvgObject *self, const Output *earlier, const BodyKeyMap *present) {
    Outbox *outbox = &self->object.outbox;
    const SvgDrawing *drawing = &self->output.drawing;
    const BodyKey *keys = self->output.keys.items;
    outbox_float(outbox, self->count, (double)drawing->shapes.count);
    for (size_t index = 0; index < drawing->shapes.count; index++) {
        SvgColor color = drawing->shapes.items[index].color;
        double channels[] = {color.red, color.green, color.blue};
        write_keyed(outbox, self->colors, "color", keys[index], channels, COUNT_OF(channels));
    }
    for (size_t index = 0; present && index < earlier->keys.count; index++) {
        if (key_map_find(present, key_alone(earlier->keys.items[index])) == NO_INDEX) {
            write_keyed(outbox, self->shapes, "remove", earlier->keys.items[index], NULL, 0);
        }
    }
    for (size_t index = 0; index < drawing->shapes.count; index++) {
        const SvgShape *shape = &drawing->shapes.items[index];
        write_shape_tokens(outbox, self->shapes, "shape", keys[index], shape->pose,
                           drawing->tokens.items + shape->first_token, shape->token_count);
    }
}

// Builds a document's shapes, and sends them in place of the earlier ones.
static bool show(SvgObject *self, const SvgDocument *document, Settings settings,
                 Problem *problem) {
    Output output = {0};
    BodyKeyMap present = {0};
    settings.options.is_one_group = settings.name != NULL;
    bool built = svg_drawing_build(&output.drawing, document, &settings.options,
                                   &self->object.instance->geometries, problem) &&
                 (name_shapes(&output, settings.name, &present) || FAIL_MEMORY(problem));
    if (built) {
        Output earlier = self->output;
        self->output = output;
        queue_output(self, &earlier, &present);
        output = earlier;
    }
    output_free(&output);
    key_map_free(&present);
    return built;
}

static void add_note(char line[NOTES_BYTES], size_t count, const char *noun, const char *advice) {
    size_t length = strlen(line);
    if (count > 0) {
        (void)snprintf(line + length, NOTES_BYTES - length, "%s%lu %s%s %s", length > 0 ? "; " : "",
                       (unsigned long)count, noun, count == 1 ? "" : "s", advice);
    }
}

static void report_omissions(const SvgObject *self) {
    const SvgDrawing *drawing = &self->output.drawing;
    char line[NOTES_BYTES] = "";
    for (size_t kind = 0; kind < OMISSION_KINDS; kind++) {
        add_note(line, drawing->omissions[kind], omission_notes[kind].noun,
                 omission_notes[kind].advice);
    }
    add_note(line, drawing->coarsened_count, "intricate element",
             "made coarser (split or simplify them)");
    bool is_silent = line[0] == '\0';
    console_warn_once(&self->object.console, &is_silent, "%.100s: %s", self->file.as_given, line);
}

static bool leaves_out_more(const SvgDrawing *drawing, const SvgDrawing *earlier) {
    bool is_more = drawing->coarsened_count > earlier->coarsened_count;
    for (size_t kind = 0; kind < OMISSION_KINDS; kind++) {
        is_more |= drawing->omissions[kind] > earlier->omissions[kind];
    }
    return is_more;
}

static size_t read_bytes(void *stream, void *bytes, size_t count) {
    return fread(bytes, 1, count, stream);
}

static bool parse_file(const char *path, SvgDocument *document, Problem *problem) {
    size_t size = 0;
    FILE *stream = file_open_to_read(path, &size, problem);
    if (!stream) {
        return false;
    }
    bool parsed = svg_document_parse(document, (SvgSource){size, read_bytes, stream}, problem);
    if (ferror(stream)) {
        parsed = FAIL(problem, "the disk could not be read");
    }
    (void)fclose(stream);
    return parsed;
}

static bool load(SvgObject *self, const FileName *file, Problem *problem) {
    SvgDocument document = {0};
    Problem cause;
    bool loaded =
        parse_file(file->whole, &document, &cause) && show(self, &document, self->settings, &cause);
    if (!loaded) {
        svg_document_free(&document);
        return refuse_file(file, &cause, problem);
    }
    svg_document_free(&self->document);
    self->document = document;
    self->file = *file;
    report_omissions(self);
    return true;
}

static bool on_read(void *object, Reader *reader) {
    SvgObject *self = object;
    FileName file;
    return read_file_name(reader, self->patch, &file) && read_end(reader) &&
           load(self, &file, reader->problem);
}

// A patch that was copied without its drawing is not a mistake, so it gets advice and no error.
static bool load_argument(SvgObject *self, Problem *problem) {
    FileName file = self->file;
    if (!file_is_missing(file.whole)) {
        return load(self, &file, problem);
    }
    bool said = false;
    console_warn_once(&self->object.console, &said,
                      "there is no drawing yet: copy %.200s beside this patch, and open it again",
                      file.as_given);
    return true;
}

static bool on_bang(void *object, Reader *reader) {
    SvgObject *self = object;
    if (!read_end(reader)) {
        return false;
    }
    if (has_document(self)) {
        queue_output(self, NULL, NULL);
        return true;
    }
    return self->file.as_given
               ? load_argument(self, reader->problem)
               : FAIL(reader->problem, "there is no drawing yet: send 'read FILE' first");
}

static bool change_settings(SvgObject *self, Reader *reader, Settings settings) {
    SvgDrawing earlier = self->output.drawing; // Only its counts outlive the change.
    if (!read_end(reader) ||
        (has_document(self) && !show(self, &self->document, settings, reader->problem))) {
        return false;
    }
    self->settings = settings;
    if (leaves_out_more(&self->output.drawing, &earlier)) {
        report_omissions(self);
    }
    return true;
}

// A flag needs its value. A message without one goes back to the default.
static bool has_value(const Reader *reader) {
    return reader_has_more(reader) || reader->is_creating;
}

static bool on_fit(void *object, Reader *reader) {
    SvgObject *self = object;
    Settings settings = self->settings;
    settings.options.has_area = has_value(reader);
    return (!settings.options.has_area || read_area_setting(reader, &settings.options.area)) &&
           change_settings(self, reader, settings);
}

static bool on_name(void *object, Reader *reader) {
    SvgObject *self = object;
    Settings settings = self->settings;
    settings.name = NULL;
    return (!has_value(reader) || read_name(reader, &settings.name)) &&
           change_settings(self, reader, settings);
}

// A layer's name may be a number, such as a floor's, and is then read as a world's name is.
static bool on_only(void *object, Reader *reader) {
    SvgObject *self = object;
    Settings settings = self->settings;
    t_symbol *layer = NULL;
    if (reader_at_number(reader) && !read_world_name(reader, &layer)) {
        return false;
    }
    settings.options.only = layer ? layer->s_name : NULL;
    return (layer || !has_value(reader) || read_name_selector(reader, &settings.options.only)) &&
           change_settings(self, reader, settings);
}

static bool on_filled(void *object, Reader *reader) {
    SvgObject *self = object;
    Settings settings = self->settings;
    return read_switch(reader, &settings.options.fills_outlines) &&
           change_settings(self, reader, settings);
}

static bool on_tolerance(void *object, Reader *reader) {
    SvgObject *self = object;
    Settings settings = self->settings;
    settings.options.tolerance = 0;
    return (!has_value(reader) || read_nonnegative(reader, "D", &settings.options.tolerance)) &&
           change_settings(self, reader, settings);
}

static bool on_arguments(void *object, Reader *reader) {
    SvgObject *self = object;
    return !reader_has_more(reader) || read_file_name(reader, self->patch, &self->file);
}

// For a box that is typed or pasted, Pd 0.53 means LB_LOAD but passes whatever is on its stack.
static void on_loadbang(SvgObject *self, t_float action) {
    if (action == LB_INIT || action == LB_CLOSE || !self->file.as_given || has_document(self)) {
        return;
    }
    Problem problem;
    if (!load_argument(self, &problem)) {
        console_error(&self->object.console, "read", problem.text);
    }
    object_flush(&self->object);
}

static void on_click(SvgObject *self) {
    object_receive(&self->object, false, gensym("bang"), 0, NULL);
}

static void add_methods(t_class *class) {
    class_addmethod(class, (t_method)on_click, gensym("click"), A_NULL);
    class_addmethod(class, (t_method)on_loadbang, gensym("loadbang"), A_DEFFLOAT, A_NULL);
}

static void init(void *object) {
    SvgObject *self = object;
    self->patch = canvas_getcurrent();
    self->shapes = object_add_outlet(&self->object);
    self->colors = object_add_outlet(&self->object);
    self->count = object_add_outlet(&self->object);
    // A `read` that the output itself causes must not be overtaken by the rest of the old drawing.
    self->object.outbox.keeps_order = true;
}

static void destroy(void *object) {
    SvgObject *self = object;
    svg_document_free(&self->document);
    output_free(&self->output);
}

static const Command commands[] = {
    {"bang", on_bang, MESSAGE},           {"read", on_read, MESSAGE},
    {"fit", on_fit, FLAG_EITHER(2, 4)},   {"name", on_name, FLAG(1)},
    {"only", on_only, FLAG(1)},           {"filled", on_filled, SWITCH},
    {"tolerance", on_tolerance, FLAG(1)}, {0},
};

const ClassSpec shape_svg_spec = {
    .name = "shape.svg",
    .size = sizeof(SvgObject),
    .commands = commands,
    .sends_shapes = true,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = destroy,
    .add_methods = add_methods,
};
