// Adds a folder to Pd's search path, with the message that deken uses.
#include "pd/runtime/search_path.h"

#include "pd/runtime/instance.h"

#include <s_stuff.h>
#include <stdio.h>

enum { UNTIL_PD_QUITS = -1 };

static char library_folder[MAXPDSTRING];

// Pd expects the spelling of its dialogs: a plus sign in front, and every other one doubled.
static t_symbol *dialog_spelling(const char *text) {
    char spelling[2 * MAXPDSTRING] = "+";
    size_t length = 1;
    for (; *text && length + 2 < sizeof spelling; text++) {
        if (*text == '+') {
            spelling[length++] = '+';
        }
        spelling[length++] = *text;
    }
    return gensym(spelling);
}

// Each instance of libpd has a search path of its own, but only the first calls collide_setup.
// Loaders are shared, and Pd asks them for an unknown box before it looks along that path.
static int add_folder_to_instance(t_canvas *patch, const char *name, const char *path) {
    (void)patch, (void)name, (void)path;
    Instance *instance = instance_acquire();
    t_pd *pd = gensym("pd")->s_thing;
    if (instance && pd && !instance->has_search_path) {
        instance->has_search_path = true;
        pd_vmess(pd, gensym("add-to-path"), "si", dialog_spelling(library_folder), UNTIL_PD_QUITS);
    }
    if (instance) {
        instance_release(instance);
    }
    return 0;
}

void search_path_extend(const char *folder) {
    (void)snprintf(library_folder, sizeof library_folder, "%s", folder);
    add_folder_to_instance(NULL, NULL, NULL);
    sys_register_loader(add_folder_to_instance);
}
