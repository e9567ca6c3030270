// Resolves file names against the patch's folder, and names the file in errors.
#include "pd/scene/file_name.h"

#include "core/base/text.h"

#include <stdio.h>
#include <string.h>

enum { SHOWN_BYTES = 60 };

bool read_file_name(Reader *reader, const t_canvas *patch, FileName *name) {
    t_symbol *symbol = NULL;
    if (!read_symbol(reader, "FILE", &symbol)) {
        return false;
    }
    name->as_given = symbol->s_name;
    if (name->as_given[0] == '\0') {
        return FAIL(reader->problem, "FILE is empty");
    }
    if (patch) {
        // Given a name that is too long, Pd writes one byte more than it is told there is room for.
        canvas_makefilename(patch, name->as_given, name->whole, MAXPDSTRING - 1);
    } else {
        (void)snprintf(name->whole, MAXPDSTRING, "%s", name->as_given);
    }
    return strlen(name->whole) < MAXPDSTRING - 2 || FAIL(reader->problem, "the path is too long");
}

// Of a long path only the end is shown, to leave room for the cause.
bool refuse_file(const FileName *name, const Problem *cause, Problem *problem) {
    const char *shown = name->as_given;
    while (strlen(shown) > SHOWN_BYTES || utf8_is_continuation(*shown)) {
        shown++;
    }
    return FAIL(problem, "%s%s: %s", shown == name->as_given ? "" : "...", shown, cause->text);
}
