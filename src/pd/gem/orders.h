// Queues the orders that the abstraction [shape.gem] carries out with GEM's objects. A MATRIX is 16
// numbers in OpenGL's order. The picture and the window both run from -1 to 1, with y up.
//
//     project MATRIX         from the picture to the window, for the orders that follow
//     background R G B       cover the picture
//     quads FIRST END        draw these vertices of the buffer
//     clip 0/1               cut what the patch draws at the picture's edges
//     body R G B A MATRIX    render the patch's own chain
//     label X Y NAME ID
//     target N W H           the scene goes to the window (0), or to one of two layers (1 or 2)
//     fade SHARE NOISE       add the last frame's layer, less this share of full opacity
//     layer                  draw this frame's layer in the window
//     priority N             from now on, draw at this place among GEM's chains
#pragma once

#include "pd/gem/painter.h"
#include "pd/runtime/outbox.h"

typedef struct {
    Outbox *outbox;
    t_outlet *orders;
    t_outlet *bodies; // It sends NAME ID W H before each `body`.
} GemOutlets;

// A trail is drawn by feedback: each frame goes into a layer, together with a faded copy of the
// layer before. A zeroed Trail is off.
typedef struct {
    double duration; // This is in milliseconds.
    int layer;       // This is the present frame's target.
    double fade;     // This share of full opacity has faded since the last frame.
    double time;
    Vector size;
    uint32_t noise;
} Trail;

void order_priority(const GemOutlets *outlets, double priority);
void order_background(const GemOutlets *outlets, const Keystone *keystone, Color color);

// Starts a frame, and chooses its target.
void order_target(const GemOutlets *outlets, Trail *trail, Vector size, double now);

void order_scene(const GemOutlets *outlets, const GemFrame *frame, const Trail *trail);
void order_overlay(const GemOutlets *outlets, const GemFrame *frame, const Trail *trail);
