#include "crossval/study.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "clips/labels.h"
#include "crossval/part.h"
#include "crossval/part_file.h"
#include "report/wording.h"
#include "system/attempts.h"
#include "system/hash.h"

#include <inttypes.h>
#include <string.h>

static void add_network(mx_study *study, int only_stream) {
    mx_recipe *recipe = &study->networks[study->network_count++];
    *recipe = study->job->recipe;
    for (int stream = 0; stream < MX_STREAM_COUNT; stream++)
        recipe->streams[stream] = stream == only_stream;
}

/* Table 6 of Ahmad et al.: each stream alone, and each network without its head. */
static void plan_ablation(mx_study *study) {
    const mx_manifest *manifest = &study->job->manifest;
    const int flow_files = mx_count_flow_files(manifest);
    study->heads[study->head_count++] = MX_HEAD_SOFTMAX;
    /* Of flow files alone, the first network is already that of flow. */
    if (flow_files < manifest->count) add_network(study, MX_STREAM_TEMPORAL);
    if (flow_files == 0)
        add_network(study, MX_STREAM_SPATIAL);
    else
        mx_note("Flow files have no appearance, so the ablation leaves that stream out");
}

bool mx_study_open(const mx_job *job, mx_folds folds, bool ablates, mx_study *study,
                   mx_error *error) {
    *study = (mx_study){.job = job,
                        .folds = folds,
                        .networks = {job->recipe},
                        .heads = {job->recipe.head},
                        .network_count = 1,
                        .head_count = 1};
    if (!mx_make_folds(job, &study->folds, error) ||
        !mx_fit_outputs(job->examples, &job->recipe, &study->outputs, error))
        return false;
    if (ablates) plan_ablation(study);
    mx_list_setting(&study->settings, "protocol", "%s", mx_protocol_name(folds.protocol));
    mx_list_setting(&study->settings, "folds", "%d", study->folds.count);
    mx_list_setting(&study->settings, "ablate", "%s", ablates ? "yes" : "no");
    mx_list_recipe(&job->recipe, &study->settings);

    study->variant_count = study->head_count + mx_trial_count(&job->recipe);
    const size_t tables = (size_t)study->network_count * (size_t)study->variant_count;
    if (job->recipe.searches) {
        study->searches = mx_allocate((size_t)mx_part_count(study), sizeof *study->searches, error);
        if (!study->searches) return false;
    }
    study->parts = mx_allocate((size_t)mx_part_count(study), sizeof(mx_part), error);
    study->predictions =
        mx_allocate((size_t)job->examples.count, tables * sizeof(mx_prediction), error);
    return study->parts && study->predictions;
}

void mx_study_close(mx_study *study) {
    mx_free(study->folds.of);
    mx_free(study->parts);
    mx_free(study->searches);
    mx_free(study->predictions);
}

typedef struct {
    mx_study *study;
    int *parts, count; /* those left to do */
    int wave_size;     /* parts whose networks train together */
    mx_fit_means means;
    bool quiet; /* of those that take turns */
    mx_progress *progress;
} agenda;

static bool do_wave(void *context, int index, mx_error *error) {
    agenda *work = context;
    const int *parts = work->parts + (ptrdiff_t)index * work->wave_size;
    const int count = mx_min_int(work->wave_size, work->count - index * work->wave_size);
    if (!work->means.quiet && count == 1)
        mx_note("Part %d of %d", parts[0] + 1, mx_part_count(work->study));
    const bool ok = mx_run_parts(work->study, parts, count, &work->means, error);
    mx_progress_add(work->progress, count);
    return ok;
}

static bool do_side_by_side(agenda work, mx_error *error) {
    const mx_job *job = work.study->job;
    work.means =
        (mx_fit_means){.checkpoints = job->checkpoints, .quiet = true, .device = job->device};
    return mx_try_each(&job->parallel, do_wave, &work, work.count, error);
}

static bool do_in_turn(agenda work, mx_error *error) {
    const mx_job *job = work.study->job;
    work.means =
        (mx_fit_means){job->parallel, job->checkpoints, .quiet = work.quiet, .device = job->device};
    const int waves = (work.count + work.wave_size - 1) / work.wave_size;
    return mx_try_each(&(mx_parallel){0}, do_wave, &work, waves, error);
}

