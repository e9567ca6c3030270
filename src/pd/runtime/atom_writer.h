// Queues the library's own messages as atoms. A torus may be NULL where nothing is to be wrapped.
#pragma once

#include "core/world/world.h"
#include "pd/runtime/outbox.h"

// The point wrapped and rounded to Pd's precision, and still in [low, high) after that.
Vector wrap_for_output(const Torus *torus, Vector point);

// SELECTOR NAME ID NUMBERS..., as in `remove`, `body` or `hit`. Wildcards are written as `*`.
void write_keyed(Outbox *outbox, t_outlet *outlet, const char *selector, BodyKey key,
                 const double *numbers, size_t count);

// The selector is "shape" or "ghost". The pose is written as it is.
void write_shape(Outbox *outbox, t_outlet *outlet, const char *selector, Shape shape);

// The shape at its wrapped position, then its ghosts. Past LIMIT_COPIES it fails and queues
// nothing.
bool write_wrapped_shape(Outbox *outbox, t_outlet *outlet, Shape shape, const Torus *torus,
                         bool loose, Problem *problem);

// The two halves of that. The first wraps the shape's position and finds its copies.
bool wrap_shape(Shape *shape, const Torus *torus, bool loose, Copies *copies, Problem *problem);
void write_copies(Outbox *outbox, t_outlet *outlet, Shape shape, const Copies *copies);

// `begin`, `stay`, `apart` or `end`. An EVENT_STEP writes nothing.
void write_event(Outbox *outbox, t_outlet *outlet, const Event *event, const Torus *torus);
