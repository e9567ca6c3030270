// Stress scenes of 200 bodies, which show whether any step breaks the limit on its time.
#pragma once

// Prints the worst step of each world, with the best of so many plays, and counts the scenes in
// which it is over `limit` milliseconds.
void time_stress_scenes(int plays, double limit);
