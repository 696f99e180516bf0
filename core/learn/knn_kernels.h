#ifndef MX_LEARN_KNN_KERNELS_H
#define MX_LEARN_KNN_KERNELS_H

#include "base/dispatch.h"

enum {
    MX_KNN_BLOCK_ROWS = 2 * MX_MAX_LANES,
    MX_KNN_TILE_QUERIES = 4,
    /* Pairs of features that are taken at once: two blocks of them fit the first cache. */
    MX_KNN_PANEL_PAIRS = 128,
};

/* Rows in bytes. The queries are the first of them. */
typedef struct {
    int stride;            /* the number of rows, padded to whole blocks */
    int query_count;       /* sums have room for whole tiles of them */
    uint8_t *levels;       /* [feature][stride] */
    int *first_candidates; /* for each query: no earlier row needs a product with it */
} mx_knn_table;

/* Over some of the features. */
typedef struct {
    uint32_t *squares;  /* of each row */
    uint32_t *products; /* [query][stride] */
} mx_knn_sums;

typedef struct {
    const int *features; /* two for each pair */
    int pair_count;      /* at most MX_KNN_PANEL_PAIRS */
    bool removes;
} mx_knn_change;

typedef struct {
    /* Adds features to the sums, or takes them out. `panel` holds MX_KNN_PANEL_PAIRS x stride. */
    void (*change_sums)(const mx_knn_table *table, mx_knn_change change, uint32_t *panel,
                        mx_knn_sums sums);
} mx_knn_kernels;

MX_DECLARE_KERNELS(mx_knn_kernels);

#endif
