/* apex_probe MANIFEST: how far each finder lands from the manifest's apexes, as a share of the
 * clip's length. Rows labelled "none", or without all three frames, are left out. */
#include "cli/terminal.h"
#include "clips/rows.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const mx_manifest *manifest;
    int clips;
    double found_errors, middle_errors;
} tally;

static bool add_clip(void *context, int index, int worker, mx_row_observer *observer,
                     mx_error *error) {
    (void)worker;
    tally *sums = context;
    mx_manifest_row row = sums->manifest->rows[index];
    if (strcmp(row.label, "none") == 0 || row.onset == MX_NO_FRAME || row.apex == MX_NO_FRAME ||
        row.offset == MX_NO_FRAME)
        return true;
    int64_t apex = row.apex - row.onset, last = row.offset - row.onset, middle = last / 2;
    row.apex = MX_NO_FRAME;
    if (!mx_observe_row(observer, &row, error)) return false;
    sums->clips++;
    sums->found_errors += fabs((double)(observer->timing.apex.frame - apex)) / (double)(last + 1);
    sums->middle_errors += fabs((double)(middle - apex)) / (double)(last + 1);
    return true;
}

static bool report(const mx_manifest *manifest, const char *path, mx_error *error) {
    mx_parallel one_thread = {0};
    mx_clip_source source = {.manifest = manifest,
                             .manifest_path = path,
                             .preprocessing = mx_default_preprocessing(),
                             .parallel = &one_thread};
    tally sums = {0};
    for (mx_apex_finder finder = 0; finder < MX_APEX_FINDERS; finder++) {
        sums = (tally){.manifest = manifest};
        source.preprocessing.apex_finder = finder;
        if (!mx_for_each_row(&source, "Finding apexes", add_clip, &sums, error)) return false;
        printf("%s: %.3f\n", mx_apex_finder_name(finder), sums.found_errors / sums.clips);
    }
    printf("the middle frame: %.3f\nclips: %d\n", sums.middle_errors / sums.clips, sums.clips);
    return true;
}

int main(int count, char **words) {
    if (count != 2) return 2;
    mx_manifest manifest = {0};
    mx_error error;
    bool ok =
        mx_manifest_read(words[1], NULL, &manifest, &error) && report(&manifest, words[1], &error);
    if (!ok) mx_print_error(&error);
    mx_manifest_free(&manifest);
    return ok ? 0 : 1;
}
