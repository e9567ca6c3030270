#include "solid_figures.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

Vector polar(double radius, double turns) {
    return (Vector){radius * cos(2 * PI * turns), radius * sin(2 * PI * turns)};
}

Figure *new_figure(SolidScene *scene, const char *format, ...) {
    assert(scene->figure_count < MOST_FIGURES);
    Figure *figure = &scene->figures[scene->figure_count++];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(figure->text, sizeof figure->text, format, arguments);
    va_end(arguments);
    return figure;
}

Piece *add_piece(Figure *figure, Piece piece) {
    assert(figure->piece_count < MOST_PIECES);
    figure->pieces[figure->piece_count] = piece;
    return &figure->pieces[figure->piece_count++];
}

void add_point(Piece *piece, Vector point) {
    assert(piece->count < MOST_POINTS);
    piece->points[piece->count++] = point;
}

Piece rectangle(double left, double top, double right, double bottom) {
    return (Piece){4, .points = {{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
}

Figure *new_polygon(SolidScene *scene, Piece piece) {
    Figure *figure = new_figure(scene, "%s", "");
    figure->outline = piece;
    add_piece(figure, piece);
    return figure;
}

Figure *new_circle(SolidScene *scene, double radius) {
    Figure *figure = new_figure(scene, "circle %g", radius);
    add_piece(figure, (Piece){.count = 1, .radius = radius});
    return figure;
}

Figure *new_box(SolidScene *scene, double width, double height) {
    Figure *figure = new_figure(scene, "box %g %g", width, height);
    add_piece(figure, rectangle(-width / 2, -height / 2, width / 2, height / 2));
    return figure;
}

Figure *new_capsule(SolidScene *scene, double size) {
    double half = 0.6 * size;
    Figure *figure = new_figure(scene, "line 2 %g %g 0 %g 0", size - half, -half, half);
    add_piece(figure, (Piece){2, size - half, .points = {{-half, 0}, {half, 0}}});
    return figure;
}

// Box2D gets an octagon, since its polygons have no more corners than that.
Figure *new_ellipse(SolidScene *scene, double size, double half_height) {
    Figure *figure = new_figure(scene, "ellipse %g %g", 2 * size, 2 * half_height);
    Piece *piece = add_piece(figure, (Piece){0});
    for (int corner = 0; corner < 8; corner++) {
        Vector point = polar(1, corner / 8.0);
        add_point(piece, (Vector){size * point.x, half_height * point.y});
    }
    return figure;
}

Figure *new_ring(SolidScene *scene, double size) {
    double hole = size * 2 / 3;
    Figure *figure = new_figure(scene, "cut 2 circle %g circle %g", size, hole);
    for (int side = 0; side < 8; side++) {
        double from = side / 8.0;
        double to = (side + 1) / 8.0;
        add_piece(figure, (Piece){4, .points = {polar(hole, from), polar(size, from),
                                                polar(size, to), polar(hole, to)}});
    }
    return figure;
}

Figure *new_star(SolidScene *scene, double size) {
    Figure *figure = new_figure(scene, "poly 10");
    char *end = figure->text + sizeof "poly 10" - 1;
    for (int arm = 0; arm < 5; arm++) {
        Vector notch = polar(0.45 * size, (arm - 0.5) / 5);
        Vector tip = polar(size, arm / 5.0);
        end += sprintf(end, " %.4f %.4f %.4f %.4f", notch.x, notch.y, tip.x, tip.y);
        Vector next_notch = polar(0.45 * size, (arm + 0.5) / 5);
        add_piece(figure, (Piece){4, .points = {{0, 0}, notch, tip, next_notch}});
    }
    return figure;
}

Figure *new_letter(SolidScene *scene, double size, int arms) {
    double unit = size / 3;
    Figure *figure = new_figure(scene, "or %d", arms + 1);
    add_piece(figure, rectangle(-1.6 * unit, -2.5 * unit, -0.6 * unit, 2.5 * unit));
    const double tops[] = {1.5, -2.5, -0.5};
    assert(arms <= 3);
    for (int arm = 0; arm < arms; arm++) {
        double top = tops[arm] * unit;
        add_piece(figure, rectangle(-0.6 * unit, top, 1.6 * unit, top + unit));
    }
    char *end = figure->text + sizeof "or 2" - 1;
    for (int index = 0; index <= arms; index++) {
        Bounds bar = {figure->pieces[index].points[0], figure->pieces[index].points[2]};
        bar.low.x = -1.6 * unit; // The arms overlap the stem, so that rounding leaves no crack.
        end += sprintf(end, " map 1 0 0 1 %g %g box %g %g", bounds_center(bar).x,
                       bounds_center(bar).y, bounds_extent(bar).x, bounds_extent(bar).y);
    }
    return figure;
}
