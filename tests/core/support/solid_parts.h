// Messages and geometries that several tests of solid bodies share.
#pragma once

#define RULES "gravity 0 500; bounce ball * 0.5; friction ball * 0.6 0.1;"

// The top of the floor is at y = 0, and both containers are 300 wide and high inside.
#define FLOOR "shape wall 0 0 10 0 box 3000 20;"
#define CAGE "shape wall 0 0 0 0 cut 2 box 320 320 box 300 300;"
#define STRING_BOX "shape wall 0 0 0 0 line 5 0 -150 -150 150 -150 150 150 -150 150 -150 -150;"

#define RING "cut 2 circle 12 circle 8"
#define STAR "poly 10 0 -12 3 -4 11 -4 5 2 7 10 0 5 -7 10 -5 2 -11 -4 -3 -4"

// There is one bead of every kind of geometry.
// Each fits in a circle of radius 12 round its position.
static const char *const beads[] = {"circle 6",
                                    "circle 1",
                                    "box 16 8",
                                    "box 9 9",
                                    "box 20 1",
                                    "line 2 2 -9 0 9 4",
                                    "line 2 0 -9 0 9 0",
                                    "line 3 1 -8 -6 0 5 8 -6",
                                    "ellipse 20 10",
                                    "cut 2 circle 10 circle 7",
                                    "poly 3 -8 -5 9 0 -2 8",
                                    "poly 4 -8 -8 0 -3 8 -8 0 9",
                                    "map 1 0 0 1 6 0 circle 5",
                                    "or 2 map 1 0 0 1 -7 0 circle 3 map 1 0 0 1 7 0 box 5 5"};
