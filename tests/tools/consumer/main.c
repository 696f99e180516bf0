/* What the examples of docs/c.md take as given. The video is the sample, as raw grey frames. */
#include <microexpr.h>

#include <stdio.h>

enum { SIDE = 320, FPS = 30 };

static int fail(const mx_error *error) {
    (void)fprintf(stderr, "%s\n", error->message);
    return 1;
}

static bool read_frame(FILE *video, mx_frame *frame) {
    static uint8_t pixels[SIDE * SIDE];
    static int count;
    *frame = (mx_frame){.format = MX_PIXELS_GREY,
                        .width = SIDE,
                        .height = SIDE,
                        .planes = {pixels},
                        .strides = {SIDE},
                        .ms = 1000.0 * count++ / FPS};
    return fread(pixels, sizeof pixels, 1, video) == 1;
}

static int follow(FILE *video) {
#if __has_include("stream.inc") /* the test writes it */
#include "stream.inc"
#endif
    return 0;
}

static void run_network(const mx_backbone *backbone, const float *input, float *features) {
    for (int i = 0; i < backbone->feature_count; i++) features[i] = input[i];
}

static int answer(const char *path, FILE *video) {
    static uint8_t bytes[1 << 20];
    static float features[1 << 10];
    FILE *file = fopen(path, "rb");
    if (!file) return 1;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    mx_error error;
    mx_model *model;
    mx_finder *finder = NULL;
    mx_analyzer *analyzer;
    if (!mx_model_open(bytes, size, &model, &error) || !mx_finder_open_default(&finder, &error))
        return fail(&error);
    mx_settings settings = mx_default_settings();
    settings.finder = finder;
    settings.runs_backbones = true;
    if (!mx_analyzer_open(model, &settings, &analyzer, &error)) return fail(&error);
    for (mx_frame frame; read_frame(video, &frame);)
        if (!mx_analyzer_push(analyzer, &frame, &error)) return fail(&error);
#if __has_include("requests.inc")
#include "requests.inc"
#endif
    for (mx_event event; mx_analyzer_next_event(analyzer, &event);)
        printf("apex %d\n", (int)event.apex.frame);
    return 0;
}

int main(int count, char **words) {
    puts(mx_version());
    return count > 1 ? answer(words[1], stdin) : follow(stdin);
}
