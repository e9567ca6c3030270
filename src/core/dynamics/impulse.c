// Poisson's law of impact: the impulses that stop every point closing are found together, by
// projected Gauss-Seidel iteration, and are then multiplied by 1 + E. Coulomb friction follows.
#include "core/dynamics/impulse.h"

#define CONVERGED 1e-12

enum { MOST_ROUNDS = 32, FRICTION_ROUNDS = 4 };

typedef struct {
    Collision *collision;
    const ConstraintPoint *point;
    double closing; // before the hit
    double impulse;
    double tangent_impulse;
} Row;

typedef struct {
    Row rows[MOST_SIMULTANEOUS * MOST_MANIFOLD_POINTS];
    int count;
} Rows;

static void list_rows(Rows *rows, Collision *collisions, int count) {
    rows->count = 0;
    for (Collision *collision = collisions; collision < collisions + count; collision++) {
        const Constraint *constraint = collision->constraint;
        collision->impulse = 0;
        for (int index = 0; index < constraint->count; index++) {
            const ConstraintPoint *point = &constraint->points[index];
            if (point->gap <= collision->touching_gap) {
                rows->rows[rows->count++] =
                    (Row){collision, point, point_closing(constraint, point), 0, 0};
            }
        }
    }
}

static void set_impulse(Row *row, double impulse) {
    point_push(row->collision->constraint, row->point,
               vector_scale(row->point->normal, impulse - row->impulse));
    row->impulse = impulse;
}

static void stop_closing(Rows *rows) {
    for (int round = 0; round < (rows->count > 1 ? MOST_ROUNDS : 1); round++) {
        double change = 0;
        double total = 0;
        for (Row *row = rows->rows; row < rows->rows + rows->count; row++) {
            double closing = point_closing(row->collision->constraint, row->point);
            double impulse = greater(row->impulse + closing * row->point->normal_mass, 0);
            change += fabs(impulse - row->impulse);
            total += impulse;
            set_impulse(row, impulse);
        }
        if (change <= CONVERGED * total) {
            return;
        }
    }
}

// Scaling the impulses by s changes the energy by s * s * stopped / 2 - s * offered. The two sums
// are equal once the iteration has converged. Their ratio keeps the energy right if it has not.
static double rebound_factor(const Rows *rows) {
    double offered = 0;
    double stopped = 0;
    double total = 0;
    double restitution = 0;
    for (const Row *row = rows->rows; row < rows->rows + rows->count; row++) {
        double closing = point_closing(row->collision->constraint, row->point);
        offered += row->impulse * row->closing;
        stopped += row->impulse * (row->closing - closing);
        total += row->impulse;
        restitution += row->impulse * row->collision->restitution;
    }
    return stopped > 0 ? (1 + restitution / total) * clamp(offered / stopped, 0, 2) : 1;
}

// Changes `*total`, within its limit, so as to stop the surfaces sliding.
static void point_resist_sliding(const Constraint *constraint, const ConstraintPoint *point,
                                 double *total, double limit) {
    Vector tangent = vector_left(point->normal);
    double wanted = point->tangent_mass * vector_dot(point_approach(constraint, point), tangent);
    double before = *total;
    *total = clamp(before + wanted, -limit, limit);
    point_push(constraint, point, vector_scale(tangent, *total - before));
}

// Changes `*total`, within its limit, so as to stop the bodies rolling on each other.
static void constraint_resist_rolling(const Constraint *constraint, double *total, double limit) {
    double wanted = (constraint->a.mover->spin - constraint->b.mover->spin) /
                    (constraint->a.inverse_inertia + constraint->b.inverse_inertia);
    double before = *total;
    *total = clamp(before + wanted, -limit, limit);
    constraint_twist(constraint, *total - before);
}

static void apply_friction(Rows *rows) {
    for (int round = 0; round < (rows->count > 1 ? FRICTION_ROUNDS : 1); round++) {
        for (Row *row = rows->rows; row < rows->rows + rows->count; row++) {
            const Constraint *constraint = row->collision->constraint;
            if (constraint->friction > 0) {
                point_resist_sliding(constraint, row->point, &row->tangent_impulse,
                                     constraint->friction * row->impulse);
            }
        }
    }
}

void impulse_resolve(Collision *collisions, int count) {
    Rows rows;
    list_rows(&rows, collisions, count);
    stop_closing(&rows);
    double factor = rebound_factor(&rows);
    for (Row *row = rows.rows; row < rows.rows + rows.count; row++) {
        set_impulse(row, row->impulse * factor);
        row->collision->impulse += row->impulse;
    }
    for (const Collision *collision = collisions; collision < collisions + count; collision++) {
        const Constraint *constraint = collision->constraint;
        if (constraint->rolling_arm > 0) {
            constraint_resist_rolling(constraint, &(double){0},
                                      constraint->rolling_arm * collision->impulse);
        }
    }
    apply_friction(&rows);
}