/* On the CPU, a part to each thread wastes least. Parts that would leave half of the threads idle
 * take turns to use them all; so do networks that are fewer than the threads, and a card's waves.
 */
static int count_side_by_side(const agenda *work, bool trains) {
    const int workers = mx_parallel_workers(&work->study->job->parallel);
    if (work->wave_size > 1 || (trains && work->count < workers)) return 0;
    const int left_over = work->count % workers;
    return 2 * left_over <= workers ? work->count - left_over : work->count;
}

static bool do_parts(agenda work, mx_error *error) {
    const mx_job *job = work.study->job;
    const bool trains = job->recipe.method == MX_METHOD_IDSSCNN;
    work.wave_size = trains ? mx_device_or_cpu(job->device)->most_networks : 1;
    mx_progress progress;
    work.progress = &progress;
    agenda together = work, rest = work;
    together.count = count_side_by_side(&work, trains);
    rest.parts += together.count;
    rest.count -= together.count;
    rest.quiet = together.count > 0 || !trains;
    mx_progress_start(&progress, rest.quiet ? "Fitting folds" : NULL, work.count);
    const bool ok = do_side_by_side(together, error) && do_in_turn(rest, error);
    mx_progress_finish(&progress);
    return ok;
}

/* Parts of other shards are read too: a folder that holds another run must not be added to. */
static bool read_parts(mx_study *study, mx_error *error) {
    for (int part = 0; part < mx_part_count(study); part++)
        if (!mx_part_read(study, part, error)) return false;
    return true;
}

static bool know_clips(mx_study *study, mx_error *error) {
    const mx_examples examples = study->job->examples;
    /* Another instruction set rounds differently, even where the clips come out the same. */
    snprintf(study->clips_hash.text, sizeof study->clips_hash.text, "%016" PRIx64,
             mx_hash_observations(mx_hash_text(0, mx_simd_name(mx_best_simd())), examples));
    int copies;
    if (!mx_count_copies(examples, &study->folds, &copies, error)) return false;
    if (copies > 0)
        mx_note("Warning: %d clips have an exact copy in another fold, so they are tested on what "
                "was trained on; is a clip listed twice?",
                copies);
    return true;
}

bool mx_study_run(mx_study *study, mx_shard shard, mx_error *error) {
    if (!know_clips(study, error) || (study->job->checkpoints && !read_parts(study, error)))
        return false;
    agenda work = {.study = study};
    work.parts = mx_allocate((size_t)mx_part_count(study), sizeof(int), error);
    if (!work.parts) return false;
    int found = 0;
    for (int part = shard.index; part < mx_part_count(study); part += shard.count) {
        if (study->parts[part].is_done)
            found++;
        else
            work.parts[work.count++] = part;
    }
    if (found > 0) mx_note("Resuming with %d of %d parts done", found, found + work.count);
    if (work.count > 0) mx_note("Fitting %d model%s", work.count, mx_plural(work.count));
    bool ok = do_parts(work, error);
    mx_free(work.parts);
    return ok;
}

bool mx_study_merge(mx_study *study, mx_error *error) {
    enum { MOST_NAMED = 12 };
    if (!read_parts(study, error)) return false;
    char numbers[MOST_NAMED * 12] = "";
    int missing = 0;
    for (int part = 0; part < mx_part_count(study); part++) {
        if (study->parts[part].is_done || ++missing > MOST_NAMED) continue;
        const size_t used = strlen(numbers);
        snprintf(numbers + used, sizeof numbers - used, "%s%d", used > 0 ? ", " : "", part + 1);
    }
    return missing == 0 ||
           mx_fail(error, MX_ERROR_INPUT,
                   "%s lacks %d of the %d parts (%s%s); run their shards again, or run without "
                   "--merge to do them here",
                   study->job->checkpoints, missing, mx_part_count(study), numbers,
                   missing > MOST_NAMED ? ", .." : "");
}
