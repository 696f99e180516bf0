#include "crossval/part_file.h"

#include "base/memory.h"
#include "io/gguf_disk.h"
#include "system/hash.h"

#include <inttypes.h>
#include <string.h>

static const char ARCHITECTURE[] = "microexpr-crossval";
static const char *const FITNESS_KEYS[MX_SOURCE_COUNT] = {"flow.fitness", "features.fitness"};
static const char *const KEPT_KEYS[MX_SOURCE_COUNT] = {"flow.kept", "features.kept"};

static bool part_path(const mx_study *study, int part, char path[MX_MAX_PATH], mx_error *error) {
    return mx_path_format(path, error, "%s/part-%d.fold", study->job->checkpoints, part + 1);
}

/* What a part must share with the study that takes it. Paths count as the manifest has them, since
 * machines may mount its folder in different places. */
static mx_setting_list identify(const mx_study *study, int part) {
    const mx_manifest *manifest = &study->job->manifest;
    uint64_t hash = mx_hash_labels(0, study->job->examples);
    const int files[] = {mx_manifest_find_column(manifest, "path"),
                         mx_manifest_find_column(manifest, "landmarks")};
    for (int i = 0; i < manifest->count; i++) {
        const mx_manifest_row *row = &manifest->rows[i];
        const double timing[] = {(double)row->onset, (double)row->apex, (double)row->offset,
                                 row->fps};
        hash = mx_hash_bytes(hash, timing, sizeof timing);
        for (int file = 0; file < MX_COUNT(files); file++)
            hash = mx_hash_text(hash, mx_manifest_cell(row, files[file]));
    }
    mx_setting_list identity = study->settings;
    mx_list_setting(&identity, "version", "%s", mx_version());
    mx_list_setting(&identity, "manifest", "%016" PRIx64, hash);
    mx_list_setting(&identity, "part", "%d", part + 1);
    return identity;
}

/* The file has a record for each variant and each row of the fold, in that order. */
typedef struct {
    float uncertain, probabilities[MX_MAX_CLASSES];
    float action_units[MX_MAX_ACTION_UNITS], nature[MX_NATURE_COUNT];
} record;

static int count_records(const mx_study *study, int part) {
    int rows = 0;
    for (int row = 0; row < study->job->examples.count; row++)
        rows += study->folds.of[row] == part % study->folds.count;
    return rows * study->variant_count;
}

/* The prediction of the next record after `*place`, which starts at -1. */
static mx_prediction *next_prediction(const mx_study *study, int part, int *place) {
    const int rows = study->job->examples.count;
    do ++*place;
    while (study->folds.of[*place % rows] != part % study->folds.count);
    return mx_study_predictions(study, part / study->folds.count, *place / rows) + *place % rows;
}

static void put_searches(mx_gguf_writer *file, const mx_model_searches *searches) {
    for (int source = 0; source < MX_SOURCE_COUNT; source++) {
        const mx_search_record *own = &searches->sources[source];
        if (own->convergence.iterations == 0) continue;
        mx_gguf_put_floats(file, FITNESS_KEYS[source], own->convergence.fitness,
                           own->convergence.iterations);
        mx_gguf_put_ints(file, KEPT_KEYS[source], own->kept, MX_COUNT(own->kept));
    }
}

static void put_part(mx_gguf_writer *file, const mx_study *study, int part, record *records) {
    const mx_setting_list identity = identify(study, part);
    for (int i = 0; i < identity.count; i++)
        mx_gguf_put_string(file, identity.items[i].name, identity.items[i].value);
    mx_gguf_put_string(file, "clips", study->clips_hash.text);
    const mx_part ran = study->parts[part];
    const int flags[] = {ran.saw_appearance, ran.saw_flow, ran.has_attention, ran.is_calibrated};
    mx_gguf_put_ints(file, "model", flags, MX_COUNT(flags));
    if (study->searches) put_searches(file, &study->searches[part]);

    const int count = count_records(study, part);
    for (int i = 0, place = -1; i < count; i++) {
        const mx_prediction *from = next_prediction(study, part, &place);
        records[i].uncertain = from->uncertain;
        memcpy(records[i].probabilities, from->probabilities, sizeof from->probabilities);
        memcpy(records[i].action_units, from->action_units, sizeof from->action_units);
        memcpy(records[i].nature, from->nature, sizeof from->nature);
    }
    const mx_gguf_tensor table = {MX_GGUF_F32, 2, {sizeof(record) / sizeof(float), count}, records};
    mx_gguf_put_tensor(file, "predictions", &table);
}

bool mx_part_write(const mx_study *study, int part, mx_error *error) {
    char path[MX_MAX_PATH];
    mx_gguf_writer *file;
    record *records = mx_allocate((size_t)count_records(study, part), sizeof *records, error);
    bool ok = records && part_path(study, part, path, error) &&
              mx_gguf_writer_open(ARCHITECTURE, &file, error);
    if (ok) put_part(file, study, part, records);
    mx_free(records);
    return ok && mx_gguf_save(file, path, error);
}

