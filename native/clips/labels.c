#include "clips/labels.h"

#include "base/memory.h"
#include "system/file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *mx_nature_name(mx_nature nature) {
    static const char *const names[MX_NATURE_COUNT] = {"expression", "unclassed", "none"};
    return names[nature];
}

mx_nature mx_label_nature(const char *label) {
    for (mx_nature nature = MX_NATURE_UNCLASSED; nature < MX_NATURE_COUNT; nature++)
        if (strcmp(label, mx_nature_name(nature)) == 0) return nature;
    return MX_NATURE_EXPRESSION;
}

mx_name mx_subject_name(const mx_manifest_row *row) {
    return mx_name_of("%.40s%s%.86s", row->dataset, *row->dataset ? "/" : "", row->subject);
}

int mx_compare_names(const void *first, const void *second) {
    return strcasecmp(((const mx_name *)first)->text, ((const mx_name *)second)->text);
}

int mx_sort_unique_names(mx_name *names, int count) {
    qsort(names, (size_t)count, sizeof *names, mx_compare_names);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (i == 0 || mx_compare_names(&names[i], &names[kept - 1]) != 0) names[kept++] = names[i];
    return kept;
}

/* The model's subjects, and each that has a data set once more as "/subject". Sorted. */
static mx_name *list_known(const mx_provenance *provenance, int *count, mx_error *error) {
    mx_name *names = mx_allocate((size_t)provenance->subject_count, 2 * sizeof *names, error);
    if (!names) return NULL;
    *count = 0;
    for (int i = 0; i < provenance->subject_count; i++) {
        const char *slash = strchr(provenance->subjects[i].text, '/');
        names[(*count)++] = provenance->subjects[i];
        if (slash) names[(*count)++] = mx_name_of("%s", slash);
    }
    *count = mx_sort_unique_names(names, *count);
    return names;
}

/* Where either side names no data set, the subject alone must tell. */
static bool is_known(const mx_manifest_row *row, const mx_name *known, int count) {
    const mx_name tried[] = {mx_subject_name(row),
                             mx_name_of("%s%.86s", *row->dataset ? "" : "/", row->subject)};
    for (int i = 0; i < MX_COUNT(tried); i++)
        if (bsearch(&tried[i], known, (size_t)count, sizeof *known, mx_compare_names)) return true;
    return false;
}

static bool counts(const mx_manifest_row *row, bool classes_only) {
    return !classes_only || mx_label_nature(row->label) == MX_NATURE_EXPRESSION;
}

bool mx_count_subjects(const mx_manifest *manifest, const mx_model *model, bool classes_only,
                       mx_subject_count *subjects, mx_error *error) {
    int known_count = 0;
    mx_name *known = list_known(&model->provenance, &known_count, error);
    mx_name *names = known ? mx_allocate((size_t)manifest->count, sizeof *names, error) : NULL;
    if (!names) {
        mx_free(known);
        return false;
    }
    const mx_manifest_row *end = manifest->rows + manifest->count;
    int count = 0;
    for (const mx_manifest_row *row = manifest->rows; row < end; row++)
        if (counts(row, classes_only)) names[count++] = mx_subject_name(row);
    *subjects = (mx_subject_count){.all = mx_sort_unique_names(names, count)};

    count = 0;
    for (const mx_manifest_row *row = manifest->rows; row < end; row++) {
        if (!counts(row, classes_only) || !is_known(row, known, known_count)) continue;
        if (count == 0) subjects->first_trained = row;
        names[count++] = mx_subject_name(row);
    }
    subjects->trained = mx_sort_unique_names(names, count);
    mx_free(known);
    mx_free(names);
    return true;
}

bool mx_add_class(mx_outputs *outputs, const char *label, mx_error *error) {
    if (mx_find_class(outputs, label) >= 0) return true;
    if (strlen(label) >= MX_NAME_SIZE)
        return mx_fail(error, MX_ERROR_LIMIT,
                       "a label may have up to %d bytes, but %.40s.. has %zu", MX_NAME_SIZE - 1,
                       label, strlen(label));
    if (outputs->class_count == MX_MAX_CLASSES)
        return mx_fail(error, MX_ERROR_LIMIT,
                       "a model may have up to %d classes, but the labels name more",
                       MX_MAX_CLASSES);
    outputs->classes[outputs->class_count++] = mx_name_of("%s", label);
    qsort(outputs->classes, (size_t)outputs->class_count, sizeof(mx_name), mx_compare_names);
    return true;
}

bool mx_row_is_flow(const mx_manifest_row *row) { return mx_path_has_extension(row->path, ".flo"); }

int mx_count_flow_files(const mx_manifest *manifest) {
    int count = 0;
    for (int i = 0; i < manifest->count; i++) count += mx_row_is_flow(&manifest->rows[i]);
    return count;
}

bool mx_require_frames(const mx_manifest *manifest, const char *manifest_path, mx_error *error) {
    for (int i = 0; i < manifest->count; i++)
        if (mx_row_is_flow(&manifest->rows[i]))
            return mx_fail(error, MX_ERROR_INPUT,
                           "%s, row %d: a network of the appearance stream alone needs frames, but "
                           "this is a flow file",
                           manifest_path, manifest->rows[i].row);
    return true;
}

const char *mx_streams_name(bool appearance, bool flow) {
    if (appearance && flow) return "both";
    return flow ? "flow" : "appearance";
}
