/* microexpr: finds brief facial expressions in video and names them.
 *
 * Models and finders are immutable, and any number of threads may share one. An analyzer holds the
 * state of one stream, and one thread at a time may use it. A call that can fail returns false and
 * fills its `mx_error`. Every `close` accepts NULL. */
#ifndef MICROEXPR_H
#define MICROEXPR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *mx_version(void);

/* ---- Limits ---- */

enum {
    MX_MAX_FRAME_SIDE = 8192,
    MX_MAX_FACES = 8,
    MX_MIN_FPS = 1,
    MX_MAX_FPS = 2000,
    MX_MAX_MODEL_BYTES = 256 << 20,
    MX_MAX_CLASSES = 64,
    MX_MAX_ACTION_UNITS = 64,
    MX_MAX_BACKBONES = 8,
    MX_MAX_BACKBONE_SIDE = 1024,
    MX_MAX_BACKBONE_FEATURES = 32768,
    MX_CROP_SIDE = 112, /* pixels of an aligned face, brows to chin */
};

/* ---- Errors ---- */

typedef enum {
    MX_OK,
    MX_ERROR_ARGUMENT,    /* the caller passed something impossible */
    MX_ERROR_INPUT,       /* a file or stream is damaged, or not what it should be */
    MX_ERROR_LIMIT,       /* past one of the limits above */
    MX_ERROR_MEMORY,      /* an allocation failed */
    MX_ERROR_NO_FACE,     /* no face was found in any frame */
    MX_ERROR_UNAVAILABLE, /* this build lacks the feature */
    MX_ERROR_SYSTEM,      /* a file could not be opened, read or written */
} mx_status;

typedef struct {
    mx_status status;
    char message[512]; /* what was expected, what came, and what to do */
} mx_error;

/* ---- Instruction sets ---- */

typedef enum { MX_SIMD_PLAIN, MX_SIMD_AVX2, MX_SIMD_NEON, MX_SIMD_WASM } mx_simd;

/* The fastest set that this build has and this processor runs. */
mx_simd mx_best_simd(void);
const char *mx_simd_name(mx_simd simd);

/* ---- Frames ---- */

typedef enum { MX_PIXELS_I420, MX_PIXELS_NV12, MX_PIXELS_GREY, MX_PIXELS_RGBA } mx_pixel_format;
typedef enum { MX_MATRIX_BT601, MX_MATRIX_BT709, MX_MATRIX_BT2020 } mx_colour_matrix;

/* In pixels of the upright picture, from its top left corner. */
typedef struct {
    float x, y;
} mx_point;

/* A frame as it was decoded, with 8 bits a sample. Nothing is kept after the call that takes it.
 * The upright picture is the stored one stretched by `pixel_aspect` along its rows, turned by
 * `rotation`, then flipped left to right if `mirrored`. */
typedef struct {
    mx_pixel_format format;
    int width, height; /* as stored */
    const uint8_t *planes[3];
    int strides[3];          /* bytes from one row to the next */
    bool limited_range;      /* luma runs from 16 to 235; not for RGBA */
    mx_colour_matrix matrix; /* for I420 and NV12 */
    int rotation;            /* clockwise degrees: 0, 90, 180 or 270 */
    bool mirrored;
    float pixel_aspect; /* a pixel's width over its height; 0 means 1 */
    double ms;          /* timestamp; it must grow from frame to frame */

    /* One face's landmarks (5, 68, 81, 468 or 478), for an analyzer that has no finder. A frame
     * without any keeps those of the frames before it. */
    const mx_point *landmarks;
    int landmark_count;
} mx_frame;

/* ---- Models ---- */

typedef struct mx_model mx_model;

/* Reads a model file. `bytes` may be freed afterwards. */
bool mx_model_open(const void *bytes, size_t size, mx_model **model, mx_error *error);
void mx_model_close(mx_model *model);
int mx_model_class_count(const mx_model *model);
const char *mx_model_class_name(const mx_model *model, int index);
int mx_model_action_unit_count(const mx_model *model);
/* The FACS number of one of the model's action units: 4 for AU4. */
int mx_model_action_unit(const mx_model *model, int index);
/* "brows lowered" for 4; NULL for a number that FACS does not name. */
const char *mx_action_unit_words(int number);

