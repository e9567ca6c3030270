// The names that designers give to elements and layers, as each editor stores them.
#pragma once

#include "core/svg/document.h"

enum { SVG_NAME_BYTES = 200 };

// Valid UTF-8 with no spaces or control characters. A longer name is cut short.
typedef struct {
    char text[SVG_NAME_BYTES + 1];
} SvgName;

// Returns false if the element has no name, or only one that its editor made up.
bool svg_name_of(const SvgDocument *document, const SvgElement *element, SvgName *name);

// Whether a group has a name such as `pad 3`, and is not known to be a layer.
bool svg_name_may_be_object(const SvgElement *group, SvgName name);

// Turns `pad-3` or `pad_3` into `pad` and 3. Returns false, changing nothing, for any other name.
bool svg_name_split(SvgName *name, int32_t *number);

// Tests a name that a user typed against the whole name, and against the part before its number.
bool svg_name_matches(SvgName name, const char *typed);
