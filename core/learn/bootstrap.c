#include "learn/bootstrap.h"

#include "base/memory.h"
#include "base/random.h"
#include "learn/metrics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double TAIL = 0.025;

typedef struct {
    mx_tally tally;
    double accuracy[MX_RESAMPLES], uf1[MX_RESAMPLES], uar[MX_RESAMPLES];
    int starts[]; /* of each subject's verdicts, then their number */
} resampling;

static int compare_subjects(const void *first, const void *second) {
    return ((const mx_verdict *)first)->subject - ((const mx_verdict *)second)->subject;
}

static int compare_values(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double quantile(const double *sorted, double share) {
    double place = share * (MX_RESAMPLES - 1);
    int below = (int)place;
    return sorted[below] + (place - below) * (sorted[below + 1] - sorted[below]);
}

static mx_interval middle(double *values) {
    qsort(values, MX_RESAMPLES, sizeof *values, compare_values);
    return (mx_interval){quantile(values, TAIL), quantile(values, 1 - TAIL)};
}

static void resample(resampling *self, const mx_verdict *verdicts, int subjects, int index) {
    mx_tally *tally = &self->tally;
    tally->count = 0;
    memset(tally->confusion, 0, (size_t)tally->class_count * sizeof tally->confusion[0]);
    mx_random random = mx_random_stream(0, (uint64_t)index);
    for (int draw = 0; draw < subjects; draw++) {
        const int *start = &self->starts[mx_random_below(&random, subjects)];
        for (int i = start[0]; i < start[1]; i++)
            tally->confusion[verdicts[i].truth][verdicts[i].label]++;
        tally->count += start[1] - start[0];
    }
    self->accuracy[index] = mx_accuracy(tally);
    self->uf1[index] = mx_uf1(tally);
    self->uar[index] = mx_uar(tally);
}

bool mx_bootstrap(mx_verdict *verdicts, int count, int class_count, mx_intervals *intervals,
                  mx_error *error) {
    qsort(verdicts, (size_t)count, sizeof *verdicts, compare_subjects);
    *intervals = (mx_intervals){count > 0, {NAN, NAN}, {NAN, NAN}, {NAN, NAN}};
    if (count == 0 || verdicts[0].subject == verdicts[count - 1].subject) return true;

    resampling *self = mx_allocate(sizeof *self + ((size_t)count + 1) * sizeof(int), 1, error);
    if (!self) return false;
    int subjects = 0;
    for (int i = 0; i < count; i++)
        if (i == 0 || verdicts[i].subject != verdicts[i - 1].subject) self->starts[subjects++] = i;
    self->starts[subjects] = count;
    self->tally.class_count = class_count;
    for (int index = 0; index < MX_RESAMPLES; index++) resample(self, verdicts, subjects, index);
    *intervals =
        (mx_intervals){subjects, middle(self->accuracy), middle(self->uf1), middle(self->uar)};
    mx_free(self);
    return true;
}
