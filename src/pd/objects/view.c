// [shape.view]: a live picture in the patch, with the mouse.
#include "pd/objects/classes.h"
#include "pd/support/mouse.h"
#include "pd/support/tk_stream.h"

#include <g_canvas.h>

#define FRAME_MILLISECONDS (1000.0 / 60)
#define SLICE_MILLISECONDS 1.0

// In pixels. An area whose longer side lies in the natural range is shown at one pixel a unit.
enum { USUAL_SIDE = 400, NATURAL_LOW = 100, NATURAL_HIGH = 800 };
enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 4096, LABEL_FONT = 10 };

typedef struct {
    Gallery gallery;
    Mouse mouse;
    TkStream stream;
    t_glist *glist;
    t_clock *clock;    // runs while the view is shown
    Vector size;       // zero unless it was given
    Vector grab_pixel; // where the mouse is, from the corner, while it is grabbed
    bool is_grabbing;
    bool is_shown;
} View;

static Vector size_for_area(ShownArea area) {
    Vector span = shown_area_span(area);
    double longer = greater(fabs(span.x), fabs(span.y));
    double side = longer >= NATURAL_LOW && longer <= NATURAL_HIGH ? longer : USUAL_SIDE;
    return (Vector){greater(nearest_whole(fabs(span.x) / longer * side), SMALLEST_SIDE),
                    greater(nearest_whole(fabs(span.y) / longer * side), SMALLEST_SIDE)};
}

static Viewport view_viewport(const View *view) {
    bool has_size = !vector_is_zero(view->size);
    ShownArea plain = {{0, 0}, has_size ? view->size : (Vector){USUAL_SIDE, USUAL_SIDE}};
    ShownArea area = gallery_area(&view->gallery, plain);
    Vector size = has_size ? view->size : size_for_area(area);
    return (Viewport){area, vector_scale(size, glist_getzoom(view->glist))};
}

static Vector view_origin(View *view) {
    t_text *box = &view->gallery.object.pd;
    return (Vector){text_xpix(box, view->glist), text_ypix(box, view->glist)};
}

static TkLayout view_layout(View *view) {
    int zoom = glist_getzoom(view->glist);
    return (TkLayout){.origin = view_origin(view),
                      .size = view_viewport(view).size,
                      .letter_size = {sys_zoomfontwidth(LABEL_FONT, zoom, 0),
                                      sys_zoomfontheight(LABEL_FONT, zoom, 0)},
                      .font_size = sys_hostfontsize(LABEL_FONT, zoom),
                      .zoom = zoom};
}

// The mouse

static void end_grab(View *view) {
    if (view->is_grabbing && glist_getcanvas(view->glist)->gl_editor) {
        glist_grab(view->glist, NULL, NULL, NULL, 0, 0);
    }
    view->is_grabbing = false;
}

static void on_motion(void *self, t_floatarg right, t_floatarg down, t_floatarg is_up) {
    View *view = self;
    view->grab_pixel = vector_add(view->grab_pixel, (Vector){right, down});
    Vector point = viewport_point(view_viewport(view), view->grab_pixel);
    if (!vector_equal(point, view->mouse.point)) {
        mouse_move(&view->mouse, point);
    }
    if (is_up != 0) {
        end_grab(view);
        mouse_release(&view->mouse);
    }
    object_flush(&view->gallery.object);
}

// Pd reports a key with no name when another click takes the grab away. No release will follow.
static void on_key(void *self, t_symbol *name, t_floatarg key) {
    View *view = self;
    if (key == 0 && (!name || name->s_name[0] == '\0')) {
        view->is_grabbing = false;
    }
}

static int on_click(t_gobj *box, t_glist *glist, int x, int y, int shift, int alt, int is_double,
                    int is_pressed) {
    (void)shift;
    (void)alt;
    (void)is_double;
    View *view = (View *)box;
    Vector pixel = vector_subtract((Vector){x, y}, view_origin(view));
    Vector point = viewport_point(view_viewport(view), pixel);
    if (is_pressed) {
        view->grab_pixel = pixel;
        view->is_grabbing = glist_getcanvas(glist)->gl_editor != NULL;
        if (view->is_grabbing) {
            glist_grab(glist, box, on_motion, on_key, x, y);
        }
        mouse_press(&view->mouse, point);
    } else {
        // Pd only reports hovering when nothing has the grab.
        view->is_grabbing = false;
        mouse_release(&view->mouse);
        mouse_move(&view->mouse, point);
    }
    object_flush(&view->gallery.object);
    return CURSOR_RUNMODE_CLICKME;
}

// Showing

// Pd does not always tell its boxes that their window has closed.
static bool is_in_sight(const View *view) {
    return glist_isvisible(view->glist) &&
           glist_getcanvas(view->glist) == view->stream.canvas.window;
}

static void hide(View *view) {
    if (view->is_shown) {
        view->is_shown = false;
        sys_unqueuegui(view);
        tk_canvas_close(view->stream.canvas);
        tk_stream_free(&view->stream);
    }
}

