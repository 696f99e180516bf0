/* A cross-validation. It falls into parts that need nothing of each other: one for each fold, and
 * with an ablation, for each fold of each network. */
#ifndef MX_CROSSVAL_STUDY_H
#define MX_CROSSVAL_STUDY_H

#include "crossval/folds.h"
#include "scoring/predict.h"
#include "scoring/searches.h"
#include "train/kernel_trials.h"
#include "train/settings.h"

enum { MX_MAX_NETWORKS = 3, MX_MAX_HEADS = 2 };

/* What a part's model really was. */
typedef struct {
    bool is_done;
    bool saw_appearance, saw_flow, has_attention, is_calibrated;
} mx_part;

typedef struct {
    const mx_job *job;
    mx_folds folds;
    mx_outputs outputs;       /* all that any fold's model may tell */
    mx_setting_list settings; /* all that decides the result, but for the clips and the version */

    mx_recipe networks[MX_MAX_NETWORKS]; /* the first is the job's recipe */
    mx_head heads[MX_MAX_HEADS];         /* and its head */
    int network_count, head_count;
    int variant_count; /* of each network: its heads, and then its kernel trials */

    mx_part *parts;              /* [network][fold] */
    mx_model_searches *searches; /* for each part, if the recipe has PSO; else NULL */
    mx_prediction *predictions;  /* [network][variant][row], in the terms of `outputs` */
    mx_name clips_hash;          /* empty until a clip or a part has been read */
} mx_study;

/* `folds` says which to make. Close the study even if this fails. */
bool mx_study_open(const mx_job *job, mx_folds folds, bool ablates, mx_study *study,
                   mx_error *error);
void mx_study_close(mx_study *study);

static inline int mx_part_count(const mx_study *study) {
    return study->network_count * study->folds.count;
}
/* For each row. */
static inline mx_prediction *mx_study_predictions(const mx_study *study, int network, int variant) {
    return study->predictions +
           (ptrdiff_t)(network * study->variant_count + variant) * study->job->examples.count;
}

/* Every `count`th part, from `index` on, which is below `count`. */
typedef struct {
    int index, count;
} mx_shard;

/* Does the shard's parts, on clips that have been read. With a checkpoint folder, it keeps each
 * part there, and takes those that it finds. */
bool mx_study_run(mx_study *study, mx_shard shard, mx_error *error);
/* Takes every part from the checkpoint folder, and needs no clip. */
bool mx_study_merge(mx_study *study, mx_error *error);

#endif
