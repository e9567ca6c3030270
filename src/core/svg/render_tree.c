// Walks the document depth first, as a renderer does, expanding `use`, `switch` and clip paths.
// No outline is filled or stroked yet, so a drawing that is past a limit is refused quickly.
#include "core/svg/render_tree.h"

#include "core/base/affine.h"
#include "core/svg/limits.h"
#include "core/svg/names.h"
#include "core/svg/transform.h"

enum { POINT_WORK = 30, SIBLING_WORK = 50 };

typedef struct {
    RenderTree *tree;
    Cascade cascade;
    const char *only;
    size_t visit_count;
    Contours outline; // scratch space for bounding boxes
    Problem *problem;
} Walker;

// What an element hands down to its children.
typedef struct Frame {
    const struct Frame *parent;
    const SvgElement *element;
    int depth;
    SvgStyle style;
    Affine map;
    Vector viewport;
    uint32_t clip;
    uint32_t defined_clip; // The clip path that the element is part of, or NO_INDEX.
    const SvgElement *own_name;
    const SvgElement *group_name;
    bool is_selected;
    bool is_transparent;
} Frame;

static bool visit(Walker *walker, const Frame *parent, const SvgElement *element);

static LengthBasis basis_of(const Frame *frame) {
    return (LengthBasis){frame->viewport, frame->style.inherited.font_size};
}

static bool check_work(Walker *walker, const SvgElement *element) {
    return !work_budget_is_spent(walker->cascade.work) || SVG_FAIL_WORK(walker->problem) ||
           svg_blame(element, walker->problem);
}

static bool is_being_visited(const Frame *frame, const SvgElement *element) {
    while (frame && frame->element != element) {
        frame = frame->parent;
    }
    return frame != NULL;
}

// Starts a child's frame, as a copy of its parent's.
static bool descend(Walker *walker, const Frame *parent, const SvgElement *element, Frame *frame) {
    *frame = *parent;
    frame->parent = parent;
    frame->element = element;
    frame->own_name = NULL;
    if (++frame->depth > SVG_LIMIT_NESTING) {
        return SVG_FAIL_NESTING(walker->problem) || svg_blame(element, walker->problem);
    }
    if (++walker->visit_count > SVG_LIMIT_ELEMENTS) {
        return SVG_FAIL_ELEMENTS(walker->problem) || svg_blame(element, walker->problem);
    }
    return true;
}

// Finds the bounding box of the figures from `first` on, in the space that `map` starts from.
static bool measure(Walker *walker, const Figures *figures, size_t first, Affine map,
                    Bounds *bounds) {
    Affine inverse = affine_inverse(map);
    const Points *points = &walker->outline.points;
    *bounds = bounds_empty();
    for (size_t index = first; index < figures->count; index++) {
        const Figure *figure = &figures->items[index];
        Flattener flattener = {&walker->outline, .map = affine_compose(inverse, figure->map)};
        contours_clear(&walker->outline);
        svg_shape_draw(figure->element, figure->basis, &flattener);
        if (flattener.is_out_of_memory) {
            return FAIL_MEMORY(walker->problem);
        }
        *bounds = bounds_merge(*bounds, points_bounds(points->items, points->count));
        work_budget_spend(walker->cascade.work, (int64_t)(points->count * POINT_WORK +
                                                          figure->element->size * SVG_BYTE_WORK));
        if (!check_work(walker, figure->element)) {
            return false;
        }
    }
    return true;
}

// Adds a clip inside those of the frame, and makes it the frame's innermost.
static bool push_clip(Walker *walker, Frame *frame, const SvgElement *element) {
    Clip clip = {element, frame->clip, NO_INDEX, .first_figure = NO_INDEX};
    frame->clip = (uint32_t)walker->tree->clips.count;
    return ARRAY_PUSH(&walker->tree->clips, clip) || FAIL_MEMORY(walker->problem);
}

// A clip path that is applied inside itself is ignored there, as renderers do.
static bool has_clip_path(const Frame *frame) {
    return frame->style.clip_path && !is_being_visited(frame, frame->style.clip_path);
}

static bool visit_children(Walker *walker, const Frame *frame) {
    for (const SvgElement *child = frame->element->first_child; child; child = child->next) {
        work_budget_spend(walker->cascade.work, SIBLING_WORK);
        if (child->tag >= TAG_SVG && !visit(walker, frame, child)) {
            return false;
        }
    }
    return true;
}