/* A pretrained network that a model of the method cnn-pso-svm reads. It is an ONNX file of its own,
 * which the caller runs. Its input is one image of floats, each (level - mean) / deviation. */
typedef struct {
    char name[64];   /* its file is NAME.onnx */
    char sha256[65]; /* of that file, in lower-case hexadecimal */
    int width, height;
    bool channels_last;          /* 1 x height x width x 3, and otherwise 1 x 3 x height x width */
    bool blue_first;             /* blue, green, red, and otherwise red, green, blue */
    float mean[3], deviation[3]; /* in levels from 0 to 255, and in the input's order */
    int feature_count;           /* floats in its first output */
} mx_backbone;

/* 0 for a model of any other method. */
int mx_model_backbone_count(const mx_model *model);
const mx_backbone *mx_model_backbone(const mx_model *model, int index);

/* The networks that find faces and their landmarks. */
typedef struct mx_finder mx_finder;

bool mx_finder_open(const void *bytes, size_t size, mx_finder **finder, mx_error *error);
void mx_finder_close(mx_finder *finder);

/* The default model and the finder that are built into the native library. */
bool mx_model_open_default(mx_model **model, mx_error *error);
bool mx_finder_open_default(mx_finder **finder, mx_error *error);

/* ---- Results ---- */

typedef struct {
    int64_t frame; /* counts pushed frames from 0 */
    double ms;     /* that frame's timestamp */
} mx_moment;

typedef enum {
    MX_KIND_UNKNOWN, /* its end was not seen, and it may yet have been a micro-expression */
    MX_KIND_MICRO,   /* up to 500 ms from onset to offset */
    MX_KIND_MACRO,
} mx_kind;

/* "micro", "macro", or NULL when unknown. */
const char *mx_kind_name(mx_kind kind);

typedef struct {
    int face; /* ids count from 0, in the order in which faces appear */
    mx_kind kind;
    bool truncated; /* its end was not seen: `offset` is the last frame that was */
    bool uncertain; /* the movement fits no class well */
    mx_moment onset, apex, offset;
    int label; /* index of the likeliest class */
    float probabilities[MX_MAX_CLASSES];
    float action_units[MX_MAX_ACTION_UNITS]; /* probabilities, in the model's order */
} mx_event;

typedef enum {
    MX_REASON_NONE,
    MX_REASON_NOT_VISIBLE, /* covered, or out of the picture */
    MX_REASON_TOO_SMALL,
    MX_REASON_TURNED_AWAY,
    MX_REASON_TOO_MANY, /* for the faces past MX_MAX_FACES, which share one id */
} mx_reason;

/* "not visible", "too small", "turned away", "more than 8 faces", or NULL for none. */
const char *mx_reason_words(mx_reason reason);

/* A stretch in which having no event says nothing about a face. */
typedef struct {
    int face;
    mx_reason reason;
    double from_ms, to_ms;
} mx_unjudged;

/* A face as it is in the latest frame, to draw over the video or on a timeline. */
typedef struct {
    int id;
    mx_reason reason;    /* why it is not being judged, if so */
    mx_point corners[4]; /* of its crop, clockwise from the top left */
    float movement_px;   /* how much it has changed lately, in pixels of the crop */
} mx_face;

typedef struct {
    int64_t frames, frames_with_face;
    double duration_ms; /* from the first frame's start to the last one's end */
} mx_totals;

/* ---- Evidence ---- */

enum {
    MX_CROP_PIXELS = MX_CROP_SIDE * MX_CROP_SIDE, /* row by row; one is about 1.4 mm of face */
    MX_FILM_FRAMES = 12,
    MX_CURVE_POINTS = 128,
    MX_REGION_COUNT = 17,
    MX_ATTENTION_SIDE = 7,
    MX_FEATURE_COUNT = 280,
};

/* "left inner brow" for 0. Left and right are the picture's. */
const char *mx_region_name(int index);

