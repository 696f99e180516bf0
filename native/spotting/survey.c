#include "spotting/survey.h"

#include "analysis/batch.h"
#include "base/memory.h"
#include "clips/groups.h"
#include "clips/labels.h"
#include "pipeline/results.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    mx_survey *survey;
    mx_groups recordings; /* the rows, by path */
    int kind_column;
} survey_job;

/* One recording's events. */
typedef struct {
    const mx_analysis *analysis;
    mx_spans truths, found;
    const mx_manifest_row **rows; /* of each truth */
} comparison;

static const char *path_of(const void *manifest, int index) {
    return ((const mx_manifest *)manifest)->rows[index].path;
}

static const mx_manifest_row *member_row(const survey_job *job, int member) {
    return &job->survey->manifest->rows[job->recordings.members[member].item];
}

static bool fail_in_row(const survey_job *job, const mx_manifest_row *row, mx_error *error) {
    return mx_fail_in(error, "%s, row %d", job->survey->manifest_path, row->row);
}

static const char *stated_kind(const survey_job *job, const mx_manifest_row *row) {
    return mx_manifest_cell(row, job->kind_column);
}

static bool is_event(const mx_manifest_row *row) {
    return mx_label_nature(row->label) != MX_NATURE_NONE;
}

static bool check_row(const survey_job *job, const mx_manifest_row *row,
                      const mx_manifest_row *first, mx_error *error) {
    if (mx_row_is_flow(row))
        return mx_fail(error, MX_ERROR_INPUT, "spotting needs a recording, not a flow file");
    if (row->fps != first->fps ||
        strcmp(row->landmarks ? row->landmarks : "", first->landmarks ? first->landmarks : "") != 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "fps and landmarks must be as in row %d, which has the same recording",
                       first->row);
    if (!is_event(row)) return true;
    if (row->onset == MX_NO_FRAME || row->offset == MX_NO_FRAME)
        return mx_fail(error, MX_ERROR_INPUT,
                       "an event needs an onset and an offset; for a recording with no expression, "
                       "give the label none");
    const char *kind = stated_kind(job, row);
    return !*kind || strcasecmp(kind, "micro") == 0 || strcasecmp(kind, "macro") == 0 ||
           mx_fail(error, MX_ERROR_INPUT, "kind must be micro, macro or blank, not \"%.60s\"",
                   kind);
}

static bool list_inputs(const survey_job *job, mx_input *inputs, mx_error *error) {
    const int *starts = job->recordings.starts;
    for (int recording = 0; recording < job->recordings.count; recording++) {
        const mx_manifest_row *first = member_row(job, starts[recording]);
        for (int member = starts[recording]; member < starts[recording + 1]; member++)
            if (!check_row(job, member_row(job, member), first, error))
                return fail_in_row(job, member_row(job, member), error);
        inputs[recording] =
            (mx_input){.path = first->path,
                       .reading = {.fps = first->fps, .landmarks = first->landmarks},
                       .keeps_stamps = true};
    }
    return true;
}

