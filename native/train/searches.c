#include "train/searches.h"

#include "train/evaluation.h"

mx_feature_groups mx_group_features(const mx_backbones *backbones, mx_expert source) {
    enum { PLANE = MX_FLOW_GRID_SIDE * MX_FLOW_GRID_SIDE };
    if (source == MX_EXPERT_FLOW)
        return (mx_feature_groups){"flow", 3, {"u", "v", "strain"}, {PLANE, PLANE, PLANE}};
    if (!backbones || backbones->count == 0)
        return (mx_feature_groups){"network", 1, {"idsscnn"}, {MX_FEATURE_COUNT}};
    mx_feature_groups groups = {.source = "backbones", .count = backbones->count};
    for (int i = 0; i < backbones->count; i++) {
        groups.names[i] = backbones->items[i].name;
        groups.sizes[i] = backbones->items[i].feature_count;
    }
    return groups;
}

mx_model_searches mx_searches_of(const mx_model *model) {
    mx_model_searches searches = {0};
    for (int source = 0; source < MX_SOURCE_COUNT; source++) {
        const mx_selection *selection = mx_model_selection(model, (mx_expert)source);
        const mx_feature_groups groups = mx_group_features(&model->backbones, (mx_expert)source);
        mx_search_record *record = &searches.sources[source];
        record->convergence = selection->convergence;
        for (int group = 0, end = 0, at = 0; group < groups.count; group++)
            for (end += groups.sizes[group]; at < selection->count && selection->kept[at] < end;
                 at++)
                record->kept[group]++;
    }
    return searches;
}

bool mx_was_searched(mx_searches searches, mx_expert source) {
    return searches.count > 0 && searches.models->sources[source].convergence.iterations > 0;
}

mx_convergence mx_mean_convergence(mx_searches searches, mx_expert source) {
    mx_convergence mean = {.iterations = searches.models->sources[source].convergence.iterations};
    for (int i = 0; i < mean.iterations; i++) {
        double sum = 0;
        for (int model = 0; model < searches.count; model++)
            sum += searches.models[model].sources[source].convergence.fitness[i];
        mean.fitness[i] = (float)(sum / searches.count);
    }
    return mean;
}

double mx_mean_kept(mx_searches searches, mx_expert source, int group) {
    double sum = 0;
    for (int model = 0; model < searches.count; model++)
        sum += searches.models[model].sources[source].kept[group];
    return sum / searches.count;
}

void mx_searches_print(mx_searches searches, const char *prefix) {
    for (mx_expert source = 0; (int)source < MX_SOURCE_COUNT; source++) {
        if (!mx_was_searched(searches, source)) continue;
        const mx_feature_groups groups = mx_group_features(searches.backbones, source);
        const mx_convergence mean = mx_mean_convergence(searches, source);
        printf("%sfitness %.3f to %.3f; kept", prefix, mean.fitness[0],
               mean.fitness[mean.iterations - 1]);
        for (int i = 0; i < groups.count; i++)
            printf("%s %.0f of %d (%s)", i > 0 ? "," : "", mx_mean_kept(searches, source, i),
                   groups.sizes[i], groups.names[i]);
        printf("\n");
    }
}

#if MX_HAS_JANSSON

static json_t *means_json(mx_searches searches, mx_expert source) {
    const mx_feature_groups groups = mx_group_features(searches.backbones, source);
    const mx_convergence mean = mx_mean_convergence(searches, source);
    json_t *fitness = json_array(), *kept = json_object();
    for (int i = 0; i < mean.iterations; i++)
        fitness = mx_json_and_then(fitness, mx_json_number(mean.fitness[i], MX_RESULT_DECIMALS));
    for (int i = 0; i < groups.count; i++)
        kept = mx_json_with(kept, groups.names[i],
                            mx_json_number(mx_mean_kept(searches, source, i), 1));
    return json_pack("{so so}", "fitness", fitness, "kept", kept);
}

static json_t *source_json(mx_searches searches, mx_expert source) {
    const mx_feature_groups groups = mx_group_features(searches.backbones, source);
    json_t *sizes = json_object();
    for (int i = 0; i < groups.count; i++)
        sizes = mx_json_with(sizes, groups.names[i], json_integer(groups.sizes[i]));
    json_t *whole = mx_json_with(means_json(searches, source), "features", sizes);
    if (searches.count == 1) return whole;
    json_t *folds = json_array();
    for (int i = 0; i < searches.count; i++)
        folds = mx_json_and_then(
            folds, means_json((mx_searches){searches.backbones, &searches.models[i], 1}, source));
    return mx_json_with(whole, "folds", folds);
}

json_t *mx_json_with_searches(json_t *object, mx_searches searches) {
    if (!mx_was_searched(searches, MX_EXPERT_FLOW) &&
        !mx_was_searched(searches, MX_EXPERT_FEATURES))
        return object;
    json_t *all = json_object();
    for (mx_expert source = 0; (int)source < MX_SOURCE_COUNT; source++)
        if (mx_was_searched(searches, source))
            all = mx_json_with(all, mx_group_features(searches.backbones, source).source,
                               source_json(searches, source));
    return mx_json_with(object, "pso", all);
}

#endif