/* Aligned RGBA crops, evenly chosen: the onset is the first, and the apex the last. */
typedef struct {
    int count;
    mx_moment moments[MX_FILM_FRAMES];
    uint8_t plain[MX_FILM_FRAMES][MX_CROP_PIXELS][4];
    uint8_t magnified[MX_FILM_FRAMES][MX_CROP_PIXELS][4];
} mx_film;

/* How far each region is from where it was at the onset, from then until after the offset. */
typedef struct {
    int count;
    double ms[MX_CURVE_POINTS];
    float movement_px[MX_CURVE_POINTS][MX_REGION_COUNT];
} mx_curves;

typedef struct {
    mx_film film;
    mx_curves curves;
    float flow[2][MX_CROP_PIXELS]; /* onset to apex, less the head's motion: rightward, downward */
    float attention[MX_ATTENTION_SIDE * MX_ATTENTION_SIDE]; /* CBAM's, over the crop; 0 to 1 */
    float features[MX_FEATURE_COUNT];                       /* what the model's head was given */
} mx_evidence;

/* ---- Analysis ---- */

typedef struct {
    const mx_finder *finder; /* NULL: frames bring their own landmarks */
    bool single;             /* take the input as one expression that starts at its first frame */
    float sensitivity;       /* from 0 to 1: higher finds fainter movements, and more false ones */
    bool evidence;           /* keep each event's evidence, which takes 1.3 MB until it is taken */
    mx_simd simd;            /* MX_SIMD_PLAIN forces the slow path */
    bool runs_backbones;     /* the caller answers requests; a model with backbones needs that */
} mx_settings;

mx_settings mx_default_settings(void);

typedef struct mx_analyzer mx_analyzer;

/* The model and the finder must outlive the analyzer. */
bool mx_analyzer_open(const mx_model *model, const mx_settings *settings, mx_analyzer **analyzer,
                      mx_error *error);
void mx_analyzer_close(mx_analyzer *analyzer);
/* After a failure the analyzer can take further frames. */
bool mx_analyzer_push(mx_analyzer *analyzer, const mx_frame *frame, mx_error *error);
/* Above about 67 frames a second, some frames are only counted. This tells, from the next frame's
 * `ms` and `landmarks`, whether it will be looked at. If not, it may be pushed with no planes. */
bool mx_analyzer_needs_pixels(const mx_analyzer *analyzer, const mx_frame *frame);
/* Ends the stream, and with it every open event and stretch. Fails if no face was ever found. */
bool mx_analyzer_flush(mx_analyzer *analyzer, mx_error *error);
/* Forgets the stream and any results not taken, to start another. */
void mx_analyzer_reset(mx_analyzer *analyzer);

/* With a model that has backbones, an event is finished only once the caller has run each of them
 * for it. That may be at any later time, and frames may be pushed meanwhile. */
typedef struct {
    int backbone;       /* its index in the model */
    const float *input; /* valid until the request is answered or the analyzer is reset */
} mx_request;

/* Gives the oldest request that has no answer, if there is one. */
bool mx_analyzer_next_request(mx_analyzer *analyzer, mx_request *request);
/* Answers it with the backbone's first output. After a failure the request still stands. */
bool mx_analyzer_answer(mx_analyzer *analyzer, const float *features, size_t count,
                        mx_error *error);

/* These take the next finished result, if there is one. Results come as they are decided, which is
 * not always in the order of their onsets. */
bool mx_analyzer_next_event(mx_analyzer *analyzer, mx_event *event);
bool mx_analyzer_next_unjudged(mx_analyzer *analyzer, mx_unjudged *stretch);
/* Of the event last taken, until the next is taken or the analyzer is reset; NULL unless the
 * settings asked for it. */
const mx_evidence *mx_analyzer_evidence(const mx_analyzer *analyzer);
/* Lists the faces in the latest frame, and returns how many there are. */
int mx_analyzer_faces(const mx_analyzer *analyzer, mx_face faces[MX_MAX_FACES]);
mx_totals mx_analyzer_totals(const mx_analyzer *analyzer);

#ifdef __cplusplus
}
#endif
#endif