/* The place of the frame with this number; in a gap of the numbering, of the next. */
static bool find_frame(const mx_analysis *analysis, int64_t number, int64_t *place,
                       mx_error *error) {
    const mx_stamp *stamps = analysis->stamps;
    size_t low = 0, high = analysis->stamp_count - 1;
    if (number < stamps[low].number || number > stamps[high].number)
        return mx_fail(error, MX_ERROR_INPUT,
                       "frame %lld is outside the recording (frames %lld to %lld in %s)",
                       (long long)number, (long long)stamps[low].number,
                       (long long)stamps[high].number, analysis->input);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (stamps[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    *place = (int64_t)low;
    return true;
}

static bool add_truth(const survey_job *job, const mx_manifest_row *row, comparison *both,
                      mx_error *error) {
    const mx_analysis *analysis = both->analysis;
    mx_span truth = {.label = mx_find_class(&job->survey->model->outputs, row->label),
                     .optional = mx_label_nature(row->label) == MX_NATURE_UNCLASSED};
    if (!find_frame(analysis, row->onset, &truth.onset, error) ||
        !find_frame(analysis, row->offset, &truth.offset, error))
        return fail_in_row(job, row, error);
    const char *kind = stated_kind(job, row);
    double length_ms = analysis->stamps[truth.offset].ms - analysis->stamps[truth.onset].ms;
    truth.macro = *kind ? strcasecmp(kind, "macro") == 0 : length_ms > MX_LONGEST_MICRO_MS;
    both->rows[both->truths.count] = row;
    both->truths.spans[both->truths.count++] = truth;
    return true;
}

static double best_overlap(const mx_span *span, mx_spans others) {
    if (span->match != MX_UNMATCHED) return mx_span_overlap(span, &others.spans[span->match]);
    double best = 0;
    for (int index = 0; index < others.count; index++)
        best = fmax(best, mx_span_overlap(span, &others.spans[index]));
    return best;
}

/* Either index may be MX_UNMATCHED. */
static bool add_outcome(mx_survey *survey, const comparison *both, int truth, int found,
                        mx_error *error) {
    mx_outcome *outcomes = mx_grow(survey->outcomes, &survey->outcome_capacity,
                                   survey->outcome_count + 1, sizeof *outcomes, error);
    if (!outcomes) return false;
    survey->outcomes = outcomes;
    mx_outcome *outcome = &outcomes[survey->outcome_count++];
    const mx_analysis *analysis = both->analysis;
    *outcome = (mx_outcome){.path = analysis->input, .found = found != MX_UNMATCHED};
    if (outcome->found) outcome->event = analysis->findings[found].event;
    if (truth == MX_UNMATCHED) {
        outcome->overlap = best_overlap(&both->found.spans[found], both->truths);
        return true;
    }
    const mx_span *span = &both->truths.spans[truth];
    outcome->row = both->rows[truth];
    outcome->onset = (mx_moment){span->onset, analysis->stamps[span->onset].ms};
    outcome->offset = (mx_moment){span->offset, analysis->stamps[span->offset].ms};
    outcome->macro = span->macro;
    outcome->overlap = best_overlap(span, both->found);
    return true;
}

static bool add_outcomes(mx_survey *survey, const comparison *both, mx_error *error) {
    for (int truth = 0; truth < both->truths.count; truth++) {
        const mx_span *span = &both->truths.spans[truth];
        if (!span->optional && !add_outcome(survey, both, truth, span->match, error)) return false;
    }
    for (int found = 0; found < both->found.count; found++)
        if (both->found.spans[found].match == MX_UNMATCHED &&
            !add_outcome(survey, both, MX_UNMATCHED, found, error))
            return false;
    return true;
}

static bool compare(const survey_job *job, int recording, comparison *both, mx_error *error) {
    const int *starts = job->recordings.starts;
    for (int member = starts[recording]; member < starts[recording + 1]; member++) {
        const mx_manifest_row *row = member_row(job, member);
        if (is_event(row) && !add_truth(job, row, both, error)) return false;
    }
    for (int index = 0; index < both->found.count; index++) {
        const mx_event *event = &both->analysis->findings[index].event;
        both->found.spans[index] = (mx_span){.onset = event->onset.frame,
                                             .offset = event->offset.frame,
                                             .macro = event->kind == MX_KIND_MACRO,
                                             .label = event->label};
    }
    if (!mx_spotting_match(both->truths, both->found, error)) return false;
    mx_spotting_add(&job->survey->tally, both->truths, both->found,
                    both->analysis->totals.duration_ms);
    return add_outcomes(job->survey, both, error);
}

static bool take_recording(void *context, int recording, const mx_analysis *analysis,
                           mx_error *error) {
    const survey_job *job = context;
    const int *starts = job->recordings.starts;
    if (mx_analysis_failed(analysis)) {
        *error = analysis->error;
        return fail_in_row(job, member_row(job, starts[recording]), error);
    }
    size_t row_count = (size_t)(starts[recording + 1] - starts[recording]);
    comparison both = {
        .analysis = analysis,
        .truths = {.spans = mx_allocate(row_count, sizeof(mx_span), error)},
        .found = {mx_allocate(analysis->finding_count, sizeof(mx_span), error),
                  (int)analysis->finding_count},
        .rows = (const mx_manifest_row **)mx_allocate(row_count, sizeof *both.rows, error)};
    bool ok =
        both.truths.spans && both.found.spans && both.rows && compare(job, recording, &both, error);
    mx_free(both.truths.spans);
    mx_free(both.found.spans);
    mx_free((void *)both.rows);
    return ok;
}

static bool count_subjects(mx_survey *survey, mx_error *error) {
    mx_subject_count subjects;
    if (!mx_count_subjects(survey->manifest, survey->model, false, &subjects, error)) return false;
    survey->subjects = subjects.all;
    survey->trained_subjects = subjects.trained;
    return true;
}

bool mx_survey_run(mx_survey *survey, int threads, mx_error *error) {
    const mx_manifest *manifest = survey->manifest;
    survey_job job = {.survey = survey, .kind_column = mx_manifest_find_column(manifest, "kind")};
    if (!mx_groups_make(path_of, manifest, manifest->count, &job.recordings, error)) return false;
    survey->recordings = job.recordings.count;
    mx_input *inputs = mx_allocate((size_t)survey->recordings, sizeof *inputs, error);
    mx_input_batch batch = {.model = survey->model,
                            .backbones = survey->backbones,
                            .settings = survey->settings,
                            .inputs = inputs,
                            .input_count = survey->recordings,
                            .threads = threads,
                            .handle = take_recording,
                            .context = &job};
    bool ok = inputs && list_inputs(&job, inputs, error) && count_subjects(survey, error) &&
              mx_analyze_batch(&batch, error);
    mx_free(inputs);
    mx_groups_free(&job.recordings);
    return ok;
}

void mx_survey_free(mx_survey *survey) { mx_free(survey->outcomes); }
