// The library's one exported function, which Pd calls on loading it.
#include "pd/library/classes.h"
#include "pd/runtime/object.h"

#define COLLIDE_VERSION "0.1.0"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

static void (*const class_setups[])(void) = {
    obb_setup,           circle_setup,         ellipse_setup,    poly_setup,
    line_setup,          composites_setup,     torus_wrap_setup, collide_object_setup,
    collide_tilde_setup, world_object_setup,   watch_setup,      query_setup,
    drag_setup,          outline_object_setup, view_setup,       gem_feed_setup,
};

EXPORTED void collide_setup(void);

void collide_setup(void) {
    // Pd calls this again for each other spelling of the library's path.
    if (!object_support_setup()) {
        return;
    }
    for (size_t index = 0; index < COUNT_OF(class_setups); index++) {
        class_setups[index]();
    }
    logpost(NULL, PD_DEBUG, "collide %s", COLLIDE_VERSION);
}
