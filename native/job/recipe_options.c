#include "job/recipe_options.h"

#include <string.h>

enum { RECIPE_DEFAULT, RECIPE_PAPER };
enum { BALANCE_WEIGHTS, BALANCE_ROTATION };
enum { DEVICE_CPU, DEVICE_CUDA };
enum { STREAMS_BOTH, STREAMS_FLOW, STREAMS_APPEARANCE };

static const mx_option OPTIONS[] = {
#include "job/recipe_options.def"
};

static mx_method method_of(const mx_value *values) {
    return (mx_method)values[MX_RECIPE_METHOD].integer;
}

static mx_head head_of(const mx_value *values) {
    if (values[MX_RECIPE_HEAD].given) return (mx_head)values[MX_RECIPE_HEAD].integer;
    return method_of(values) == MX_METHOD_IDSSCNN ? MX_HEAD_XGBOOST : MX_HEAD_SVM;
}

bool mx_asks_for_cuda(const mx_value *values) {
    return values[MX_RECIPE_DEVICE].integer == DEVICE_CUDA;
}

const char *mx_starting_model(const mx_value *values) {
    const char *from = values[MX_RECIPE_FROM].text;
    if (!from) return method_of(values) == MX_METHOD_FUSED ? "default" : NULL;
    return strcmp(from, "scratch") == 0 ? NULL : from;
}

static bool check_network_options(const mx_value *values, mx_error *error) {
    const bool scratch = !mx_starting_model(values);
    if (scratch && (values[MX_RECIPE_FREEZE].given ||
                    (values[MX_RECIPE_EPOCHS].given && values[MX_RECIPE_EPOCHS].integer == 0)))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "%s needs a trained network; add --from default or --from MODEL",
                       values[MX_RECIPE_FREEZE].given ? "--freeze" : "--epochs 0");
    if (!scratch && (values[MX_RECIPE_STREAMS].given || values[MX_RECIPE_NO_CBAM].given))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "--streams and --no-cbam shape a new network, but --from keeps an old one");
    if (head_of(values) != MX_HEAD_SVM &&
        (values[MX_RECIPE_KERNEL].given || values[MX_RECIPE_COST].given))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "--kernel and --cost are for an SVM; add --head svm");
    return true;
}

static bool check_svm_options(const mx_value *values, mx_error *error) {
    static const int for_networks[] = {MX_RECIPE_EPOCHS,
                                       MX_RECIPE_RATE,
                                       MX_RECIPE_STREAMS,
                                       MX_RECIPE_NO_CBAM,
                                       MX_RECIPE_APPEARANCE_WEIGHT,
                                       MX_RECIPE_DROP_APPEARANCE,
                                       MX_RECIPE_COARSE,
                                       MX_RECIPE_NOISE,
                                       MX_RECIPE_LABEL_DOUBT};
    const char *method = mx_method_name(method_of(values));
    for (int i = 0; i < MX_COUNT(for_networks); i++)
        if (values[for_networks[i]].given)
            return mx_fail(error, MX_ERROR_ARGUMENT,
                           "--%s is for the method idsscnn; %s trains no network",
                           OPTIONS[for_networks[i]].name, method);
    if (values[MX_RECIPE_NAME].given && method_of(values) != MX_METHOD_CNN_PSO_SVM)
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "--recipe is for the methods idsscnn and cnn-pso-svm; %s is from no paper",
                       method);
    if (mx_asks_for_cuda(values) && method_of(values) == MX_METHOD_FLOW_SVM)
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "the method flow-svm has no network to run on a card; drop --device cuda");
    if (head_of(values) != MX_HEAD_SVM)
        return mx_fail(error, MX_ERROR_ARGUMENT, "the method %s has no head but svm; drop --head",
                       method);
    if (method_of(values) == MX_METHOD_FUSED)
        return mx_starting_model(values) ||
               mx_fail(
                   error, MX_ERROR_ARGUMENT,
                   "the method fused needs a trained network; use --from default or --from MODEL");
    return (!mx_starting_model(values) && !values[MX_RECIPE_FREEZE].given) ||
           mx_fail(error, MX_ERROR_ARGUMENT,
                   "the method %s has no network of ours; drop --from and --freeze", method);
}

static bool searches(const mx_value *values) {
    return values[MX_RECIPE_PSO].given ||
           (method_of(values) == MX_METHOD_CNN_PSO_SVM && !values[MX_RECIPE_NO_PSO].given);
}

