// Builds the render tree, paints each of its figures, and gives the shapes their names and ids.
#include "core/svg/drawing.h"

#include "core/base/text.h"
#include "core/svg/limits.h"
#include "core/svg/names.h"
#include "core/svg/painter.h"
#include "core/svg/transform.h"

#include <string.h>

// The default and the least tolerance, as shares of the page's longer side.
#define DEFAULT_TOLERANCE 2e-4
#define LEAST_TOLERANCE 1e-7

enum { NO_ID = -1, ID_BITS = 25, LISTED_NAME_BYTES = 90 };
static_assert(LIMIT_ID < 1 << ID_BITS, "ID_BITS must hold any id");

// The work of parsing one byte, and of sending one point and reading it into a world.
enum { PARSE_WORK = 5, DELIVERY_WORK = 70 };

// No forecast is trusted before this much work has been done.
#define LEAST_SAMPLE_WORK 15e6

// What the objects that have been painted so far have used, of work or of points.
typedef struct {
    double total;
    double greatest;
} Tally;

static bool add_name(SvgDrawing *drawing, const SvgDocument *document, const Figure *figure,
                     SvgShape *shape) {
    SvgName name = {"svg"};
    if (figure->group_name) {
        svg_name_of(document, figure->group_name, &name);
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

// Takes the painter's result.
static bool write_shape(SvgDrawing *drawing, SvgPainter *painter, SvgShape *shape) {
    const Description *description = &painter->description;
    size_t first = drawing->tokens.count;
    size_t count = description->tokens.count;
    if (count == 0 || !ARRAY_RESERVE(&drawing->tokens, first + count)) {
        return count == 0;
    }
    *shape =
        (SvgShape){0, NO_ID, description->pose, painter->color, first, count, painter->geometry};
    painter->geometry = NULL;
    memcpy(drawing->tokens.items + first, description->tokens.items, count * sizeof(Token));
    drawing->tokens.count += count;
    drawing->coarsened_count += painter->was_coarsened;
    return true;
}

// A shape keeps the number in its name, unless an earlier one of its group has it. The table then
// holds each number, alone and together with the hash of each name that has it.
static void claim_numbers(SvgDrawing *drawing, bool is_one_group, HashTable *taken) {
    for (size_t index = 0; index < drawing->shapes.count; index++) {
        SvgShape *shape = &drawing->shapes.items[index];
        uint64_t group =
            is_one_group ? 0 : (hash_text(svg_shape_name(drawing, shape)) | 1) << ID_BITS;
        if (shape->id != NO_ID && hash_table_find(taken, group | (uint64_t)shape->id) == NO_INDEX) {
            hash_table_put(taken, group | (uint64_t)shape->id, 0);
            hash_table_put(taken, (uint64_t)shape->id, 0);
        } else {
            shape->id = NO_ID;
        }
    }
}

// The numbers in names are served first. The other shapes then get the lowest ids that are left.
static bool assign_ids(SvgDrawing *drawing, bool is_one_group) {
    HashTable taken = {0};
    if (!hash_table_reserve(&taken, 2 * drawing->shapes.count)) {
        return false;
    }
    claim_numbers(drawing, is_one_group, &taken);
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
    double stretch = options->has_area ? painter->tree->stretch : 1;
    Affine shown = {1, 0, 0, stretch, {0, 0}};
    Bounds page = {affine_apply(shown, painter->tree->page.low),
                   affine_apply(shown, painter->tree->page.high)};
    Vector size = bounds_extent(page);
    double side = greater(size.x, size.y);
    bool has_size = side > 0 && isfinite(side);
    painter->page_map = affine_identity();
    if (options->has_area && has_size) {
        painter->page_map = affine_compose(svg_view_map(page, options->area, (TextSpan){0}), shown);
    }
    side = has_size ? side * fabs(painter->page_map.a) : 1;
    painter->page_side = side;
    double wanted = options->tolerance > 0 ? options->tolerance : DEFAULT_TOLERANCE * side;
    painter->tolerance = greater(greater(wanted, LEAST_TOLERANCE * side), LEAST_SIZE);
}

static bool is_object(const Figure *figure) {
    return figure->is_selected && figure_is_painted(figure) && !figure->is_piece;
}

// Notes a new total, and returns what it will be in the end if the `left` objects are like the
// `done` ones. The dearest is left out of their mean, since it may be the only one of its kind.
static double forecast(Tally *tally, double total, size_t done, size_t left) {
    tally->greatest = greater(tally->greatest, total - tally->total);
    tally->total = total;
    return total + (total - tally->greatest) * (double)left / (double)done;
}

// Returns a step that visits each of `count` places once, and spreads the visits evenly.
static size_t golden_stride(size_t count) {
    for (size_t stride = (size_t)(0.618 * (double)count) + 1;; stride++) {
        size_t a = count;
        for (size_t b = stride; b > 0;) {
            size_t rest = a % b;
            a = b;
            b = rest;
        }
        if (a == 1) {
            return stride;
        }
    }
}

// Gives each figure a shape, which may have no tokens. The figures are taken in a scattered order,
// so that those which are done are a fair sample. A drawing that is on course to pass a limit is
// then refused as soon as it has used `sample_work`, or sooner if it is far past.
static bool paint_figures(SvgDrawing *drawing, SvgPainter *painter, double sample_work) {
    const Figures *figures = &painter->tree->figures;
    Tally work = {0};
    Tally points = {0};
    int64_t allowance = painter->work->left;
    size_t stride = golden_stride(figures->count);
    for (size_t done = 1, index = 0; done <= figures->count;
         done++, index = (index + stride) % figures->count) {
        const Figure *figure = &figures->items[index];
        if (!is_object(figure)) {
            continue;
        }
        if (!painter_paint(painter, figure)) {
            return false;
        }
        if (!write_shape(drawing, painter, &drawing->shapes.items[index])) {
            return FAIL_MEMORY(painter->problem);
        }
        work_budget_spend(painter->work, (int64_t)painter->description.point_count * DELIVERY_WORK);
        size_t left = figures->count - done;
        double all_work = forecast(&work, (double)(allowance - painter->work->left), done, left);
        double all_points = forecast(&points, (double)painter->point_total, done, left);
        double excess = greater(all_work / (double)allowance, all_points / SVG_LIMIT_POINTS);
        if (work.total > LEAST_SAMPLE_WORK && excess * lesser(work.total / sample_work, 1) > 1) {
            return SVG_FAIL_WORK(painter->problem) || svg_blame(figure->element, painter->problem);
        }
    }
    return true;
}

// Drops the shapes that have no tokens, and names the others.
static bool name_shapes(SvgDrawing *drawing, const SvgDocument *document, const Figures *figures) {
    size_t kept = 0;
    bool named = true;
    for (size_t index = 0; index < figures->count; index++) {
        SvgShape shape = drawing->shapes.items[index];
        if (shape.token_count > 0) {
            named = named && add_name(drawing, document, &figures->items[index], &shape);
            drawing->shapes.items[kept++] = shape;
        }
    }
    drawing->shapes.count = kept;
    return named;
}

static WorkBudget allowance_for(const SvgDocument *document, int64_t work_per_byte) {
    int64_t work = SVG_FREE_WORK + (int64_t)document->size * work_per_byte;
    return (WorkBudget){work < SVG_LIMIT_WORK ? work : SVG_LIMIT_WORK};
}

static bool paint_tree(SvgDrawing *drawing, const SvgDocument *document, const RenderTree *tree,
                       const SvgOptions *options, GeometryCache *cache, Problem *problem) {
    size_t count = tree->figures.count;
    if (!ARRAY_RESERVE(&drawing->shapes, count + 1)) {
        return FAIL_MEMORY(problem);
    }
    memset(drawing->shapes.items, 0, count * sizeof(SvgShape));
    drawing->shapes.count = count;
    memcpy(drawing->omissions, tree->omissions, sizeof drawing->omissions);
    WorkBudget work = allowance_for(document, SVG_PAINT_WORK_PER_BYTE);
    SvgPainter painter = {.tree = tree,
                          .fills_outlines = options->fills_outlines,
                          .cache = cache,
                          .work = &work,
                          .problem = problem};
    place_page(&painter, options);
    // Parsing a large file has already used some of the time that a refusal may take.
    double sample_work = greater((double)SVG_FREE_WORK - (double)document->size * PARSE_WORK,
                                 (double)SVG_FREE_WORK / 4);
    bool painted = paint_figures(drawing, &painter, sample_work);
    painter_free(&painter);
    return painted && ((name_shapes(drawing, document, &tree->figures) &&
                        assign_ids(drawing, options->is_one_group)) ||
                       FAIL_MEMORY(problem));
}

// A layer that exists but is hidden or empty gives no shapes. A name that is nowhere is a mistake.
static bool check_only(const SvgDocument *document, const char *only, Problem *problem) {
    Problem groups = {""};
    for (size_t index = 1; index < document->elements.count; index++) {
        const SvgElement *element = document->elements.items[index];
        SvgName name;
        if (element->tag < TAG_SYMBOL || !svg_name_of(document, element, &name)) {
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
                       GeometryCache *cache, Problem *problem) {
    WorkBudget work = allowance_for(document, SVG_WALK_WORK_PER_BYTE);
    RenderTree tree = {0};
    bool built = (!options->only || check_only(document, options->only, problem)) &&
                 render_tree_build(&tree, document, options->only, &work, problem) &&
                 paint_tree(drawing, document, &tree, options, cache, problem);
    render_tree_free(&tree);
    return built;
}

void svg_drawing_free(SvgDrawing *drawing) {
    for (size_t index = 0; index < drawing->shapes.count; index++) {
        geometry_release(drawing->shapes.items[index].geometry);
    }
    ARRAY_FREE(&drawing->shapes);
    ARRAY_FREE(&drawing->tokens);
    ARRAY_FREE(&drawing->names);
}
