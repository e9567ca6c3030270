// Walks the document depth first, as a renderer does, expanding `use`, `switch`, clip paths and
// masks. No outline is filled or stroked yet, so a drawing that is past a limit is refused quickly.
#include "core/svg/render_tree.h"

#include "core/base/affine.h"
#include "core/svg/limits.h"
#include "core/svg/names.h"
#include "core/svg/transform.h"

#include <string.h>

enum { SIBLING_WORK = 50 };

typedef struct {
    RenderTree *tree;
    Cascade cascade;
    const char *only;
    size_t visit_count;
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
    uint32_t defined_clip; // The clip path or mask that the element is part of, or NO_INDEX.
    FigureSetting setting;
    double opacity; // its own times that of its groups
    const SvgElement *own_name;
    const SvgElement *group_name;
    bool is_selected;
} Frame;

static bool visit(Walker *walker, const Frame *parent, const SvgElement *element);
static bool visit_content(Walker *walker, const Frame *frame);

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

static bool visit_children(Walker *walker, const Frame *frame) {
    for (const SvgElement *child = frame->element->first_child; child; child = child->next) {
        work_budget_spend(walker->cascade.work, SIBLING_WORK);
        if (child->tag >= TAG_SVG && !visit(walker, frame, child)) {
            return false;
        }
    }
    return true;
}

static Figures *figures_of(Walker *walker, const Frame *frame) {
    return frame->defined_clip == NO_INDEX ? &walker->tree->figures : &walker->tree->clip_figures;
}

// Counts something that is painted but left out. Text is left out of a clip as it is anywhere.
// Anything else there makes the whole clip unknown.
static void omit(Walker *walker, const Frame *frame, SvgOmission omission) {
    bool is_transparent = frame->opacity <= 0 && frame->setting != IN_CLIP_PATH;
    if (is_transparent || frame->style.inherited.is_invisible) {
        return;
    }
    if (frame->defined_clip != NO_INDEX && omission != OMITTED_TEXT) {
        walker->tree->clips.items[frame->defined_clip].is_ignored = true;
    } else {
        walker->tree->omissions[omission] += frame->is_selected;
    }
}

// Adds a clip inside those of the frame, and makes it the frame's innermost.
static bool push_clip(Walker *walker, Frame *frame, const SvgElement *element) {
    Clip clip = {element, frame->clip, NO_INDEX, .first_figure = NO_INDEX};
    frame->clip = (uint32_t)walker->tree->clips.count;
    return ARRAY_PUSH(&walker->tree->clips, clip) || FAIL_MEMORY(walker->problem);
}

static bool push_rectangle(Walker *walker, Frame *frame, Affine map, Bounds bounds) {
    if (!push_clip(walker, frame, frame->element)) {
        return false;
    }
    Clip *clip = &walker->tree->clips.items[frame->clip];
    clip->is_viewport = true;
    clip->viewport = affine_compose(map, affine_onto(bounds));
    return true;
}

// Adds the clip path or mask that a property refers to, if any. One that is missing, or is applied
// inside itself, is ignored, as renderers do. A shape in CSS, such as `circle()`, is not read.
static bool push_reference(Walker *walker, Frame *frame, TextSpan value, SvgTag tag) {
    TextSpan address = {0};
    if (!text_is_empty(value) && !scan_url(&value, &address)) {
        omit(walker, frame, OMITTED_CLIP);
    }
    const SvgElement *found = svg_document_find(walker->cascade.document, address);
    return !found || found->tag != tag || is_being_visited(frame, found) ||
           push_clip(walker, frame, found);
}

// The figures that a clip applies to, and the space that they were drawn in.
typedef struct {
    const Figures *figures;
    size_t first;
    size_t end;
    Affine map;
} Clipped;

// Finds the space that an attribute such as `clipPathUnits` chooses.
static bool find_units(Walker *walker, Clipped clipped, bool is_bounding_box, Affine *map) {
    *map = affine_identity();
    Bounds bounds;
    if (!is_bounding_box) {
        return true;
    }
    if (!figures_measure(clipped.figures->items + clipped.first, clipped.end - clipped.first,
                         clipped.map, walker->cascade.work, &bounds, walker->problem)) {
        return false;
    }
    *map = bounds.low.x > bounds.high.x ? (Affine){0} : affine_onto(bounds);
    return true;
}

