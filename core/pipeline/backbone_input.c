#include "pipeline/backbone_input.h"

#include "image/image_kernels.h"
#include "motion/flow_image.h"

/* Planes have no constant kind. Nothing is written through this one. */
static mx_plane view(const float *crop) { return mx_crop_plane((float *)crop); }

void mx_backbone_paint(const mx_observation *observation, mx_simd simd, mx_backbone_image *image) {
    const mx_flow flow = {view(observation->flow[0]), view(observation->flow[1])};
    mx_plane colours[3];
    for (int c = 0; c < 3; c++) colours[c] = mx_crop_plane(image->levels[c]);
    mx_flow_image(&flow, simd, colours);
}

size_t mx_largest_backbone_input(const mx_backbones *backbones) {
    size_t floats = 0;
    for (int i = 0; i < backbones->count; i++)
        if (mx_backbone_input_floats(&backbones->items[i]) > floats)
            floats = mx_backbone_input_floats(&backbones->items[i]);
    return floats;
}

static mx_affine input_to_image(const mx_backbone *backbone, int quarter_turns) {
    static const mx_affine TURN_BACK = {.xy = 1, .yx = -1, .y0 = MX_CROP_SIDE};
    mx_affine map = mx_affine_scaling(MX_CROP_SIDE / (float)backbone->width,
                                      MX_CROP_SIDE / (float)backbone->height);
    for (int turn = 0; turn < quarter_turns; turn++) map = mx_affine_then(map, TURN_BACK);
    return map;
}

void mx_backbone_input(const mx_backbone *backbone, const mx_backbone_image *image,
                       int quarter_turns, mx_simd simd, float *input) {
    const mx_image_kernels *kernels = MX_PICK_KERNELS(mx_image_kernels, simd);
    const mx_affine map = input_to_image(backbone, quarter_turns);
    const ptrdiff_t width = backbone->width, step = backbone->channels_last ? 3 : 1;
    float levels[MX_MAX_BACKBONE_SIDE];
    const mx_plane row = mx_plane_over(levels, backbone->width, 1);
    for (int c = 0; c < 3; c++) {
        const mx_plane colour = view(image->levels[backbone->blue_first ? 2 - c : c]);
        const float mean = backbone->mean[c], gain = 1 / backbone->deviation[c];
        float *out = input + (backbone->channels_last ? c : c * width * backbone->height);
        for (int y = 0; y < backbone->height; y++, out += width * step) {
            const mx_affine down = {.xx = 1, .yy = 1, .y0 = (float)y};
            kernels->warp(&colour, mx_affine_then(down, map), &row);
            for (ptrdiff_t x = 0; x < width; x++) out[x * step] = (levels[x] - mean) * gain;
        }
    }
}
