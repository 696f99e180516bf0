#include "support/test.h"

#include "base/random.h"
#include "image/sampler.h"

enum { WIDTH = 203, HEIGHT = 151, CROP = 13 };

static uint8_t pixels[WIDTH * HEIGHT * 4];
static float values[3][WIDTH * HEIGHT];

static mx_frame grey_frame(int width, int height) {
    return (mx_frame){.format = MX_PIXELS_GREY,
                      .width = width,
                      .height = height,
                      .planes = {pixels},
                      .strides = {width}};
}

static void crop(mx_simd simd, const mx_frame *frame, mx_affine map, mx_channels channels,
                 mx_size size) {
    mx_plane planes[3];
    for (int c = 0; c < 3; c++) planes[c] = mx_plane_over(values[c], size.width, size.height);
    mx_sampler *sampler = NULL;
    assert_ok(mx_frame_check(frame, &error));
    assert_ok(mx_sampler_open(simd, &sampler, &error));
    assert_ok(mx_sampler_crop(sampler, frame, map, channels, planes, &error));
    mx_sampler_close(sampler);
}

TEST(the_identity_gives_the_pixels_themselves_at_any_size) {
    mx_random random = mx_random_stream(1, 0);
    for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (uint8_t)mx_random_below(&random, 256);
    FOR_EACH_SIMD(simd) {
        for (int width = 1; width < 40; width += 3) {
            int height = 1 + width % 4;
            mx_frame frame = grey_frame(width, height);
            crop(simd, &frame, mx_affine_scaling(1, 1), MX_GREY, (mx_size){width, height});
            for (int i = 0; i < width * height; i++) assert_near(values[0][i], pixels[i], 1e-4);

            frame.format = MX_PIXELS_RGBA;
            frame.strides[0] = 4 * width;
            crop(simd, &frame, mx_affine_scaling(1, 1), MX_RGB, (mx_size){width, height});
            for (int i = 0; i < 3 * width * height; i++)
                assert_near(values[i % 3][i / 3], pixels[i / 3 * 4 + i % 3], 1e-4);
        }
    }
}

TEST(rotation_and_mirroring_give_the_upright_picture) {
    memcpy(pixels, (uint8_t[]){1, 2, 3, 4, 5, 6}, 6); /* 3 x 2 */
    const float upright[2][4][6] = {
        {{1, 2, 3, 4, 5, 6}, {4, 1, 5, 2, 6, 3}, {6, 5, 4, 3, 2, 1}, {3, 6, 2, 5, 1, 4}},
        {{3, 2, 1, 6, 5, 4}, {1, 4, 2, 5, 3, 6}, {4, 5, 6, 1, 2, 3}, {6, 3, 5, 2, 4, 1}},
    };
    for (int way = 0; way < 8; way++) {
        mx_frame frame = grey_frame(3, 2);
        frame.rotation = way % 4 * 90;
        frame.mirrored = way >= 4;
        crop(mx_best_simd(), &frame, mx_affine_scaling(1, 1), MX_GREY,
             mx_frame_upright_size(&frame));
        for (int i = 0; i < 6; i++) assert_near(values[0][i], upright[way / 4][way % 4][i], 1e-4);
    }
}

/* Symmetric filters leave a ramp as it is, so each value tells where it was sampled. */
TEST(any_scale_and_turn_samples_the_right_place) {
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        memcpy(&pixels[(ptrdiff_t)4 * i], (uint8_t[]){i % WIDTH, i / WIDTH, 7, 255}, 4);
    mx_frame frame = grey_frame(WIDTH, HEIGHT);
    frame.format = MX_PIXELS_RGBA;
    frame.strides[0] = 4 * WIDTH;
    mx_random random = mx_random_stream(2, 0);
    FOR_EACH_SIMD(simd) {
        for (int trial = 0; trial < 30; trial++) {
            float scale = mx_random_uniform(&random, 0.3F, 6.5F);
            float angle = mx_random_uniform(&random, -3, 3);
            float a = scale * cosf(angle), b = scale * sinf(angle);
            mx_affine map = {a, -b, 100 - 6.5F * (a - b), b, a, 75 - 6.5F * (a + b)};
            mx_channels channels = trial % 2 ? MX_RGB : MX_GREY;
            crop(simd, &frame, map, channels, (mx_size){CROP, CROP});
            for (int i = 0; i < CROP * CROP; i++) {
                int x = i % CROP, y = i / CROP;
                mx_point at = mx_affine_apply(map, (mx_point){(float)x + 0.5F, (float)y + 0.5F});
                double red = at.x - 0.5, green = at.y - 0.5;
                if (channels == MX_RGB) {
                    assert_near(values[0][i], red, 1e-3);
                    assert_near(values[1][i], green, 1e-3);
                } else {
                    assert_near(values[0][i], 0.299 * red + 0.587 * green + 0.114 * 7, 1e-3);
                }
            }
        }
    }
}

