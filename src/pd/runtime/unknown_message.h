// The error for a message that a class does not take.
#pragma once

#include "pd/runtime/object.h"

// Always fails. The cause names the classes that take the message, or the nearest known message.
bool refuse_unknown_message(const ClassSpec *spec, const char *name, Problem *problem);
