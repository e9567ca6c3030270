// Looks at the wires of a box through Pd's traversal functions.
#include "pd/runtime/wiring.h"

#include <m_imp.h>

bool outlet_is_wired(t_object *box, int index) {
    t_outlet *outlet = NULL;
    return obj_starttraverseoutlet(box, &outlet, index) != NULL;
}