// The figures that a clip path applies to, and the space that they were drawn in.
typedef struct {
    const Figures *figures;
    size_t first;
    size_t end;
    Affine map;
} Clipped;

static bool enter_clip_space(Walker *walker, Frame *frame, Clipped clipped) {
    frame->map = affine_compose(clipped.map, frame->style.transform);
    if (!text_equals(svg_attribute(frame->element, "clipPathUnits"), "objectBoundingBox")) {
        return true;
    }
    Figures figures = {clipped.figures->items, clipped.end, clipped.end};
    Bounds bounds;
    if (!measure(walker, &figures, clipped.first, clipped.map, &bounds)) {
        return false;
    }
    bool is_empty = bounds.low.x > bounds.high.x;
    frame->map = affine_compose(frame->map, is_empty ? (Affine){0} : affine_onto(bounds));
    return true;
}

// Gives a clip the figures of its clip path. This comes after the figures that it clips, since it
// may be measured by their bounding box.
static bool define_clip(Walker *walker, const Frame *user, uint32_t clip, Clipped clipped) {
    Frame frame;
    if (!descend(walker, user, walker->tree->clips.items[clip].element, &frame)) {
        return false;
    }
    frame.style = svg_style_in_place(&walker->cascade, frame.element, frame.viewport);
    frame.clip = NO_INDEX;
    frame.defined_clip = clip;
    if (!enter_clip_space(walker, &frame, clipped) || !visit_children(walker, &frame)) {
        return false;
    }
    if (!has_clip_path(&frame)) {
        return true;
    }
    if (!push_clip(walker, &frame, frame.style.clip_path)) {
        return false;
    }
    walker->tree->clips.items[clip].inner = frame.clip;
    return define_clip(walker, &frame, frame.clip, clipped);
}

static Figures *figures_of(Walker *walker, const Frame *frame) {
    return frame->defined_clip == NO_INDEX ? &walker->tree->figures : &walker->tree->clip_figures;
}

static void set_paints(Walker *walker, const Frame *frame, Figure *figure) {
    const SvgStyle *style = &frame->style;
    const InheritedStyle *inherited = &style->inherited;
    if (inherited->stroke_opacity > 0 &&
        svg_paint_color(&walker->cascade, inherited->stroke, style, &figure->stroke_color)) {
        figure->stroke_width = inherited->stroke_width;
        figure->has_unscaled_stroke = style->has_unscaled_stroke;
    }
    SvgColor fill;
    figure->is_even_odd = inherited->fills_even_odd;
    figure->has_fill = frame->element->tag != TAG_LINE && inherited->fill_opacity > 0 &&
                       svg_paint_color(&walker->cascade, inherited->fill, style, &fill);
    figure->fill_color = figure->has_fill ? fill : figure->stroke_color;
}

static bool add_figure(Walker *walker, const Frame *frame) {
    Figures *figures = figures_of(walker, frame);
    Figure figure = {.element = frame->element,
                     .basis = basis_of(frame),
                     .map = frame->map,
                     .clip = frame->clip,
                     .own_name = frame->own_name,
                     .group_name = frame->group_name,
                     .is_selected = frame->is_selected};
    bool is_visible = !frame->style.inherited.is_invisible;
    if (is_visible && frame->defined_clip != NO_INDEX) {
        Clip *clip = &walker->tree->clips.items[frame->defined_clip];
        figure.has_fill = true;
        figure.is_even_odd = frame->style.inherited.clips_even_odd;
        figure.next = clip->first_figure;
        clip->first_figure = (uint32_t)figures->count;
    } else if (is_visible && !frame->is_transparent) {
        set_paints(walker, frame, &figure);
    }
    return ARRAY_PUSH(figures, figure) || FAIL_MEMORY(walker->problem);
}

// A `use` that has a width or a height gives it to the `symbol` that it shows.
static double viewport_side(const Frame *frame, const char *name, LengthAxis axis) {
    double whole = axis == AXIS_X ? frame->viewport.x : frame->viewport.y;
    double side = svg_length(frame->element, name, basis_of(frame), axis, whole);
    const Frame *user = frame->parent;
    return frame->element->tag == TAG_SYMBOL
               ? svg_length(user->element, name, basis_of(user), axis, side)
               : side;
}

static bool has_area(Bounds bounds) {
    return bounds.low.x < bounds.high.x && bounds.low.y < bounds.high.y;
}

