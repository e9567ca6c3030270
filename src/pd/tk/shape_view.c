// [shape.view]: a live picture in the patch, with the mouse.
#include "pd/tk/shape_view.h"

#define FRAME_MILLISECONDS (1000.0 / 60)
#define SLICE_MILLISECONDS 1.5

// In pixels. An area whose longer side lies in the natural range is shown at one pixel a unit.
enum { USUAL_SIDE = 400, NATURAL_LOW = 100, NATURAL_HIGH = 800 };
enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 4096, LABEL_FONT = 10 };

static Vector size_for_area(ShownArea area) {
    Vector span = shown_area_span(area);
    double longer = greater(fabs(span.x), fabs(span.y));
    double side = longer >= NATURAL_LOW && longer <= NATURAL_HIGH ? longer : USUAL_SIDE;
    return (Vector){greater(nearest_whole(fabs(span.x) / longer * side), SMALLEST_SIDE),
                    greater(nearest_whole(fabs(span.y) / longer * side), SMALLEST_SIDE)};
}

Viewport view_viewport(const View *view) {
    bool has_size = !vector_is_zero(view->size);
    ShownArea plain = {{0, 0}, has_size ? view->size : (Vector){USUAL_SIDE, USUAL_SIDE}};
    ShownArea area = viewer_area(&view->viewer, plain);
    Vector size = has_size ? view->size : size_for_area(area);
    return (Viewport){area, vector_scale(size, glist_getzoom(view->glist))};
}

Vector view_origin(View *view) {
    t_text *box = &view->viewer.object.pd;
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

// Pd does not always tell its boxes that their window has closed.
bool view_is_in_sight(const View *view) {
    return view->is_shown && glist_isvisible(view->glist) &&
           glist_getcanvas(view->glist) == view->stream.canvas.window;
}

void view_hide(View *view) {
    if (view->is_shown) {
        view->is_shown = false;
        sys_unqueuegui(view);
        tk_canvas_close(view->stream.canvas);
        tk_stream_free(&view->stream);
    }
}

void view_show(View *view) {
    TkLayout layout = view_layout(view);
    view->is_shown = true;
    view->stream.canvas = (TkCanvas){glist_getcanvas(view->glist), view};
    tk_stream_restart(&view->stream, layout);
    tk_canvas_open(view->stream.canvas, layout, view->stream.canvas.window == view->glist);
    if (glist_isselected(view->glist, &view->viewer.object.pd.te_g)) {
        tk_canvas_select(view->stream.canvas, true, layout.zoom);
    }
}

static bool has_outgrown_frame(const View *view) {
    return !vector_equal(view_viewport(view).size, view->stream.marks.layout.size);
}

static void on_gui_ready(t_gobj *box, t_glist *glist) {
    (void)glist;
    View *view = (View *)box;
    if (view_is_in_sight(view)) {
        tk_stream_send(&view->stream, &view->viewer);
    }
    if (view->stream.is_under_way) {
        clock_delay(view->clock, SLICE_MILLISECONDS);
    }
}

static void refresh(View *view) {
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

static void on_tick(View *view) {
    if (view_is_in_sight(view)) {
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
    mouse_init(&view->mouse, &view->viewer.object);
}

static void view_destroy(void *self) {
    View *view = self;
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
    .size = sizeof(View),
    .commands = commands,
    .shared_commands = viewer_commands,
    .keeps_shapes = true,
    .init = view_init,
    .on_arguments = viewer_on_arguments,
    .destroy = view_destroy,
    .add_methods = view_box_setup,
};
