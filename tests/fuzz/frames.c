/* The input is a script of calls to the public analyzer: a byte for each step, then its values. */
#include "fuzz/support/fuzz.h"

#include "support/every_model.h"
#include "support/puppet.h"

enum {
    PUSH,
    SMILE,
    STEP_MS,
    TIME_MS,
    SIZE,
    FORMAT,
    LOOK,
    POINT,
    MOVE,
    COUNT,
    FLUSH,
    RESET,
    ANSWER,
    HIDE,
    STEPS
};
enum { SINGLE = 1, EVIDENCE = 2, PLAIN = 4, BACKBONES = 8, FINDER = 0xf0 };
enum { SMILES = 4, MAX_POINTS = 480, MAX_SIDE = 200, MAX_PUSHES = 40, MAX_PUSHES_WITH_FINDER = 2 };

static mx_model *model, *with_backbones;
static mx_finder *finder;
static puppet faces[SMILES];

typedef struct {
    mx_analyzer *analyzer;
    mx_frame frame;
    mx_point points[MAX_POINTS];
    int smile, padding, pushes_left;
    bool hides_pixels;
    double step_ms;
} stream;

#define TAKE(input, value) take_bytes(input, &(value), sizeof(value))

void seed_frames(void) {
    mx_error error;
    model = make_small_model();
    with_backbones = make_model_with_backbones();
    with_backbones->preprocessing.apex_finder = MX_APEX_DC_ROIS;
    require(mx_finder_open_default(&finder, &error));
    for (int i = 0; i < SMILES; i++) puppet_frame(&faces[i], (puppet_pose){.smile_px = (float)i});
    for (int flags = 0; flags < 4; flags++) {
        const uint8_t smile[] = {flags, 128,   PUSH, PUSH,  PUSH, PUSH, PUSH,  PUSH,
                                 SMILE, 1,     PUSH, SMILE, 3,    PUSH, SMILE, 1,
                                 PUSH,  SMILE, 0,    PUSH,  PUSH, PUSH, PUSH,  FLUSH};
        const uint8_t varied[] = {
            flags | PLAIN, 9,    FORMAT, flags, 1,     3,         PUSH, LOOK, 1,  7, 0,   0,
            0xc0,          0x3f, PUSH,   RESET, COUNT, 3 + flags, SIZE, 99,   77, 0, PUSH};
        add_seed((fuzz_input){smile, sizeof smile});
        add_seed((fuzz_input){varied, sizeof varied});
    }
    const uint8_t answered[] = {BACKBONES | SINGLE | EVIDENCE,
                                128,
                                PUSH,
                                SMILE,
                                3,
                                PUSH,
                                FLUSH,
                                ANSWER,
                                3,
                                0,
                                0,
                                0,
                                0,
                                ANSWER,
                                2,
                                0,
                                0,
                                0x80,
                                0x3f,
                                HIDE,
                                PUSH};
    add_seed((fuzz_input){answered, sizeof answered});
    add_seed((fuzz_input){(const uint8_t[]){FINDER, 128, COUNT, 0, PUSH}, 5});
}

/* It has not a byte more than it must, and repeats the face. */
static uint8_t *make_plane(stream *self, int plane, int samples, int sample_bytes, int rows) {
    const size_t row_bytes = (size_t)samples * sample_bytes;
    const size_t stride = self->frame.strides[plane] = (int)row_bytes + self->padding;
    uint8_t *pixels = malloc(stride * (rows - 1) + row_bytes);
    require(pixels);
    for (int y = 0; y < rows; y++)
        for (size_t at = 0; at < row_bytes; at += PUPPET_SIDE)
            memcpy(pixels + y * stride + at,
                   faces[self->smile].pixels + y % PUPPET_SIDE * PUPPET_SIDE,
                   row_bytes - at < PUPPET_SIDE ? row_bytes - at : PUPPET_SIDE);
    return pixels;
}

static void push(stream *self) {
    mx_frame *frame = &self->frame;
    const int across = (frame->width + 1) / 2, down = (frame->height + 1) / 2;
    uint8_t *planes[3] = {0};
    if (!self->hides_pixels && frame->width > 0 && frame->height > 0) {
        planes[0] = make_plane(self, 0, frame->width, frame->format == MX_PIXELS_RGBA ? 4 : 1,
                               frame->height);
        if (frame->format == MX_PIXELS_NV12) planes[1] = make_plane(self, 1, across, 2, down);
        for (int plane = 1; frame->format == MX_PIXELS_I420 && plane < 3; plane++)
            planes[plane] = make_plane(self, plane, across, 1, down);
    }
    memcpy(frame->planes, planes, sizeof planes);
    /* The points end where their array does, so that reading one too many is seen. */
    const size_t bytes = (size_t)frame->landmark_count * sizeof(mx_point);
    void *points = bytes ? malloc(bytes) : NULL;
    frame->landmarks = points ? memcpy(points, self->points, bytes) : NULL;
    mx_error error = {0};
    succeeded(mx_analyzer_push(self->analyzer, frame, &error), &error);
    frame->ms += self->step_ms;
    free(points);
    for (int plane = 0; plane < 3; plane++) free(planes[plane]);
}

