/* Our side of check.py. It needs no library, and prints a line of JSON for each result.
 *
 *   gpu_probe compare BATCH          steps and readings on the card, beside the CPU's
 *   gpu_probe inputs CLIPS SUBJECTS  writes each clip's subject, label and two inputs, as floats
 *   gpu_probe time CLIPS SUBJECTS EPOCHS   leave-one-subject-out, as `crossval --head softmax`
 */
#include "cli/model_option.h"
#include "crossval/study.h"
#include "gpu/trials.h"
#include "system/clock.h"
#include "system/pool.h"

#include <stdlib.h>
#include <string.h>

static bool open_card(mx_examples clips, mx_device **card, mx_error *error) {
    const mx_runtime *runtime;
    return mx_load_runtime(&runtime, error) && mx_card_open(runtime, card, error) &&
           mx_card_take_clips(*card, clips, error);
}

static void report(const char *what, double difference, double limit) {
    printf("{\"what\": \"%s\", \"difference\": %.3g, \"limit\": %g}\n", what,
           isfinite(difference) ? difference : 1e99, limit);
    fflush(stdout);
}

static bool compare_steps(const mx_device *card, const trial *plan, const char *network,
                          double limit, mx_error *error) {
    trial_result ours = {0}, again = {0}, theirs = {0};
    const bool ok = run_trial(card, plan, &ours, error) && run_trial(card, plan, &again, error) &&
                    run_trial(&mx_cpu, plan, &theirs, error);
    double loss = 0, gradient = 0, repeat = 0;
    for (int fold = 0; ok && fold < plan->folds; fold++) {
        loss = worse(loss,
                     fabs(ours.losses[fold] - theirs.losses[fold]) / fmax(theirs.losses[fold], 1));
        gradient = worse(gradient, graph_error(&ours.graphs[fold], &theirs.graphs[fold], NULL));
        repeat = worse(repeat, graph_error(&ours.graphs[fold], &again.graphs[fold], NULL));
    }
    const struct {
        const char *what;
        double difference, limit;
    } rows[] = {{"loss", loss, 2e-3},
                {"worst layer's gradient", gradient, limit},
                {"a second run", repeat, 0}};
    for (int i = 0; ok && i < MX_COUNT(rows); i++) {
        char what[80];
        snprintf(what, sizeof what, "%s: %s", network, rows[i].what);
        report(what, rows[i].difference, rows[i].limit);
    }
    free_trial_result(&ours);
    free_trial_result(&again);
    free_trial_result(&theirs);
    return ok;
}

static bool compare_odd_networks(const mx_device *card, mx_examples clips, mx_error *error) {
    mx_graph starts[MOST_TRIAL_FOLDS] = {0};
    trial plan = usual_trial(clips, starts);
    plan.folds = MOST_TRIAL_FOLDS;
    plan.course.augmentation.coarse = plan.course.augmentation.drop_appearance = 0.2F;
    memcpy(plan.counts[0], (int[]){5, 0, 1, 3}, sizeof plan.counts[0]);
    bool ok = true;
    for (int fold = 0; ok && fold < plan.folds; fold++)
        ok = build_odd_network((uint64_t)fold, false, TRIAL_LOGITS, &starts[fold], error);
    ok = ok && compare_steps(card, &plan, "odd sizes, no ReLU", 0.02, error);
    for (int fold = 0; fold < plan.folds; fold++) mx_graph_free(&starts[fold]);
    return ok;
}

static bool compare_idsscnn(const mx_device *card, mx_examples clips, int batch, mx_error *error) {
    mx_graph starts[2] = {0};
    trial plan = usual_trial(clips, starts);
    plan.folds = MX_COUNT(starts);
    plan.counts[0][0] = batch / 2 + 1;
    plan.counts[0][1] = batch;
    mx_idsscnn_settings settings = mx_idsscnn_defaults();
    settings.head_width = TRIAL_LOGITS;
    settings.drop_percent = mx_default_recipe().drop_percent;
    bool ok = true;
    for (; ok && (int)settings.seed < plan.folds; settings.seed++)
        ok = mx_idsscnn_build(&settings, &starts[settings.seed], error);
    ok = ok && compare_steps(card, &plan, "IDSSCNN", 0.2, error);
    for (int fold = 0; fold < plan.folds; fold++) mx_graph_free(&starts[fold]);
    return ok;
}

static bool compare_readings(const mx_device *card, mx_examples clips, int views, mx_error *error) {
    mx_model *model = NULL;
    double worst;
    const bool ok = mx_model_load("default", &model, error) &&
                    try_readings(card, model, clips, views, &worst, error);
    if (ok) report("the default model: worst view's features and logits", worst, 0.02);
    mx_model_close(model);
    return ok;
}

