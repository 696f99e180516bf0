/* The order and the timing of a folder's images, from their names alone. Browsers use it too. */
#ifndef MX_IO_SEQUENCE_H
#define MX_IO_SEQUENCE_H

#include "base/error.h"

/* Two frames with no rate are an onset and an apex, which are typically this far apart. */
static const double MX_PAIR_FPS = 5;

typedef struct {
    const char *name;
    int place;      /* in the caller's list; it orders equal names */
    int64_t number; /* that in its name, or else its place in the clip */
    double tick;    /* frame intervals since the first image: a gap in the numbers is one in time */
} mx_sequence_item;

/* Orders items by `name` and `place`, and fills in the rest. Names that are not those of one
 * clip's frames are refused, but still put in order. */
bool mx_sequence_arrange(mx_sequence_item *items, int count, mx_error *error);
/* How many of the arranged items are frames of the clip. Unnumbered pictures of the onset, the apex
 * and the offset are no recording, and only the first two count. */
int mx_sequence_length(const mx_sequence_item *items, int count);

#endif
