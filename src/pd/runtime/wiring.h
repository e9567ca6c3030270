// Tells whether an outlet has a wire, so that an object can skip work that nothing would receive.
#pragma once

#include <m_pd.h>
#include <stdbool.h>

// Outlets count from 0. One that the box does not have is not wired.
bool outlet_is_wired(t_object *box, int index);
