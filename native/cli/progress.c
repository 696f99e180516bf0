#include "cli/progress.h"

#include "cli/terminal.h"
#include "system/clock.h"
#include "system/file.h"

enum {
    BAR_DELAY_MS = 400, /* a job that ends sooner would only flash */
    BAR_INTERVAL_MS = 100,
    LINE_INTERVAL_MS = 20000, /* often enough to show life in a log, without filling it */
};

static const char FULL_BAR[] = "########################";
static const char EMPTY_BAR[] = "------------------------";

void mx_progress_start(mx_progress *progress, const char *task, int64_t total) {
    progress->task = task;
    progress->total = total;
    progress->in_terminal = task && mx_is_terminal(stderr);
    progress->started_ms = (int64_t)mx_clock_ms();
    progress->done = 0;
    progress->paused = false;
    progress->due_ms = progress->in_terminal ? BAR_DELAY_MS : LINE_INTERVAL_MS;
}

static void describe(const mx_progress *progress, int64_t done, int64_t elapsed_ms, char *text,
                     size_t size) {
    /* The task is cut so that the line fits 80 columns: a line that wraps cannot be erased. */
    if (done < 1 || done > progress->total) {
        snprintf(text, size, "%.28s: %lld done", progress->task, (long long)done);
        return;
    }
    double share = (double)done / (double)progress->total;
    long long left_s = (long long)((double)elapsed_ms * (1 - share) / share / 1000 + 0.5);
    int filled = (int)(share * (sizeof FULL_BAR - 1));
    snprintf(text, size, "%.28s [%.*s%s] %3d%%, %lld min %02lld s left", progress->task, filled,
             FULL_BAR, EMPTY_BAR + filled, (int)(share * 100), left_s / 60, left_s % 60);
}

void mx_progress_add(mx_progress *progress, int64_t steps) {
    if (!progress->task) return;
    int64_t done = atomic_fetch_add(&progress->done, steps) + steps;
    int64_t elapsed_ms = (int64_t)mx_clock_ms() - progress->started_ms;
    int64_t due_ms = progress->due_ms;
    int64_t next_ms = elapsed_ms + (progress->in_terminal ? BAR_INTERVAL_MS : LINE_INTERVAL_MS);
    if (elapsed_ms < due_ms || progress->paused ||
        !atomic_compare_exchange_strong(&progress->due_ms, &due_ms, next_ms))
        return;
    char text[160];
    describe(progress, done, elapsed_ms, text, sizeof text);
    if (progress->in_terminal)
        mx_show_status(text);
    else
        mx_note("%s", text);
}

void mx_progress_finish(mx_progress *progress) {
    if (progress->in_terminal) mx_show_status("");
}

void mx_progress_pause(mx_progress *progress) {
    progress->paused = true;
    mx_progress_finish(progress);
}

void mx_progress_resume(mx_progress *progress) { progress->paused = false; }
