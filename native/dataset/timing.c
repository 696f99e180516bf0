#include "dataset/timing.h"

#include "base/memory.h"
#include "clips/rows.h"
#include "io/source.h"
#include "system/pool.h"

/* The rising numbers in a folder's file names. */
typedef struct {
    const char *path;
    int64_t *numbers;
    int count;
} frame_list;

static bool list_frames(const char *path, frame_list *frames, mx_error *error) {
    /* A recording's events follow each other. */
    if (frames->path == path) return true;
    mx_free(frames->numbers);
    *frames = (frame_list){0};
    mx_source source;
    if (mx_folder_source_open(path, &source, error))
        frames->numbers = mx_allocate((size_t)source.count, sizeof *frames->numbers, error);
    mx_position position = {0};
    while (frames->numbers && source.advance(source.state, &position, error) && !position.ended)
        frames->numbers[frames->count++] = position.number;
    if (source.state) source.close(source.state);
    if (frames->count == 0) return mx_fail_in(error, "%s", path);
    frames->path = path;
    return true;
}

/* How many frames have a lower number. */
static int place_of(const frame_list *frames, int64_t number) {
    int low = 0;
    for (int high = frames->count; low < high;) {
        int middle = low + (high - low) / 2;
        if (frames->numbers[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void move_to(mx_entry *entry, const char *name, int64_t *number, int64_t frame) {
    if (*number != frame && *number != MX_NO_FRAME)
        mx_entry_note(entry, "%s %lld is not in the folder, so %lld is used", name,
                      (long long)*number, (long long)frame);
    *number = frame;
}

/* Some copies number each clip's frames from 0 or 1. */
static void follow_renumbering(mx_entry *entry, const frame_list *frames) {
    int64_t first = frames->numbers[0], last = frames->numbers[frames->count - 1];
    int64_t shift = first - entry->onset;
    if (first > 1 || shift == 0 || last - first != entry->offset - entry->onset) return;
    mx_entry_note(entry, "the folder numbers frames %lld to %lld from %lld",
                  (long long)entry->onset, (long long)entry->offset, (long long)first);
    entry->onset += shift;
    entry->offset += shift;
    if (entry->apex != MX_NO_FRAME) entry->apex += shift;
}

static bool fit(mx_entry *entry, const frame_list *frames, mx_error *error) {
    if (frames->count == 1)
        return mx_fail(error, MX_ERROR_INPUT, "%s has only one frame", entry->path);
    int first = 0, last = frames->count - 1;
    if (entry->onset != MX_NO_FRAME) {
        follow_renumbering(entry, frames);
        first = place_of(frames, entry->onset);
        last = place_of(frames, entry->offset + 1) - 1;
    }
    if (last <= first)
        return mx_fail(error, MX_ERROR_INPUT,
                       "frames %lld to %lld are outside the clip (frames %lld to %lld in %s)",
                       (long long)entry->onset, (long long)entry->offset,
                       (long long)frames->numbers[0], (long long)frames->numbers[frames->count - 1],
                       entry->path);
    move_to(entry, "onset", &entry->onset, frames->numbers[first]);
    move_to(entry, "offset", &entry->offset, frames->numbers[last]);
    if (entry->apex == MX_NO_FRAME) return true;
    if (entry->apex > entry->onset && entry->apex <= entry->offset) {
        move_to(entry, "apex", &entry->apex, frames->numbers[place_of(frames, entry->apex)]);
    } else {
        mx_entry_note(entry, "the sheet's apex %lld is outside the frames", (long long)entry->apex);
        entry->apex = MX_NO_FRAME;
    }
    return true;
}

bool mx_fit_to_frames(mx_entries *entries, mx_error *error) {
    frame_list frames = {0};
    bool ok = true;
    for (int i = 0; ok && i < entries->count; i++) {
        mx_entry *entry = &entries->items[i];
        if (entry->state != MX_ENTRY_KEPT ||
            (list_frames(entry->path, &frames, error) && fit(entry, &frames, error)))
            continue;
        mx_entry_fault(entry, error->message);
        ok = error->status != MX_ERROR_MEMORY;
    }
    mx_free(frames.numbers);
    return ok;
}

/* Its rows are the entries that lack an apex, and each one's `row` is the entry's index. */
typedef struct {
    mx_manifest manifest;
    mx_entries *entries;
} apex_job;

static bool search(const mx_manifest_row *row, mx_row_observer *observer, mx_entry *entry,
                   mx_error *error) {
    frame_list frames = {0};
    if (!mx_observe_row(observer, row, error) || !list_frames(entry->path, &frames, error))
        return false;
    int64_t past_onset = observer->timing.apex.frame;
    int64_t place = place_of(&frames, entry->onset) + past_onset;
    entry->apex_was_found = past_onset > 0 && place < frames.count;
    if (entry->apex_was_found) entry->apex = frames.numbers[place];
    mx_free(frames.numbers);
    return true;
}

static bool find_apex(void *context, int index, int worker, mx_row_observer *observer,
                      mx_error *error) {
    (void)worker;
    const apex_job *job = context;
    const mx_manifest_row *row = &job->manifest.rows[index];
    mx_entry *entry = &job->entries->items[row->row];
    if (!search(row, observer, entry, error)) {
        /* An event can be spotted and scored without its apex. */
        if (mx_facts_of(entry->kind)->holds_recordings)
            mx_entry_note(entry, "%s", error->message);
        else
            mx_entry_fault(entry, error->message);
    } else if (!entry->apex_was_found) {
        mx_entry_note(entry, "no apex was found, as the face does not move");
    }
    return true;
}

bool mx_find_apexes(mx_entries *entries, int threads, mx_error *error) {
    apex_job job = {.entries = entries};
    job.manifest.rows = mx_allocate((size_t)entries->count, sizeof(mx_manifest_row), error);
    if (!job.manifest.rows) return false;
    for (int i = 0; i < entries->count; i++) {
        const mx_entry *entry = &entries->items[i];
        if (entry->state != MX_ENTRY_KEPT || entry->apex != MX_NO_FRAME) continue;
        job.manifest.rows[job.manifest.count++] = (mx_manifest_row){.row = i,
                                                                    .path = entry->path,
                                                                    .onset = entry->onset,
                                                                    .apex = MX_NO_FRAME,
                                                                    .offset = entry->offset,
                                                                    .fps = entry->fps};
    }
    mx_parallel parallel = {0};
    mx_clip_source source = {.manifest = &job.manifest,
                             .manifest_path = "",
                             .preprocessing = mx_default_preprocessing(),
                             .parallel = &parallel};
    source.preprocessing.apex_finder = MX_APEX_DC_ROIS; /* the better between onset and offset */
    bool ok = job.manifest.count == 0 ||
              (mx_pool_open(threads, &parallel, error) &&
               mx_for_each_row(&source, "Finding apexes", find_apex, &job, error));
    mx_pool_close(&parallel);
    mx_free(job.manifest.rows);
    return ok;
}
