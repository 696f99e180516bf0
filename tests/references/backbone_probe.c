/* backbone_probe LIST THREADS CACHE|- FILE.flo: prints, as JSON, the backbones' features of the
 * flow at each quarter turn, and writes the flow's colour image as floats to FILE.flo.rgb. */
#include "backbones/features.h"
#include "base/memory.h"
#include "cli/terminal.h"
#include "io/flo.h"
#include "pipeline/backbone_input.h"
#include "pipeline/flow_only.h"
#include "system/output.h"
#include "system/pool.h"

#include <stdlib.h>
#include <string.h>

enum { TURNS = 4 };

static int get(const void *context, int index, mx_observation *observation) {
    *observation = *(const mx_observation *)context;
    return index;
}

static bool observe(const char *path, mx_observation *observation, mx_error *error) {
    static mx_backbone_image image;
    char image_path[MX_MAX_PATH];
    mx_plane flow[2];
    if (!mx_flo_read(path, flow, error)) return false;
    mx_observe_flow(flow, mx_best_simd(), observation);
    for (int channel = 0; channel < 2; channel++) mx_plane_free(&flow[channel]);
    mx_backbone_paint(observation, mx_best_simd(), &image);
    return mx_path_format(image_path, error, "%s.rgb", path) &&
           mx_output_write(image_path, &image, sizeof image, error);
}

static bool print_features(const mx_backbone_set *set, const mx_observation *observation,
                           const char *cache, const mx_parallel *parallel, mx_error *error) {
    const int width = mx_backbones_feature_count(mx_backbone_set_records(set));
    float *matrix = mx_allocate(TURNS, (size_t)width * sizeof *matrix, error);
    bool ok = matrix && mx_backbone_matrix(set, (mx_flow_list){TURNS, get, observation}, cache,
                                           parallel, matrix, error);
    for (int i = 0; ok && i < TURNS * width; i++)
        printf("%s%.9g", i == 0 ? "[[" : i % width ? "," : "],[", matrix[i]);
    if (ok) puts("]]");
    mx_free(matrix);
    return ok;
}

int main(int count, char **words) {
    static mx_observation observation;
    if (count != 5) return 2;
    mx_error error;
    mx_parallel parallel = {0};
    mx_backbone_set *set = NULL;
    bool ok = mx_pool_open((int)strtol(words[2], NULL, 10), &parallel, &error) &&
              mx_backbone_set_choose((mx_backbone_choice){.list = words[1]}, &set, &error);
    const char *cache = strcmp(words[3], "-") == 0 ? NULL : words[3];
    ok = ok && observe(words[4], &observation, &error) &&
         print_features(set, &observation, cache, &parallel, &error);
    mx_backbone_set_close(set);
    mx_pool_close(&parallel);
    if (!ok) mx_print_error(&error);
    return !ok;
}
