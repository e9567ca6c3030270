// The Rayleigh-Ritz method for a Kirchhoff plate. A mode is sought as a polynomial, so every entry
// of the mass and stiffness matrices is a moment of the outline. The Gram-Schmidt process makes the
// monomials orthonormal over the plate, which leaves an ordinary symmetric eigenproblem.
#include "core/sound/plate.h"

#include <assert.h>

#define POISSON_RATIO 0.3

// A thinner bar has the same lowest modes, and its stiffness across would drown them in rounding.
#define GREATEST_ASPECT 64.0

// On a thin ring some polynomials are nearly zero. Those with less than this share of the mass of
// their terms are left out, since rounding would decide their shape.
#define LEAST_MASS 1e-11

// Slower modes are the separate pieces of a shape, each moving as a rigid body.
#define SLOWEST_MODE 1.0

// Modes whose frequencies differ by less than this share are one partial.
#define SAME_FREQUENCY 0.002

// A plate that is not round to this share has principal axes.
#define ROUNDNESS 1e-5

// The polynomials 1, x and y move the plate without bending it.
enum { RIGID_MODES = 3 };

_Static_assert((int)PLATE_TERMS == (int)EIGEN_ROWS, "a row has one number for each monomial");

static PlateFrame frame_of_rectangle(Vector center, Vector axis, Vector half) {
    half.y = greater(half.y, 1e-6 * half.x);
    Affine map = {axis.x / half.x, -axis.y / half.y, axis.y / half.x, axis.x / half.y, {0, 0}};
    map.offset = vector_negate(affine_apply(map, center));
    return (PlateFrame){map, 2 * half.x, half.x / half.y};
}

PlateFrame plate_frame_of_bounds(Bounds bounds) {
    Vector half = bounds_half(bounds);
    return half.x >= half.y ? frame_of_rectangle(bounds_center(bounds), (Vector){1, 0}, half)
                            : frame_of_rectangle(bounds_center(bounds), (Vector){0, 1},
                                                 (Vector){half.y, half.x});
}

bool plate_frame_of_moments(const Moments *moments, PlateFrame *frame) {
    const double *values = moments->values;
    double area = values[0];
    if (!(area > 1e-9)) {
        return false;
    }
    Vector center = {values[1] / area, values[2] / area};
    double xx = values[3] / area - center.x * center.x;
    double xy = values[4] / area - center.x * center.y;
    double yy = values[5] / area - center.y * center.y;
    double mean = (xx + yy) / 2;
    if (!(mean > 1e-12)) {
        return false;
    }
    // This vector's angle is twice that of the major axis.
    Vector doubled = {(xx - yy) / 2, xy};
    double spread = vector_length(doubled);
    Vector axis = {1, 0};
    if (spread > ROUNDNESS * mean) {
        axis = doubled.x >= 0 ? (Vector){spread + doubled.x, xy} : (Vector){xy, spread - doubled.x};
    }
    Vector half = {sqrt(3 * (mean + spread)), sqrt(3 * greater(mean - spread, 0))};
    *frame = frame_of_rectangle(center, vector_unit(axis, axis), half);
    frame->to_unit = affine_compose(frame->to_unit, moments->frame);
    frame->length /= moments->frame.a;
    return true;
}

void plate_analysis_start(PlateAnalysis *analysis, double aspect) {
    analysis->aspect = lesser(aspect, GREATEST_ASPECT);
    analysis->basis_count = analysis->rows_filled = analysis->terms_tried = 0;
    eigensolver_clear(&analysis->solver);
}

// The mean of x^p y^q over the plate. A negative power has a factor of 0 in front of it.
static double mean_of(const Moments *moments, int p, int q) {
    return p < 0 || q < 0 ? 0 : moments->values[monomial_index(p, q)] / moments->values[0];
}

// The bending energy that couples x^p y^q with x^r y^s.
static double bending(const Moments *moments, double aspect, int p, int q, int r, int s) {
    double square = aspect * aspect;
    int along = p * (p - 1) * r * (r - 1);
    int across = q * (q - 1) * s * (s - 1);
    double mixed = POISSON_RATIO * (p * (p - 1) * s * (s - 1) + q * (q - 1) * r * (r - 1)) +
                   2 * (1 - POISSON_RATIO) * p * q * r * s;
    return along * mean_of(moments, p + r - 4, q + s) +
           square * mixed * mean_of(moments, p + r - 2, q + s - 2) +
           square * square * across * mean_of(moments, p + r, q + s - 4);
}

static void fill_row(PlateAnalysis *analysis, const Moments *moments, int row) {
    int degree = 0;
    while (MONOMIAL_COUNT(degree) <= row) {
        degree++;
    }
    int q = row - monomial_index(degree, 0);
    int p = degree - q;
    for (int r = 0; r <= PLATE_DEGREE; r++) {
        for (int s = 0; r + s <= PLATE_DEGREE; s++) {
            int column = monomial_index(r, s);
            analysis->mass[row][column] = mean_of(moments, p + r, q + s);
            analysis->stiffness[row][column] = bending(moments, analysis->aspect, p, q, r, s);
        }
    }
}

// Adds the symmetric matrix times the polynomial to `product`.
static void add_product(EigenRow product, const EigenRow *matrix, const EigenRow polynomial) {
    for (int term = 0; term < PLATE_TERMS; term++) {
        if (polynomial[term] != 0) {
            row_add_scaled(product, matrix[term], polynomial[term]);
        }
    }
}

