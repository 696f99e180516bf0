#include "train/recipe.h"

#include "base/scalar.h"

#include <inttypes.h>
#include <stdio.h>

/* Small sets get more epochs than large ones, as they need about as many steps. */
enum { USUAL_VIEWS = 120000, FEWEST_EPOCHS = 6, MOST_EPOCHS = 60 };
/* Higher forgets the starting model sooner. */
static const float FINE_TUNING_RATE = 3e-4F;

mx_recipe mx_default_recipe(void) {
    return (mx_recipe){
        .name = "default",
        .preprocessing = mx_default_preprocessing(),
        .streams = {true, true},
        .attention = true,
        .drop_percent = 15,
        .epochs = MX_EPOCHS_BY_SIZE,
        .batch_size = 32,
        .update = {.optimiser = MX_OPTIMISER_ADAMW,
                   .rate = 1e-3F,
                   .momentum = 0.9F,
                   .square_momentum = 0.99F,
                   .weight_decay = 0.05F,
                   .max_norm = 5},
        .schedule = MX_SCHEDULE_COSINE,
        .averages_weights = true,
        .balances_classes = true,
        .label_smoothing = 0.05F,
        .augmentation =
            {.reframe = true, .noise = 1, .coarse = 0.4F, .drop_appearance = 0.5F, .grey = 0.3F},
        .appearance_weight = 1,
        .averages_mirror = true,
        .swarm = mx_paper_swarm(),
        .head = MX_HEAD_XGBOOST,
        .boost = {.depth = 3, .rounds = 100, .rate = 0.08F},
        .svm = {MX_KERNEL_GAUSSIAN, 1},
        .head_views = 8,
    };
}

/* The paper gives neither a batch size nor a limit to the epochs. */
mx_recipe mx_paper_recipe(void) {
    return (mx_recipe){
        .name = "paper",
        .preprocessing = mx_default_preprocessing(),
        .streams = {true, true},
        .attention = true,
        .epochs = 100,
        .batch_size = 32,
        .update = {.optimiser = MX_OPTIMISER_SGD,
                   .rate = 1e-4F,
                   .momentum = 0.9F,
                   .weight_decay = 5e-4F},
        .schedule = MX_SCHEDULE_PLATEAU,
        .appearance_weight = 1,
        .swarm = mx_paper_swarm(),
        .head = MX_HEAD_XGBOOST,
        .boost = {.depth = 3, .rounds = 500, .rate = 0.001F},
        .svm = {MX_KERNEL_GAUSSIAN, 1},
        .head_views = 1,
    };
}

void mx_recipe_start_from(mx_recipe *recipe, const mx_model *start) {
    recipe->start = start;
    recipe->preprocessing = start->preprocessing;
    for (int stream = 0; stream < MX_STREAM_COUNT; stream++)
        recipe->streams[stream] = mx_model_has_stream(start, stream);
    recipe->attention = mx_model_has_attention(start);
    recipe->appearance_weight = start->appearance_weight;
    if (!recipe->freeze && recipe->update.rate > FINE_TUNING_RATE)
        recipe->update.rate = FINE_TUNING_RATE;
}

void mx_recipe_use_svms(mx_recipe *recipe, mx_method method) {
    recipe->method = method;
    recipe->head = MX_HEAD_SVM;
    recipe->epochs = 0;
    recipe->freeze = false;
    recipe->augmentation = (mx_augmentation){0};
    recipe->averages_mirror = recipe->start && recipe->start->averages_mirror;
    if (!recipe->start) recipe->appearance_weight = 0;
}

mx_recipe mx_default_backbone_recipe(void) {
    mx_recipe recipe = mx_default_recipe();
    mx_recipe_use_svms(&recipe, MX_METHOD_CNN_PSO_SVM);
    recipe.preprocessing.flow_method = MX_FLOW_FARNEBACK;
    recipe.preprocessing.apex_finder = MX_APEX_DC_ROIS;
    recipe.searches = true;
    return recipe;
}

/* The paper's "quadratic" kernel is, by its equation, the rational one. It gives no C. */
mx_recipe mx_paper_backbone_recipe(void) {
    mx_recipe recipe = mx_default_backbone_recipe();
    recipe.name = "paper";
    recipe.rotates = true;
    recipe.svm.kernel = MX_KERNEL_RATIONAL;
    return recipe;
}

mx_name mx_recipe_origin(const mx_recipe *recipe) {
    if (!recipe->start) return (mx_name){"scratch"};
    return mx_name_of("model %08" PRIx32, recipe->start->checksum);
}

int mx_recipe_epochs(const mx_recipe *recipe, int clip_count) {
    if (recipe->epochs != MX_EPOCHS_BY_SIZE) return recipe->epochs;
    return mx_clamp_int(USUAL_VIEWS / clip_count, FEWEST_EPOCHS, MOST_EPOCHS);
}

bool mx_recipe_mirrors_images(const mx_recipe *recipe) {
    return recipe->backbones && !recipe->rotates;
}

mx_svm_question mx_recipe_question(const mx_recipe *recipe, const int *labels, int class_count) {
    return (mx_svm_question){labels, class_count, recipe->balances_classes, recipe->svm.cost};
}
