#include "backbones/features.h"

#include "base/memory.h"
#include "cli/progress.h"
#include "io/gguf_disk.h"
#include "pipeline/backbone_input.h"
#include "system/attempts.h"
#include "system/hash.h"

#include <inttypes.h>
#include <string.h>

static const char ARCHITECTURE[] = "microexpr-features", TENSOR[] = "features";

/* One thread's memory. */
typedef struct {
    mx_observation observation;
    mx_backbone_image image;
    int quarter_turns;
    float input[]; /* enough for any of the backbones */
} easel;

static easel *allocate_easel(const mx_backbones *records, mx_error *error) {
    return mx_allocate(1, sizeof(easel) + mx_largest_backbone_input(records) * sizeof(float),
                       error);
}

/* The key is the input itself, so no change in how that is made can bring up a stale entry. */
static bool entry_path(const char *cache, const mx_backbone *record, const float *input,
                       char path[MX_MAX_PATH], mx_error *error) {
    const int shape[] = {record->width, record->height, record->channels_last};
    uint64_t hash = mx_hash_bytes(mx_hash_text(0, record->sha256), shape, sizeof shape);
    hash = mx_hash_bytes(hash, input, mx_backbone_input_floats(record) * sizeof *input);
    return mx_path_format(path, error, "%s/%.8s-%016" PRIx64 ".features", cache, record->sha256,
                          hash);
}

/* False if the entry is missing or damaged. */
static bool read_entry(const char *path, const mx_backbone *record, float *features) {
    const size_t count = (size_t)record->feature_count;
    mx_gguf_file file = {0};
    mx_error ignored;
    const void *stored;
    bool whole = mx_gguf_load(path, ARCHITECTURE, &file, &ignored) &&
                 mx_gguf_get_sized(file.gguf, TENSOR, count * sizeof *features, &stored, &ignored);
    if (whole) memcpy(features, stored, count * sizeof *features);
    mx_gguf_unload(&file);
    return whole && mx_backbone_check_features(record, features, count, &ignored);
}

static bool write_entry(const char *path, const mx_backbone *record, const float *features,
                        mx_error *error) {
    mx_gguf_writer *writer;
    if (!mx_gguf_writer_open(ARCHITECTURE, &writer, error)) return false;
    mx_gguf_put_tensor(writer, TENSOR,
                       &(mx_gguf_tensor){MX_GGUF_F32, 1, {record->feature_count}, features});
    return mx_gguf_save(writer, path, error);
}

static bool run_cached(const mx_backbone_set *set, int index, const float *input, const char *cache,
                       float *features, mx_error *error) {
    const mx_backbone *record = &mx_backbone_set_records(set)->items[index];
    char path[MX_MAX_PATH];
    if (!cache) return mx_backbone_set_run(set, index, input, features, error);
    return entry_path(cache, record, input, path, error) &&
           (read_entry(path, record, features) ||
            (mx_backbone_set_run(set, index, input, features, error) &&
             write_entry(path, record, features, error)));
}

static bool fill_row(const mx_backbone_set *set, easel *work, const char *cache, float *row,
                     mx_error *error) {
    const mx_backbones *records = mx_backbone_set_records(set);
    mx_backbone_paint(&work->observation, mx_best_simd(), &work->image);
    for (int i = 0; i < records->count; row += records->items[i++].feature_count) {
        mx_backbone_input(&records->items[i], &work->image, work->quarter_turns, mx_best_simd(),
                          work->input);
        if (!run_cached(set, i, work->input, cache, row, error)) return false;
    }
    return true;
}

bool mx_backbone_features(const mx_backbone_set *set, const mx_observation *observation, float *row,
                          mx_error *error) {
    easel *work = allocate_easel(mx_backbone_set_records(set), error);
    if (!work) return false;
    work->observation = *observation;
    bool ok = fill_row(set, work, NULL, row, error);
    mx_free(work);
    return ok;
}

typedef struct {
    const mx_backbone_set *set;
    mx_flow_list flows;
    const char *cache;
    float *matrix;
    mx_progress progress;
} matrix_job;

static bool fill_matrix_row(void *context, int index, mx_error *error) {
    matrix_job *job = context;
    const mx_backbones *records = mx_backbone_set_records(job->set);
    float *row = job->matrix + (size_t)index * (size_t)mx_backbones_feature_count(records);
    easel *work = allocate_easel(records, error);
    if (work) work->quarter_turns = job->flows.get(job->flows.context, index, &work->observation);
    bool ok = work && fill_row(job->set, work, job->cache, row, error);
    mx_free(work);
    mx_progress_add(&job->progress, 1);
    return ok;
}

bool mx_backbone_matrix(const mx_backbone_set *set, mx_flow_list flows, const char *cache,
                        const mx_parallel *parallel, float *matrix, mx_error *error) {
    if (cache && !mx_folder_create(cache, error)) return false;
    matrix_job job = {.set = set, .flows = flows, .cache = cache};
    job.matrix = matrix;
    mx_progress_start(&job.progress, "Running the backbones", flows.count);
    bool ok = mx_try_each(parallel, fill_matrix_row, &job, flows.count, error);
    mx_progress_finish(&job.progress);
    return ok;
}
