/* Whole fits through the driver, on the emulated card. */
#include "gpu/emulation/emulation.h"
#include "gpu/trials.h"
#include "support/files.h"
#include "support/test.h"
#include "train/fit.h"

enum { CLIPS = 6 };
static mx_examples clips;
static mx_model *start;
static mx_device *card;

static bool open_card(mx_error *error) {
    return mx_card_open(&mx_module_runtime, &card, error) && mx_card_take_clips(card, clips, error);
}

static void close_card(void) {
    mx_card_close(card);
    card = NULL;
    assert_int_equal(mx_emulated.used_bytes, 0);
    assert_int_equal(mx_emulated.graphs, 0);
    mx_reset_emulation();
}

static int set_up(void **state) {
    assert_ok(make_trial_clips(CLIPS, 1, &clips, &error) &&
              (start = mx_allocate(1, sizeof *start, &error)) &&
              mx_examples_outputs(clips, &start->outputs, &error) &&
              build_odd_network(1, true, TRIAL_CLASSES, &start->graph, &error));
    start->head = MX_HEAD_SOFTMAX;
    start->appearance_weight = 1;
    return enter_scratch(state);
}

static int tear_down(void **state) {
    mx_model_close(start);
    mx_examples_free(&clips);
    return leave_scratch(state);
}

/* SGD, whose steps follow the gradient smoothly; and views that are quick to make. */
static mx_recipe recipe_of(int epochs) {
    mx_recipe recipe = mx_default_recipe();
    mx_recipe_start_from(&recipe, start);
    recipe.epochs = epochs;
    recipe.batch_size = 2;
    recipe.head = MX_HEAD_SOFTMAX;
    recipe.update.optimiser = MX_OPTIMISER_SGD;
    recipe.update.rate = 0.02F;
    recipe.augmentation = (mx_augmentation){.drop_appearance = 0.7F};
    return recipe;
}

static mx_examples first_clips(int count) { return (mx_examples){clips.items, count}; }

static mx_model *fit(mx_examples examples, mx_recipe recipe, mx_fit_means means) {
    mx_model *model;
    means.quiet = true;
    assert_ok(mx_fit(examples, &recipe, &means, &model, &error));
    return model;
}

/* It closes the first. */
static double distance(mx_model *model, const mx_model *expected) {
    const double error = graph_error(&model->graph, &expected->graph, &start->graph);
    mx_model_close(model);
    return error;
}

enum { FITS = 3 };

/* They end after 4, 2 and 3 steps. */
static void fit_together(mx_model *models[FITS]) {
    static const int counts[FITS] = {3, 4, 5}, epochs[FITS] = {2, 1, 1};
    const mx_fit_means means = {.device = card, .quiet = true};
    mx_fitting *fittings[FITS];
    int culprit;
    for (int i = 0; i < FITS; i++) {
        const mx_recipe recipe = recipe_of(epochs[i]);
        assert_ok(mx_fit_open(first_clips(counts[i]), &recipe, &means, &fittings[i], &error));
    }
    assert_ok(mx_fit_together(fittings, FITS, &means, &culprit, &error));
    for (int i = 0; i < FITS; i++) {
        assert_ok(mx_fit_finish(fittings[i], &models[i], &error));
        assert_int_equal(models[i]->provenance.epochs, epochs[i]);
        mx_fit_close(fittings[i]);
    }
}

TEST(folds_that_end_at_different_times_get_the_same_models_in_any_memory) {
    mx_model *together[FITS], *in_turns[FITS];
    assert_ok(open_card(&error));
    fit_together(together);
    assert_int_equal(mx_emulated.most_folds, FITS);
    assert_int_equal(mx_emulated.replays, 5);
    assert_int_equal(mx_card_agreement_of(card).steps, 1);

    mx_emulated.most_folds = 0;
    mx_emulated.memory_bytes = (size_t)76 << 20;
    fit_together(in_turns);
    assert_true(mx_emulated.most_folds < FITS);
    assert_near(distance(fit(first_clips(3), recipe_of(2), (mx_fit_means){0}), together[0]), 0,
                0.1);
    for (int i = 0; i < FITS; i++) {
        assert_true(distance(in_turns[i], together[i]) == 0);
        mx_model_close(together[i]);
    }
    close_card();
}

/* Only the first epoch is saved, and the checkpoint stays until a fit is finished. */
static void leave_checkpoint(const mx_recipe *recipe, mx_fit_means means) {
    mx_fitting *fitting;
    int culprit;
    means.quiet = true;
    assert_ok(mx_fit_open(first_clips(3), recipe, &means, &fitting, &error) &&
              mx_fit_together(&fitting, 1, &means, &culprit, &error));
    mx_fit_close(fitting);
}

