// Builds the element tree from expat's callbacks. Namespace processing is off, because files that
// were edited by hand use prefixes that they never declare. With no handler for external entities,
// expat reads nothing but the bytes that it is given.
#include "core/svg/document.h"

#include "core/base/sort.h"
#include "core/svg/limits.h"

// expat declares its limits on entities only when this is defined.
#define XML_DTD 1
#include <expat.h>
#include <string.h>

#define SVG_NAMESPACE "http://www.w3.org/2000/svg"
#define GZIP_SIGNATURE "\x1F\x8B"

// A slice of this many bytes stays in the cache while expat passes over it several times.
enum { SLICE_BYTES = 256 * 1024, SLICE_GROWTH = 8 };

typedef struct {
    SvgDocument *document;
    XML_Parser parser;
    SvgElement *open;    // the innermost element that has not ended
    SvgElement *closed;  // its last child so far
    TextSpan svg_prefix; // the prefix that was last declared to mean SVG
    int depth;
    size_t attribute_bytes;
    bool has_failed;
    Problem *problem;
} TreeBuilder;

static const struct {
    const char *name;
    SvgTag tag;
} tags[] = {
    {"path", TAG_PATH},
    {"g", TAG_GROUP},
    {"a", TAG_GROUP},
    {"rect", TAG_RECT},
    {"circle", TAG_CIRCLE},
    {"ellipse", TAG_ELLIPSE},
    {"line", TAG_LINE},
    {"polyline", TAG_POLYLINE},
    {"polygon", TAG_POLYGON},
    {"use", TAG_USE},
    {"svg", TAG_SVG},
    {"symbol", TAG_SYMBOL},
    {"switch", TAG_SWITCH},
    {"style", TAG_STYLE},
    {"clipPath", TAG_CLIP_PATH},
    {"mask", TAG_MASK},
    {"linearGradient", TAG_GRADIENT},
    {"radialGradient", TAG_GRADIENT},
    {"meshgradient", TAG_MESH},
    {"meshGradient", TAG_MESH},
    {"stop", TAG_STOP},
    {"pattern", TAG_PATTERN},
    {"hatch", TAG_PATTERN},
    {"solidcolor", TAG_PATTERN},
    {"solidColor", TAG_PATTERN},
    {"text", TAG_TEXT},
    {"flowRoot", TAG_TEXT},
    {"foreignObject", TAG_FOREIGN_OBJECT},
    {"image", TAG_IMAGE},
};

TextSpan svg_attribute(const SvgElement *element, const char *name) {
    for (size_t index = 0; index < element->attribute_count; index++) {
        if (text_equals(element->attributes[index].name, name)) {
            return element->attributes[index].value;
        }
    }
    return (TextSpan){0};
}

double svg_length(const SvgElement *element, const char *name, LengthBasis basis, LengthAxis axis,
                  double otherwise) {
    double length = otherwise;
    text_to_length(svg_attribute(element, name), basis, axis, &length);
    return length;
}

// No extension is supported. The language is always English, so that every machine reads alike.
// Figma marks the HTML with which it imitates an effect, and draws the shape itself as well.
bool svg_meets_conditions(const SvgElement *element) {
    if (svg_attribute(element, "requiredExtensions").at ||
        svg_attribute(element, "data-figma-skip-parse").at) {
        return false;
    }
    TextSpan languages = svg_attribute(element, "systemLanguage");
    bool is_met = !languages.at;
    while (!is_met && !text_is_empty(languages)) {
        TextSpan language = scan_until(&languages, ",");
        is_met = text_is_keyword(scan_until(&language, "-"), "en");
        scan_byte(&languages, ',');
    }
    return is_met;
}

static bool blame_line(unsigned long line, Problem *problem) {
    Problem cause = *problem;
    return FAIL(problem, "line %lu: %s", line, cause.text);
}

bool svg_blame(const SvgElement *element, Problem *problem) {
    return blame_line(element->line, problem);
}

// Takes the prefix and its colon from the front of a name, and returns the prefix.
static TextSpan take_prefix(TextSpan *name) {
    const char *colon = memchr(name->at, ':', text_length(*name));
    TextSpan prefix = {name->at, colon ? colon : name->at};
    name->at = colon ? colon + 1 : name->at;
    return prefix;
}

static void blank_comments(char *css, size_t length) {
    bool in_comment = false;
    for (size_t index = 0; index < length; index++) {
        bool is_mark = index + 1 < length && memcmp(css + index, in_comment ? "*/" : "/*", 2) == 0;
        if (is_mark) {
            css[index++] = ' ';
            in_comment = !in_comment;
        }
        if (is_mark || in_comment) {
            css[index] = ' ';
        }
    }
}

static TextSpan copy_text(char **storage, const char *string) {
    size_t length = strlen(string);
    TextSpan copy = {memcpy(*storage, string, length), *storage + length};
    *storage += length;
    return copy;
}

