// Brings the bodies that the patch sends into a world, which must exist. Each is first offered to
// the world's editors, which keep the changes made on site in force. Events wait for the caller to
// flush them.
#pragma once

#include "pd/scene/scene.h"
#include "pd/world/named_world.h"

bool named_world_take_shape(NamedWorld *named, Shape shape, Problem *problem);
void named_world_take_removal(NamedWorld *named, BodyKey selector);

// Replaces the scene's groups. The body of a shape object with -to keeps that object's geometry.
bool named_world_take_scene(NamedWorld *named, Scene *scene, Problem *problem);

// The body need not exist.
BodyOrigin named_world_origin(const NamedWorld *named, BodyKey key);
