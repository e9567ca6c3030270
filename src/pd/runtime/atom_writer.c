// Serializes keys, shapes and contact events into atoms, and queues them in an outbox.
#include "pd/runtime/atom_writer.h"

enum { KEY_ATOMS = 2, POSE_ATOMS = 3 };

static double round_inside(double value, double low, double size) {
    // Volatile, because GCC 12 skips this rounding when it vectorises X and Y together.
    volatile t_float rounded = (t_float)value;
    return size > 0 && (rounded >= (t_float)(low + size) || rounded < low) ? low : rounded;
}

Vector wrap_for_output(const Torus *torus, Vector point) {
    if (!torus || !torus_wraps(torus)) {
        return point;
    }
    Vector wrapped = torus_wrap(torus, point);
    return (Vector){round_inside(wrapped.x, torus->low.x, torus->size.x),
                    round_inside(wrapped.y, torus->low.y, torus->size.y)};
}

static t_atom *put_numbers(t_atom *atoms, const double *numbers, size_t count) {
    for (size_t index = 0; index < count; index++) {
        outbox_set_number(&atoms[index], numbers[index]);
    }
    return atoms + count;
}

static t_atom *put_key(Outbox *outbox, t_atom *atoms, BodyKey key) {
    SETSYMBOL(&atoms[0], outbox_symbol(outbox, key.name == ANY_NAME ? "*" : key.name));
    if (key.id == ANY_ID) {
        SETSYMBOL(&atoms[1], gensym("*"));
    } else {
        outbox_set_number(&atoms[1], key.id);
    }
    return atoms + KEY_ATOMS;
}

void write_keyed(Outbox *outbox, t_outlet *outlet, const char *selector, BodyKey key,
                 const double *numbers, size_t count) {
    t_atom *atoms = outbox_add(outbox, outlet, gensym(selector), KEY_ATOMS + count);
    if (atoms) {
        put_numbers(put_key(outbox, atoms, key), numbers, count);
    }
}

void write_shape_tokens(Outbox *outbox, t_outlet *outlet, const char *selector, BodyKey key,
                        Pose pose, const Token *tokens, size_t count) {
    t_atom *atoms = outbox_add(outbox, outlet, gensym(selector), KEY_ATOMS + POSE_ATOMS + count);
    if (!atoms) {
        return;
    }
    double placement[POSE_ATOMS] = {pose.position.x, pose.position.y, pose.angle};
    atoms = put_numbers(put_key(outbox, atoms, key), placement, POSE_ATOMS);
    for (size_t index = 0; index < count; index++) {
        if (tokens[index].word) {
            SETSYMBOL(&atoms[index], gensym(tokens[index].word));
        } else {
            outbox_set_number(&atoms[index], tokens[index].number);
        }
    }
}

void write_shape(Outbox *outbox, t_outlet *outlet, const char *selector, Shape shape) {
    write_shape_tokens(outbox, outlet, selector, shape.key, shape.pose,
                       GEOMETRY_TOKENS(shape.geometry), shape.geometry->token_count);
}

bool wrap_shape(Shape *shape, const Torus *torus, bool loose, Copies *copies, Problem *problem) {
    if (!torus || !torus_wraps(torus)) {
        copies->count = 1;
        copies->shifts[0] = (Vector){0, 0};
        return true;
    }
    shape->pose.position = wrap_for_output(torus, shape->pose.position);
    return torus_copies(torus, placed_at(shape->geometry, shape->pose), loose, copies, problem);
}

void write_copies(Outbox *outbox, t_outlet *outlet, Shape shape, const Copies *copies) {
    Vector home = shape.pose.position;
    for (int index = 0; index < copies->count; index++) {
        shape.pose.position = vector_add(home, copies->shifts[index]);
        write_shape(outbox, outlet, index == 0 ? "shape" : "ghost", shape);
    }
}

bool write_wrapped_shape(Outbox *outbox, t_outlet *outlet, Shape shape, const Torus *torus,
                         bool loose, Problem *problem) {
    Copies copies;
    if (!wrap_shape(&shape, torus, loose, &copies, problem)) {
        return false;
    }
    write_copies(outbox, outlet, shape, &copies);
    return true;
}

static void write_pair(Outbox *outbox, t_outlet *outlet, const char *selector, const Event *event,
                       const double *numbers, size_t count) {
    t_atom *atoms =
        outbox_add(outbox, outlet, outbox_symbol(outbox, selector), KEY_ATOMS + KEY_ATOMS + count);
    if (atoms) {
        put_numbers(put_key(outbox, put_key(outbox, atoms, event->a), event->b), numbers, count);
    }
}

void write_event(Outbox *outbox, t_outlet *outlet, const Event *event, const Torus *torus,
                 EventFields fields) {
    static const char *const selectors[] = {
        [EVENT_BEGIN] = "begin", [EVENT_STAY] = "stay", [EVENT_APART] = "apart"};
    if (fields == FIELDS_KEYS || event->kind == EVENT_STEP) {
        return;
    }
    if (event->kind == EVENT_END) {
        write_pair(outbox, outlet, "end", event, &event->duration, 1);
        return;
    }
    Vector point = wrap_for_output(torus, event->point);
    double numbers[] = {point.x,        point.y,       event->normal.x, event->normal.y,
                        event->gap,     event->speed,  event->slide,    event->impulse,
                        event->along_a, event->along_b};
    size_t count = COUNT_OF(numbers) - (fields == FIELDS_DETAIL ? 0 : DETAIL_ATOMS);
    write_pair(outbox, outlet, selectors[event->kind], event, numbers, count);
}

void pointer_write(Outbox *outbox, t_outlet *outlet, PointerAction action, Pointer pointer) {
    static const char *const selectors[] = {
        [POINTER_DOWN] = "down", [POINTER_DRAG] = "drag", [POINTER_UP] = "up"};
    const double numbers[] = {pointer.number, pointer.position.x, pointer.position.y};
    outbox_numbers(outbox, outlet, selectors[action], numbers, COUNT_OF(numbers));
}
