/* The command line's rules for files, for JavaScript (src/rules.ts): the order of a folder's
 * frames, and results as CSV. An instance serves one task, and is then dropped with all that it has
 * allocated. */
#include "rules.h"

#include "base/memory.h"
#include "io/csv_writer.h"
#include "io/sequence.h"
#include "report/csv_table.h"

#include <string.h>

mx_error rules_error;

MX_EXPORT(int, error_status, void) { return (int)rules_error.status; }
MX_EXPORT(const char *, error_message, void) { return rules_error.message; }
MX_EXPORT(void *, allocate, size_t bytes) { return mx_allocate(bytes, 1, &rules_error); }

static mx_sequence_item *images;

/* Each name follows the zero that ends the one before. */
MX_EXPORT(bool, arrange_images, const char *names, int count) {
    images = mx_allocate((size_t)count, sizeof *images, &rules_error);
    if (!images) return false;
    for (int place = 0; place < count; place++, names += strlen(names) + 1)
        images[place] = (mx_sequence_item){.name = names, .place = place};
    return mx_sequence_arrange(images, count, &rules_error);
}

MX_EXPORT(int, frame_count, int count) { return mx_sequence_length(images, count); }
MX_EXPORT(int, image_place, int index) { return images[index].place; }
MX_EXPORT(double, image_tick, int index) { return images[index].tick; }
MX_EXPORT(double, pair_fps, void) { return MX_PAIR_FPS; }

static mx_csv_table table = {.write_text = mx_csv_write_text};
static char *csv;
static size_t csv_size;

static bool has_room(int count, int most) {
    return count < most ||
           mx_fail(&rules_error, MX_ERROR_ARGUMENT, "expected a model's own classes");
}

MX_EXPORT(bool, add_class, const char *name) {
    if (!has_room(table.class_count, MX_MAX_CLASSES)) return false;
    table.classes[table.class_count++] = name;
    return true;
}

MX_EXPORT(bool, add_action_unit, int number) {
    if (!has_room(table.action_unit_count, MX_MAX_ACTION_UNITS)) return false;
    table.action_units[table.action_unit_count++] = number;
    return true;
}

static bool fail_csv(void) {
    return mx_fail(&rules_error, MX_ERROR_MEMORY, "no memory for the CSV");
}

MX_EXPORT(bool, start_csv, const char *input) {
    table.input = input;
    table.stream = open_memstream(&csv, &csv_size);
    if (!table.stream) return fail_csv();
    mx_csv_table_header(&table);
    return true;
}

/* The record is in the order in which module.c gives it. */
MX_EXPORT(void, write_event, const double *record) {
    mx_event event = {.face = (int)record[0],
                      .kind = (mx_kind)record[1],
                      .truncated = record[2] != 0,
                      .uncertain = record[3] != 0,
                      .onset = {(int64_t)record[4], record[5]},
                      .apex = {(int64_t)record[6], record[7]},
                      .offset = {(int64_t)record[8], record[9]},
                      .label = (int)record[10]};
    const double *next = record + 11;
    for (int i = 0; i < table.class_count; i++) event.probabilities[i] = (float)*next++;
    for (int i = 0; i < table.action_unit_count; i++) event.action_units[i] = (float)*next++;
    mx_csv_table_event(&table, &event);
}

MX_EXPORT(void, write_no_event, void) { mx_csv_table_no_event(&table, NULL); }

MX_EXPORT(bool, write_unjudged, int face, const char *words, double from_ms, double to_ms) {
    for (mx_reason reason = MX_REASON_NONE + 1; mx_reason_words(reason); reason++) {
        if (strcmp(mx_reason_words(reason), words) != 0) continue;
        mx_csv_table_unjudged(&table, &(mx_unjudged){face, reason, from_ms, to_ms});
        return true;
    }
    return mx_fail(&rules_error, MX_ERROR_ARGUMENT, "expected a result's reason, but got %s",
                   words);
}

MX_EXPORT(const char *, finish_csv, void) {
    return (fflush(table.stream) == 0 && !ferror(table.stream)) || fail_csv() ? csv : NULL;
}