// Allocates the element, its attributes and their text as one block.
static SvgElement *element_create(const char *name, const char **attributes) {
    size_t count = 0;
    size_t size = strlen(name);
    for (; attributes[2 * count]; count++) {
        size += strlen(attributes[2 * count]) + strlen(attributes[2 * count + 1]);
    }
    SvgElement *element = malloc(sizeof *element + count * sizeof(SvgAttribute) + size);
    if (!element) {
        return NULL;
    }
    char *storage = (char *)(element->attributes + count);
    *element = (SvgElement){.size = size, .attribute_count = count};
    element->name = copy_text(&storage, name);
    for (size_t index = 0; index < count; index++) {
        SvgAttribute *attribute = &element->attributes[index];
        attribute->name = copy_text(&storage, attributes[2 * index]);
        char *value = storage;
        attribute->value = copy_text(&storage, attributes[2 * index + 1]);
        if (text_equals(attribute->name, "style")) {
            blank_comments(value, text_length(attribute->value));
        }
    }
    element->id = svg_attribute(element, "id");
    return element;
}

static void read_namespaces(TreeBuilder *builder, SvgElement *element) {
    element->is_foreign = element->parent && element->parent->is_foreign;
    for (size_t index = 0; index < element->attribute_count; index++) {
        SvgAttribute attribute = element->attributes[index];
        bool means_svg = text_equals(attribute.value, SVG_NAMESPACE);
        if (text_equals(attribute.name, "xmlns")) {
            element->is_foreign = !means_svg && element->parent && !text_is_empty(attribute.value);
        } else if (means_svg && text_equals(take_prefix(&attribute.name), "xmlns")) {
            builder->svg_prefix = attribute.name;
        }
    }
}

static void identify(TreeBuilder *builder, SvgElement *element) {
    read_namespaces(builder, element);
    TextSpan prefix = take_prefix(&element->name);
    bool is_svg = text_is_empty(prefix)
                      ? !element->is_foreign
                      : text_equals(prefix, "svg") || !text_compare(prefix, builder->svg_prefix);
    for (size_t index = 0; is_svg && index < COUNT_OF(tags); index++) {
        if (text_equals(element->name, tags[index].name)) {
            element->tag = tags[index].tag;
            return;
        }
    }
}

static void link_element(TreeBuilder *builder, SvgElement *element) {
    element->parent = builder->open;
    element->previous = builder->closed;
    if (builder->closed) {
        builder->closed->next = element;
    } else if (builder->open) {
        builder->open->first_child = element;
    }
    builder->open = element;
    builder->closed = NULL;
}

static bool add_element(TreeBuilder *builder, const char *name, const char **attributes) {
    SvgDocument *document = builder->document;
    if (++builder->depth > SVG_LIMIT_NESTING) {
        return SVG_FAIL_NESTING(builder->problem);
    }
    if (document->elements.count == SVG_LIMIT_ELEMENTS) {
        return SVG_FAIL_ELEMENTS(builder->problem);
    }
    SvgElement *element = element_create(name, attributes);
    if (!element || !ARRAY_PUSH(&document->elements, element)) {
        free(element);
        return FAIL_MEMORY(builder->problem);
    }
    element->order = document->elements.count - 1;
    element->line = (unsigned long)XML_GetCurrentLineNumber(builder->parser);
    link_element(builder, element);
    identify(builder, element);
    // A DOCTYPE can give every element default attributes, which expat's own limit does not count.
    builder->attribute_bytes += element->size + element->attribute_count;
    if (builder->attribute_bytes > SVG_LIMIT_BYTES) {
        return FAIL(builder->problem, "its DOCTYPE makes it larger than the limit of %d MB",
                    SVG_LIMIT_MEGABYTES);
    }
    if (!element->parent && element->tag != TAG_SVG) {
        return FAIL(builder->problem, "not an SVG drawing: it starts with <%.40s>", name);
    }
    return !element->id.at || ARRAY_PUSH(&document->by_id, element) ||
           FAIL_MEMORY(builder->problem);
}

// expat may still call a handler after this, so each one checks `has_failed`.
static void stop(TreeBuilder *builder) {
    builder->has_failed = true;
    blame_line((unsigned long)XML_GetCurrentLineNumber(builder->parser), builder->problem);
    XML_StopParser(builder->parser, XML_FALSE);
}

static void XMLCALL on_start(void *context, const char *name, const char **attributes) {
    TreeBuilder *builder = context;
    if (!builder->has_failed && !add_element(builder, name, attributes)) {
        stop(builder);
    }
}

static void XMLCALL on_end(void *context, const char *name) {
    (void)name;
    TreeBuilder *builder = context;
    if (!builder->has_failed) {
        builder->closed = builder->open;
        builder->open = builder->open->parent;
        builder->depth--;
    }
}

static void XMLCALL on_text(void *context, const char *text, int length) {
    TreeBuilder *builder = context;
    if (builder->has_failed || builder->open->tag != TAG_STYLE || length == 0) {
        return;
    }
    SvgDocument *document = builder->document;
    if (!ARRAY_RESERVE(&document->style_sheets, document->style_sheets.count + (size_t)length)) {
        (void)FAIL_MEMORY(builder->problem);
        stop(builder);
        return;
    }
    memcpy(document->style_sheets.items + document->style_sheets.count, text, (size_t)length);
    document->style_sheets.count += (size_t)length;
}

