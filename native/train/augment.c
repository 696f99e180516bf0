#include "train/augment.h"

#include "base/scalar.h"
#include "image/warp.h"
#include "pipeline/coarse.h"
#include "train/flow_noise.h"

#include <math.h>

/* How a view may differ from the crop. Wider ranges forgive more, and take longer to learn. */
typedef struct {
    mx_range zoom, extra_zoom_x;
    mx_range shift_x, shift_y; /* of the view's centre, in shares of the crop's side */
    float turn_degrees;
    float drift; /* as in mx_flow_noise */
} framing;

MX_PORTABLE framing framing_of(bool coarse) {
    /* Landmark schemes and finders disagree by about this much. */
    const framing own = {{0.92F, 1.1F}, {0.95F, 1.06F}, {-0.04F, 0.04F}, {-0.04F, 0.04F}, 5, 1};
    /* Shared flow is cut tighter than our crop, squeezed to a square, and keeps its head motion. */
    const framing shared = {{0.92F, 1.15F}, {1, 1.4F}, {-0.05F, 0.05F}, {-0.02F, 0.09F}, 6, 2};
    return coarse ? shared : own;
}

MX_PORTABLE float draw(mx_random *random, mx_range limits) {
    return mx_random_uniform(random, limits.low, limits.high);
}

/* From the view to the crop. */
MX_PORTABLE mx_affine draw_map(const framing *limits, mx_random *random) {
    const float middle = MX_CROP_SIDE / 2.0F;
    float zoom_y = draw(random, limits->zoom);
    float zoom_x = zoom_y * draw(random, limits->extra_zoom_x);
    if (mx_random_chance(random, 0.5F)) zoom_x = -zoom_x;
    float angle = mx_random_uniform(random, -1, 1) * limits->turn_degrees * (float)(MX_PI / 180);
    mx_affine zoom = {
        .xx = 1 / zoom_x, .x0 = -middle / zoom_x, .yy = 1 / zoom_y, .y0 = -middle / zoom_y};
    mx_affine turn = {.xx = cosf(angle), .xy = -sinf(angle), .yx = sinf(angle), .yy = cosf(angle)};
    turn.x0 = middle + MX_CROP_SIDE * draw(random, limits->shift_x);
    turn.y0 = middle + MX_CROP_SIDE * draw(random, limits->shift_y);
    return mx_affine_then(zoom, turn);
}

MX_PORTABLE void view_flow(mx_augmenter *augmenter, const mx_packed *clip, mx_affine view_to_crop) {
    float *restrict u = augmenter->view.flow[0], *restrict v = augmenter->view.flow[1];
    for (int channel = 0; channel < 2; channel++) {
        mx_unpack_flow(clip, channel, augmenter->planes[0]);
        mx_warp(mx_crop_plane(augmenter->planes[0]), view_to_crop, mx_best_simd(),
                mx_crop_plane(augmenter->view.flow[channel]));
    }
    const mx_affine crop_to_view = mx_affine_inverse(view_to_crop);
    MX_TOGETHER(i, MX_CROP_PIXELS) {
        float right = u[i], down = v[i];
        u[i] = crop_to_view.xx * right + crop_to_view.xy * down;
        v[i] = crop_to_view.yx * right + crop_to_view.yy * down;
    }
}

/* Leaves a picture in the first plane: one colour, or the brightness. */
MX_PORTABLE void unpack_colour(mx_augmenter *augmenter, const mx_packed *clip, int colour,
                               bool grey) {
    float *restrict whole = augmenter->planes[0];
    if (!grey) {
        MX_TOGETHER(i, MX_CROP_PIXELS) {
            whole[i] = clip->appearance[colour][i];
        }
        return;
    }
    MX_TOGETHER(i, MX_CROP_PIXELS) {
        whole[i] = MX_LUMA_RED * (float)clip->appearance[0][i] +
                   MX_LUMA_GREEN * (float)clip->appearance[1][i] +
                   MX_LUMA_BLUE * (float)clip->appearance[2][i];
    }
}

MX_PORTABLE void view_appearance(mx_augmenter *augmenter, const mx_packed *clip,
                                 mx_affine view_to_crop, bool grey) {
    const mx_plane seen = mx_crop_plane(augmenter->planes[1]);
    for (int colour = 0; colour < 3; colour++) {
        if (!grey || colour == 0) {
            unpack_colour(augmenter, clip, colour, grey);
            mx_warp(mx_crop_plane(augmenter->planes[0]), view_to_crop, mx_best_simd(), seen);
        }
        mx_plane_to_bytes(&seen, augmenter->view.appearance[colour]);
    }
}

MX_PORTABLE_API const mx_observation *mx_augment(mx_augmenter *augmenter,
                                                 const mx_augmentation *settings,
                                                 const mx_packed *clip, mx_random *random) {
    mx_observation *view = &augmenter->view;
    bool coarse = clip->has_appearance && mx_random_chance(random, settings->coarse);
    const framing limits = framing_of(coarse);
    mx_affine view_to_crop =
        settings->reframe ? draw_map(&limits, random) : mx_affine_scaling(1, 1);

    view_flow(augmenter, clip, view_to_crop);
    mx_flow_noise noise = {settings->noise, limits.drift, view_to_crop};
    if (settings->noise > 0) mx_add_flow_noise(view, &noise, random, augmenter->planes[0]);
    if (coarse) mx_coarsen_flow(view, mx_best_simd());
    const bool shows_appearance =
        clip->has_appearance && !coarse && !mx_random_chance(random, settings->drop_appearance);
    MX_TOGETHER(once, 1) {
        view->has_appearance = shows_appearance;
    }
    if (shows_appearance)
        view_appearance(augmenter, clip, view_to_crop, mx_random_chance(random, settings->grey));
    return view;
}
