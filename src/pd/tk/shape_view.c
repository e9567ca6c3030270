// [shape.view] draws shapes live in the patch and reports the mouse. It has its own widget
// behaviour, through which Pd's editor clicks, moves, selects and retypes it.
#include "pd/draw/mouse.h"
#include "pd/tk/stream.h"

#include <m_pd.h>

#include <g_canvas.h>
#include <m_imp.h>

#define FRAME_MILLISECONDS (1000.0 / 60)
#define SLICE_MILLISECONDS 1.5

// Sides are in pixels. An area whose longer side is in the natural range gets one pixel per unit.
enum { DEFAULT_SIDE = 400, NATURAL_LOW = 100, NATURAL_HIGH = 800 };
enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 4096, LABEL_FONT = 10 };

typedef struct {
    Viewer viewer;
    Mouse mouse;
    TkStream stream;
    t_glist *glist;
    t_clock *clock;    // It runs while the view is shown.
    Vector size;       // It is zero unless a size was given.
    Vector grab_pixel; // During a grab, this is the mouse's offset from the corner.
    bool is_grabbing;
    bool is_shown;
    bool is_retyping; // The box's text is shown for editing.
} ShapeView;

// This is Pd's default widget behaviour, whose symbol is not exported on all platforms.
static const t_widgetbehavior *plain_box;

static Vector size_for_area(ShownArea area) {
    Vector span = shown_area_span(area);
    double longer = greater(fabs(span.x), fabs(span.y));
    double side = longer >= NATURAL_LOW && longer <= NATURAL_HIGH ? longer : DEFAULT_SIDE;
    return (Vector){greater(nearest_whole(fabs(span.x) / longer * side), SMALLEST_SIDE),
                    greater(nearest_whole(fabs(span.y) / longer * side), SMALLEST_SIDE)};
}

// This and the origin are in the window's pixels, so they include its zoom.
static Viewport view_viewport(const ShapeView *view) {
    bool has_size = !vector_is_zero(view->size);
    ShownArea plain = {{0, 0}, has_size ? view->size : (Vector){DEFAULT_SIDE, DEFAULT_SIDE}};
    ShownArea area = viewer_area(&view->viewer, plain);
    Vector size = has_size ? view->size : size_for_area(area);
    return (Viewport){area, vector_scale(size, glist_getzoom(view->glist))};
}

static Vector view_origin(ShapeView *view) {
    t_text *box = &view->viewer.object.pd;
    return (Vector){text_xpix(box, view->glist), text_ypix(box, view->glist)};
}

static TkLayout view_layout(ShapeView *view) {
    int zoom = glist_getzoom(view->glist);
    return (TkLayout){.origin = view_origin(view),
                      .size = view_viewport(view).size,
                      .letter_size = {sys_zoomfontwidth(LABEL_FONT, zoom, 0),
                                      sys_zoomfontheight(LABEL_FONT, zoom, 0)},
                      .font_size = sys_hostfontsize(LABEL_FONT, zoom),
                      .zoom = zoom};
}

// Pd does not always tell its boxes that their window has closed.
static bool view_is_visible(const ShapeView *view) {
    return view->is_shown && glist_isvisible(view->glist) &&
           glist_getcanvas(view->glist) == view->stream.canvas.window;
}

// Pd 0.56 has colour themes, but no way to ask for their colours that an older Pd would also load.
// So Pd draws the box's text as selected, for just long enough that the GUI can read its colour.
static void view_select(ShapeView *view, bool is_selected) {
    t_gobj *box = &view->viewer.object.pd.te_g;
    bool needs_sample = is_selected && !view->is_retyping;
    if (needs_sample) {
        plain_box->w_visfn(box, view->glist, 1);
        plain_box->w_selectfn(box, view->glist, 1);
    }
    tk_canvas_select(view->stream.canvas, is_selected, glist_getzoom(view->glist));
    if (needs_sample) {
        plain_box->w_visfn(box, view->glist, 0);
    }
}

