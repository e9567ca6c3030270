// Queues the library's own messages as atoms. A torus may be NULL where nothing is to be wrapped.
#pragma once

#include "pd/runtime/atom_reader.h"
#include "pd/runtime/outbox.h"

// `-detail` appends this many atoms.
enum { DETAIL_ATOMS = 4 };

// Wraps a point and rounds it to Pd's precision, so that the rounded value is in [low, high).
Vector wrap_for_output(const Torus *torus, Vector point);

// Queues SELECTOR NAME ID NUMBERS..., as in `remove` or `hit`. Wildcards are written as `*`.
void write_keyed(Outbox *outbox, t_outlet *outlet, const char *selector, BodyKey key,
                 const double *numbers, size_t count);

// The selector is "shape" or "ghost". The pose is written as it is.
void write_shape(Outbox *outbox, t_outlet *outlet, const char *selector, Shape shape);

// The same, for a geometry that has not been built.
void write_shape_tokens(Outbox *outbox, t_outlet *outlet, const char *selector, BodyKey key,
                        Pose pose, const Token *tokens, size_t count);

// Queues the shape at its wrapped position, then its ghosts. With more than LIMIT_COPIES copies it
// fails and queues nothing.
bool write_wrapped_shape(Outbox *outbox, t_outlet *outlet, Shape shape, const Torus *torus,
                         bool loose, Problem *problem);

// These are the two steps of write_wrapped_shape. The first wraps the shape's position and finds
// its copies, and the second queues them.
bool wrap_shape(Shape *shape, const Torus *torus, bool loose, Copies *copies, Problem *problem);
void write_copies(Outbox *outbox, t_outlet *outlet, Shape shape, const Copies *copies);

// Queues `begin`, `stay`, `apart` or `end`. An EVENT_STEP queues nothing. With FIELDS_DETAIL, the
// atoms of `-detail` are appended, and with FIELDS_KEYS nothing is queued, as no wire would take
// it.
void write_event(Outbox *outbox, t_outlet *outlet, const Event *event, const Torus *torus,
                 EventFields fields);

void pointer_write(Outbox *outbox, t_outlet *outlet, PointerAction action, Pointer pointer);