static bool check_occasional(const mx_gguf *file, const mx_setting_list *identity,
                             mx_error *error) {
    static const char *const names[] = {MX_OCCASIONAL_SETTINGS};
    for (int i = 0; i < MX_COUNT(names); i++) {
        bool listed = false;
        for (int item = 0; item < identity->count; item++)
            listed |= strcmp(identity->items[item].name, names[i]) == 0;
        if (listed != mx_gguf_has(file, names[i]))
            return mx_fail(error, MX_ERROR_INPUT, "it was made with another choice of --%s",
                           names[i]);
    }
    return true;
}

static bool check_identity(const mx_gguf *file, mx_study *study, int part, mx_error *error) {
    const mx_setting_list identity = identify(study, part);
    mx_name found;
    if (!check_occasional(file, &identity, error)) return false;
    for (int i = 0; i < identity.count; i++) {
        const char *name = identity.items[i].name, *wanted = identity.items[i].value;
        if (!mx_gguf_get_string(file, name, found.text, sizeof found.text, error)) return false;
        if (strcmp(found.text, wanted) != 0)
            return mx_fail(error, MX_ERROR_INPUT, "it was made with %s %s, but this run has %s",
                           name, found.text, wanted);
    }
    if (!mx_gguf_get_string(file, "clips", found.text, sizeof found.text, error)) return false;
    if (!*study->clips_hash.text) study->clips_hash = found;
    return strcmp(found.text, study->clips_hash.text) == 0 ||
           mx_fail(error, MX_ERROR_INPUT,
                   "it was made from other clips than the rest, or on another kind of processor");
}

static bool get_searches(const mx_gguf *file, const mx_recipe *recipe, mx_model_searches *searches,
                         mx_error *error) {
    for (int source = 0; source < MX_SOURCE_COUNT; source++) {
        mx_search_record *own = &searches->sources[source];
        int groups;
        if (mx_method_has_source(recipe->method, (mx_expert)source) &&
            !(mx_gguf_get_floats(file, FITNESS_KEYS[source], own->convergence.fitness,
                                 MX_MAX_PSO_ITERATIONS, &own->convergence.iterations, error) &&
              mx_gguf_get_ints(file, KEPT_KEYS[source], own->kept, MX_COUNT(own->kept), &groups,
                               error)))
            return false;
    }
    return true;
}

static bool are_probabilities(const float *values, int count) {
    for (int i = 0; i < count; i++)
        if (!(values[i] >= 0 && values[i] <= 1)) return false;
    return true;
}

static bool is_possible(const record *found) {
    return are_probabilities(found->probabilities, MX_COUNT(found->probabilities)) &&
           are_probabilities(found->action_units, MX_COUNT(found->action_units)) &&
           are_probabilities(found->nature, MX_COUNT(found->nature));
}

static bool get_part(const mx_gguf *file, mx_study *study, int part, mx_error *error) {
    const int count = count_records(study, part);
    int flags[4] = {0}, flag_count;
    const void *table;
    if (!check_identity(file, study, part, error) ||
        (study->searches &&
         !get_searches(file, &study->job->recipe, &study->searches[part], error)) ||
        !mx_gguf_get_ints(file, "model", flags, MX_COUNT(flags), &flag_count, error) ||
        !mx_gguf_get_sized(file, "predictions", (size_t)count * sizeof(record), &table, error))
        return false;
    for (int i = 0, place = -1; i < count; i++) {
        record from;
        memcpy(&from, (const char *)table + (size_t)i * sizeof from, sizeof from);
        if (!is_possible(&from))
            return mx_fail(error, MX_ERROR_INPUT, "it holds a probability that is not from 0 to 1");
        mx_prediction *to = next_prediction(study, part, &place);
        to->uncertain = from.uncertain != 0;
        memcpy(to->probabilities, from.probabilities, sizeof from.probabilities);
        memcpy(to->action_units, from.action_units, sizeof from.action_units);
        memcpy(to->nature, from.nature, sizeof from.nature);
        to->label = mx_argmax(to->probabilities, study->outputs.class_count);
    }
    study->parts[part] = (mx_part){true, flags[0], flags[1], flags[2], flags[3]};
    return true;
}

bool mx_part_read(mx_study *study, int part, mx_error *error) {
    char path[MX_MAX_PATH];
    if (!part_path(study, part, path, error)) return false;
    if (!mx_file_exists(path)) return true;
    mx_gguf_file file;
    mx_error cause;
    bool ok =
        mx_gguf_load(path, ARCHITECTURE, &file, &cause) && get_part(file.gguf, study, part, &cause);
    mx_gguf_unload(&file);
    return ok || mx_fail(error, cause.status,
                         "%s: %s; repeat its options, delete it, or use another folder", path,
                         cause.message);
}
