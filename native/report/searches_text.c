#include "report/searches.h"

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