static bool check_selection_options(const mx_value *values, mx_error *error) {
    static const int for_backbones[] = {MX_RECIPE_BACKBONES, MX_RECIPE_NO_PSO, MX_RECIPE_BALANCE};
    static const int opposites[][2] = {{MX_RECIPE_PSO, MX_RECIPE_NO_PSO},
                                       {MX_RECIPE_BALANCE, MX_RECIPE_NO_BALANCE}};
    for (int i = 0; i < MX_COUNT(for_backbones); i++)
        if (values[for_backbones[i]].given && method_of(values) != MX_METHOD_CNN_PSO_SVM)
            return mx_fail(error, MX_ERROR_ARGUMENT, "--%s is for --method cnn-pso-svm",
                           OPTIONS[for_backbones[i]].name);
    for (int i = 0; i < MX_COUNT(opposites); i++)
        if (values[opposites[i][0]].given && values[opposites[i][1]].given)
            return mx_fail(error, MX_ERROR_ARGUMENT, "give --%s or --%s, not both",
                           OPTIONS[opposites[i][0]].name, OPTIONS[opposites[i][1]].name);
    if (!searches(values) &&
        (values[MX_RECIPE_PARTICLES].given || values[MX_RECIPE_ITERATIONS].given))
        return mx_fail(error, MX_ERROR_ARGUMENT, "--particles and --iterations are for --pso");
    return !searches(values) || head_of(values) != MX_HEAD_SOFTMAX ||
           mx_fail(error, MX_ERROR_ARGUMENT,
                   "--pso chooses features for the heads xgboost and svm; softmax takes them all");
}

bool mx_check_recipe_options(const mx_value *values, mx_error *error) {
    const bool trains_network = method_of(values) == MX_METHOD_IDSSCNN;
    return (trains_network ? check_network_options : check_svm_options)(values, error) &&
           check_selection_options(values, error) &&
           (head_of(values) != MX_HEAD_XGBOOST || mx_boost_check(error)) &&
           (head_of(values) != MX_HEAD_SVM || mx_svm_training_check(error));
}

static void override(mx_value value, float *setting) {
    if (value.given) *setting = (float)value.number;
}

static mx_recipe named_recipe(const mx_value *values) {
    const bool of_paper = values[MX_RECIPE_NAME].integer == RECIPE_PAPER;
    if (method_of(values) == MX_METHOD_CNN_PSO_SVM)
        return of_paper ? mx_paper_backbone_recipe() : mx_default_backbone_recipe();
    return of_paper ? mx_paper_recipe() : mx_default_recipe();
}

static void read_classifier_options(const mx_value *values, mx_recipe *recipe) {
    recipe->head = head_of(values);
    if (values[MX_RECIPE_KERNEL].given)
        recipe->svm.kernel = (mx_kernel_type)values[MX_RECIPE_KERNEL].integer;
    recipe->svm.cost = (float)values[MX_RECIPE_COST].number;
    recipe->searches = searches(values);
    if (values[MX_RECIPE_PARTICLES].given)
        recipe->swarm.particles = values[MX_RECIPE_PARTICLES].integer;
    if (values[MX_RECIPE_ITERATIONS].given)
        recipe->swarm.iterations = values[MX_RECIPE_ITERATIONS].integer;
    if (values[MX_RECIPE_BALANCE].given)
        recipe->rotates = values[MX_RECIPE_BALANCE].integer == BALANCE_ROTATION;
    if (values[MX_RECIPE_NO_BALANCE].given) recipe->balances_classes = recipe->rotates = false;
}

mx_recipe mx_read_recipe_options(const mx_arguments *arguments, const mx_model *start) {
    const mx_value *values = arguments->values;
    mx_recipe recipe = named_recipe(values);
    recipe.seed = arguments->seed;
    recipe.freeze = values[MX_RECIPE_FREEZE].given;
    recipe.streams[MX_STREAM_SPATIAL] = values[MX_RECIPE_STREAMS].integer != STREAMS_FLOW;
    recipe.streams[MX_STREAM_TEMPORAL] = values[MX_RECIPE_STREAMS].integer != STREAMS_APPEARANCE;
    recipe.attention = !values[MX_RECIPE_NO_CBAM].given;
    read_classifier_options(values, &recipe);
    if (start) mx_recipe_start_from(&recipe, start);
    if (values[MX_RECIPE_EPOCHS].given) recipe.epochs = values[MX_RECIPE_EPOCHS].integer;
    override(values[MX_RECIPE_RATE], &recipe.update.rate);
    override(values[MX_RECIPE_APPEARANCE_WEIGHT], &recipe.appearance_weight);
    override(values[MX_RECIPE_DROP_APPEARANCE], &recipe.augmentation.drop_appearance);
    override(values[MX_RECIPE_COARSE], &recipe.augmentation.coarse);
    override(values[MX_RECIPE_NOISE], &recipe.augmentation.noise);
    override(values[MX_RECIPE_LABEL_DOUBT], &recipe.label_doubt);
    if (values[MX_RECIPE_FLOW].given)
        recipe.preprocessing.flow_method = (mx_flow_method)values[MX_RECIPE_FLOW].integer;
    if (values[MX_RECIPE_APEX].given)
        recipe.preprocessing.apex_finder = (mx_apex_finder)values[MX_RECIPE_APEX].integer;
    if (method_of(values) != MX_METHOD_IDSSCNN) mx_recipe_use_svms(&recipe, method_of(values));
    return recipe;
}
