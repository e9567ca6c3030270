// Finds a Pd instance's state by binding it to a symbol, since each instance has its own symbols.
#include "pd/runtime/instance.h"

#include <assert.h>

static t_class *instance_class;

void instance_setup(void) {
    instance_class =
        class_new(gensym("collide instance"), NULL, NULL, sizeof(Instance), CLASS_PD, A_NULL);
}

Instance *instance_acquire(void) {
    t_symbol *address = gensym("#collide instance");
    Instance *instance = (Instance *)pd_findbyclass(address, instance_class);
    if (!instance) {
        instance = (Instance *)pd_new(instance_class);
        if (!instance) {
            return NULL;
        }
        pd_bind(&instance->pd, address);
    }
    instance->user_count++;
    return instance;
}

void instance_release(Instance *instance) {
    assert(instance->user_count > 0);
    if (--instance->user_count == 0) {
        geometry_cache_free(&instance->geometries);
        draft_queue_free(&instance->drafts);
        ARRAY_FREE(&instance->tokens);
    }
}
