/* The kernels, run on the CPU, beside the CPU's own layers. */
#include "gpu/emulation/emulation.h"
#include "gpu/trials.h"
#include "support/test.h"

static mx_examples clips;
static mx_device *card;
static mx_graph starts[MOST_TRIAL_FOLDS];

static int open_card(void **state) {
    (void)state;
    mx_reset_emulation();
    assert_ok(make_trial_clips(5, 1, &clips, &error) &&
              mx_card_open(&mx_module_runtime, &card, &error) &&
              mx_card_take_clips(card, clips, &error));
    return 0;
}

static int close_card(void **state) {
    (void)state;
    mx_card_close(card);
    mx_examples_free(&clips);
    for (int fold = 0; fold < MOST_TRIAL_FOLDS; fold++) mx_graph_free(&starts[fold]);
    return mx_emulated.used_bytes > 0 || mx_emulated.graphs > 0;
}

static trial odd_trial(int folds, bool relu) {
    for (int fold = 0; fold < folds; fold++)
        assert_ok(build_odd_network((uint64_t)fold, relu, TRIAL_LOGITS, &starts[fold], &error));
    trial plan = usual_trial(clips, starts);
    plan.folds = folds;
    return plan;
}

static void assert_agrees_with_cpu(const trial *plan, double tolerance) {
    trial_result ours, theirs;
    assert_ok(run_trial(card, plan, &ours, &error) && run_trial(&mx_cpu, plan, &theirs, &error));
    const bool moves = plan->kept == MX_TRAINED_WEIGHTS || plan->kept == MX_TRAINED_AVERAGE;
    for (int fold = 0; fold < plan->folds; fold++) {
        assert_near(ours.losses[fold], theirs.losses[fold], 1e-3 * theirs.losses[fold]);
        assert_near(
            graph_error(&ours.graphs[fold], &theirs.graphs[fold], moves ? &starts[fold] : NULL), 0,
            tolerance);
    }
    free_trial_result(&ours);
    free_trial_result(&theirs);
}

TEST(gradients_match_for_several_folds_and_odd_batches) {
    trial plan = odd_trial(4, false);
    plan.course.augmentation.coarse = plan.course.augmentation.drop_appearance = 0.2F;
    memcpy(plan.counts[0], (int[]){5, 0, 1, 3}, sizeof plan.counts[0]);
    assert_agrees_with_cpu(&plan, 0.02);
    assert_int_equal(mx_emulated.most_folds, 4);
}

TEST(gradients_pass_back_through_relus) {
    trial plan = odd_trial(1, true);
    plan.course.augmentation.coarse = plan.course.augmentation.drop_appearance = 0;
    plan.counts[0][0] = 3;
    assert_agrees_with_cpu(&plan, 0.05);
}

TEST(gradients_of_idsscnn_match) {
    mx_idsscnn_settings settings = mx_idsscnn_defaults();
    settings.head_width = TRIAL_LOGITS;
    settings.drop_percent = 15;
    assert_ok(mx_idsscnn_build(&settings, starts, &error));
    trial plan = usual_trial(clips, starts);
    plan.course.augmentation.coarse = plan.course.augmentation.drop_appearance = 0;
    plan.counts[0][0] = 1;
    assert_agrees_with_cpu(&plan, 0.1);
}

/* The second fold sits a step out, and no sample reaches the first stream. */
static trial three_steps(mx_update update, mx_trained kept) {
    trial plan = odd_trial(2, false);
    plan.course.augmentation = (mx_augmentation){.drop_appearance = 1};
    plan.steps = 3;
    memcpy(plan.counts, (int[][MOST_TRIAL_FOLDS]){{1, 1}, {1, 0}, {1, 1}}, sizeof plan.counts);
    plan.update = update;
    plan.kept = kept;
    return plan;
}

TEST(sgd_takes_the_same_steps) {
    const trial plan = three_steps((mx_update){MX_OPTIMISER_SGD, 0.01F, 0.8F, 0, 0.1F, 2, 0.6F},
                                   MX_TRAINED_AVERAGE);
    assert_agrees_with_cpu(&plan, 0.02);
}

/* Rounding flips the sign of a few gradients near zero, and with it their whole step. */
TEST(adamw_takes_the_same_steps) {
    trial plan = three_steps((mx_update){MX_OPTIMISER_ADAMW, 1e-4F, 0.8F, 0.6F, 5, 2, 0},
                             MX_TRAINED_WEIGHTS);
    assert_agrees_with_cpu(&plan, 0.1);
    plan.folds = 1;
    for (plan.kept = MX_TRAINED_VELOCITY; plan.kept <= MX_TRAINED_SQUARES; plan.kept++)
        assert_agrees_with_cpu(&plan, 0.02);
}

TEST(a_frozen_network_moves_only_its_last_layer) {
    trial plan = odd_trial(1, true);
    plan.counts[0][0] = 2;
    plan.freeze = true;
    plan.update.optimiser = MX_OPTIMISER_SGD;
    plan.kept = MX_TRAINED_WEIGHTS;
    assert_agrees_with_cpu(&plan, 0.01);
}

TEST(teams_of_the_real_size_agree_too) {
    mx_emulated.team_threads = 0;
    mx_emulated.order = MX_SCATTERED;
    trial plan = odd_trial(1, false);
    plan.course.augmentation.coarse = plan.course.augmentation.drop_appearance = 0;
    plan.counts[0][0] = 1;
    assert_agrees_with_cpu(&plan, 0.02);
}

TEST(no_bit_depends_on_the_order_of_threads_or_on_other_folds) {
    trial plan = odd_trial(2, true);
    plan.counts[0][0] = 4;
    plan.counts[0][1] = 1;
    plan.course.augmentation.drop_appearance = 0;
    plan.kept = MX_TRAINED_VELOCITY;
    trial_result first, other;
    assert_ok(run_trial(card, &plan, &first, &error));
    for (mx_emulated.order = MX_DESCENDING; plan.folds > 0; mx_emulated.order = MX_SCATTERED) {
        assert_ok(run_trial(card, &plan, &other, &error));
        for (int fold = 0; fold < plan.folds; fold++) {
            assert_true(other.losses[fold] == first.losses[fold]);
            assert_true(graph_error(&other.graphs[fold], &first.graphs[fold], NULL) == 0);
        }
        free_trial_result(&other);
        plan.folds--;
    }
    free_trial_result(&first);
}

#define ON_A_CARD(name) cmocka_unit_test_setup_teardown(name, open_card, close_card)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_CARD(gradients_match_for_several_folds_and_odd_batches),
        ON_A_CARD(gradients_pass_back_through_relus),
        ON_A_CARD(gradients_of_idsscnn_match),
        ON_A_CARD(sgd_takes_the_same_steps),
        ON_A_CARD(adamw_takes_the_same_steps),
        ON_A_CARD(a_frozen_network_moves_only_its_last_layer),
        ON_A_CARD(teams_of_the_real_size_agree_too),
        ON_A_CARD(no_bit_depends_on_the_order_of_threads_or_on_other_folds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