TEST(detail_finer_than_the_crop_does_not_alias) {
    for (int i = 0; i < WIDTH * HEIGHT; i++) pixels[i] = (i % WIDTH + i / WIDTH) % 2 * 200;
    mx_frame frame = grey_frame(WIDTH, HEIGHT);
    FOR_EACH_SIMD(simd) {
        for (int tenths = 20; tenths < 80; tenths += 7) {
            float scale = (float)tenths / 10;
            crop(simd, &frame, (mx_affine){scale, 0, 20.3F, 0, scale, 20.1F}, MX_GREY,
                 (mx_size){CROP, CROP});
            for (int i = 0; i < CROP * CROP; i++) assert_near(values[0][i], 100, 12);
        }
    }
}

/* The 75 % colour bars of ITU-R BT.801 and SMPTE RP 219: yellow is 191, 191, 0. */
TEST(colour_bars_convert_in_both_layouts_and_matrices) {
    const uint8_t yellow[2][3] = {{162, 44, 142}, {168, 44, 136}};
    enum { SIDE = 40, AREA = SIDE * SIDE };
    FOR_EACH_SIMD(simd) {
        for (int way = 0; way < 4; way++) {
            const uint8_t *yuv = yellow[way % 2];
            bool nv12 = way >= 2;
            memset(pixels, yuv[0], AREA);
            for (int i = 0; i < AREA / 2; i++)
                pixels[AREA + i] = yuv[1 + (nv12 ? i % 2 : i >= AREA / 4)];
            mx_frame frame = {.format = nv12 ? MX_PIXELS_NV12 : MX_PIXELS_I420,
                              .width = SIDE,
                              .height = SIDE,
                              .planes = {pixels, pixels + AREA, pixels + AREA * 5 / 4},
                              .strides = {SIDE, nv12 ? SIDE : SIDE / 2, SIDE / 2},
                              .limited_range = true,
                              .matrix = way % 2 ? MX_MATRIX_BT709 : MX_MATRIX_BT601};
            crop(simd, &frame, mx_affine_scaling(3, 3), MX_RGB, (mx_size){CROP, CROP});
            for (int i = 0; i < 3 * CROP * CROP; i++)
                assert_near(values[i % 3][i / 3], i % 3 == 2 ? 0 : 191, 1.5);
        }
    }
}

TEST(a_crop_outside_the_frame_repeats_its_edge) {
    for (int i = 0; i < 20 * 20; i++) pixels[i] = i % 20 < 10 ? 9 : 90;
    mx_frame frame = grey_frame(20, 20);
    FOR_EACH_SIMD(simd) {
        crop(simd, &frame, (mx_affine){2, 0, 1e9F, 0, 2, -500}, MX_GREY, (mx_size){CROP, CROP});
        for (int i = 0; i < CROP * CROP; i++) assert_near(values[0][i], 90, 1e-3);
    }
}

TEST(impossible_frames_are_refused) {
    mx_frame frame = grey_frame(MX_MAX_FRAME_SIDE + 1, 4);
    assert_fails(mx_frame_check(&frame, &error), MX_ERROR_LIMIT, "8193 x 4");
    frame = grey_frame(8, 4);
    frame.format = MX_PIXELS_RGBA;
    assert_fails(mx_frame_check(&frame, &error), MX_ERROR_ARGUMENT, "at least 32 bytes");
    frame = grey_frame(8, 4);
    frame.rotation = 45;
    assert_fails(mx_frame_check(&frame, &error), MX_ERROR_ARGUMENT, "not 45");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_identity_gives_the_pixels_themselves_at_any_size),
        cmocka_unit_test(rotation_and_mirroring_give_the_upright_picture),
        cmocka_unit_test(any_scale_and_turn_samples_the_right_place),
        cmocka_unit_test(detail_finer_than_the_crop_does_not_alias),
        cmocka_unit_test(colour_bars_convert_in_both_layouts_and_matrices),
        cmocka_unit_test(a_crop_outside_the_frame_repeats_its_edge),
        cmocka_unit_test(impossible_frames_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
