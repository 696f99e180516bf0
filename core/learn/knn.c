#include "learn/knn.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "learn/knn_kernels.h"
#include "learn/selection.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((uint64_t)MX_MAX_SELECTION_WIDTH * MX_KNN_TOP_LEVEL * MX_KNN_TOP_LEVEL < UINT32_MAX,
               "a squared distance fits 32 bits");

typedef struct {
    int source, label, group; /* the first is its place in the caller's rows */
    float weight;
} row_facts;

/* A squared distance above a row's source, so that one comparison also breaks ties. */
typedef uint64_t ranking;
static const ranking NOBODY = UINT64_MAX;

typedef struct {
    ranking nearest[MX_NEIGHBOURS];
} neighbours;

typedef struct {
    uint8_t *flags;
    mx_knn_sums sums;
} slot_state;

typedef struct {
    int *features;
    uint32_t *panel;
    neighbours *found; /* for each query */
} worker_memory;

struct mx_knn {
    const mx_knn_kernels *kernels;
    int count, width;
    mx_knn_room room;
    mx_knn_table table; /* with one more feature, of zeros, to pair an odd one with */
    row_facts *rows;
    int *source_labels;
    slot_state *slots;
    worker_memory *workers;
};

/* The queries first, group by group: a pair of them then needs one product, and none in a group. */
static int compare_rows(const void *first, const void *second) {
    const row_facts *a = first, *b = second;
    if ((a->weight > 0) != (b->weight > 0)) return a->weight > 0 ? -1 : 1;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    return a->source - b->source;
}

static void fill_table(mx_knn *knn, const mx_knn_rows *rows) {
    mx_knn_table *table = &knn->table;
    for (int i = 0; i < knn->count; i++) {
        knn->rows[i] = (row_facts){i, rows->labels[i], rows->groups[i], rows->weights[i]};
        knn->source_labels[i] = rows->labels[i];
        table->query_count += rows->weights[i] > 0;
    }
    qsort(knn->rows, (size_t)knn->count, sizeof *knn->rows, compare_rows);
    for (int query = table->query_count - 1; query >= 0; query--) {
        const bool group_goes_on =
            query + 1 < table->query_count && knn->rows[query + 1].group == knn->rows[query].group;
        table->first_candidates[query] =
            group_goes_on ? table->first_candidates[query + 1] : query + 1;
    }
    for (int row = 0; row < knn->count; row++) {
        const float *values = rows->features.values + (ptrdiff_t)knn->rows[row].source * knn->width;
        for (ptrdiff_t i = 0; i < knn->width; i++)
            table->levels[i * table->stride + row] =
                (uint8_t)(mx_clamp(values[i], 0, 1) * MX_KNN_TOP_LEVEL + 0.5F);
    }
}

static size_t product_rows(const mx_knn *knn) {
    return (size_t)mx_round_up(knn->table.query_count, MX_KNN_TILE_QUERIES);
}

static bool make_room(mx_knn *knn, mx_knn_room room, mx_error *error) {
    const size_t width = (size_t)knn->width, line = (size_t)knn->table.stride * sizeof(uint32_t);
    knn->slots = mx_allocate((size_t)room.slots, sizeof *knn->slots, error);
    knn->workers = mx_allocate((size_t)room.workers, sizeof *knn->workers, error);
    if (!knn->slots || !knn->workers) return false;
    knn->room = room;
    for (slot_state *slot = knn->slots; slot < knn->slots + room.slots; slot++) {
        slot->flags = mx_allocate(width, 1, error);
        slot->sums.squares = mx_allocate(1, line, error);
        slot->sums.products = mx_allocate(product_rows(knn), line, error);
        if (!slot->flags || !slot->sums.squares || !slot->sums.products) return false;
    }
    for (worker_memory *own = knn->workers; own < knn->workers + room.workers; own++) {
        own->features = mx_allocate(width + 1, sizeof(int), error);
        own->panel = mx_allocate(MX_KNN_PANEL_PAIRS, line, error);
        own->found = mx_allocate((size_t)knn->table.query_count, sizeof(neighbours), error);
        if (!own->features || !own->panel || !own->found) return false;
    }
    return true;
}

