#pragma once

#include "core/base/random.h"
