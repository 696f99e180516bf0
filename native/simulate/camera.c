#include "simulate/camera.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "image/image_kernels.h"
#include "io/upright.h"
#include "simulate/draw.h"

enum { MAX_PIXELS = SIM_MAX_FRAME_SIDE * SIM_MAX_FRAME_SIDE, NOISE_STARTS = 1 << 15, RGBA = 4 };

struct sim_camera {
    float colours[3][MAX_PIXELS], scratch[2 * SIM_MAX_FRAME_SIDE];
    /* Each row of a frame takes its noise from a random place in here. */
    float noise[NOISE_STARTS + SIM_MAX_FRAME_SIDE];
    uint8_t pixels[MAX_PIXELS][RGBA];
};

static void draw_framing(sim_look *look, mx_random *random, sim_framing framing) {
    static const float CENTRE_CM = 3;
    float pixels_per_cm = framing == SIM_FRAMING_TIGHT ? mx_random_uniform(random, 3, 10)
                                                       : sim_draw_size(random, 5, 10);
    float span_cm = framing == SIM_FRAMING_TIGHT ? mx_random_uniform(random, 17, 22)
                                                 : mx_random_uniform(random, 24, 28);
    if (framing == SIM_FRAMING_STUDIO) pixels_per_cm = SIM_MAX_FRAME_SIDE / span_cm;
    look->side = mx_min_int(mx_round_up((int)(pixels_per_cm * span_cm), 16), SIM_MAX_FRAME_SIDE);
    float middle = (float)look->side / 2;
    look->cm_to_frame = (mx_affine){.xx = pixels_per_cm,
                                    .x0 = middle,
                                    .yy = pixels_per_cm,
                                    .y0 = middle - CENTRE_CM * pixels_per_cm};
}

static void draw_spectacles(sim_spectacles *spectacles, mx_random *random) {
    spectacles->radius_cm.x = mx_random_uniform(random, 2.3F, 2.8F);
    spectacles->radius_cm.y = mx_random_uniform(random, 1.3F, 2.1F);
    spectacles->centre_y_cm = mx_random_uniform(random, 0.1F, 0.6F);
    spectacles->rim_cm = sim_draw_size(random, 0.08F, 0.4F);
    spectacles->brightness = sim_draw_size(random, 15, 140);
}

sim_look sim_draw_look(mx_random *random, const sim_portrait *portrait, sim_framing framing) {
    static const float SKIN_TINT[3] = {1.15F, 0.95F, 0.82F};
    sim_look look = {.gains = {1, 1, 1}, .noise = 1};
    look.noise_seed = mx_random_bits(random);
    draw_framing(&look, random, framing);
    if (framing == SIM_FRAMING_STUDIO) return look;
    look.grey = mx_random_chance(random, 0.25F);
    look.wears_spectacles = mx_random_chance(random, 0.15F);
    draw_spectacles(&look.spectacles, random);
    float exposure = mx_random_uniform(random, 0.5F, 1);
    for (int c = 0; c < 3; c++)
        look.gains[c] =
            exposure * sim_draw_factor(random, 0.06F) * (portrait->grey ? SKIN_TINT[c] : 1);
    look.haze = mx_random_uniform(random, 0, 25);
    look.blur = fmaxf(0, mx_random_uniform(random, -0.2F, 0.3F));
    look.noise = sim_draw_size(random, 0.4F, 3.5F);

    return look;
}

sim_camera *sim_camera_open(mx_error *error) {
    sim_camera *camera = mx_allocate(1, sizeof *camera, error);
    mx_random random = mx_random_stream(0, 0);
    for (int i = 0; camera && i < MX_COUNT(camera->noise); i++)
        camera->noise[i] = mx_random_normal(&random);
    return camera;
}

static void expose_row(const sim_look *look, const float *colours[3], const float *noise,
                       uint8_t (*pixels)[RGBA]) {
    for (int x = 0; x < look->side; x++) {
        float red = look->gains[0] * colours[0][x], green = look->gains[1] * colours[1][x];
        float blue = look->gains[2] * colours[2][x];
        if (look->grey)
            red = green = blue = MX_LUMA_RED * red + MX_LUMA_GREEN * green + MX_LUMA_BLUE * blue;
        float added = look->haze + look->noise * noise[x] + 0.5F;
        pixels[x][0] = (uint8_t)mx_clamp(red + added, 0, 255);
        pixels[x][1] = (uint8_t)mx_clamp(green + added, 0, 255);
        pixels[x][2] = (uint8_t)mx_clamp(blue + added, 0, 255);
        pixels[x][3] = 255;
    }
}

mx_frame sim_camera_shoot(sim_camera *camera, const sim_look *look, const sim_pose *pose,
                          const sim_portrait *portrait, double ms) {
    mx_plane planes[3];
    for (int c = 0; c < 3; c++)
        planes[c] = mx_plane_over(camera->colours[c], look->side, look->side);
    sim_render(pose, portrait, planes);
    if (look->wears_spectacles) sim_render_spectacles(pose, &look->spectacles, planes);
    const mx_image_kernels *kernels = MX_PICK_KERNELS(mx_image_kernels, mx_best_simd());
    for (int c = 0; c < 3 && look->blur > 0; c++)
        kernels->blur(&planes[c], look->blur, camera->scratch);
    mx_random random = mx_random_stream(look->noise_seed, (uint64_t)llround(ms * 1000));
    for (int y = 0; y < look->side; y++) {
        const float *colours[3];
        for (int c = 0; c < 3; c++) colours[c] = mx_plane_row(&planes[c], y);
        expose_row(look, colours, camera->noise + mx_random_below(&random, NOISE_STARTS),
                   camera->pixels + (ptrdiff_t)y * look->side);
    }
    mx_frame frame = mx_rgba_frame(camera->pixels[0], look->side, look->side);
    frame.ms = ms;
    return frame;
}
