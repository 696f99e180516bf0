#include "pipeline/backbone_input.h"

#include "base/memory.h"
#include "support/backbones.h"
#include "support/test.h"

static mx_backbone_image image;

/* A ramp for each colour, which bilinear resizing gives back exactly. Edges repeat. */
static double ramp(int colour, double x, double y) {
    x = fmin(fmax(x, 0.5), MX_CROP_SIDE - 0.5);
    y = fmin(fmax(y, 0.5), MX_CROP_SIDE - 0.5);
    return 20 * colour + (0.3 + 0.2 * colour) * x + (1.1 - 0.4 * colour) * y;
}

/* `across` and `down` run from 0 to 1 over the turned image. */
static double turned_ramp(int colour, double across, double down, int quarter_turns) {
    const double places[4][2] = {
        {across, down}, {down, 1 - across}, {1 - across, 1 - down}, {1 - down, across}};
    const double *place = places[quarter_turns];
    return ramp(colour, place[0] * MX_CROP_SIDE, place[1] * MX_CROP_SIDE);
}

static void assert_input(const mx_backbone *backbone, int quarter_turns, const float *input) {
    const int width = backbone->width, height = backbone->height, pixels = width * height;
    for (int i = 0; i < 3 * pixels; i++) {
        int c = backbone->channels_last ? i % 3 : i / pixels;
        int pixel = backbone->channels_last ? i / 3 : i % pixels;
        int x = pixel % width, y = pixel / width;
        double level = turned_ramp(backbone->blue_first ? 2 - c : c, (x + 0.5) / width,
                                   (y + 0.5) / height, quarter_turns);
        assert_near(input[i] * backbone->deviation[c] + backbone->mean[c], level, 0.01);
    }
}

TEST(the_image_is_turned_resized_laid_out_and_normalised) {
    for (int c = 0; c < 3; c++)
        for (int y = 0; y < MX_CROP_SIDE; y++)
            for (int x = 0; x < MX_CROP_SIDE; x++)
                image.levels[c][y * MX_CROP_SIDE + x] = (float)ramp(c, x + 0.5, y + 0.5);
    mx_backbones both = two_backbones();
    both.items[1].height = 7;
    for (const mx_backbone *each = both.items; each < both.items + both.count; each++) {
        float *input;
        assert_ok(input = mx_allocate(mx_backbone_input_floats(each), sizeof *input, &error));
        FOR_EACH_SIMD(simd) {
            for (int turns = 0; turns < 4; turns++) {
                mx_backbone_input(each, &image, turns, simd, input);
                assert_input(each, turns, input);
            }
        }
        mx_free(input);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_image_is_turned_resized_laid_out_and_normalised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