// A mask shows nothing beyond its rectangle.
static bool push_mask_rectangle(Walker *walker, Frame *frame, Clipped clipped) {
    bool is_relative = !text_equals(svg_attribute(frame->element, "maskUnits"), "userSpaceOnUse");
    LengthBasis basis = basis_of(frame);
    basis.viewport = is_relative ? (Vector){1, 1} : basis.viewport;
    Affine units;
    return find_units(walker, clipped, is_relative, &units) &&
           push_rectangle(walker, frame, affine_compose(clipped.map, units),
                          svg_mask_rectangle(frame->element, basis));
}

static Affine transform_in(const Frame *frame, Bounds box) {
    const SvgStyle *style = &frame->style;
    return svg_transform_in_box(style->transform, style->transform_origin, box,
                                style->inherited.font_size);
}

static bool enter_clip(Walker *walker, Frame *frame, Clipped clipped) {
    frame->style = svg_style_in_place(&walker->cascade, frame->element, frame->viewport);
    frame->opacity = 1;
    frame->map = clipped.map;
    bool is_mask = frame->element->tag == TAG_MASK;
    if (is_mask) {
        frame->setting = frame->style.is_alpha_mask ? IN_ALPHA_MASK : IN_LUMINANCE_MASK;
    } else {
        frame->setting = IN_CLIP_PATH;
        frame->map =
            affine_compose(frame->map, transform_in(frame, (Bounds){{0, 0}, frame->viewport}));
    }
    TextSpan name = svg_attribute(frame->element, is_mask ? "maskContentUnits" : "clipPathUnits");
    Affine units;
    if (!find_units(walker, clipped, text_equals(name, "objectBoundingBox"), &units)) {
        return false;
    }
    frame->map = affine_compose(frame->map, units);
    return true;
}

static bool define_clips(Walker *walker, const Frame *user, uint32_t outer, Clipped clipped);

// Gives a clip its figures, and then the clips that it has itself.
static bool define_clip(Walker *walker, const Frame *user, uint32_t clip, Clipped clipped) {
    Frame frame;
    if (!descend(walker, user, walker->tree->clips.items[clip].element, &frame)) {
        return false;
    }
    frame.clip = NO_INDEX;
    frame.defined_clip = clip;
    bool is_mask = frame.element->tag == TAG_MASK;
    if (!enter_clip(walker, &frame, clipped) || !visit_children(walker, &frame) ||
        !push_reference(walker, &frame, is_mask ? frame.style.mask : frame.style.clip_path,
                        frame.element->tag) ||
        !define_clips(walker, &frame, NO_INDEX, clipped) ||
        (is_mask && !push_mask_rectangle(walker, &frame, clipped))) {
        return false;
    }
    walker->tree->clips.items[clip].inner = frame.clip;
    if (walker->tree->clips.items[clip].is_ignored) {
        omit(walker, user, OMITTED_CLIP);
    }
    return true;
}

// Defines the clips that a frame has added inside `outer`. This comes after the figures that they
// clip, since they may be measured by their bounding box.
static bool define_clips(Walker *walker, const Frame *user, uint32_t outer, Clipped clipped) {
    for (uint32_t clip = user->clip; clip != outer && clipped.first < clipped.end;
         clip = walker->tree->clips.items[clip].outer) {
        if (!define_clip(walker, user, clip, clipped)) {
            return false;
        }
    }
    return true;
}

static void link_to_clip(RenderTree *tree, uint32_t index) {
    Clip *clip = &tree->clips.items[index];
    uint32_t figure = (uint32_t)tree->clip_figures.count - 1;
    if (clip->first_figure == NO_INDEX) {
        clip->first_figure = figure;
    } else {
        tree->clip_figures.items[clip->last_figure].next = figure;
    }
    clip->last_figure = figure;
}

static void count_decorations(Walker *walker, const Frame *frame, const Figure *figure) {
    const InheritedStyle *style = &frame->style.inherited;
    SvgTag tag = frame->element->tag;
    bool takes_markers = tag == TAG_PATH || tag >= TAG_LINE;
    if (takes_markers && memchr(style->has_markers, true, sizeof style->has_markers)) {
        omit(walker, frame, OMITTED_MARKERS);
    }
    if (style->has_dashes && figure->stroke != EFFECT_NONE) {
        omit(walker, frame, OMITTED_DASHES);
    }
}

