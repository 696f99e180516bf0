#include "scoring/searches.h"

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
