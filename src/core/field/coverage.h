// Estimates the share of one shape's area that others cover, by scanlines. Each scanline is exact,
// and they are spaced so that each stands for at most about 1/128 of the area.
#pragma once

#include "core/base/array.h"
#include "core/shape/geometry.h"

typedef struct {
    double low;
    double high;
} Span;

typedef struct {
    double y;
    double thickness; // of the band that it stands for
    uint32_t first_span;
    uint32_t span_count;
} Scanline;

// A shape's area as spans on scanlines, in its own frame. A zeroed one is empty.
typedef struct {
    ARRAY(Scanline) lines; // in order of y
    ARRAY(Span) spans;
    double area; // the sum of the spans' lengths times their thicknesses
} SpanTable;

// A place where an outline crosses a scanline.
typedef struct {
    double x;
    int32_t winding; // 1 where the area begins, and -1 where it ends
    uint32_t next;   // on the same scanline, or NO_INDEX
} ScanCrossing;

// Gathers the crossings of any number of shapes with one table's scanlines. A zeroed one is empty.
typedef struct {
    const SpanTable *table;
    ARRAY(uint32_t) first_crossings; // for each scanline
    ARRAY(ScanCrossing) crossings;
    ARRAY(ScanCrossing) sorted; // those of one scanline
    ARRAY(Span) spans;          // those of one scanline
    bool is_out_of_memory;
} Coverage;

// Fills the table, reusing its memory. Returns false when memory runs out.
bool span_table_build(SpanTable *table, const Geometry *geometry, Coverage *scratch);
void span_table_free(SpanTable *table);

// To measure, call the first, then the second for each covering shape, placed in the frame of the
// table's own, then the third. That returns false when memory has run out.
void coverage_begin(Coverage *coverage, const SpanTable *table);
void coverage_add(Coverage *coverage, Placed shape);
bool coverage_finish(Coverage *coverage, double *share);

void coverage_free(Coverage *coverage);