static bool add_figure(Walker *walker, const Frame *frame) {
    Figure figure = {.element = frame->element,
                     .basis = basis_of(frame),
                     .map = frame->map,
                     .clip = frame->clip,
                     .next = NO_INDEX,
                     .own_name = frame->own_name,
                     .group_name = frame->group_name,
                     .is_selected = frame->is_selected};
    figure_set_paints(&figure, &walker->cascade, &frame->style, frame->setting, frame->opacity);
    if (!ARRAY_PUSH(figures_of(walker, frame), figure)) {
        return FAIL_MEMORY(walker->problem);
    }
    if (frame->defined_clip != NO_INDEX) {
        link_to_clip(walker->tree, frame->defined_clip);
    } else {
        count_decorations(walker, frame, &figure);
    }
    return true;
}

// A `use` that has a width or a height gives it to the `symbol` or `svg` that it shows.
static double viewport_side(const Frame *frame, const char *name, LengthAxis axis) {
    double whole = axis == AXIS_X ? frame->viewport.x : frame->viewport.y;
    double side = svg_length(frame->element, name, basis_of(frame), axis, whole);
    const Frame *user = frame->parent;
    return user->element->tag == TAG_USE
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
    if (!frame.style.shows_overflow && (has_view_box || element->tag == TAG_SVG) &&
        !push_rectangle(walker, &frame, frame.map, viewport)) {
        return false;
    }
    TextSpan aspect = svg_attribute(element, "preserveAspectRatio");
    frame.map = affine_compose(frame.map, svg_view_map(view_box, viewport, aspect));
    frame.viewport = bounds_extent(view_box);
    return visit_children(walker, &frame);
}

static bool visit_switch(Walker *walker, const Frame *frame) {
    for (const SvgElement *child = frame->element->first_child; child; child = child->next) {
        work_budget_spend(walker->cascade.work,
                          SIBLING_WORK + (int64_t)child->size * SVG_BYTE_WORK);
        if (child->tag >= TAG_SVG && child->tag != TAG_FOREIGN_OBJECT &&
            svg_meets_conditions(child)) {
            return visit(walker, frame, child);
        }
    }
    return true;
}

