// Passes a mesh to the [gemvertexbuffer] in [shape.gem], through four of the abstraction's arrays.
#pragma once

#include "pd/gem/mesh.h"
#include "pd/runtime/outbox.h"

enum { VERTEX_ARRAYS = 4 };

typedef struct {
    t_symbol *arrays[VERTEX_ARRAYS];
    size_t capacity; // This is in quadrilaterals. It is 0 while GEM has no buffer.
} VertexBuffer;

// Call this while the object is being created, since the arrays' names start with $0.
void vertex_buffer_init(VertexBuffer *buffer);

// Fills the arrays, and queues the messages `buffer ...` that have GEM read them.
bool vertex_buffer_upload(VertexBuffer *buffer, const Mesh *mesh, Affine to_device, Outbox *outbox,
                          t_outlet *outlet, Problem *problem);
