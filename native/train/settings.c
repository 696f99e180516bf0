#include "train/settings.h"

#include "clips/labels.h"
#include "system/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void list_flag(mx_setting_list *list, const char *name, bool value) {
    mx_list_setting(list, name, "%s", value ? "yes" : "no");
}

/* The recipe's name and the program's version stand for what no option can change. */
static void list_network(const mx_recipe *recipe, mx_setting_list *list) {
    mx_list_setting(list, "recipe", "%s", recipe->name);
    list_flag(list, "freeze", recipe->freeze);
    mx_list_setting(
        list, "streams", "%s",
        mx_streams_name(recipe->streams[MX_STREAM_SPATIAL], recipe->streams[MX_STREAM_TEMPORAL]));
    list_flag(list, "cbam", recipe->attention);
    if (recipe->epochs == MX_EPOCHS_BY_SIZE)
        mx_list_setting(list, "epochs", "by the number of clips");
    else
        mx_list_setting(list, "epochs", "%d", recipe->epochs);
    mx_list_setting(list, "rate", "%g", recipe->update.rate);
    mx_list_setting(list, "appearanceWeight", "%g", recipe->appearance_weight);
    mx_list_setting(list, "dropAppearance", "%g", recipe->augmentation.drop_appearance);
    mx_list_setting(list, "coarse", "%g", recipe->augmentation.coarse);
    mx_list_setting(list, "noise", "%g", recipe->augmentation.noise);
    mx_list_setting(list, "labelDoubt", "%g", recipe->label_doubt);
}

static void list_backbones(const mx_recipe *recipe, mx_setting_list *list) {
    const mx_backbones *backbones = recipe->backbones;
    char names[MX_NAME_SIZE] = "";
    uint64_t hash = 0;
    for (int i = 0; i < backbones->count; i++) {
        const mx_backbone *each = &backbones->items[i];
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i > 0 ? "," : "", each->name);
        const int form[] = {each->width, each->height, each->channels_last, each->blue_first};
        hash = mx_hash_bytes(mx_hash_text(hash, each->sha256), form, sizeof form);
        hash = mx_hash_bytes(hash, each->mean, sizeof each->mean);
        hash = mx_hash_bytes(hash, each->deviation, sizeof each->deviation);
    }
    mx_list_setting(list, "recipe", "%s", recipe->name);
    mx_list_setting(list, "backbones", "%s", names);
    mx_list_setting(list, "backbonesHash", "%016" PRIx64, hash);
    list_flag(list, "rotation", recipe->rotates);
}

static void list_occasional(const mx_recipe *recipe, mx_setting_list *list) {
    const mx_preprocessing own = recipe->preprocessing;
    if (recipe->searches)
        mx_list_setting(list, "pso", "%d x %d", recipe->swarm.particles, recipe->swarm.iterations);
    if (own.flow_method != MX_FLOW_TVL1)
        mx_list_setting(list, "flow", "%s", mx_flow_method_name(own.flow_method));
    if (own.apex_finder != MX_APEX_FLOW)
        mx_list_setting(list, "apex", "%s", mx_apex_finder_name(own.apex_finder));
    if (own.imitates_flow_file) list_flag(list, "imitatesFlowFile", true);
}

void mx_list_recipe(const mx_recipe *recipe, mx_setting_list *list) {
    mx_list_setting(list, "method", "%s", mx_method_name(recipe->method));
    mx_list_setting(list, "head", "%s", mx_head_name(recipe->head));
    mx_list_setting(list, "seed", "%" PRIu64, recipe->seed);
    if (recipe->backbones)
        list_backbones(recipe, list);
    else if (recipe->method != MX_METHOD_FLOW_SVM)
        mx_list_setting(list, "from", "%s", mx_recipe_origin(recipe).text);
    if (recipe->method == MX_METHOD_IDSSCNN) list_network(recipe, list);
    list_occasional(recipe, list);
    list_flag(list, "balance", recipe->balances_classes);
    if (recipe->head != MX_HEAD_SVM) return;
    mx_list_setting(list, "kernel", "%s", mx_kernel_name(recipe->svm.kernel));
    mx_list_setting(list, "cost", "%g", recipe->svm.cost);
}
