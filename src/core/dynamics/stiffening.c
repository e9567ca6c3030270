// Chooses into how many parts each substep is divided. Contacts yield in proportion to the weight
// on them and to the square of the substep, so a strong gravity or a deep heap needs more parts.
#include "core/dynamics/simulation.h"

// A heap of more layers than this counts as deep.
#define USUAL_LAYERS 14.83

// A heap that softened whenever it sprang up, and stiffened when it sank, would bounce for ever. So
// a stiffening outlasts its load by this many seconds.
#define HOLD_SECONDS 4.0

enum { SMALL_WORLD = 64, STIFFENED_BODIES = 8000 };

// The crowd is taken to be one square heap, unless it is too narrow for that, as in a tube. Its
// layers then count for more, since their overlaps all add up along one line.
static double layers_of(CrowdLoad load) {
    if (load.count == 0) {
        return 0;
    }
    double count = (double)load.count;
    double columns = 1 + (load.extent[1] - load.extent[0]) / (2 * load.scales / count);
    double narrowness = greater(sqrt(count) / columns, 1);
    return sqrt(count) * narrowness * sqrt(narrowness);
}

static int parts_for(CrowdLoad load) {
    double weights = (double)load.weights * greater(layers_of(load) / USUAL_LAYERS, 1);
    int parts = 1;
    while (parts < MOST_STIFFENING &&
           weights > (double)(load.count * USUAL_WEIGHT * parts * parts)) {
        parts++;
    }
    return parts;
}

int stiffening_choose(const Simulation *simulation) {
    double wanted = greater(parts_for(simulation->load), simulation->held_stiffening);
    double affordable = STIFFENED_BODIES / greater((double)simulation->load.count, 1);
    // A small world can afford shorter substeps at any load.
    return (int)greater(lesser(wanted, affordable),
                        simulation->dynamic_count <= SMALL_WORLD ? 2 : 1);
}

void stiffening_commit(Simulation *simulation) {
    int parts = parts_for(simulation->load);
    simulation->held_seconds -= simulation->step.seconds;
    if (parts >= simulation->held_stiffening || simulation->held_seconds < 0) {
        simulation->held_stiffening = parts;
        simulation->held_seconds = HOLD_SECONDS;
    }
}