static bool compare(int batch, mx_error *error) {
    mx_examples clips;
    mx_device *card = NULL;
    const bool ok =
        make_trial_clips(5, 1, &clips, error) && open_card(clips, &card, error) &&
        compare_odd_networks(card, clips, error) && compare_idsscnn(card, clips, batch, error) &&
        compare_readings(card, clips, mx_min_int(batch * batch, MOST_TRIAL_VIEWS), error);
    mx_card_close(card);
    mx_examples_free(&clips);
    return ok;
}

static bool write_inputs(int count, int subjects, mx_error *error) {
    static mx_observation clip;
    static mx_input_scratch scratch;
    static float record[2 + 2 * MX_INPUT_FLOATS];
    mx_examples clips;
    bool ok = make_trial_clips(count, subjects, &clips, error);
    for (int i = 0; ok && i < count; i++) {
        record[0] = strtof(clips.items[i].subject.text, NULL);
        record[1] = (float)(i % TRIAL_CLASSES);
        mx_unpack(clips.items[i].observation, &clip);
        mx_appearance_input(&clip, record + 2);
        mx_flow_input(&clip, &scratch, record + 2 + MX_INPUT_FLOATS);
        ok = fwrite(record, sizeof record, 1, stdout) == 1 ||
             mx_fail(error, MX_ERROR_SYSTEM, "the inputs could not be written");
    }
    mx_examples_free(&clips);
    return ok;
}

/* Stands between the study and the card, to tell the steps' time from the rest. */
static mx_device timed;
static const mx_device *real;
static double first_step_ms, last_losses_ms;
static int64_t lessons;

static bool timed_step(mx_cohort *cohort, const mx_step *steps, mx_error *error) {
    if (lessons == 0) first_step_ms = mx_clock_ms();
    for (int member = 0; member < cohort->count; member++) lessons += steps[member].count;
    return real->step(cohort, steps, error);
}

static bool timed_losses(mx_cohort *cohort, double *sums, mx_error *error) {
    const bool ok = real->take_losses(cohort, sums, error);
    last_losses_ms = mx_clock_ms();
    return ok;
}

static double accuracy_of(const mx_study *study) {
    const mx_examples clips = study->job->examples;
    int right = 0;
    for (int i = 0; i < clips.count; i++)
        right +=
            study->predictions[i].label == mx_find_class(&study->outputs, clips.items[i].label);
    return (double)right / clips.count;
}

static bool time_study(int count, int subjects, int epochs, mx_error *error) {
    mx_job job = {.manifest_path = "the generated clips", .recipe = mx_default_recipe()};
    job.recipe.head = MX_HEAD_SOFTMAX;
    job.recipe.epochs = epochs;
    mx_study study = {0};
    mx_device *card = NULL;
    bool ok = make_trial_clips(count, subjects, &job.examples, error) &&
              mx_pool_open(mx_core_count(), &job.parallel, error);
    const double start_ms = mx_clock_ms();
    ok = ok && open_card(job.examples, &card, error);
    if (ok) {
        timed = *(real = card);
        timed.step = timed_step;
        timed.take_losses = timed_losses;
        job.device = &timed;
    }
    ok = ok &&
         mx_study_open(&job, (mx_folds){.protocol = MX_PROTOCOL_LOSO}, false, &study, error) &&
         mx_study_run(&study, (mx_shard){0, 1}, error);
    if (ok)
        printf(
            "{\"seconds\": %.3f, \"stepSeconds\": %.3f, \"lessons\": %lld, \"accuracy\": %.4f}\n",
            (mx_clock_ms() - start_ms) / 1000, (last_losses_ms - first_step_ms) / 1000,
            (long long)lessons, accuracy_of(&study));
    mx_study_close(&study);
    mx_card_close(card);
    job.device = NULL;
    mx_job_close(&job);
    return ok;
}

static bool run(int count, char **words, mx_error *error) {
    int numbers[3] = {0};
    for (int i = 2; i < count && i < 5; i++) numbers[i - 2] = (int)strtol(words[i], NULL, 10);
    if (count == 3 && strcmp(words[1], "compare") == 0 && numbers[0] > 0 &&
        numbers[0] <= MOST_TRIAL_BATCH)
        return compare(numbers[0], error);
    if (count == 4 && strcmp(words[1], "inputs") == 0)
        return write_inputs(numbers[0], numbers[1], error);
    if (count == 5 && strcmp(words[1], "time") == 0)
        return time_study(numbers[0], numbers[1], numbers[2], error);
    return mx_fail(error, MX_ERROR_ARGUMENT, "expected compare, inputs or time; see probe.c");
}

int main(int count, char **words) {
    mx_error error;
    if (run(count, words, &error)) return 0;
    fprintf(stderr, "gpu_probe: %s\n", error.message);
    return 1;
}
