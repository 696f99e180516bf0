#include "support/planes.h"

#include "motion/flow_image.h"

enum { WIDTH = 19, HEIGHT = 5 };

typedef struct {
    float values[3][WIDTH * HEIGHT];
    mx_plane planes[3];
} picture;

static void init(picture *self) {
    for (int c = 0; c < 3; c++) self->planes[c] = mx_plane_over(self->values[c], WIDTH, HEIGHT);
}

static mx_flow random_flow(picture *room) {
    mx_random random = mx_random_stream(3, 0);
    init(room);
    for (int c = 0; c < 2; c++) fill_randomly(&room->planes[c], &random, -2, 2);
    return (mx_flow){room->planes[0], room->planes[1]};
}

/* Smith's hexcone (1978), at full saturation. */
static double hexcone(double u, double v, int channel) {
    double sixths = fmod(atan2(v, u) * 3 / MX_PI + 6, 6), rise = sixths - floor(sixths);
    const double sectors[6][3] = {{1, rise, 0},     {1 - rise, 1, 0}, {0, 1, rise},
                                  {0, 1 - rise, 1}, {rise, 0, 1},     {1, 0, 1 - rise}};
    return sectors[(int)sixths][channel];
}

static void standardise(float *values) {
    double mean = 0, variance = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) mean += values[i] / (WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        variance += pow(values[i] - mean, 2) / (WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        values[i] = (float)((values[i] - mean) / sqrt(variance));
}

TEST(hue_is_direction_and_value_is_length_over_its_range) {
    picture room, image;
    mx_flow flow = random_flow(&room);
    standardise(flow.u.data);
    standardise(flow.v.data);
    const float *u = flow.u.data, *v = flow.v.data;
    double shortest = INFINITY, longest = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        shortest = fmin(shortest, hypotf(u[i], v[i]));
        longest = fmax(longest, hypotf(u[i], v[i]));
    }
    init(&image);
    FOR_EACH_SIMD(simd) {
        mx_flow_image(&flow, simd, image.planes);
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            double value = 255 * (hypotf(u[i], v[i]) - shortest) / (longest - shortest);
            for (int c = 0; c < 3; c++)
                assert_near(image.values[c][i], value * hexcone(u[i], v[i], c), 0.01);
        }
    }
}

TEST(a_channels_offset_and_scale_do_not_show) {
    picture room, before, after;
    mx_flow flow = random_flow(&room);
    init(&before);
    init(&after);
    mx_flow_image(&flow, mx_best_simd(), before.planes);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        flow.u.data[i] = 60 * flow.u.data[i] + 128;
        flow.v.data[i] = 1e-3F * flow.v.data[i] - 1e-2F;
    }
    mx_flow_image(&flow, mx_best_simd(), after.planes);
    for (int c = 0; c < 3; c++) assert_planes_near(&after.planes[c], &before.planes[c], 0.01);
}

TEST(uniform_flow_is_black) {
    picture room, image;
    mx_flow flow = random_flow(&room);
    init(&image);
    for (int i = 0; i < WIDTH * HEIGHT; i++) flow.u.data[i] = 0.3F, flow.v.data[i] = 0;
    mx_flow_image(&flow, mx_best_simd(), image.planes);
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < WIDTH * HEIGHT; i++) assert_near(image.values[c][i], 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hue_is_direction_and_value_is_length_over_its_range),
        cmocka_unit_test(a_channels_offset_and_scale_do_not_show),
        cmocka_unit_test(uniform_flow_is_black),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