// By default expat lets entities multiply a file by 100, which is too much for a large file.
static void limit_entities(XML_Parser parser, size_t length) {
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 4
    double factor = lesser(100, 1 + SVG_LIMIT_BYTES / ((double)length + 1));
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, (float)factor);
#else
    (void)parser;
    (void)length;
#endif
}

static bool describe_error(TreeBuilder *builder) {
    XML_Parser parser = builder->parser;
    enum XML_Error error = XML_GetErrorCode(parser);
    bool may_be_encoding = error == XML_ERROR_UNKNOWN_ENCODING ||
                           error == XML_ERROR_INVALID_TOKEN ||
                           error == XML_ERROR_INCORRECT_ENCODING;
    return !builder->has_failed &&
           FAIL(builder->problem, "line %lu: %s%s", (unsigned long)XML_GetCurrentLineNumber(parser),
                builder->document->size > 0 ? XML_ErrorString(error) : "the file is empty",
                may_be_encoding ? ": save it again as SVG, in UTF-8" : "");
}

// expat starts an unfinished tag again at each slice, so the slices grow until an element comes.
static bool run_parser(TreeBuilder *builder, SvgSource source) {
    XML_Parser parser = builder->parser;
    XML_SetUserData(parser, builder);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    limit_entities(parser, source.length);
    size_t left = source.length;
    for (size_t slice = SLICE_BYTES;;) {
        size_t wanted = slice < left ? slice : left;
        void *bytes = XML_GetBuffer(parser, (int)wanted + 1);
        if (!bytes) {
            return FAIL_MEMORY(builder->problem);
        }
        size_t count = source.read(source.context, bytes, wanted);
        if (left == source.length && count >= 2 && memcmp(bytes, GZIP_SIGNATURE, 2) == 0) {
            return FAIL(builder->problem,
                        "line 1: it is compressed: save it as SVG without compression");
        }
        left = count < wanted ? 0 : left - count;
        size_t element_count = builder->document->elements.count;
        if (XML_ParseBuffer(parser, (int)count, left == 0) != XML_STATUS_OK) {
            return describe_error(builder);
        }
        if (left == 0) {
            return true;
        }
        slice =
            builder->document->elements.count > element_count ? SLICE_BYTES : slice * SLICE_GROWTH;
    }
}

// Of several elements with one id, the first in the file is the one that is found.
static bool id_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    const SvgElement *first = *(const SvgElement *const *)a;
    const SvgElement *second = *(const SvgElement *const *)b;
    int order = text_compare(first->id, second->id);
    return order != 0 ? order < 0 : first->order < second->order;
}

bool svg_document_parse(SvgDocument *document, SvgSource source, Problem *problem) {
    if (source.length > SVG_LIMIT_BYTES) {
        return FAIL(problem, "larger than the limit of %d MB", SVG_LIMIT_MEGABYTES);
    }
    document->size = source.length;
    TreeBuilder builder = {document, XML_ParserCreate(NULL), .problem = problem};
    if (!builder.parser) {
        return FAIL_MEMORY(problem);
    }
    bool parsed = run_parser(&builder, source);
    XML_ParserFree(builder.parser);
    if (parsed) {
        blank_comments(document->style_sheets.items, document->style_sheets.count);
        sort_items(document->by_id.items, document->by_id.count, sizeof *document->by_id.items,
                   id_precedes, NULL);
    }
    return parsed;
}

void svg_document_free(SvgDocument *document) {
    for (size_t index = 0; index < document->elements.count; index++) {
        free(document->elements.items[index]);
    }
    ARRAY_FREE(&document->elements);
    ARRAY_FREE(&document->by_id);
    ARRAY_FREE(&document->style_sheets);
}

const SvgElement *svg_document_find_id(const SvgDocument *document, TextSpan id) {
    size_t low = 0;
    size_t high = document->by_id.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (text_compare(document->by_id.items[middle]->id, id) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const SvgElement *found = low < document->by_id.count ? document->by_id.items[low] : NULL;
    return found && text_compare(found->id, id) == 0 ? found : NULL;
}

const SvgElement *svg_document_find(const SvgDocument *document, TextSpan address) {
    return scan_byte(&address, '#') ? svg_document_find_id(document, address) : NULL;
}

TextSpan svg_address(const SvgElement *element) {
    TextSpan address = svg_attribute(element, "href");
    for (size_t index = 0; !address.at && index < element->attribute_count; index++) {
        SvgAttribute attribute = element->attributes[index];
        take_prefix(&attribute.name);
        if (text_equals(attribute.name, "href")) {
            address = attribute.value;
        }
    }
    return address;
}

const SvgElement *svg_document_follow(const SvgDocument *document, const SvgElement *element) {
    return svg_document_find(document, svg_address(element));
}
