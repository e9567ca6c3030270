// Builds the render tree, paints each of its figures, and gives the shapes their names and ids.
#include "core/svg/drawing.h"

#include "core/svg/limits.h"
#include "core/svg/names.h"
#include "core/svg/painter.h"
#include "core/svg/transform.h"

#include <string.h>

// The default and the least tolerance, as shares of the page's longer side.
#define DEFAULT_TOLERANCE 2e-4
#define LEAST_TOLERANCE 1e-7

enum { NO_ID = -1, LISTED_NAME_BYTES = 90 };

static bool add_name(SvgDrawing *drawing, const Figure *figure, SvgShape *shape) {
    SvgName name = {"svg"};
    if (figure->group_name) {
        svg_name_of(figure->group_name, &name);
    }
    if (figure->own_name) {
        svg_name_split(&name, &shape->id);
    }
    size_t size = strlen(name.text) + 1;
    if (!ARRAY_RESERVE(&drawing->names, drawing->names.count + size)) {
        return false;
    }
    shape->name = drawing->names.count;
    memcpy(drawing->names.items + shape->name, name.text, size);
    drawing->names.count += size;
    return true;
}

static bool add_shape(SvgDrawing *drawing, const SvgPainter *painter, const Figure *figure) {
    const Description *description = &painter->description;
    SvgShape shape = {.id = NO_ID,
                      .pose = description->pose,
                      .color = painter->color,
                      .first_token = drawing->tokens.count,
                      .token_count = description->tokens.count};
    if (!ARRAY_RESERVE(&drawing->tokens, shape.first_token + shape.token_count)) {
        return false;
    }
    memcpy(drawing->tokens.items + shape.first_token, description->tokens.items,
           shape.token_count * sizeof(Token));
    drawing->tokens.count += shape.token_count;
    drawing->coarsened_count += painter->was_coarsened;
    return add_name(drawing, figure, &shape) && ARRAY_PUSH(&drawing->shapes, shape);
}

// The numbers in names are served first. The other shapes then get the lowest ids that are left.
static bool assign_ids(SvgDrawing *drawing) {
    HashTable taken = {0};
    if (!hash_table_reserve(&taken, drawing->shapes.count)) {
        return false;
    }
    for (size_t index = 0; index < drawing->shapes.count; index++) {
        int32_t *id = &drawing->shapes.items[index].id;
        if (*id != NO_ID && hash_table_find(&taken, (uint64_t)*id) == NO_INDEX) {
            hash_table_put(&taken, (uint64_t)*id, 0);
        } else {
            *id = NO_ID;
        }
    }
    int32_t next = 0;
    for (size_t index = 0; index < drawing->shapes.count; index++) {
        while (hash_table_find(&taken, (uint64_t)next) != NO_INDEX) {
            next++;
        }
        if (drawing->shapes.items[index].id == NO_ID) {
            drawing->shapes.items[index].id = next++;
        }
    }
    hash_table_free(&taken);
    return true;
}

static void place_page(SvgPainter *painter, const SvgOptions *options) {
    Bounds page = painter->tree->page;
    Vector size = bounds_extent(page);
    double side = greater(size.x, size.y);
    bool has_size = side > 0 && isfinite(side);
    painter->page_map = affine_identity();
    if (options->has_area && has_size) {
        painter->page_map = svg_view_map(page, options->area, (TextSpan){0});
    }
    side = has_size ? side * fabs(painter->page_map.a) : 1;
    double wanted = options->tolerance > 0 ? options->tolerance : DEFAULT_TOLERANCE * side;
    painter->tolerance = greater(greater(wanted, LEAST_TOLERANCE * side), LEAST_SIZE);
}

static bool paint_figures(SvgDrawing *drawing, SvgPainter *painter) {
    const Figures *figures = &painter->tree->figures;
    for (size_t index = 0; index < figures->count; index++) {
        const Figure *figure = &figures->items[index];
        if (!figure->is_selected || !(figure->has_fill || figure->stroke_width > 0)) {
            continue;
        }
        if (!painter_paint(painter, figure)) {
            return false;
        }
        if (painter->description.tokens.count > 0 && !add_shape(drawing, painter, figure)) {
            return FAIL_MEMORY(painter->problem);
        }
    }
    return assign_ids(drawing) || FAIL_MEMORY(painter->problem);
}

// A layer that exists but is hidden or empty gives no shapes. A name that is nowhere is a mistake.
static bool check_only(const SvgDocument *document, const char *only, Problem *problem) {
    Problem groups = {""};
    for (size_t index = 1; index < document->elements.count; index++) {
        const SvgElement *element = document->elements.items[index];
        SvgName name;
        if (element->tag < TAG_SYMBOL || !svg_name_of(element, &name)) {
            continue;
        }
        if (svg_name_matches(name, only)) {
            return true;
        }
        if (element->tag == TAG_GROUP &&
            strlen(groups.text) + strlen(name.text) < LISTED_NAME_BYTES) {
            problem_describe(&groups, "%s%s %s", groups.text, groups.text[0] ? "," : ": try",
                             name.text);
        }
    }
    return FAIL(problem, "no layer or group is named %.50s%s", only, groups.text);
}

bool svg_drawing_build(SvgDrawing *drawing, const SvgDocument *document, const SvgOptions *options,
                       Problem *problem) {
    WorkBudget work = {SVG_LIMIT_WORK};
    RenderTree tree = {0};
    SvgPainter painter = {.tree = &tree,
                          .fills_outlines = options->fills_outlines,
                          .work = &work,
                          .problem = problem};
    bool built = (!options->only || check_only(document, options->only, problem)) &&
                 render_tree_build(&tree, document, options->only, &work, problem);
    if (built) {
        place_page(&painter, options);
        drawing->omissions = tree.omissions;
        built = paint_figures(drawing, &painter);
    }
    painter_free(&painter);
    render_tree_free(&tree);
    return built;
}

void svg_drawing_free(SvgDrawing *drawing) {
    ARRAY_FREE(&drawing->shapes);
    ARRAY_FREE(&drawing->tokens);
    ARRAY_FREE(&drawing->names);
}
