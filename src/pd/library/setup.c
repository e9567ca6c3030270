// The library's one exported function, which Pd calls on loading it.
#include "pd/runtime/object.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

#define CLASS(spec) extern const ClassSpec spec;
#include "pd/library/classes.def"
#undef CLASS

EXPORTED void collide_setup(void);

void collide_setup(void) {
    // Pd calls this again for each other spelling of the library's path.
    if (!object_setup()) {
        return;
    }
#define CLASS(spec) object_register(&(spec));
#include "pd/library/classes.def" // NOLINT(readability-duplicate-include)
#undef CLASS
    logpost(NULL, PD_DEBUG, "collide %s", COLLIDE_VERSION);
}
