// Householder's reduction to a tridiagonal matrix, and then the QL algorithm with implicit
// Wilkinson shifts. Each call makes one reflection or one iteration.
#include "core/sound/eigensolver.h"

#include "core/base/simd.h"
#include "core/base/vector.h"

// An eigenvalue takes two or three iterations. The limit only bounds the work.
enum { MOST_ITERATIONS = 30 };

double row_dot(const EigenRow a, const EigenRow b) {
    // Three sums keep the additions from waiting for each other.
    _Static_assert(EIGEN_ROWS % 6 == 0, "a row is a whole number of rounds");
    Doubles sums[3] = {{0}};
    for (int index = 0; index < EIGEN_ROWS; index += 6) {
        for (int part = 0; part < 3; part++) {
            sums[part] += doubles_load(&a[index + 2 * part]) * doubles_load(&b[index + 2 * part]);
        }
    }
    Doubles sum = sums[0] + sums[1] + sums[2];
    return sum[0] + sum[1];
}

void row_add_scaled(EigenRow row, const EigenRow other, double factor) {
    for (int index = 0; index < EIGEN_ROWS; index += 2) {
        doubles_store(&row[index],
                      doubles_load(&row[index]) + doubles_load(&other[index]) * factor);
    }
}

static void rotate_rows(EigenRow a, EigenRow b, Rotation turn) {
    for (int index = 0; index < EIGEN_ROWS; index += 2) {
        Doubles first = doubles_load(&a[index]);
        Doubles second = doubles_load(&b[index]);
        doubles_store(&a[index], first * turn.cosine - second * turn.sine);
        doubles_store(&b[index], first * turn.sine + second * turn.cosine);
    }
}

void eigensolver_clear(Eigensolver *solver) {
    memset(solver, 0, sizeof *solver);
}

// Applies I - n n^T to both sides of the rows from `first` on, where n.n is 2.
static void reflect(Eigensolver *solver, int first, const EigenRow normal) {
    EigenRow image = {0};
    EigenRow mixed = {0};
    for (int row = first; row < solver->size; row++) {
        image[row] = row_dot(solver->matrix[row], normal);
        row_add_scaled(mixed, solver->vectors[row], normal[row]);
    }
    row_add_scaled(image, normal, -row_dot(image, normal) / 2);
    for (int row = first; row < solver->size; row++) {
        row_add_scaled(solver->matrix[row], image, -normal[row]);
        row_add_scaled(solver->matrix[row], normal, -image[row]);
        row_add_scaled(solver->vectors[row], mixed, -normal[row]);
    }
}

static void reduce_row(Eigensolver *solver, int row) {
    EigenRow tail = {0};
    for (int column = row + 1; column < solver->size; column++) {
        tail[column] = solver->matrix[row][column];
    }
    solver->values[row] = solver->matrix[row][row];
    double length = sqrt(row_dot(tail, tail));
    if (length > 0) {
        solver->off_diagonal[row] = -copysign(length, tail[row + 1]);
        tail[row + 1] -= solver->off_diagonal[row];
        EigenRow normal = {0};
        row_add_scaled(normal, tail, 1 / sqrt(length * fabs(tail[row + 1])));
        reflect(solver, row + 1, normal);
    }
}

// Returns the last row that is still coupled to `first`.
static int end_of_block(const Eigensolver *solver, int first) {
    int last = first;
    while (last + 1 < solver->size &&
           fabs(solver->off_diagonal[last]) >
               DBL_EPSILON * (fabs(solver->values[last]) + fabs(solver->values[last + 1]))) {
        last++;
    }
    return last;
}

// Returns the eigenvalue of the leading two rows that is nearer to the first.
static double wilkinson_shift(const Eigensolver *solver, int first) {
    double coupling = solver->off_diagonal[first];
    double half = (solver->values[first + 1] - solver->values[first]) / 2;
    double root = copysign(vector_length((Vector){half, coupling}), half);
    return solver->values[first] - coupling * coupling / (half + root);
}

// Chases the bulge from the last row of the block up to the first, with Givens rotations.
static void iterate(Eigensolver *solver, int first, int last) {
    double *values = solver->values;
    double *couplings = solver->off_diagonal;
    Vector target = {values[last] - wilkinson_shift(solver, first), couplings[last - 1]};
    for (int row = last - 1; row >= first; row--) {
        Vector unit = vector_unit(target, (Vector){1, 0});
        Rotation turn = {unit.x, unit.y};
        couplings[row + 1] = row + 1 < last ? vector_dot(target, unit) : 0;
        double mixing =
            (values[row] - values[row + 1]) * turn.sine + 2 * turn.cosine * couplings[row];
        values[row] -= turn.sine * mixing;
        values[row + 1] += turn.sine * mixing;
        couplings[row] = turn.cosine * mixing - couplings[row];
        if (row > first) {
            target = (Vector){couplings[row], turn.sine * couplings[row - 1]};
            couplings[row - 1] *= turn.cosine;
        }
        rotate_rows(solver->vectors[row], solver->vectors[row + 1], turn);
    }
}

bool eigensolver_advance(Eigensolver *solver) {
    int first = solver->values_found;
    if (solver->rows_reduced < solver->size) {
        reduce_row(solver, solver->rows_reduced++);
    } else if (end_of_block(solver, first) > first && solver->iterations++ < MOST_ITERATIONS) {
        iterate(solver, first, end_of_block(solver, first));
    } else {
        solver->values_found++;
        solver->iterations = 0;
    }
    return solver->values_found >= solver->size;
}
