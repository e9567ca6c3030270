// What [collide.query] and [collide.drag] share: a world, the groups to look in, and a way to ask
// which bodies a shape touches. A zeroed one is empty.
#pragma once

#include "pd/runtime/name_list.h"
#include "pd/runtime/object.h"
#include "pd/support/registry.h"

typedef struct {
    Object *object;
    WorldEntry *entry;
    NameList groups;
    Geometry *disc; // the last that probe_point used
    Hits hits;      // the latest answer
    bool said_no_world;
} Probe;

// The creation arguments: [WORLD [NAME...]].
bool probe_read_arguments(Probe *probe, Object *object, Reader *reader);

// Each fills `hits`, nearest first. Without a world there are none, and the console says why, once.
bool probe_shape(Probe *probe, Placed shape, Problem *problem);
bool probe_point(Probe *probe, Vector point, double radius, Problem *problem);
bool probe_ray(Probe *probe, Vector from, Vector to, Problem *problem);

void probe_free(Probe *probe);