static void change_picture(stream *self, int step, fuzz_input *input) {
    mx_frame *frame = &self->frame;
    if (step == SIZE) {
        frame->width = take_byte(input) % MAX_SIDE;
        frame->height = take_byte(input) % MAX_SIDE;
        if (take_byte(input) == UINT8_MAX && frame->height < 4)
            frame->width += MX_MAX_FRAME_SIDE - 9;
    } else if (step == FORMAT) {
        frame->format = take_byte(input) % 5;
        frame->matrix = take_byte(input) % 4;
        self->padding = take_byte(input);
    } else {
        const int turn = take_byte(input), flags = take_byte(input);
        frame->rotation = turn < 250 ? turn % 4 * 90 : turn;
        frame->mirrored = flags & 1;
        frame->limited_range = flags & 2;
        TAKE(input, frame->pixel_aspect);
    }
}

static void change_landmarks(stream *self, int step, fuzz_input *input) {
    static const int COUNTS[] = {0, 5, 4, 68, 81, 468, 478, MAX_POINTS};
    if (step == COUNT) {
        self->frame.landmark_count = COUNTS[take_byte(input) % MX_COUNT(COUNTS)];
    } else if (step == POINT) {
        const int point = take_byte(input);
        TAKE(input, self->points[point]);
    } else {
        float scale, shift;
        TAKE(input, scale);
        TAKE(input, shift);
        for (mx_point *at = self->points; at < self->points + MAX_POINTS; at++)
            *at = (mx_point){at->x * scale + shift, at->y * scale};
    }
}

static void answer(stream *self, fuzz_input *input) {
    float features[4] = {0};
    const size_t count = take_byte(input) % (MX_COUNT(features) + 1);
    TAKE(input, features[0]);
    mx_request request;
    mx_error error = {0};
    if (mx_analyzer_next_request(self->analyzer, &request)) require(isfinite(*request.input));
    succeeded(mx_analyzer_answer(self->analyzer, features, count, &error), &error);
}

static void take_step(stream *self, fuzz_input *input) {
    const int step = take_byte(input) % STEPS;
    mx_error error = {0};
    if (step == PUSH && self->pushes_left-- > 0) push(self);
    if (step == SMILE) self->smile = take_byte(input) % SMILES;
    if (step == STEP_MS) TAKE(input, self->step_ms);
    if (step == TIME_MS) TAKE(input, self->frame.ms);
    if (step >= SIZE && step <= LOOK) change_picture(self, step, input);
    if (step >= POINT && step <= COUNT) change_landmarks(self, step, input);
    if (step == FLUSH && self->pushes_left-- > 0)
        succeeded(mx_analyzer_flush(self->analyzer, &error), &error);
    if (step == ANSWER) answer(self, input);
    if (step == HIDE) self->hides_pixels = !self->hides_pixels;
    if (step == RESET) mx_analyzer_reset(self->analyzer);
}

static void check_results(mx_analyzer *analyzer) {
    for (mx_event event; mx_analyzer_next_event(analyzer, &event);) {
        require(event.onset.frame <= event.apex.frame && event.apex.frame <= event.offset.frame);
        require(event.offset.frame < mx_analyzer_totals(analyzer).frames);
        require(are_probabilities(event.probabilities, mx_model_class_count(model)));
    }
    for (mx_unjudged stretch; mx_analyzer_next_unjudged(analyzer, &stretch);)
        require(stretch.from_ms <= stretch.to_ms && mx_reason_words(stretch.reason));
    mx_face seen[MX_MAX_FACES];
    for (int i = mx_analyzer_faces(analyzer, seen) - 1; i >= 0; i--)
        require(isfinite(seen[i].movement_px) && isfinite(seen[i].corners[2].x));
    require(isfinite(mx_analyzer_totals(analyzer).duration_ms));
}

void fuzz_frames(fuzz_input input) {
    const int flags = take_byte(&input);
    mx_settings settings = mx_default_settings();
    settings.finder = (flags & FINDER) == FINDER ? finder : NULL;
    settings.runs_backbones = true;
    settings.single = flags & SINGLE;
    settings.evidence = flags & EVIDENCE;
    settings.sensitivity = (float)take_byte(&input) / 250;
    if (flags & PLAIN && !settings.finder) settings.simd = MX_SIMD_PLAIN;
    stream self = {.frame = {MX_PIXELS_GREY, PUPPET_SIDE, PUPPET_SIDE, .landmark_count = 5},
                   .pushes_left = settings.finder ? MAX_PUSHES_WITH_FINDER : MAX_PUSHES,
                   .step_ms = 70};
    for (int i = 0; i < MAX_POINTS; i++) self.points[i] = faces->landmarks[i * i % 7 % 5];
    memcpy(self.points, faces->landmarks, sizeof faces->landmarks);
    mx_error error = {0};
    allow_vector_loads(true);
    if (!succeeded(mx_analyzer_open(flags & BACKBONES ? with_backbones : model, &settings,
                                    &self.analyzer, &error),
                   &error))
        return;
    while (input.size > 0) {
        take_step(&self, &input);
        check_results(self.analyzer);
    }
    mx_analyzer_close(self.analyzer);
}
