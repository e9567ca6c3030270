// The library's one exported function, which Pd calls on loading it. It registers the classes, and
// puts the library's folder on the search path.
#include "pd/runtime/object.h"

#include <s_stuff.h>
#include <stdio.h>

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

#define CLASS(spec) extern const ClassSpec spec;
#include "pd/library/classes.def"
#undef CLASS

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

// Lets Pd find the library's abstractions, with the message that deken uses. [declare -path
// collide] cannot do this for a folder that was given with `pd -path`. The folder is searched after
// those of the patch and of the preferences, and is never saved.
static void extend_search_path(const char *folder) {
    (void)snprintf(library_folder, sizeof library_folder, "%s", folder);
    add_folder_to_instance(NULL, NULL, NULL);
    sys_register_loader(add_folder_to_instance);
}

EXPORTED void collide_setup(void);

void collide_setup(void) {
    // Pd calls this again for each other spelling of the library's path.
    if (!object_setup()) {
        return;
    }
#define CLASS(spec) object_register(&(spec));
#include "pd/library/classes.def" // NOLINT(readability-duplicate-include)
#undef CLASS
    extend_search_path(class_gethelpdir(class_registry_find("collide")->class));
    logpost(NULL, PD_DEBUG, "collide %s", COLLIDE_VERSION);
}