// Hiding, showing and ending a grab send nothing to the patch, so that Pd's editor and the free
// method may call them. The next tick sends any `up` that is owed.
static void view_hide(ShapeView *view) {
    if (view->is_shown) {
        view->is_shown = false;
        sys_unqueuegui(view);
        tk_canvas_close(view->stream.canvas);
        tk_stream_free(&view->stream);
    }
}

static void view_show(ShapeView *view) {
    TkLayout layout = view_layout(view);
    view->is_shown = true;
    view->stream.canvas = (TkCanvas){glist_getcanvas(view->glist), view};
    tk_stream_restart(&view->stream, layout);
    tk_canvas_open(view->stream.canvas, layout, view->stream.canvas.window == view->glist);
    if (glist_isselected(view->glist, &view->viewer.object.pd.te_g)) {
        view_select(view, true);
    }
}

static void view_end_grab(ShapeView *view) {
    if (view->is_grabbing && glist_getcanvas(view->glist)->gl_editor) {
        glist_grab(view->glist, NULL, NULL, NULL, 0, 0);
    }
    view->is_grabbing = false;
}

static bool has_outgrown_frame(const ShapeView *view) {
    return !vector_equal(view_viewport(view).size, view->stream.marks.layout.size);
}

static void on_gui_ready(t_gobj *box, t_glist *glist) {
    (void)glist;
    ShapeView *view = (ShapeView *)box;
    if (view_is_visible(view)) {
        tk_stream_send(&view->stream, &view->viewer);
    }
    if (view->stream.is_under_way) {
        clock_delay(view->clock, SLICE_MILLISECONDS);
    }
}

static void refresh(ShapeView *view) {
    if (has_outgrown_frame(view) && !view->is_retyping) {
        view_hide(view);
        view_show(view);
        if (view->stream.canvas.window == view->glist) {
            canvas_fixlinesfor(view->glist, &view->viewer.object.pd);
        }
    }
    Viewport viewport = {view_viewport(view).area, view->stream.marks.layout.size};
    tk_stream_paint(&view->stream, &view->viewer, viewport);
    bool has_piece = tk_stream_has_piece(&view->stream);
    if (has_piece) {
        sys_queuegui(view, view->glist, on_gui_ready);
    }
    bool is_painting = view->stream.is_under_way && !has_piece;
    clock_delay(view->clock, is_painting ? SLICE_MILLISECONDS : FRAME_MILLISECONDS);
}

static void on_tick(ShapeView *view) {
    if (view_is_visible(view)) {
        refresh(view);
    } else {
        view_end_grab(view);
        view_hide(view);
    }
    if (!view->is_grabbing) {
        mouse_release(&view->mouse);
    }
    object_flush(&view->viewer.object);
}

// The mouse

static void on_motion(void *self, t_floatarg right, t_floatarg down, t_floatarg is_up) {
    ShapeView *view = self;
    view->grab_pixel = vector_add(view->grab_pixel, (Vector){right, down});
    Vector point = viewport_point(view_viewport(view), view->grab_pixel);
    if (!vector_equal(point, view->mouse.point)) {
        mouse_move(&view->mouse, point);
    }
    if (is_up != 0) {
        view_end_grab(view);
        mouse_release(&view->mouse);
    }
    object_flush(&view->viewer.object);
}

// Pd reports a key with no name when another click takes the grab away. No release will follow.
static void on_key(void *self, t_symbol *name, t_floatarg key) {
    ShapeView *view = self;
    if (key == 0 && (!name || name->s_name[0] == '\0')) {
        view->is_grabbing = false;
    }
}

static int on_click(t_gobj *box, t_glist *glist, int x, int y, int shift, int alt, int is_double,
                    int is_pressed) {
    (void)shift;
    (void)alt;
    (void)is_double;
    ShapeView *view = (ShapeView *)box;
    Vector pixel = vector_subtract((Vector){x, y}, view_origin(view));
    Vector point = viewport_point(view_viewport(view), pixel);
    viewer_take_mouse(&view->viewer, view_viewport(view), glist_getzoom(glist));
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
    object_flush(&view->viewer.object);
    return CURSOR_RUNMODE_CLICKME;
}

// Editing

