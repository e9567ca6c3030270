// The eigenvalues and eigenvectors of a small symmetric matrix, found a little at a time.
#pragma once

#include <stdbool.h>

// The most rows. It is even, so that rows can be worked on two numbers at a time.
enum { EIGEN_ROWS = 66 };

typedef double EigenRow[EIGEN_ROWS];

typedef struct {
    int size;
    EigenRow matrix[EIGEN_ROWS]; // Both triangles are needed, and both are overwritten.
    // The caller fills these with the basis in which the matrix is written. They end as the
    // eigenvectors, in the same terms as that basis, and in no particular order.
    EigenRow vectors[EIGEN_ROWS];
    EigenRow values;
    EigenRow off_diagonal; // Element i couples rows i and i + 1 of the tridiagonal matrix.
    int rows_reduced;
    int values_found;
    int iterations;
} Eigensolver;

// Rows are zero beyond `size`, so these need no length.
double row_dot(const EigenRow a, const EigenRow b);
void row_add_scaled(EigenRow row, const EigenRow other, double factor);

// Zeroes everything. The caller then sets `size`, `matrix` and `vectors`.
void eigensolver_clear(Eigensolver *solver);

// Does a few microseconds of work, and returns true when `values` and `vectors` are complete.
bool eigensolver_advance(Eigensolver *solver);