static bool visit_viewport(Walker *walker, Frame frame) {
    const SvgElement *element = frame.element;
    Vector corner = {svg_length(element, "x", basis_of(&frame), AXIS_X, 0),
                     svg_length(element, "y", basis_of(&frame), AXIS_Y, 0)};
    Vector size = {viewport_side(&frame, "width", AXIS_X), viewport_side(&frame, "height", AXIS_Y)};
    Bounds viewport = {corner, vector_add(corner, size)};
    Bounds view_box = {{0, 0}, size};
    bool has_view_box = svg_view_box(element, &view_box);
    if (!has_area(viewport) || !has_area(view_box)) {
        return true;
    }
    // A symbol without a viewBox is often drawn round its origin, and librsvg shows all of it.
    if (!frame.style.shows_overflow && (has_view_box || element->tag == TAG_SVG)) {
        if (!push_clip(walker, &frame, element)) {
            return false;
        }
        Clip *clip = &walker->tree->clips.items[frame.clip];
        clip->is_viewport = true;
        clip->viewport = affine_compose(frame.map, affine_onto(viewport));
    }
    TextSpan aspect = svg_attribute(element, "preserveAspectRatio");
    frame.map = affine_compose(frame.map, svg_view_map(view_box, viewport, aspect));
    frame.viewport = bounds_extent(view_box);
    return visit_children(walker, &frame);
}

// No extension is supported. The language is always English, so that every machine reads alike.
static bool meets_conditions(const SvgElement *element) {
    if (svg_attribute(element, "requiredExtensions").at) {
        return false;
    }
    TextSpan languages = svg_attribute(element, "systemLanguage");
    bool is_met = !languages.at;
    while (!is_met && !text_is_empty(languages)) {
        TextSpan language = scan_until(&languages, ",");
        is_met = text_is_keyword(scan_until(&language, "-"), "en");
        scan_byte(&languages, ',');
    }
    return is_met;
}

static bool visit_switch(Walker *walker, const Frame *frame) {
    for (const SvgElement *child = frame->element->first_child; child; child = child->next) {
        work_budget_spend(walker->cascade.work,
                          SIBLING_WORK + (int64_t)child->size * SVG_BYTE_WORK);
        if (child->tag >= TAG_SVG && meets_conditions(child)) {
            return visit(walker, frame, child);
        }
    }
    return true;
}

static bool visit_use(Walker *walker, const Frame *frame) {
    const SvgElement *target = svg_document_follow(walker->cascade.document, frame->element);
    if (!target || target->tag < TAG_SYMBOL) {
        return true;
    }
    for (const Frame *above = frame; above && above->defined_clip == frame->defined_clip;
         above = above->parent) {
        if (above->element == target) {
            return FAIL(walker->problem, "this use is recursive: it is part of what it copies") ||
                   svg_blame(frame->element, walker->problem);
        }
    }
    return visit(walker, frame, target);
}

static bool is_counted(const Frame *frame) {
    return frame->is_selected && !frame->is_transparent && !frame->style.inherited.is_invisible;
}

static bool visit_content(Walker *walker, const Frame *frame) {
    SvgOmissions *omissions = &walker->tree->omissions;
    omissions->masks += frame->style.has_mask && is_counted(frame);
    switch (frame->element->tag) {
    case TAG_SVG:
    case TAG_SYMBOL:
        return frame->element->parent ? visit_viewport(walker, *frame)
                                      : visit_children(walker, frame);
    case TAG_GROUP:
        return visit_children(walker, frame);
    case TAG_SWITCH:
        return visit_switch(walker, frame);
    case TAG_USE:
        return visit_use(walker, frame);
    case TAG_TEXT:
        omissions->texts += is_counted(frame);
        return true;
    case TAG_IMAGE:
        omissions->images += is_counted(frame);
        return true;
    default:
        return add_figure(walker, frame);
    }
}

// Whether the element is the same thing to the designer as the one element that it shows. A `use`
// is. So is the group in which Affinity wraps a shape to transform it.
static bool is_wrapper(const SvgElement *element) {
    const SvgElement *child = element->first_child;
    return element->tag == TAG_USE ||
           (child && !child->next && svg_attribute(element, "serif:id").at &&
            svg_attribute(element, "transform").at);
}

