#include "job/job.h"

#include "base/memory.h"
#include "cli/model_option.h"
#include "cli/terminal.h"
#include "clips/labels.h"
#include "cuda/card.h"
#include "io/protection.h"
#include "io/spelling.h"
#include "job/image_views.h"
#include "system/file.h"
#include "system/pool.h"
#include "train/svm_table.h"

static bool load_start(const char *path, mx_model **start, mx_error *error) {
    if (!path) return true;
    if (!mx_model_load(path, start, error)) return false;
    return mx_model_has_network(*start) ||
           mx_fail(error, MX_ERROR_INPUT,
                   "%s is a model of the method %s, and has no network to start from", path,
                   mx_method_name((*start)->method));
}

static bool check_clips(const mx_job *job, mx_error *error) {
    const mx_recipe *recipe = &job->recipe;
    mx_outputs outputs;
    if (!mx_fit_outputs(job->examples, recipe, &outputs, error))
        return mx_fail_in(error, "%s", job->manifest_path);
    if (recipe->epochs == 0 && recipe->head == MX_HEAD_SOFTMAX)
        for (int i = 0; i < outputs.class_count; i++)
            if (mx_find_class(&recipe->start->outputs, outputs.classes[i].text) < 0)
                return mx_fail(error, MX_ERROR_INPUT,
                               "the starting model lacks the class %s, and with --epochs 0 only "
                               "trees can learn it; use --freeze instead",
                               outputs.classes[i].text);
    return recipe->streams[MX_STREAM_TEMPORAL] ||
           mx_require_frames(&job->manifest, job->manifest_path, error);
}

static bool open_backbones(const char *list, mx_job *job, mx_error *error) {
    if (job->recipe.method != MX_METHOD_CNN_PSO_SVM) return true;
    if (!mx_backbone_set_choose((mx_backbone_choice){.list = list, .on_cuda = job->on_cuda},
                                &job->backbones, error))
        return false;
    job->recipe.backbones = mx_backbone_set_records(job->backbones);
    const int width = mx_backbones_feature_count(job->recipe.backbones);
    return width <= MX_MAX_SELECTION_WIDTH ||
           mx_fail(
               error, MX_ERROR_LIMIT,
               "the backbones may give up to %d features together, but these give %d; use fewer",
               MX_MAX_SELECTION_WIDTH, width);
}

/* Without a network's augmentation, a model knows only the look of the flow that it learned from.
 * The flow that researchers share is TV-L1's. */
static void suit_flow_files(const mx_value *values, mx_job *job) {
    mx_preprocessing *preprocessing = &job->recipe.preprocessing;
    if (mx_method_has_network(job->recipe.method) ||
        mx_count_flow_files(&job->manifest) <= job->manifest.count / 2)
        return;
    preprocessing->imitates_flow_file = true;
    if (!values[MX_RECIPE_FLOW].given) preprocessing->flow_method = MX_FLOW_TVL1;
}

bool mx_job_open(const mx_arguments *arguments, mx_job *job, mx_error *error) {
    const mx_value *values = arguments->values;
    *job = (mx_job){.manifest_path = arguments->operands[0],
                    .cache = values[MX_RECIPE_CACHE].text,
                    .checkpoints = values[MX_RECIPE_CHECKPOINT].text,
                    .on_cuda = mx_asks_for_cuda(values)};
    if (!mx_check_recipe_options(values, error) ||
        !load_start(mx_starting_model(values), &job->start, error))
        return false;
    job->recipe = mx_read_recipe_options(arguments, job->start);
    if (!mx_manifest_read(job->manifest_path, mx_print_error, &job->manifest, error)) return false;
    suit_flow_files(values, job);
    return mx_protect_rows(&job->manifest, error) &&
           mx_warn_of_alike_labels(&job->manifest, error) &&
           mx_examples_list(&job->manifest, &job->examples, error) && check_clips(job, error) &&
           open_backbones(values[MX_RECIPE_BACKBONES].text, job, error) &&
           mx_pool_open(arguments->threads, &job->parallel, error);
}

static void take_reading(void *context, int view, mx_recognizer *recognizer,
                         const mx_network_reading *reading) {
    (void)recognizer;
    *((mx_example *)context)[view].reading = *reading;
}

/* The recipe of the method fused augments nothing, so a view is the clip itself. */
static bool run_starting_network(mx_job *job, mx_error *error) {
    mx_example *items = job->examples.items;
    for (int i = 0; i < job->examples.count; i++) {
        items[i].reading = mx_allocate(1, sizeof(mx_network_reading), error);
        if (!items[i].reading) return false;
    }
    mx_stage stage = {.examples = job->examples,
                      .recipe = &job->recipe,
                      .parallel = &job->parallel,
                      .device = job->device};
    mx_view_list views = {"Reading features", MX_DRAW_HEAD, job->examples.count, NULL, items,
                          take_reading};
    return mx_read_views(&stage, job->start, &views, error);
}

bool mx_job_keep_sample(mx_job *job, mx_error *error) {
    if (job->recipe.method == MX_METHOD_IDSSCNN) return true;
    const mx_stage stage = {.examples = job->examples, .recipe = &job->recipe};
    mx_outputs outputs;
    bool *chosen = mx_allocate((size_t)job->examples.count, sizeof *chosen, error);
    bool ok = chosen && mx_examples_outputs(job->examples, &outputs, error);
    const int left_out = ok ? mx_mark_svm_clips(&stage, &outputs, chosen) : 0;
    if (left_out > 0) {
        mx_note("An SVM takes up to %d clips, so %d are left out at random; the method idsscnn "
                "uses them all",
                MX_MAX_SVM_CLIPS, left_out);
        mx_examples_free(&job->examples);
        mx_manifest_keep(&job->manifest, chosen);
        ok = mx_examples_list(&job->manifest, &job->examples, error);
    }
    mx_free(chosen);
    return ok;
}

bool mx_job_expect_fit(mx_job *job, mx_examples examples, mx_error *error) {
    return !job->recipe.rotates || mx_list_small_classes(examples, &job->small_classes, error);
}

/* Backbones reach the card through ONNX Runtime. */
static bool open_card(mx_job *job, mx_error *error) {
    if (!job->on_cuda || job->backbones) return true;
    const mx_runtime *runtime;
    if (!mx_load_runtime(&runtime, error) || !mx_card_open(runtime, &job->device, error))
        return false;
    mx_note("Using the %s", mx_card_name(job->device));
    return true;
}

bool mx_job_read_clips(mx_job *job, mx_error *error) {
    mx_clip_source source = {&job->manifest, job->manifest_path, job->recipe.preprocessing,
                             &job->parallel};
    return open_card(job, error) &&
           (!job->checkpoints || mx_folder_create(job->checkpoints, error)) &&
           mx_examples_observe(&source, job->cache, job->examples, error) &&
           (!job->device || mx_card_take_clips(job->device, job->examples, error)) &&
           (job->recipe.method != MX_METHOD_FUSED || run_starting_network(job, error)) &&
           (!job->backbones || mx_read_image_views(job, error));
}

void mx_job_close(mx_job *job) {
    mx_card_close(job->device);
    mx_pool_close(&job->parallel);
    mx_examples_free(&job->examples);
    mx_manifest_free(&job->manifest);
    mx_model_close(job->start);
    mx_backbone_set_close(job->backbones);
    mx_free(job->features);
}
