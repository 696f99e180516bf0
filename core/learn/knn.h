/* The error of five nearest neighbours on one subset of the features after another.
 *
 * Features are rounded to 256 levels, so distances are exact integers. They are then the same on
 * every target, and a subset's can be had from the last one's by the features that differ. */
#ifndef MX_LEARN_KNN_H
#define MX_LEARN_KNN_H

#include "learn/svm.h"

enum { MX_NEIGHBOURS = 5, MX_KNN_TOP_LEVEL = 255 };

/* A row is named by its nearest rows of other groups. Of equally near ones the earlier counts, and
 * of classes with equal votes the first wins. */
typedef struct {
    mx_rows features; /* from 0 to 1, and at most MX_MAX_SELECTION_WIDTH wide */
    const int *labels, *groups;
    const float *weights; /* of a row's mistake; one of 0 is only a neighbour to others */
} mx_knn_rows;

/* Each slot remembers a subset, in 4 bytes for each pair of a row and a row with a weight. */
typedef struct {
    int slots, workers;
} mx_knn_room;

typedef struct mx_knn mx_knn;

/* It keeps nothing of `rows`. */
bool mx_knn_open(const mx_knn_rows *rows, mx_knn_room room, mx_simd simd, mx_knn **knn,
                 mx_error *error);
void mx_knn_close(mx_knn *knn);

/* The mistakes' share of the weight, on the features whose flag is 1. The slot and the worker
 * change no result; calls may overlap if both differ. */
float mx_knn_error(mx_knn *knn, int slot, int worker, const uint8_t *flags);

#endif
