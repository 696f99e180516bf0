#include "train/recipe_options.h"

#include <string.h>

enum { RECIPE_DEFAULT, RECIPE_PAPER };
enum { STREAMS_BOTH, STREAMS_FLOW, STREAMS_APPEARANCE };

static const mx_option OPTIONS[] = {
#include "train/recipe_options.def"
};

static mx_method method_of(const mx_value *values) {
    return (mx_method)values[MX_RECIPE_METHOD].integer;
}

static mx_head head_of(const mx_value *values) {
    if (values[MX_RECIPE_HEAD].given) return (mx_head)values[MX_RECIPE_HEAD].integer;
    return method_of(values) == MX_METHOD_IDSSCNN ? MX_HEAD_XGBOOST : MX_HEAD_SVM;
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

static bool check_expert_options(const mx_value *values, mx_error *error) {
    static const int for_networks[] = {MX_RECIPE_NAME,
                                       MX_RECIPE_EPOCHS,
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
                   "the method flow-svm has no network; drop --from and --freeze");
}

bool mx_check_recipe_options(const mx_value *values, mx_error *error) {
    const bool trains_network = method_of(values) == MX_METHOD_IDSSCNN;
    return (trains_network ? check_network_options : check_expert_options)(values, error) &&
           (head_of(values) != MX_HEAD_XGBOOST || mx_boost_check(error)) &&
           (head_of(values) != MX_HEAD_SVM || mx_svm_training_check(error));
}

static void override(mx_value value, float *setting) {
    if (value.given) *setting = (float)value.number;
}

mx_recipe mx_read_recipe_options(const mx_arguments *arguments, const mx_model *start) {
    const mx_value *values = arguments->values;
    mx_recipe recipe =
        values[MX_RECIPE_NAME].integer == RECIPE_PAPER ? mx_paper_recipe() : mx_default_recipe();
    recipe.seed = arguments->seed;
    recipe.freeze = values[MX_RECIPE_FREEZE].given;
    recipe.streams[MX_STREAM_SPATIAL] = values[MX_RECIPE_STREAMS].integer != STREAMS_FLOW;
    recipe.streams[MX_STREAM_TEMPORAL] = values[MX_RECIPE_STREAMS].integer != STREAMS_APPEARANCE;
    recipe.attention = !values[MX_RECIPE_NO_CBAM].given;
    recipe.head = head_of(values);
    recipe.svm = (mx_svm_settings){(mx_kernel_type)values[MX_RECIPE_KERNEL].integer,
                                   (float)values[MX_RECIPE_COST].number};
    if (start) mx_recipe_start_from(&recipe, start);
    if (values[MX_RECIPE_EPOCHS].given) recipe.epochs = values[MX_RECIPE_EPOCHS].integer;
    override(values[MX_RECIPE_RATE], &recipe.update.rate);
    override(values[MX_RECIPE_APPEARANCE_WEIGHT], &recipe.appearance_weight);
    override(values[MX_RECIPE_DROP_APPEARANCE], &recipe.augmentation.drop_appearance);
    override(values[MX_RECIPE_COARSE], &recipe.augmentation.coarse);
    override(values[MX_RECIPE_NOISE], &recipe.augmentation.noise);
    override(values[MX_RECIPE_LABEL_DOUBT], &recipe.label_doubt);
    if (values[MX_RECIPE_NO_BALANCE].given) recipe.balances_classes = false;
    if (method_of(values) != MX_METHOD_IDSSCNN) mx_recipe_use_experts(&recipe, method_of(values));
    return recipe;
}
