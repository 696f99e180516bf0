#include "job/image_views.h"

#include "backbones/features.h"
#include "base/memory.h"

typedef struct {
    mx_example *example;
    mx_image_view view;
} wanted_view;

static bool is_wanted(const mx_job *job, const mx_example *example, mx_image_view view) {
    if (view == MX_VIEW_PLAIN) return true;
    if (view == MX_VIEW_MIRRORED) return mx_recipe_mirrors_images(&job->recipe);
    return mx_find_class(&job->small_classes, example->label) >= 0;
}

static void mirror_flow(mx_observation *observation) {
    for (int channel = 0; channel < 2; channel++) {
        const float sign = channel == 0 ? -1 : 1;
        for (ptrdiff_t y = 0; y < MX_CROP_SIDE; y++) {
            float *left = observation->flow[channel] + y * MX_CROP_SIDE;
            for (float *right = left + MX_CROP_SIDE - 1; left < right; left++, right--) {
                const float was_left = *left;
                *left = sign * *right;
                *right = sign * was_left;
            }
        }
    }
}

static int get_view(const void *context, int index, mx_observation *observation) {
    const wanted_view wanted = ((const wanted_view *)context)[index];
    mx_unpack(wanted.example->observation, observation);
    if (wanted.view != MX_VIEW_MIRRORED) return (int)wanted.view;
    mirror_flow(observation);
    return 0;
}

bool mx_read_image_views(mx_job *job, mx_error *error) {
    const mx_examples all = job->examples;
    wanted_view *views = mx_allocate((size_t)all.count, MX_VIEW_COUNT * sizeof *views, error);
    if (!views) return false;
    int count = 0;
    for (int i = 0; i < all.count; i++)
        for (mx_image_view view = 0; view < MX_VIEW_COUNT; view++)
            if (is_wanted(job, &all.items[i], view))
                views[count++] = (wanted_view){&all.items[i], view};
    const size_t width = (size_t)mx_backbones_feature_count(job->recipe.backbones);
    job->features = mx_allocate((size_t)count, width * sizeof(float), error);
    const bool ok =
        job->features && mx_backbone_matrix(job->backbones, (mx_flow_list){count, get_view, views},
                                            job->cache, &job->parallel, job->features, error);
    for (int i = 0; ok && i < count; i++)
        views[i].example->views[views[i].view] = job->features + (size_t)i * width;
    mx_free(views);
    return ok;
}
