// An SVG file as a tree of elements with their attributes. Reading it opens no other file.
#pragma once

#include "core/base/array.h"
#include "core/base/problem.h"
#include "core/svg/scanner.h"

#include <stdint.h>

// The kinds of element that matter here. The shapes come last, from TAG_PATH on.
typedef enum {
    TAG_OTHER,
    TAG_STYLE,
    TAG_CLIP_PATH,
    TAG_MASK,
    TAG_GRADIENT,
    TAG_MESH,
    TAG_STOP,
    TAG_PATTERN, // also any other paint whose colour is not read
    TAG_SYMBOL,
    TAG_SVG,
    TAG_GROUP,
    TAG_SWITCH,
    TAG_USE,
    TAG_TEXT,
    TAG_FOREIGN_OBJECT,
    TAG_IMAGE,
    TAG_PATH,
    TAG_RECT,
    TAG_CIRCLE,
    TAG_ELLIPSE,
    TAG_LINE,
    TAG_POLYLINE,
    TAG_POLYGON,
} SvgTag;

typedef struct {
    TextSpan name;
    TextSpan value;
} SvgAttribute;

typedef struct SvgElement {
    SvgTag tag;
    bool is_foreign; // Its default namespace is not SVG's.
    size_t order;    // Its index among the elements of the document.
    unsigned long line;
    size_t size;   // The bytes in its attributes, by which the work of reading them is charged.
    TextSpan name; // This has no prefix.
    TextSpan id;
    struct SvgElement *parent;
    struct SvgElement *first_child;
    struct SvgElement *previous;
    struct SvgElement *next;
    size_t attribute_count;
    SvgAttribute attributes[];
} SvgElement;

// Comments in style attributes and style sheets have been replaced by spaces.
typedef struct {
    ARRAY(SvgElement *) elements;    // in the file's order, so the root is first
    ARRAY(const SvgElement *) by_id; // those that have an id, sorted by it
    ARRAY(char) style_sheets;        // the contents of all `style` elements
    size_t size;                     // that of the file, in bytes
} SvgDocument;

// The bytes of a file, which need not all be in memory at once.
typedef struct {
    size_t length;
    // Copies the next `count` bytes, and returns how many there were.
    size_t (*read)(void *context, void *bytes, size_t count);
    void *context;
} SvgSource;

// Fills a zeroed document, which the caller frees in any case.
bool svg_document_parse(SvgDocument *document, SvgSource source, Problem *problem);
void svg_document_free(SvgDocument *document);

// Returns the element that `#id` names. Any other address, such as another file's, gives NULL.
const SvgElement *svg_document_find(const SvgDocument *document, TextSpan address);

// Returns the element with this id, or NULL.
const SvgElement *svg_document_find_id(const SvgDocument *document, TextSpan id);

// Returns the `href` attribute, whatever its prefix.
TextSpan svg_address(const SvgElement *element);

// Returns the element that an `href` attribute names, or NULL.
const SvgElement *svg_document_follow(const SvgDocument *document, const SvgElement *element);

// The text's `at` is NULL if the attribute is absent.
TextSpan svg_attribute(const SvgElement *element, const char *name);

// Returns an attribute in user units, or `otherwise` if it is absent or is not a length.
double svg_length(const SvgElement *element, const char *name, LengthBasis basis, LengthAxis axis,
                  double otherwise);

// Whether the attributes that a `switch` tests allow the element to be drawn.
bool svg_meets_conditions(const SvgElement *element);

// Puts the element's line in front of the problem's cause, and returns false.
bool svg_blame(const SvgElement *element, Problem *problem);
