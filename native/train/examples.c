#include "train/examples.h"

#include "base/memory.h"
#include "clips/labels.h"
#include "learn/splits.h"
#include "system/hash.h"
#include "system/pool.h"
#include "train/cache.h"

#include <stdlib.h>
#include <string.h>

/* A unit that is present, or absent, in fewer clips cannot be learned. */
enum { FEWEST_UNIT_CLIPS = 5 };

_Static_assert((int)MX_FACS_NUMBERS == (int)MX_ACTION_UNIT_NUMBERS,
               "a model's unit indexes a row's states");

bool mx_examples_list(const mx_manifest *manifest, mx_examples *examples, mx_error *error) {
    *examples = (mx_examples){mx_allocate((size_t)manifest->count, sizeof(mx_example), error), 0};
    if (!examples->items) return false;
    for (; examples->count < manifest->count; examples->count++) {
        const mx_manifest_row *row = &manifest->rows[examples->count];
        examples->items[examples->count] = (mx_example){
            .subject = mx_subject_name(row), .label = row->label, .units = &row->action_units};
    }
    return true;
}

void mx_examples_free(mx_examples *examples) {
    for (int i = 0; i < examples->count; i++) {
        mx_free(examples->items[i].observation);
        mx_free(examples->items[i].reading);
    }
    mx_free(examples->items);
    *examples = (mx_examples){0};
}

typedef struct {
    const mx_clip_source *source;
    const char *cache;
    mx_examples examples;
    mx_hashed_files hashed[MX_MAX_THREADS];
} observing;

static bool observe_example(void *context, int index, int worker, mx_row_observer *observer,
                            mx_error *error) {
    observing *job = context;
    const mx_manifest_row *row = &job->source->manifest->rows[index];
    mx_packed *packed = mx_allocate(1, sizeof *packed, error);
    if (!packed) return false;
    job->examples.items[index].observation = packed;

    char entry[MX_MAX_PATH];
    bool cached = job->cache && !mx_row_is_flow(row);
    if (cached && !mx_cache_path(job->cache, row, job->source->preprocessing, &job->hashed[worker],
                                 entry, error))
        return false;
    if (cached && mx_cache_read(entry, packed)) return true;
    const mx_observation *observation = mx_observe_row(observer, row, error);
    if (!observation) return false;
    mx_pack(observation, packed);
    return !cached || mx_cache_write(entry, packed, error);
}

bool mx_examples_observe(const mx_clip_source *source, const char *cache, mx_examples examples,
                         mx_error *error) {
    if (!mx_check_rows(source, error) || (cache && !mx_folder_create(cache, error))) return false;
    observing job = {.source = source, .cache = cache, .examples = examples};
    return mx_for_each_row(source, "Reading clips", observe_example, &job, error);
}

uint64_t mx_hash_labels(uint64_t hash, mx_examples examples) {
    for (int i = 0; i < examples.count; i++) {
        const mx_example *example = &examples.items[i];
        hash = mx_hash_text(mx_hash_text(hash, example->subject.text), example->label);
        hash = mx_hash_bytes(hash, example->units->states, sizeof example->units->states);
    }
    return hash;
}

uint64_t mx_hash_observations(uint64_t hash, mx_examples examples) {
    for (int i = 0; i < examples.count; i++)
        hash = mx_hash_bytes(hash, examples.items[i].observation, sizeof(mx_packed));
    return hash;
}

static const char *subject_of(const void *context, int item) {
    return ((const mx_example *)context)[item].subject.text;
}

bool mx_group_by_subject(mx_examples examples, mx_groups *subjects, mx_error *error) {
    return mx_groups_make(subject_of, examples.items, examples.count, subjects, error);
}

bool mx_deal_by_subject(mx_examples examples, int fold_count, uint64_t seed, int *folds,
                        mx_error *error) {
    mx_groups subjects = {0};
    int *numbers = mx_allocate((size_t)examples.count, sizeof *numbers, error);
    bool ok = numbers && mx_group_by_subject(examples, &subjects, error);
    if (ok) mx_number_items(&subjects, numbers);
    ok = ok && mx_split_by_subject(numbers, examples.count, fold_count, seed, folds, error);
    mx_groups_free(&subjects);
    mx_free(numbers);
    return ok;
}

bool mx_examples_have_reserved(mx_examples examples) {
    for (int i = 0; i < examples.count; i++)
        if (mx_label_nature(examples.items[i].label) != MX_NATURE_EXPRESSION) return true;
    return false;
}

static void add_units(mx_examples examples, mx_outputs *outputs) {
    for (int number = 1; number < MX_FACS_NUMBERS; number++) {
        int present = 0, absent = 0;
        for (int i = 0; i < examples.count; i++) {
            present += examples.items[i].units->states[number] == MX_UNIT_PRESENT;
            absent += examples.items[i].units->states[number] == MX_UNIT_ABSENT;
        }
        if (present >= FEWEST_UNIT_CLIPS && absent >= FEWEST_UNIT_CLIPS &&
            outputs->unit_count < MX_MAX_ACTION_UNITS)
            outputs->units[outputs->unit_count++] = number;
    }
}

bool mx_examples_outputs(mx_examples examples, mx_outputs *outputs, mx_error *error) {
    memset(outputs, 0, sizeof *outputs);
    for (int i = 0; i < examples.count; i++) {
        const char *label = examples.items[i].label;
        if (mx_label_nature(label) == MX_NATURE_EXPRESSION && !mx_add_class(outputs, label, error))
            return false;
    }
    if (outputs->class_count < 2)
        return mx_fail(error, MX_ERROR_INPUT,
                       "training needs two classes or more, but the labels name %d (none and "
                       "unclassed are reserved, and are no classes)",
                       outputs->class_count);
    add_units(examples, outputs);
    outputs->has_nature = mx_examples_have_reserved(examples);
    return true;
}
