// Measures how far along a geometry a point is, from 0 to 1 by arc length. This is the ALONG of an
// event or a crossing. Lengths are taken before any outer `map`, so a map does not change them.
#pragma once

#include "core/narrow_phase/edge_tree.h"
#include "core/shape/grammar.h"

typedef enum {
    TRACK_ELLIPSE, // a circle or an ellipse, which is not flattened
    TRACK_WRITTEN, // the points of a box, poly or line, in the order written
    TRACK_CHAIN,   // one loop or polyline of the built outline
} TrackKind;

// The curve along which a geometry is measured. It borrows the tokens and the outline.
typedef struct {
    TrackKind kind;
    Part part;      // the geometry without its outer maps
    Affine map;     // from the frame of `part` to that of the geometry
    Affine inverse; // the reverse
    const Outline *outline;
    // An ellipse has none of the rest.
    const Edge *chain_edges;
    uint32_t edge_count;
    bool is_loop;
    bool is_reversed; // ALONG runs against the edges
    double length;
    double start; // the length of the edges before the point at which ALONG is 0
} ArcTrack;

// Takes a geometry's tokens and edge tree. A TRACK_CHAIN has no edges until a chain is selected.
ArcTrack track_of(const Token *tokens, const Outline *outline);
void track_select_chain(ArcTrack *track, Chain chain);

// Returns an edge in the frame of the track's part.
Edge track_edge(const ArcTrack *track, uint32_t index);

// Returns ALONG for the point that lies this far from the start of the first edge.
double track_along(const ArcTrack *track, double length);

// Returns ALONG for the point of an ellipse that is the image of this point of the unit circle.
double track_along_ellipse(const ArcTrack *track, Vector direction);

// Returns ALONG for the point of the geometry that is nearest to `point`, in its own frame.
double along_nearest(const Geometry *geometry, Vector point);
