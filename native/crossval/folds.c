#include "crossval/folds.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "clips/labels.h"
#include "learn/splits.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_SUBJECT_FOLDS = 5, USUAL_CLIP_FOLDS = 10 /* as Uzun et al. have */ };

const char *mx_protocol_name(mx_protocol protocol) {
    static const char *const names[] = {"loso", "kfold", "clip-kfold", "cross-dataset"};
    return names[protocol];
}

static const char *dataset_of(const void *context, int item) {
    return ((const mx_manifest *)context)->rows[item].dataset;
}

/* Gives each row the number of what stays together: its subject, its data set or itself. */
static bool number_units(const mx_job *job, mx_protocol protocol, int *units, int *count,
                         mx_error *error) {
    if (protocol == MX_PROTOCOL_CLIP_KFOLD) {
        for (*count = 0; *count < job->examples.count; ++*count) units[*count] = *count;
        return true;
    }
    mx_groups groups;
    if (!(protocol == MX_PROTOCOL_CROSS_DATASET
              ? mx_groups_make(dataset_of, &job->manifest, job->manifest.count, &groups, error)
              : mx_group_by_subject(job->examples, &groups, error)))
        return false;
    mx_number_items(&groups, units);
    *count = groups.count;
    mx_groups_free(&groups);
    return true;
}

static bool assign_folds(const mx_job *job, mx_folds *folds, mx_error *error) {
    static const char *const unit_names[] = {"subjects", "subjects", "clips",
                                             "values in the dataset column"};
    const mx_protocol protocol = folds->protocol;
    const bool deals = protocol == MX_PROTOCOL_KFOLD || protocol == MX_PROTOCOL_CLIP_KFOLD;
    int units;
    if (!number_units(job, protocol, folds->of, &units, error)) return false;
    const int needed = mx_max_int(folds->count, 2);
    if (units < needed)
        return mx_fail(error, MX_ERROR_INPUT, "%d folds of %s need at least %d %s, but there %s %d",
                       needed, mx_protocol_name(protocol), needed, unit_names[protocol],
                       units == 1 ? "is" : "are", units);
    const int usual = protocol == MX_PROTOCOL_KFOLD ? USUAL_SUBJECT_FOLDS : USUAL_CLIP_FOLDS;
    if (folds->count == 0) folds->count = deals ? mx_min_int(usual, units) : units;
    return !deals || mx_split_by_subject(folds->of, job->examples.count, folds->count,
                                         job->recipe.seed, folds->of, error);
}

/* Under every protocol, each subject is tested in some fold. */
static bool refuse_known_subjects(const mx_job *job, mx_error *error) {
    mx_subject_count subjects;
    if (!mx_count_subjects(&job->manifest, job->start, false, &subjects, error)) return false;
    const mx_manifest_row *row = subjects.first_trained;
    return !row ||
           mx_fail(error, MX_ERROR_INPUT,
                   "the starting model was trained on the subject %s (row %d), so a test on that "
                   "subject would flatter it; start from a model that has seen none of these "
                   "people, or if they only share names, give both manifests a dataset column and "
                   "train it again",
                   mx_subject_name(row).text, row->row);
}

/* A class is in a fold's training clips unless that fold holds all of it. */
static bool check_classes(const mx_job *job, const mx_folds *folds, mx_error *error) {
    mx_outputs outputs;
    if (!mx_examples_outputs(job->examples, &outputs, error)) return false;
    int a_row[MX_MAX_CLASSES] = {0};
    bool is_spread[MX_MAX_CLASSES] = {0}, is_seen[MX_MAX_CLASSES] = {0};
    for (int row = 0; row < job->examples.count; row++) {
        const int label = mx_find_class(&outputs, job->examples.items[row].label);
        if (label < 0) continue;
        is_spread[label] |= is_seen[label] && folds->of[a_row[label]] != folds->of[row];
        is_seen[label] = true;
        a_row[label] = row;
    }
    for (int label = 0; label < outputs.class_count; label++) {
        const int fold = folds->of[a_row[label]];
        int left = 0;
        for (int other = 0; other < outputs.class_count; other++)
            left += is_spread[other] || folds->of[a_row[other]] != fold;
        if (left < 2 && !is_spread[label])
            return mx_fail(error, MX_ERROR_INPUT,
                           "the fold that tests row %d holds every clip labelled %s, which leaves "
                           "fewer than two classes to train on",
                           job->manifest.rows[a_row[label]].row, outputs.classes[label].text);
    }
    return true;
}

bool mx_make_folds(const mx_job *job, mx_folds *folds, mx_error *error) {
    folds->of = mx_allocate((size_t)job->examples.count, sizeof(int), error);
    return (folds->of && (!job->start || refuse_known_subjects(job, error)) &&
            assign_folds(job, folds, error) && check_classes(job, folds, error)) ||
           mx_fail_in(error, "%s", job->manifest_path);
}

bool mx_training_examples(mx_examples all, const mx_folds *folds, int fold, mx_examples *training,
                          mx_error *error) {
    *training = (mx_examples){mx_allocate((size_t)all.count, sizeof(mx_example), error), 0};
    if (!training->items) return false;
    for (int row = 0; row < all.count; row++) {
        if (folds->of[row] == fold) continue;
        mx_example *copy = &training->items[training->count++];
        *copy = all.items[row];
        /* The fit's own splits, which go by subject, must be of the kind that it is tested by. */
        if (folds->protocol == MX_PROTOCOL_CLIP_KFOLD)
            snprintf(copy->subject.text, sizeof copy->subject.text, "%d", row);
    }
    return true;
}

typedef struct {
    uint64_t hash;
    int fold;
} sighting;

static int compare_sightings(const void *first, const void *second) {
    const sighting *a = first, *b = second;
    if (a->hash != b->hash) return a->hash < b->hash ? -1 : 1;
    return a->fold - b->fold;
}

bool mx_count_copies(mx_examples all, const mx_folds *folds, int *copies, mx_error *error) {
    sighting *clips = mx_allocate((size_t)all.count, sizeof *clips, error);
    if (!clips) return false;
    for (int row = 0; row < all.count; row++)
        clips[row] =
            (sighting){mx_hash_observations(0, (mx_examples){all.items + row, 1}), folds->of[row]};
    qsort(clips, (size_t)all.count, sizeof *clips, compare_sightings);
    *copies = 0;
    for (int first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && clips[end].hash == clips[first].hash) end++;
        if (clips[first].fold != clips[end - 1].fold) *copies += end - first;
    }
    mx_free(clips);
    return true;
}

bool mx_expect_folds(mx_job *job, const mx_folds *folds, mx_error *error) {
    bool ok = true;
    for (int fold = 0; ok && fold < folds->count; fold++) {
        mx_examples training;
        ok = mx_training_examples(job->examples, folds, fold, &training, error) &&
             mx_job_expect_fit(job, training, error);
        mx_free(training.items);
    }
    return ok;
}