TEST(checkpoints_move_between_devices_and_outlive_a_failure) {
    mx_recipe recipe = recipe_of(2);
    recipe.update.optimiser = MX_OPTIMISER_ADAMW;
    recipe.update.rate = 3e-3F;
    assert_ok(open_card(&error));
    const mx_fit_means on_cpu = {.checkpoints = "."};
    mx_fit_means on_card = {.checkpoints = on_cpu.checkpoints, .device = card};
    mx_model *whole = fit(first_clips(3), recipe, (mx_fit_means){.device = card}), *none;

    leave_checkpoint(&recipe, on_cpu);
    mx_emulated.replays = 0;
    assert_near(distance(fit(first_clips(3), recipe, on_card), whole), 0, 0.3);
    assert_int_equal(mx_emulated.replays, 2);
    leave_checkpoint(&recipe, on_card);
    assert_near(distance(fit(first_clips(3), recipe, on_cpu), whole), 0, 0.1);

    leave_checkpoint(&recipe, on_card);
    mx_emulated.skipped_kernel = MX_KERNEL_update_weights;
    assert_fails(mx_fit(first_clips(3), &recipe, &on_card, &none, &error), MX_ERROR_SYSTEM,
                 "disagree");
    mx_emulated.skipped_kernel = -1;
    mx_emulated.replays = 0;
    assert_true(distance(fit(first_clips(3), recipe, on_card), whole) == 0);
    assert_int_equal(mx_emulated.replays, 2);
    mx_model_close(whole);
    close_card();
}

TEST(readings_match_with_every_kind_of_view_and_pass) {
    assert_ok(open_card(&error));
    mx_model model = *start;
    double worst;
    model.averages_mirror = false;
    mx_emulated.memory_bytes = (size_t)78 << 20;
    assert_ok(try_readings(card, &model, clips, 13, &worst, &error));
    assert_near(worst, 0, 5e-3);
    assert_true(mx_emulated.replays > 1);

    model.averages_mirror = true;
    model.appearance_weight = 0.3F;
    assert_ok(try_readings(card, &model, clips, 3, &worst, &error));
    assert_near(worst, 0, 5e-3);
    assert_int_equal(mx_card_agreement_of(card).readings, 1);
    close_card();
}

TEST(a_card_that_computes_wrongly_is_stopped_at_once) {
    const mx_cuda_kernel broken[] = {MX_KERNEL_convolve_wide, MX_KERNEL_convolve_back_narrow,
                                     MX_KERNEL_sum_partials};
    const mx_recipe recipe = recipe_of(1);
    assert_ok(open_card(&error));
    for (int i = 0; i < MX_COUNT(broken); i++) {
        mx_model *model;
        mx_emulated.skipped_kernel = (int)broken[i];
        assert_fails(
            mx_fit(first_clips(3), &recipe, &(mx_fit_means){.device = card}, &model, &error),
            MX_ERROR_SYSTEM, "the emulated card and the CPU disagree");
        assert_int_equal(mx_emulated.replays, i + 1);
    }
    double worst;
    mx_emulated.skipped_kernel = MX_KERNEL_convolve_wide;
    assert_fails(try_readings(card, start, clips, 1, &worst, &error), MX_ERROR_SYSTEM, "features");
    close_card();
}

TEST(a_call_that_fails_gives_an_error_and_frees_all) {
    const mx_recipe recipe = recipe_of(1);
    for (int call = 1;; call += 9) {
        mx_model *model;
        mx_emulated.failing_call = call;
        assert_fails(open_card(&error) && mx_fit(first_clips(3), &recipe,
                                                 &(mx_fit_means){.device = card}, &model, &error),
                     MX_ERROR_SYSTEM, "a fault that a test asked for");
        const int replays = mx_emulated.replays;
        close_card();
        if (replays > 0) break;
    }
}

static void assert_refused(mx_status status, const char *words) {
    const mx_recipe recipe = recipe_of(1);
    mx_model *model;
    assert_fails(open_card(&error) &&
                     mx_fit(clips, &recipe, &(mx_fit_means){.device = card}, &model, &error),
                 status, words);
    close_card();
}

TEST(what_is_missing_is_named) {
    mx_emulated.facts.driver_version = 0;
    assert_refused(MX_ERROR_UNAVAILABLE, "needs NVIDIA's driver");
    mx_emulated.facts.driver_version = 12080;
    assert_refused(MX_ERROR_UNAVAILABLE, "a driver for CUDA 13, but this one is for CUDA 12");
    mx_emulated.facts.card_count = 0;
    assert_refused(MX_ERROR_UNAVAILABLE, "found no card");
    mx_emulated.facts.capability = 70;
    assert_refused(MX_ERROR_UNAVAILABLE, "7.5 or more, but the emulated card has 7.0");
    mx_emulated.memory_bytes = (size_t)60 << 20;
    assert_refused(MX_ERROR_MEMORY, "this set of clips needs 1 MB");
    mx_emulated.memory_bytes = (size_t)69 << 20;
    assert_refused(MX_ERROR_MEMORY, "the network needs");
    mx_module_runtime.signature++;
    assert_refused(MX_ERROR_UNAVAILABLE, "from another build");
    mx_module_runtime.signature--;
    mx_node *dropout = &start->graph.nodes[start->graph.node_count - 2];
    dropout->op = MX_OP_RELU;
    assert_refused(MX_ERROR_UNAVAILABLE, "(ReLU) of this network cannot run on a card");
    dropout->op = MX_OP_DROPOUT;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folds_that_end_at_different_times_get_the_same_models_in_any_memory),
        cmocka_unit_test(checkpoints_move_between_devices_and_outlive_a_failure),
        cmocka_unit_test(readings_match_with_every_kind_of_view_and_pass),
        cmocka_unit_test(a_card_that_computes_wrongly_is_stopped_at_once),
        cmocka_unit_test(a_call_that_fails_gives_an_error_and_frees_all),
        cmocka_unit_test(what_is_missing_is_named),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
