// Gives each saved body back to the shape object with -to that it was saved from. A default id
// depends on the order in which boxes were made, so a file also tells such an object by the text of
// its box and by the place of that box in the patch.
#pragma once

#include "pd/scene/scene.h"
#include "pd/world/body_link.h"

// The result is zero unless a shape object with a default id has this body.
BoxIdentity saved_objects_identify(const NamedWorld *named, BodyKey key);

// Gives the scene's bodies the present ids and geometries of their objects. A body that is in the
// way gets a free id, which with `avoids_world` is also free in the world. Returns false when
// memory runs out.
bool saved_objects_match(const NamedWorld *named, Scene *scene, bool avoids_world);

// Once the world has the matched scene, keeps the bodies that found no object for those that are
// made later.
void saved_objects_await(NamedWorld *named, const Scene *scene);

// A box has no text or place while it is being made, so an object that was made later calls this
// before it first asks for its pose.
void saved_objects_claim(BodyLink *link);
