#include "report/searches.h"

#include "scoring/evaluation.h"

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