static void show(View *view) {
    TkLayout layout = view_layout(view);
    view->is_shown = true;
    view->stream.canvas = (TkCanvas){glist_getcanvas(view->glist), view};
    tk_stream_restart(&view->stream, layout);
    tk_canvas_open(view->stream.canvas, layout, view->stream.canvas.window == view->glist);
    if (glist_isselected(view->glist, &view->gallery.object.pd.te_g)) {
        tk_canvas_select(view->stream.canvas, true, layout.zoom);
    }
}

static bool has_outgrown_frame(const View *view) {
    return !vector_equal(view_viewport(view).size, view->stream.marks.layout.size);
}

static void on_gui_ready(t_gobj *box, t_glist *glist) {
    (void)glist;
    View *view = (View *)box;
    if (is_in_sight(view) && !has_outgrown_frame(view)) {
        tk_stream_advance(&view->stream, &view->gallery, view_viewport(view));
    }
    if (view->stream.is_under_way) {
        clock_delay(view->clock, SLICE_MILLISECONDS);
    }
}

static void refresh(View *view) {
    if (has_outgrown_frame(view)) {
        hide(view);
        show(view);
        if (view->stream.canvas.window == view->glist) {
            canvas_fixlinesfor(view->glist, &view->gallery.object.pd);
        }
    }
    if (tk_stream_is_behind(&view->stream, &view->gallery, view_viewport(view))) {
        sys_queuegui(view, view->glist, on_gui_ready);
    }
    clock_delay(view->clock, FRAME_MILLISECONDS);
}

static void on_tick(View *view) {
    if (view->is_shown && is_in_sight(view)) {
        refresh(view);
    } else {
        end_grab(view);
        hide(view);
    }
    if (!view->is_grabbing) {
        mouse_release(&view->mouse);
    }
    object_flush(&view->gallery.object);
}

// The box

static void on_vis(t_gobj *box, t_glist *glist, int is_visible) {
    (void)glist;
    View *view = (View *)box;
    hide(view);
    if (is_visible) {
        show(view);
    }
    clock_delay(view->clock, 0);
}

static void on_getrect(t_gobj *box, t_glist *glist, int *left, int *top, int *right, int *bottom) {
    (void)glist;
    View *view = (View *)box;
    Vector origin = view_origin(view);
    Vector size = view_viewport(view).size;
    *left = (int)origin.x;
    *top = (int)origin.y;
    *right = (int)(origin.x + size.x);
    *bottom = (int)(origin.y + size.y);
}

static void on_displace(t_gobj *box, t_glist *glist, int right, int down) {
    View *view = (View *)box;
    t_text *text = &view->gallery.object.pd;
    text->te_xpix = (short)(text->te_xpix + right);
    text->te_ypix = (short)(text->te_ypix + down);
    if (view->is_shown && is_in_sight(view)) {
        TkLayout layout = view->stream.marks.layout;
        layout.origin = view_origin(view);
        tk_canvas_move(view->stream.canvas, right * layout.zoom, down * layout.zoom);
        tk_stream_restart(&view->stream, layout);
        canvas_fixlinesfor(glist, text);
    }
}

static void on_select(t_gobj *box, t_glist *glist, int is_selected) {
    View *view = (View *)box;
    if (view->is_shown && is_in_sight(view)) {
        tk_canvas_select(view->stream.canvas, is_selected, glist_getzoom(glist));
    }
}

static void on_delete(t_gobj *box, t_glist *glist) {
    canvas_deletelinesfor(glist, (t_text *)box);
}

static const t_widgetbehavior behavior = {.w_getrectfn = on_getrect,
                                          .w_displacefn = on_displace,
                                          .w_selectfn = on_select,
                                          .w_deletefn = on_delete,
                                          .w_visfn = on_vis,
                                          .w_clickfn = on_click};

// The object

static bool on_size(void *self, Reader *reader) {
    View *view = self;
    double width = 0;
    double height = 0;
    if (!read_between(reader, "W", SMALLEST_SIDE, LARGEST_SIDE, &width) ||
        !read_between(reader, "H", SMALLEST_SIDE, LARGEST_SIDE, &height) || !read_end(reader)) {
        return false;
    }
    view->size = (Vector){nearest_whole(width), nearest_whole(height)};
    return true;
}

static void view_init(void *self) {
    View *view = self;
    view->glist = canvas_getcurrent();
    view->clock = clock_new(view, (t_method)on_tick);
    mouse_init(&view->mouse, &view->gallery.object);
}

static void view_destroy(void *self) {
    View *view = self;
    end_grab(view);
    hide(view);
    clock_free(view->clock);
    gallery_free(&view->gallery);
}

static const Command commands[] = {
    {"size", on_size, FLAG(2)},
    {0},
};

static const ClassSpec spec = {.name = "shape.view",
                               .size = sizeof(View),
                               .commands = commands,
                               .shared_commands = gallery_commands,
                               .keeps_shapes = true,
                               .init = view_init,
                               .on_arguments = gallery_on_arguments,
                               .destroy = view_destroy};
static t_class *view_class;

static void *view_new(t_symbol *name, int count, t_atom *atoms) {
    (void)name;
    return object_create(view_class, &spec, count, atoms);
}

void view_setup(void) {
    view_class = object_register(&spec, view_new);
    class_setwidget(view_class, &behavior);
}
