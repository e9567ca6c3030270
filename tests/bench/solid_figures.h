// The shapes of the benchmark's solid bodies. Each new figure is added to the scene's list.
#pragma once

#include "solid_scene.h"

Vector polar(double radius, double turns);
Piece rectangle(double left, double top, double right, double bottom);
void add_point(Piece *piece, Vector point);
Piece *add_piece(Figure *figure, Piece piece);

// A figure with this text, and no pieces yet.
Figure *new_figure(SolidScene *scene, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

Figure *new_polygon(SolidScene *scene, Piece piece);
Figure *new_circle(SolidScene *scene, double radius);
Figure *new_box(SolidScene *scene, double width, double height);

// These reach `size` from their centres.
Figure *new_capsule(SolidScene *scene, double size);
Figure *new_ellipse(SolidScene *scene, double size, double half_height);
Figure *new_ring(SolidScene *scene, double size);
Figure *new_star(SolidScene *scene, double size);

// An L has one arm, a C has two, and an E has three.
Figure *new_letter(SolidScene *scene, double size, int arms);