// A view that is clicked in edit mode shows its text, which Pd then treats as in any other box.
static void on_activate(t_gobj *box, t_glist *glist, int is_active) {
    ShapeView *view = (ShapeView *)box;
    if (is_active && !view->is_retyping && view_is_visible(view)) {
        int left = 0;
        int top = 0;
        int right = 0;
        int bottom = 0;
        plain_box->w_getrectfn(box, glist, &left, &top, &right, &bottom);
        tk_canvas_cover_top(view->stream.canvas, bottom - top);
        plain_box->w_visfn(box, glist, 1);
        plain_box->w_selectfn(box, glist, 1);
        view->is_retyping = true;
    }
    if (view->is_retyping) {
        plain_box->w_activatefn(box, glist, is_active);
    }
    if (view->is_retyping && !is_active) {
        plain_box->w_visfn(box, glist, 0);
        tk_canvas_cover_top(view->stream.canvas, 0);
        view->is_retyping = false;
    }
}

static void on_vis(t_gobj *box, t_glist *glist, int is_visible) {
    ShapeView *view = (ShapeView *)box;
    on_activate(box, glist, 0);
    view_hide(view);
    if (is_visible) {
        view_show(view);
    }
    clock_delay(view->clock, 0);
}

static void on_getrect(t_gobj *box, t_glist *glist, int *left, int *top, int *right, int *bottom) {
    (void)glist;
    ShapeView *view = (ShapeView *)box;
    Vector origin = view_origin(view);
    Vector size = view_viewport(view).size;
    *left = (int)origin.x;
    *top = (int)origin.y;
    *right = (int)(origin.x + size.x);
    *bottom = (int)(origin.y + size.y);
}

static void on_displace(t_gobj *box, t_glist *glist, int right, int down) {
    ShapeView *view = (ShapeView *)box;
    on_activate(box, glist, 0);
    t_text *text = &view->viewer.object.pd;
    text->te_xpix = (short)(text->te_xpix + right);
    text->te_ypix = (short)(text->te_ypix + down);
    if (view_is_visible(view)) {
        TkLayout layout = view->stream.marks.layout;
        layout.origin = view_origin(view);
        tk_canvas_move(view->stream.canvas, right * layout.zoom, down * layout.zoom);
        tk_stream_restart(&view->stream, layout);
        canvas_fixlinesfor(glist, text);
    }
}

static void on_select(t_gobj *box, t_glist *glist, int is_selected) {
    (void)glist;
    ShapeView *view = (ShapeView *)box;
    if (view_is_visible(view)) {
        view_select(view, is_selected);
    }
}

static void on_delete(t_gobj *box, t_glist *glist) {
    canvas_deletelinesfor(glist, (t_text *)box);
}

static const t_widgetbehavior behavior = {.w_getrectfn = on_getrect,
                                          .w_displacefn = on_displace,
                                          .w_selectfn = on_select,
                                          .w_activatefn = on_activate,
                                          .w_deletefn = on_delete,
                                          .w_visfn = on_vis,
                                          .w_clickfn = on_click};

static void view_box_setup(t_class *view_class) {
    plain_box = view_class->c_wb;
    class_setwidget(view_class, &behavior);
}

// The object

static bool on_size(void *self, Reader *reader) {
    ShapeView *view = self;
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
    ShapeView *view = self;
    view->glist = canvas_getcurrent();
    view->clock = clock_new(view, (t_method)on_tick);
    mouse_init(&view->mouse, &view->viewer.object);
}

static void view_destroy(void *self) {
    ShapeView *view = self;
    view_end_grab(view);
    view_hide(view);
    clock_free(view->clock);
    viewer_free(&view->viewer);
}

static const Command commands[] = {
    {"size", on_size, FLAG(2)},
    {0},
};

const ClassSpec shape_view_spec = {
    .name = "shape.view",
    .size = sizeof(ShapeView),
    .commands = commands,
    .shared_commands = viewer_commands,
    .keeps_shapes = true,
    .only_stores_shapes = true,
    .init = view_init,
    .on_arguments = viewer_on_arguments,
    .destroy = view_destroy,
    .add_methods = view_box_setup,
};
