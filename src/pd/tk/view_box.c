// [shape.view] as a box in a patch: clicked, dragged, moved, selected and retyped.
#include "pd/tk/shape_view.h"

#include <m_imp.h>

// What Pd gives every class at first. Its symbol is not exported on all platforms.
static const t_widgetbehavior *plain_box;

// The mouse

void view_end_grab(View *view) {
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
        view_end_grab(view);
        mouse_release(&view->mouse);
    }
    object_flush(&view->viewer.object);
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
    object_flush(&view->viewer.object);
    return CURSOR_RUNMODE_CLICKME;
}

// Editing

// A view that is clicked in edit mode shows its text, which Pd then treats as in any other box.
static void on_activate(t_gobj *box, t_glist *glist, int is_active) {
    View *view = (View *)box;
    if (is_active && !view->is_retyping && view_is_in_sight(view)) {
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
    View *view = (View *)box;
    on_activate(box, glist, 0);
    view_hide(view);
    if (is_visible) {
        view_show(view);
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
    on_activate(box, glist, 0);
    t_text *text = &view->viewer.object.pd;
    text->te_xpix = (short)(text->te_xpix + right);
    text->te_ypix = (short)(text->te_ypix + down);
    if (view_is_in_sight(view)) {
        TkLayout layout = view->stream.marks.layout;
        layout.origin = view_origin(view);
        tk_canvas_move(view->stream.canvas, right * layout.zoom, down * layout.zoom);
        tk_stream_restart(&view->stream, layout);
        canvas_fixlinesfor(glist, text);
    }
}

static void on_select(t_gobj *box, t_glist *glist, int is_selected) {
    View *view = (View *)box;
    if (view_is_in_sight(view)) {
        tk_canvas_select(view->stream.canvas, is_selected, glist_getzoom(glist));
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

void view_box_setup(t_class *view_class) {
    plain_box = view_class->c_wb;
    class_setwidget(view_class, &behavior);
}
