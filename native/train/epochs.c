#include "train/epochs.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "system/clock.h"

enum { EPOCH_NOTES = 10 };
/* Shorter loses less to a kill, and loads a shared disk more: each checkpoint is 27 MB. */
static const double CHECKPOINT_INTERVAL_MS = 60000;

typedef struct {
    mx_training of;
    int count;
    mx_step *steps;
    double *losses;
    int *culprit;
    mx_progress progress;
} loop;

static bool blame(const loop *run, int member) {
    *run->culprit = member;
    return false;
}

static bool resume(const loop *run, int member, mx_error *error) {
    mx_syllabus *syllabus = run->of.syllabi[member];
    const char *path = syllabus->stage->checkpoint;
    if (!path || !mx_file_exists(path)) return true;
    if (mx_checkpoint_read(path, &syllabus->reached, run->of.cohort->trainer, error)) {
        mx_note("Resuming after epoch %d of %d", syllabus->reached.epochs_done, syllabus->epochs);
        return run->of.device->place(run->of.cohort, member, error);
    }
    if (error->status == MX_ERROR_UNAVAILABLE || error->status == MX_ERROR_MEMORY)
        return blame(run, member); /* the file may be sound, so it is not replaced */
    mx_note("Starting afresh, as the checkpoint is of no use: %s", error->message);
    return true;
}

static int64_t lessons_left(const loop *run) {
    int64_t left = 0;
    for (int member = 0; member < run->count; member++) {
        const mx_syllabus *syllabus = run->of.syllabi[member];
        if (!mx_syllabus_is_finished(syllabus))
            left += (int64_t)(syllabus->epochs - syllabus->reached.epochs_done) *
                    syllabus->stage->examples.count;
    }
    return left;
}

/* Members with fewer batches than others sit the last steps out, as do those that have finished. */
static bool run_epoch(loop *run, mx_error *error) {
    for (int batch = 0;; batch++) {
        int lessons = 0;
        for (int member = 0; member < run->count; member++) {
            run->steps[member] = mx_syllabus_step(run->of.syllabi[member], batch);
            lessons += run->steps[member].count;
        }
        if (lessons == 0) return run->of.device->take_losses(run->of.cohort, run->losses, error);
        if (!run->of.device->step(run->of.cohort, run->steps, error)) return false;
        mx_progress_add(&run->progress, lessons);
    }
}

static void note_epoch(const mx_syllabus *syllabus) {
    const mx_checkpoint *reached = &syllabus->reached;
    const int left = syllabus->epochs - reached->epochs_done;
    if (left % mx_max_int(syllabus->epochs / EPOCH_NOTES, 1) == 0 || reached->rests)
        mx_note("Epoch %d of %d: loss %.4f", reached->epochs_done, syllabus->epochs, reached->loss);
}

static bool end_epoch(const loop *run, int member, bool saves, mx_error *error) {
    mx_syllabus *syllabus = run->of.syllabi[member];
    if (mx_syllabus_is_finished(syllabus)) return true;
    const bool is_sound = mx_syllabus_end_epoch(syllabus, run->losses[member], error);
    if (!run->of.quiet && run->count == 1) note_epoch(syllabus);
    if (!is_sound) return blame(run, member);

    /* One that finishes early may wait long for the others. */
    const bool waits = run->count > 1 && syllabus->reached.rests;
    const char *path = syllabus->stage->checkpoint;
    if (!path || !(saves || waits)) return true;
    return run->of.device->fetch(run->of.cohort, member, error) &&
           (mx_checkpoint_write(path, &syllabus->reached, run->of.cohort->trainer, error) ||
            blame(run, member));
}

static bool run_to_the_end(loop *run, mx_error *error) {
    char title[48] = "Training the network";
    if (run->count > 1) snprintf(title, sizeof title, "Training %d networks", run->count);
    mx_progress_start(&run->progress, run->of.quiet ? NULL : title, lessons_left(run));
    /* The first checkpoint is due at once, so that a folder that cannot be written shows early. */
    double checkpoint_due_ms = 0;
    bool ok = true;
    while (ok && lessons_left(run) > 0) {
        ok = run_epoch(run, error);
        const bool saves = mx_clock_ms() >= checkpoint_due_ms;
        for (int member = 0; ok && member < run->count; member++)
            ok = end_epoch(run, member, saves, error);
        if (saves) checkpoint_due_ms = mx_clock_ms() + CHECKPOINT_INTERVAL_MS;
    }
    mx_progress_finish(&run->progress);
    return ok;
}

bool mx_run_epochs(const mx_training *training, int *culprit, mx_error *error) {
    loop run = {.of = *training, .count = training->cohort->count, .culprit = culprit};
    run.steps = mx_allocate((size_t)run.count, sizeof *run.steps, error);
    run.losses = mx_allocate((size_t)run.count, sizeof *run.losses, error);
    bool ok = run.steps && run.losses;
    for (int member = 0; ok && member < run.count; member++) ok = resume(&run, member, error);
    ok = ok && run_to_the_end(&run, error);
    mx_free(run.steps);
    mx_free(run.losses);
    return ok;
}
