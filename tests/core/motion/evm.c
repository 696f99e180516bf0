#include "support/planes.h"

#include "motion/evm.h"

/* Stripes across a picture that has four levels, with the probe on a crest in the middle. */
enum { WIDTH = 65, HEIGHT = 25, PROBE_X = 32, PROBE_Y = 12, STRIPE_PX = 8, GREY = 128 };

typedef struct {
    mx_evm *evm;
    mx_plane frame, magnified;
    double contrast;
} stripes;

static stripes open_stripes(mx_simd simd, float low_hz, float high_hz) {
    mx_evm_settings settings = mx_default_evm_settings(WIDTH, HEIGHT, 1);
    settings.simd = simd;
    settings.low_hz = low_hz;
    settings.high_hz = high_hz;
    stripes made = {.frame = tight_plane(WIDTH, HEIGHT), .magnified = tight_plane(WIDTH, HEIGHT)};
    assert_ok(mx_evm_open(&settings, &made.evm, &error));
    return made;
}

static void close_stripes(stripes *made) {
    mx_evm_close(made->evm);
    mx_plane_free(&made->frame);
    mx_plane_free(&made->magnified);
}

static void push(stripes *made, double contrast, double ms) {
    for (int x = 0; x < WIDTH; x++)
        made->frame.data[x] = (float)(GREY + contrast * cos(2 * MX_PI * (x - PROBE_X) / STRIPE_PX));
    for (int y = 1; y < HEIGHT; y++)
        memcpy(mx_plane_row(&made->frame, y), made->frame.data, WIDTH * sizeof(float));
    made->contrast = contrast;
    mx_evm_push(made->evm, &made->frame, ms);
}

/* What was added at the probe, over what a filter with a gain of 1 would add for a contrast of 1:
 * the factor, times what one REDUCE and EXPAND keep of the stripes. The top level keeps none. */
static double added(stripes *made) {
    mx_evm_render(made->evm, &made->frame, &made->magnified);
    double passed = pow(cos(MX_PI / STRIPE_PX), 4), mirrored = pow(sin(MX_PI / STRIPE_PX), 4);
    double kept = passed * (passed + mirrored);
    return (*pixel(&made->magnified, PROBE_X, PROBE_Y) - GREY - made->contrast) / (20 * kept);
}

static double measure_gain(stripes *made, double hz, int fps) {
    int settling = fps * 3 / 4, count = hz < 1 ? 2 * fps : fps;
    double in_phase = 0, across = 0;
    mx_evm_reset(made->evm);
    for (int i = 0; i < settling + count; i++) {
        double phase = 2 * MX_PI * hz * i / fps;
        push(made, sin(phase), 1000.0 * i / fps);
        if (i < settling) continue;
        double output = added(made);
        in_phase += output * sin(phase);
        across += output * cos(phase);
    }
    return 2 * hypot(in_phase, across) / count;
}

/* The response from 1 to 5 Hz is 1 / (1 + i detuning). */
static double detuning(double hz) { return (hz * hz - 1 * 5) / (hz * (5 - 1)); }
static double butterworth_gain(double hz) { return 1 / hypot(1, detuning(hz)); }

/* Ramps between frames turn a wave into its aliases, each weighted by a squared sinc. */
static double gain_through_ramps(double hz, int fps) {
    double real = 0, imaginary = 0;
    for (int k = -20; k <= 20; k++) {
        double alias_hz = hz + k * fps, angle = MX_PI * alias_hz / fps;
        double weight = pow(sin(angle) / angle * butterworth_gain(alias_hz), 2);
        real += weight;
        imaginary += weight * detuning(alias_hz);
    }
    return hypot(real, imaginary);
}

TEST(gain_follows_the_butterworth_response_at_30_100_and_200_fps) {
    static const int RATES[] = {30, 100, 200};
    static const double FREQUENCIES[] = {0.5, 1, 2, 5, 10};
    stripes made = open_stripes(mx_best_simd(), 1, 5);
    for (int r = 0; r < MX_COUNT(RATES); r++) {
        for (int f = 0; f < MX_COUNT(FREQUENCIES); f++) {
            double hz = FREQUENCIES[f], gain = measure_gain(&made, hz, RATES[r]);
            assert_near(gain, gain_through_ramps(hz, RATES[r]), 0.003);
            if (hz <= 5) assert_near(gain, butterworth_gain(hz), RATES[r] == 30 ? 0.08 : 0.01);
        }
    }
    close_stripes(&made);
}

/* The band-pass as a loop of two integrators, on a clock of 100 kHz. */
typedef struct {
    double low_hz, high_hz, output, integral;
} slow_filter;

static void run_ramp(slow_filter *filter, double from, double to, int ms) {
    double low = 2 * MX_PI * filter->low_hz, high = 2 * MX_PI * filter->high_hz;
    for (int tick = 0; tick < 100 * ms; tick++) {
        double input = from + (to - from) * (tick + 0.5) / (100 * ms);
        filter->output +=
            1e-5 * ((high - low) * (input - filter->output) - low * high * filter->integral);
        filter->integral += 1e-5 * filter->output;
    }
}

