#include "support/failing_memory.h"

#include "support/backbones.h"
#include "support/observations.h"
#include "support/small_model.h"
#include "train/fit.h"

enum { CLIPS = 4 };

static mx_example items[CLIPS];

static int make_examples(void **state) {
    (void)state;
    static const mx_action_units UNKNOWN;
    static const float FEATURES[] = {1, 5, 2, 6, 1, 7, 3, 5};
    static mx_observation observation;
    static mx_packed clips[CLIPS];
    for (int i = 0; i < CLIPS; i++) {
        draw_observation(&observation, (float)(i % 2 ? 1 + i : -1 - i));
        observation.has_appearance = false;
        mx_pack(&observation, &clips[i]);
        items[i] = (mx_example){
            {{(char)('a' + i / 2)}}, i % 2 ? "up" : "down", &UNKNOWN, .observation = &clips[i]};
        for (int view = 0; view < MX_VIEW_COUNT; view++) items[i].views[view] = &FEATURES[i];
    }
    return 0;
}

static bool fit(const void *recipe, mx_error *error) {
    mx_model *model = NULL;
    bool ok =
        mx_fit((mx_examples){items, CLIPS}, recipe, &(mx_fit_means){.quiet = true}, &model, error);
    mx_model_close(model);
    return ok;
}

TEST(a_network_is_trained_and_given_a_head) {
    mx_model *start = make_small_model();
    mx_recipe recipe = mx_default_recipe();
    mx_recipe_start_from(&recipe, start);
    recipe.epochs = recipe.head_views = recipe.boost.rounds = 1;
    recipe.augmentation = (mx_augmentation){0};
    recipe.averages_mirror = false;
    recipe.head = MX_HAS_XGBOOST ? MX_HEAD_XGBOOST : MX_HEAD_SOFTMAX;
    fail_each_allocation(fit, &recipe);
    mx_model_close(start);
}

TEST(features_are_chosen_for_an_svm) {
    if (!MX_HAS_LIBSVM) skip();
    mx_recipe recipe = mx_default_recipe();
    mx_recipe_use_svms(&recipe, MX_METHOD_FLOW_SVM);
    recipe.searches = true;
    recipe.swarm = (mx_swarm){2, 2};
    fail_each_allocation(fit, &recipe);
}

TEST(so_are_those_of_backbones) {
    if (!MX_HAS_LIBSVM) skip();
    const mx_backbones backbones = two_backbones();
    mx_recipe recipe = mx_default_backbone_recipe();
    recipe.backbones = &backbones;
    recipe.swarm = (mx_swarm){2, 2};
    fail_each_allocation(fit, &recipe);
}

static bool build_and_open(const void *context, mx_error *error) {
    (void)context;
    mx_idsscnn_settings settings = mx_idsscnn_defaults();
    settings.side = 16;
    mx_graph graph = {0};
    mx_network *network = NULL;
    mx_runner *runner = NULL;
    bool ok = mx_idsscnn_build(&settings, &graph, error) &&
              mx_network_open(&graph, mx_best_simd(), &network, error) &&
              mx_runner_open(network, &runner, error);
    mx_runner_close(runner);
    mx_network_close(network);
    mx_graph_free(&graph);
    return ok;
}

TEST(the_papers_network_is_built) { fail_each_allocation(build_and_open, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_network_is_trained_and_given_a_head),
        cmocka_unit_test(features_are_chosen_for_an_svm),
        cmocka_unit_test(so_are_those_of_backbones),
        cmocka_unit_test(the_papers_network_is_built),
    };
    return cmocka_run_group_tests(tests, make_examples, NULL);
}