bool mx_knn_open(const mx_knn_rows *rows, mx_knn_room room, mx_simd simd, mx_knn **knn,
                 mx_error *error) {
    mx_knn *opened = *knn = mx_allocate(1, sizeof *opened, error);
    if (!opened) return false;
    const size_t count = (size_t)rows->features.count;
    mx_knn_table *table = &opened->table;
    opened->kernels = MX_PICK_KERNELS(mx_knn_kernels, simd);
    opened->count = rows->features.count;
    opened->width = rows->features.width;
    opened->rows = mx_allocate(count, sizeof(row_facts), error);
    opened->source_labels = mx_allocate(count, sizeof(int), error);
    table->stride = mx_round_up(opened->count, MX_KNN_BLOCK_ROWS);
    table->levels = mx_allocate((size_t)opened->width + 1, (size_t)table->stride, error);
    table->first_candidates = mx_allocate(count, sizeof(int), error);
    if (opened->rows && opened->source_labels && table->levels && table->first_candidates) {
        fill_table(opened, rows);
        if (make_room(opened, room, error)) return true;
    }
    mx_knn_close(opened);
    *knn = NULL;
    return false;
}

void mx_knn_close(mx_knn *knn) {
    if (!knn) return;
    for (int i = 0; i < knn->room.slots; i++) {
        mx_free(knn->slots[i].flags);
        mx_free(knn->slots[i].sums.squares);
        mx_free(knn->slots[i].sums.products);
    }
    for (int i = 0; i < knn->room.workers; i++) {
        mx_free(knn->workers[i].features);
        mx_free(knn->workers[i].panel);
        mx_free(knn->workers[i].found);
    }
    void *owned[] = {knn->rows,         knn->source_labels,          knn->slots, knn->workers,
                     knn->table.levels, knn->table.first_candidates, knn};
    for (int i = 0; i < MX_COUNT(owned); i++) mx_free(owned[i]);
}

/* Adds the features that the slot lacks, or removes those that it has too many. */
static void change_sums(const mx_knn *knn, const slot_state *slot, const worker_memory *own,
                        const uint8_t *flags, bool removes) {
    int count = 0;
    for (int i = 0; i < knn->width; i++) {
        own->features[count] = i;
        count += (slot->flags[i] == removes) & (flags[i] != removes);
    }
    own->features[count] = knn->width;
    const int pairs = (count + 1) / 2;
    for (int first = 0; first < pairs; first += MX_KNN_PANEL_PAIRS) {
        const mx_knn_change change = {own->features + 2 * (ptrdiff_t)first,
                                      mx_min_int(pairs - first, MX_KNN_PANEL_PAIRS), removes};
        knn->kernels->change_sums(&knn->table, change, own->panel, slot->sums);
    }
}

static inline void offer(neighbours *found, ranking candidate) {
    int at = MX_NEIGHBOURS - 1;
    if (candidate >= found->nearest[at]) return;
    for (; at > 0 && found->nearest[at - 1] > candidate; at--)
        found->nearest[at] = found->nearest[at - 1];
    found->nearest[at] = candidate;
}

static void find_neighbours(const mx_knn *knn, mx_knn_sums sums, neighbours *found) {
    const int queries = knn->table.query_count;
    for (int query = 0; query < queries; query++)
        for (int i = 0; i < MX_NEIGHBOURS; i++) found[query].nearest[i] = NOBODY;
    for (int query = 0; query < queries; query++) {
        const uint32_t *products = sums.products + (ptrdiff_t)query * knn->table.stride;
        const row_facts own = knn->rows[query];
        for (int row = knn->table.first_candidates[query]; row < knn->count; row++) {
            if (knn->rows[row].group == own.group) continue;
            const uint32_t distance = sums.squares[query] + sums.squares[row] - 2 * products[row];
            offer(&found[query], (ranking)distance << 32 | (uint32_t)knn->rows[row].source);
            if (row < queries) offer(&found[row], (ranking)distance << 32 | (uint32_t)own.source);
        }
    }
}

/* -1 without a neighbour. */
static int vote(const mx_knn *knn, const neighbours *found) {
    int votes[MX_MAX_CLASSES] = {0}, winner = -1, most = 0;
    for (int i = 0; i < MX_NEIGHBOURS && found->nearest[i] != NOBODY; i++) {
        const int label = knn->source_labels[(uint32_t)found->nearest[i]];
        votes[label]++;
        if (votes[label] < most || (votes[label] == most && label > winner)) continue;
        winner = label;
        most = votes[label];
    }
    return winner;
}

float mx_knn_error(mx_knn *knn, int slot, int worker, const uint8_t *flags) {
    const slot_state *state = &knn->slots[slot];
    const worker_memory *own = &knn->workers[worker];
    change_sums(knn, state, own, flags, false);
    change_sums(knn, state, own, flags, true);
    memcpy(state->flags, flags, (size_t)knn->width);
    find_neighbours(knn, state->sums, own->found);
    double wrong = 0, total = 0;
    for (int query = 0; query < knn->table.query_count; query++) {
        const row_facts *row = &knn->rows[query];
        total += row->weight;
        if (vote(knn, &own->found[query]) != row->label) wrong += row->weight;
    }
    return total > 0 ? (float)(wrong / total) : 0;
}
