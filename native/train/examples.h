/* Labelled clips, observed and held in memory. */
#ifndef MX_TRAIN_EXAMPLES_H
#define MX_TRAIN_EXAMPLES_H

#include "clips/groups.h"
#include "clips/rows.h"
#include "pipeline/recognizer.h"
#include "train/packed.h"

/* The ways in which backbones are shown a flow's image. A turned one's number is its quarter turns.
 */
typedef enum {
    MX_VIEW_PLAIN,
    MX_VIEW_TURNED,
    MX_VIEW_TURNED_TWICE,
    MX_VIEW_TURNED_THRICE,
    MX_VIEW_MIRRORED, /* the image of the mirrored flow */
    MX_VIEW_COUNT,
} mx_image_view;

enum { MX_TURNED_VIEWS = MX_VIEW_MIRRORED - MX_VIEW_TURNED };

/* It points at nothing of other clips, so a list of copies is a subset that cannot leak. */
typedef struct {
    mx_name subject;
    const char *label;
    const mx_action_units *units;
    mx_packed *observation;
    mx_network_reading *reading;       /* by the starting model, for the method fused */
    const float *views[MX_VIEW_COUNT]; /* the backbones' features, of those that are needed */
} mx_example;

typedef struct {
    mx_example *items;
    int count;
} mx_examples;

/* One for each row, in order, not yet observed. The manifest must outlive them. */
bool mx_examples_list(const mx_manifest *manifest, mx_examples *examples, mx_error *error);
/* Observes those of mx_examples_list. `cache` is a folder, or NULL. */
bool mx_examples_observe(const mx_clip_source *source, const char *cache, mx_examples examples,
                         mx_error *error);
/* Frees a list from mx_examples_list with its observations and readings. */
void mx_examples_free(mx_examples *examples);

/* Both go on from `hash`. The first takes all that the manifest says of the examples. */
uint64_t mx_hash_labels(uint64_t hash, mx_examples examples);
uint64_t mx_hash_observations(uint64_t hash, mx_examples examples);

bool mx_group_by_subject(mx_examples examples, mx_groups *subjects, mx_error *error);
/* Writes each example's fold, as mx_split_by_subject does. */
bool mx_deal_by_subject(mx_examples examples, int fold_count, uint64_t seed, int *folds,
                        mx_error *error);

/* Whether any has one of the reserved labels. */
bool mx_examples_have_reserved(mx_examples examples);
/* The classes in alphabetical order, and the action units that enough of the examples show.
 * Refuses labels that no model could have. */
bool mx_examples_outputs(mx_examples examples, mx_outputs *outputs, mx_error *error);

#endif
