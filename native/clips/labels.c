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

bool mx_count_subjects(const mx_manifest *manifest, const mx_model *model, bool classes_only,
                       mx_subject_count *subjects, mx_error *error) {
    const mx_provenance *provenance = &model->provenance;
    mx_name *names = mx_allocate((size_t)manifest->count, sizeof *names, error);
    if (!names) return false;
    int count = 0;
    for (int i = 0; i < manifest->count; i++)
        if (!classes_only || mx_label_nature(manifest->rows[i].label) == MX_NATURE_EXPRESSION)
            names[count++] = mx_subject_name(&manifest->rows[i]);
    *subjects = (mx_subject_count){.all = mx_sort_unique_names(names, count)};
    for (int i = 0; i < subjects->all && provenance->subject_count > 0; i++)
        subjects->trained +=
            bsearch(&names[i], provenance->subjects, (size_t)provenance->subject_count,
                    sizeof *names, mx_compare_names) != NULL;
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