// The root's id names the document, so it is no name for a shape.
static void take_name(const Walker *walker, Frame *frame) {
    const Frame *parent = frame->parent;
    SvgName name;
    if (frame->element->parent && svg_name_of(frame->element, &name)) {
        frame->own_name = frame->element;
        frame->is_selected = frame->is_selected || svg_name_matches(name, walker->only);
    }
    if (parent->own_name && is_wrapper(parent->element)) {
        frame->own_name = parent->own_name;
    }
    if (frame->own_name) {
        frame->group_name = frame->own_name;
    }
}

static Affine own_transform(const Frame *frame) {
    const SvgElement *element = frame->element;
    if (element->tag != TAG_USE) {
        return element->tag == TAG_SYMBOL ? affine_identity() : frame->style.transform;
    }
    Vector shift = {svg_length(element, "x", basis_of(frame), AXIS_X, 0),
                    svg_length(element, "y", basis_of(frame), AXIS_Y, 0)};
    return affine_compose(frame->style.transform, affine_translation(shift));
}

static bool is_drawn(const Frame *frame) {
    const SvgElement *element = frame->element;
    bool is_allowed = frame->defined_clip == NO_INDEX || element->tag >= TAG_USE;
    return is_allowed && (!frame->style.is_undisplayed || element->tag == TAG_SYMBOL) &&
           affine_determinant(frame->map) != 0 && meets_conditions(element);
}

static bool visit(Walker *walker, const Frame *parent, const SvgElement *element) {
    Frame frame;
    if (!descend(walker, parent, element, &frame)) {
        return false;
    }
    frame.style = svg_style_compute(&walker->cascade, element, &parent->style, parent->viewport);
    if (!check_work(walker, element)) {
        return false;
    }
    frame.map = affine_compose(parent->map, own_transform(&frame));
    frame.is_transparent |= frame.style.opacity <= 0;
    if (!is_drawn(&frame)) {
        return true;
    }
    take_name(walker, &frame);
    if (!has_clip_path(&frame)) {
        return visit_content(walker, &frame);
    }
    const Figures *figures = figures_of(walker, &frame);
    size_t first = figures->count;
    return push_clip(walker, &frame, frame.style.clip_path) && visit_content(walker, &frame) &&
           define_clip(walker, &frame, frame.clip,
                       (Clipped){figures, first, figures->count, frame.map});
}

// Sets the page from the root's viewBox, or else its size. Returns false if it states neither.
static bool read_page(RenderTree *tree, const SvgElement *root) {
    LengthBasis basis = {{NAN, NAN}, svg_style_initial().inherited.font_size};
    Vector size = {svg_length(root, "width", basis, AXIS_X, NAN),
                   svg_length(root, "height", basis, AXIS_Y, NAN)};
    tree->page = (Bounds){{0, 0}, size};
    bool has_size = has_area(tree->page);
    bool has_view_box = svg_view_box(root, &tree->page);
    Vector units = bounds_extent(tree->page);
    tree->pixel = has_size ? greater(units.x / size.x, units.y / size.y) : 1;
    return has_view_box ? has_area(tree->page) : has_size;
}

// A drawing that states no page has the bounds of its content as one.
static bool walk(Walker *walker, const SvgElement *root) {
    RenderTree *tree = walker->tree;
    bool has_page = read_page(tree, root);
    Frame top = {.style = svg_style_initial(),
                 .map = affine_identity(),
                 .viewport = has_page ? bounds_extent(tree->page) : (Vector){100, 100},
                 .clip = NO_INDEX,
                 .defined_clip = NO_INDEX,
                 .is_selected = !walker->only};
    return visit(walker, &top, root) && check_work(walker, root) &&
           (has_page || measure(walker, &tree->figures, 0, affine_identity(), &tree->page));
}

bool render_tree_build(RenderTree *tree, const SvgDocument *document, const char *only,
                       WorkBudget *work, Problem *problem) {
    Walker walker = {tree, {.document = document, .work = work}, only, .problem = problem};
    const char *css = document->style_sheets.items;
    bool built =
        (!css || style_sheet_parse(&walker.cascade.sheet,
                                   (TextSpan){css, css + document->style_sheets.count}, problem)) &&
        walk(&walker, document->elements.items[0]);
    style_sheet_free(&walker.cascade.sheet);
    contours_free(&walker.outline);
    return built;
}

void render_tree_free(RenderTree *tree) {
    ARRAY_FREE(&tree->figures);
    ARRAY_FREE(&tree->clip_figures);
    ARRAY_FREE(&tree->clips);
}