static bool visit_use(Walker *walker, const Frame *frame) {
    const SvgElement *target = svg_document_follow(walker->cascade.document, frame->element);
    TextSpan address = text_trimmed(svg_address(frame->element));
    if (!text_is_empty(address) && text_peek(address) != '#') {
        omit(walker, frame, OMITTED_LINK);
    }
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

static bool visit_content(Walker *walker, const Frame *frame) {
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
    case TAG_FOREIGN_OBJECT:
        omit(walker, frame, OMITTED_TEXT);
        return true;
    case TAG_IMAGE:
        omit(walker, frame, OMITTED_IMAGE);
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

// Returns whether the element is a group that may be one numbered object. The root's id names the
// document, so it is no name for a shape.
static bool take_name(const Walker *walker, Frame *frame) {
    const Frame *parent = frame->parent;
    SvgName name;
    bool has_name = frame->element->parent && frame->defined_clip == NO_INDEX &&
                    svg_name_of(walker->cascade.document, frame->element, &name);
    if (has_name) {
        frame->own_name = frame->element;
        frame->is_selected = frame->is_selected || svg_name_matches(name, walker->only);
    }
    if (parent->own_name && is_wrapper(parent->element)) {
        frame->own_name = parent->own_name;
    }
    if (frame->own_name) {
        frame->group_name = frame->own_name;
    }
    return has_name && frame->element->tag < TAG_TEXT &&
           svg_name_may_be_object(frame->element, name);
}

static Affine shift_of_use(const Frame *frame) {
    const SvgElement *element = frame->element;
    Vector shift = {svg_length(element, "x", basis_of(frame), AXIS_X, 0),
                    svg_length(element, "y", basis_of(frame), AXIS_Y, 0)};
    return affine_translation(shift);
}

// The content is visited once for its bounding box alone, and what that adds is then taken back.
static bool measure_content(Walker *walker, Frame frame, Bounds *box) {
    RenderTree *tree = walker->tree;
    RenderTree before = *tree;
    size_t visit_count = walker->visit_count;
    frame.map = frame.element->tag == TAG_USE ? shift_of_use(&frame) : affine_identity();
    frame.defined_clip = NO_INDEX;
    frame.is_selected = false;
    size_t first = tree->figures.count;
    bool measured =
        visit_content(walker, &frame) &&
        (first == tree->figures.count ||
         figures_measure(tree->figures.items + first, tree->figures.count - first,
                         affine_identity(), walker->cascade.work, box, walker->problem));
    tree->figures.count = first;
    tree->clip_figures.count = before.clip_figures.count;
    tree->clips.count = before.clips.count;
    memcpy(tree->omissions, before.omissions, sizeof tree->omissions);
    walker->visit_count = visit_count;
    return measured;
}

static bool apply_transform(Walker *walker, Frame *frame) {
    if (!text_is_empty(frame->style.transform) && frame->element->tag != TAG_SYMBOL) {
        Bounds box = {{0, 0}, frame->viewport};
        if (frame->style.turns_in_own_box && !measure_content(walker, *frame, &box)) {
            return false;
        }
        frame->map = affine_compose(frame->map, box.low.x <= box.high.x ? transform_in(frame, box)
                                                                        : (Affine){0});
    }
    if (frame->element->tag == TAG_USE) {
        frame->map = affine_compose(frame->map, shift_of_use(frame));
    }
    return true;
}

// A browser takes no group in a clip path, but Inkscape writes one there and draws it.
static bool is_drawn(const Frame *frame) {
    const SvgElement *element = frame->element;
    bool is_allowed =
        frame->setting != IN_CLIP_PATH ||
        (element->tag >= TAG_GROUP && element->tag != TAG_SWITCH && element->tag != TAG_IMAGE);
    return is_allowed && (!frame->style.is_undisplayed || element->tag == TAG_SYMBOL) &&
           svg_meets_conditions(element);
}

static bool visit_drawn(Walker *walker, Frame *frame) {
    bool may_be_object = take_name(walker, frame);
    Figures *figures = figures_of(walker, frame);
    size_t first = figures->count;
    bool has_effects = frame->setting != IN_CLIP_PATH;
    if (has_effects && frame->style.has_filter) {
        omit(walker, frame, OMITTED_FILTER);
    }
    if (!push_reference(walker, frame, frame->style.clip_path, TAG_CLIP_PATH) ||
        (has_effects && !push_reference(walker, frame, frame->style.mask, TAG_MASK)) ||
        !visit_content(walker, frame)) {
        return false;
    }
    Clipped clipped = {figures, first, figures->count, frame->map};
    return define_clips(walker, frame, frame->parent->clip, clipped) &&
           (!may_be_object || first == figures->count ||
            figures_join_object(figures->items + first, figures->count - first, frame->own_name,
                                walker->cascade.work, walker->problem));
}

static bool visit(Walker *walker, const Frame *parent, const SvgElement *element) {
    Frame frame;
    if (!descend(walker, parent, element, &frame)) {
        return false;
    }
    frame.style = svg_style_compute(&walker->cascade, element, &parent->style, parent->viewport);
    frame.opacity *= clamp(frame.style.opacity, 0, 1);
    if (!check_work(walker, element)) {
        return false;
    }
    return !is_drawn(&frame) ||
           (apply_transform(walker, &frame) &&
            (affine_determinant(frame.map) == 0 || visit_drawn(walker, &frame)));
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
    bool is_stretched = has_size && has_area(tree->page) &&
                        text_is_keyword(svg_attribute(root, "preserveAspectRatio"), "none");
    tree->stretch = is_stretched ? (size.y / units.y) / (size.x / units.x) : 1;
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
                 .opacity = 1,
                 .is_selected = !walker->only};
    return visit(walker, &top, root) && check_work(walker, root) &&
           (has_page || figures_measure(tree->figures.items, tree->figures.count, affine_identity(),
                                        walker->cascade.work, &tree->page, walker->problem));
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
    return built;
}

void render_tree_free(RenderTree *tree) {
    ARRAY_FREE(&tree->figures);
    ARRAY_FREE(&tree->clip_figures);
    ARRAY_FREE(&tree->clips);
}
