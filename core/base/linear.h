/* Small systems of linear equations. */
#ifndef MX_BASE_LINEAR_H
#define MX_BASE_LINEAR_H

#include <stddef.h>

/* Each row holds `unknowns` coefficients and then `sides` right-hand sides, which become the
 * solutions. By Gauss and Jordan: the matrix must be positive definite, so it needs no pivoting. */
static inline void mx_solve_positive_definite(double *rows, int unknowns, int sides) {
    const ptrdiff_t width = unknowns + sides;
    for (int pivot = 0; pivot < unknowns; pivot++) {
        const double *from = rows + pivot * width;
        for (int i = 0; i < unknowns; i++) {
            if (i == pivot) continue;
            double *row = rows + i * width;
            const double ratio = row[pivot] / from[pivot];
            for (int column = pivot; column < width; column++) row[column] -= ratio * from[column];
        }
    }
    for (int i = 0; i < unknowns; i++)
        for (int column = unknowns; column < width; column++)
            rows[i * width + column] /= rows[i * width + i];
}

#endif