TEST(uneven_frames_give_what_a_fast_fixed_clock_gives) {
    /* One band rings, one is damped just enough, and one is damped more. */
    static const float BANDS[][2] = {{1, 5}, {1, 5.828427F}, {0.4F, 12}};
    mx_random random = mx_random_stream(5, 0);
    FOR_EACH_SIMD(simd) {
        for (int band = 0; band < MX_COUNT(BANDS); band++) {
            stripes made = open_stripes(simd, BANDS[band][0], BANDS[band][1]);
            slow_filter filter = {.low_hz = BANDS[band][0], .high_hz = BANDS[band][1]};
            int ms = 7000;
            push(&made, 0, ms);
            for (int frame = 0; frame < 12; frame++) {
                int gap_ms = frame == 0 ? 200 : 1 + mx_random_below(&random, 90);
                double contrast = mx_random_uniform(&random, -1, 1);
                run_ramp(&filter, made.contrast, contrast, gap_ms);
                push(&made, contrast, ms += gap_ms);
                assert_near(added(&made), filter.output, 0.002);
            }
            close_stripes(&made);
        }
    }
}

TEST(is_at_rest_at_the_start_after_a_reset_and_after_any_long_gap) {
    stripes made = open_stripes(mx_best_simd(), 0.4F, 12);
    push(&made, 3, 0);
    assert_near(added(&made), 0, 1e-6);
    push(&made, 1, 40);
    assert_true(added(&made) < -1);
    mx_evm_reset(made.evm);
    push(&made, 2, 0);
    assert_near(added(&made), 0, 1e-6);
    push(&made, -2, 1e300);
    assert_near(added(&made), 0, 1e-4);
    close_stripes(&made);
}

TEST(a_timestamp_that_does_not_advance_is_an_instant_change) {
    stripes made = open_stripes(mx_best_simd(), 1, 5);
    push(&made, 0, 100);
    push(&made, 1, 100);
    push(&made, 1, 130);
    slow_filter filter = {.low_hz = 1, .high_hz = 5};
    run_ramp(&filter, 1, 1, 30);
    assert_near(added(&made), filter.output, 0.002);
    close_stripes(&made);
}

/* In channel 0 the light changes, in 1 nothing does, and in 2 everything. */
static void check_channels(int width, int height, mx_simd simd, mx_random *random) {
    mx_evm_settings settings = mx_default_evm_settings(width, height, 3);
    settings.simd = simd;
    mx_evm *evm;
    assert_ok(mx_evm_open(&settings, &evm, &error));
    mx_plane frame[3], out[3];
    for (int c = 0; c < 3; c++) {
        frame[c] = tight_plane(width, height);
        out[c] = tight_plane(width, height);
        fill_randomly(&frame[c], random, 0, 200);
    }
    mx_evm_push(evm, frame, 0);
    FOR_EACH_PIXEL(frame, x, y) * pixel(&frame[0], x, y) += 30;
    fill_randomly(&frame[2], random, 0, 255);
    mx_evm_push(evm, frame, 50);
    mx_evm_render(evm, frame, out);
    assert_planes_near(&out[0], &frame[0], 1e-2);
    assert_planes_near(&out[1], &frame[1], 1e-6);
    FOR_EACH_PIXEL(frame, x, y) assert_near(*pixel(&out[2], x, y), 127.5, 127.5);
    mx_evm_render(evm, frame, frame);
    for (int c = 0; c < 3; c++) {
        assert_planes_near(&frame[c], &out[c], 0);
        mx_plane_free(&frame[c]);
        mx_plane_free(&out[c]);
    }
    mx_evm_close(evm);
}

TEST(keeps_channels_apart_and_leaves_even_lighting_alone_at_any_size) {
    mx_random random = mx_random_stream(6, 0);
    FOR_EACH_SIMD(simd) {
        for (int width = 1; width < 40; width += 3)
            check_channels(width, 1 + width * 7 % 23, simd, &random);
    }
}

TEST(refuses_impossible_settings) {
    mx_evm *evm;
    mx_evm_settings settings = mx_default_evm_settings(8, 8, 4);
    assert_fails(mx_evm_open(&settings, &evm, &error), MX_ERROR_ARGUMENT, "channels");
    settings.channels = 1;
    settings.low_hz = 6;
    assert_fails(mx_evm_open(&settings, &evm, &error), MX_ERROR_ARGUMENT, "6 to 5 Hz");
    settings.factor = NAN;
    assert_fails(mx_evm_open(&settings, &evm, &error), MX_ERROR_ARGUMENT, "factor");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gain_follows_the_butterworth_response_at_30_100_and_200_fps),
        cmocka_unit_test(uneven_frames_give_what_a_fast_fixed_clock_gives),
        cmocka_unit_test(is_at_rest_at_the_start_after_a_reset_and_after_any_long_gap),
        cmocka_unit_test(a_timestamp_that_does_not_advance_is_an_instant_change),
        cmocka_unit_test(keeps_channels_apart_and_leaves_even_lighting_alone_at_any_size),
        cmocka_unit_test(refuses_impossible_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