// Gives the eigenproblem a row and a column for the newest polynomial of the basis.
static void extend_eigenproblem(PlateAnalysis *analysis, const EigenRow polynomial) {
    Eigensolver *solver = &analysis->solver;
    int last = solver->size++;
    memcpy(solver->vectors[last], polynomial, sizeof(EigenRow));
    EigenRow forces = {0};
    add_product(forces, analysis->stiffness, polynomial);
    for (int row = 0; row <= last; row++) {
        solver->matrix[row][last] = row_dot(solver->vectors[row], forces);
        solver->matrix[last][row] = solver->matrix[row][last];
    }
}

static void try_term(PlateAnalysis *analysis, int term) {
    EigenRow polynomial = {0};
    polynomial[term] = 1;
    // The second pass removes what rounding left in the first.
    for (int pass = 0; pass < 2; pass++) {
        for (int index = 0; index < analysis->basis_count; index++) {
            row_add_scaled(polynomial, analysis->basis[index],
                           -row_dot(analysis->mass_basis[index], polynomial));
        }
    }
    EigenRow weighted = {0};
    add_product(weighted, analysis->mass, polynomial);
    double mass = row_dot(weighted, polynomial);
    double mass_of_terms = 0;
    for (int index = 0; index <= term; index++) {
        mass_of_terms += polynomial[index] * polynomial[index] * analysis->mass[index][index];
    }
    if (!(mass > LEAST_MASS * mass_of_terms && mass_of_terms > 0)) {
        return;
    }
    int added = analysis->basis_count++;
    double scale = 1 / sqrt(mass);
    for (int index = 0; index < PLATE_TERMS; index++) {
        analysis->basis[added][index] = polynomial[index] * scale;
        analysis->mass_basis[added][index] = weighted[index] * scale;
    }
    if (term >= RIGID_MODES) {
        extend_eigenproblem(analysis, analysis->basis[added]);
    }
}

bool plate_analysis_advance(PlateAnalysis *analysis, const Moments *moments) {
    assert(moments->degree == HIGHEST_MOMENT);
    if (analysis->rows_filled < PLATE_TERMS) {
        fill_row(analysis, moments, analysis->rows_filled++);
        return false;
    }
    if (analysis->terms_tried < PLATE_TERMS) {
        try_term(analysis, analysis->terms_tried++);
        return false;
    }
    return eigensolver_advance(&analysis->solver);
}

// The frame is two units long, and an eigenvalue is the square of a frequency.
static double frequency_of(const Eigensolver *solver, int index) {
    return 4 * sqrt(greater(solver->values[index], 0));
}

// Returns the slowest mode that has not been taken, or -1.
static int slowest_mode(const Eigensolver *solver, const bool *is_taken) {
    int slowest = -1;
    for (int index = 0; index < solver->size; index++) {
        if (!is_taken[index] && (slowest < 0 || solver->values[index] < solver->values[slowest]) &&
            frequency_of(solver, index) > SLOWEST_MODE) {
            slowest = index;
        }
    }
    return slowest;
}

bool plate_analysis_collect(const PlateAnalysis *analysis, PlateModes *modes) {
    const Eigensolver *solver = &analysis->solver;
    memset(modes, 0, sizeof *modes);
    bool is_taken[EIGEN_ROWS] = {false};
    int partial = -1;
    double partial_frequency = 0;
    for (int mode = 0; mode < PLATE_MODES; mode++) {
        int index = slowest_mode(solver, is_taken);
        if (index < 0) {
            break;
        }
        is_taken[index] = true;
        double frequency = frequency_of(solver, index);
        if (frequency > partial_frequency * (1 + SAME_FREQUENCY)) {
            if (++partial == PARTIALS) {
                break;
            }
            partial_frequency = frequency;
            modes->lowest = partial == 0 ? frequency : modes->lowest;
            modes->ratios.values[partial] = (float)(frequency / modes->lowest);
        }
        modes->partial_of[mode] = (uint8_t)partial;
        for (int term = 0; term < PLATE_TERMS; term++) {
            // Symmetry leaves many coefficients that are only rounding, and could be denormal.
            double coefficient = solver->vectors[index][term];
            modes->coefficients[term][mode / LANES][mode % LANES] =
                fabs(coefficient) > 1e-7 ? (float)clamp(coefficient, -1e9, 1e9) : 0;
        }
    }
    return partial >= 0;
}

// Keeps the powers of a coordinate from overflowing, and from becoming denormal.
static void write_powers(double coordinate, float powers[PLATE_DEGREE + 1]) {
    coordinate = clamp(coordinate, -8, 8);
    double power = 1;
    for (int exponent = 0; exponent <= PLATE_DEGREE; exponent++) {
        powers[exponent] = fabs(power) > 1e-9 ? (float)power : 0;
        power *= coordinate;
    }
}

Partials plate_amplitudes(const PlateModes *modes, Vector point) {
    float xs[PLATE_DEGREE + 1];
    float ys[PLATE_DEGREE + 1];
    write_powers(point.x, xs);
    write_powers(point.y, ys);
    Floats sums[MODE_VECTORS] = {{0}};
    for (int degree = 0, term = 0; degree <= PLATE_DEGREE; degree++) {
        for (int q = 0; q <= degree; q++, term++) {
            float monomial = xs[degree - q] * ys[q];
            for (int vector = 0; vector < MODE_VECTORS; vector++) {
                sums[vector] += modes->coefficients[term][vector] * monomial;
            }
        }
    }
    Partials squares = {0};
    for (int vector = 0; vector < MODE_VECTORS; vector++) {
        // No mode is this large on the plate, but a polynomial soon is beside it.
        Floats size = lanes_at_most(lanes_absolute(sums[vector]), 5);
        size = lanes_keep(size > 1e-6F, size);
        for (int lane = 0; lane < LANES; lane++) {
            squares.values[modes->partial_of[vector * LANES + lane]] += size[lane] * size[lane];
        }
    }
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        squares.vectors[vector] = lanes_root(squares.vectors[vector]);
    }
    return squares;
}
