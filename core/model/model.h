/* A model: all that decides a result, and the file that holds it (docs/formats.md). */
#ifndef MX_MODEL_MODEL_H
#define MX_MODEL_MODEL_H

#include "base/text.h"
#include "learn/calibration.h"
#include "learn/selection.h"
#include "learn/svm.h"
#include "learn/trees.h"
#include "model/backbone.h"
#include "model/preprocessing.h"
#include "nn/idsscnn.h"

enum {
    MX_MODEL_FORMAT = 2,   /* the newest; mx_model_format gives a model's own */
    MX_FACS_NUMBERS = 100, /* action units are numbered below this */
    MX_FLOW_GRID_SIDE = 28,
    MX_FLOW_GRID_FLOATS = 3 * MX_FLOW_GRID_SIDE * MX_FLOW_GRID_SIDE, /* pipeline/flow_grid.h */
    MX_DESCRIPTION_SIZE = 1024, /* bytes, with the terminator */
};

/* What kind of movement a clip holds. */
typedef enum {
    MX_NATURE_EXPRESSION, /* one of the model's classes */
    MX_NATURE_UNCLASSED,  /* a facial movement in no class, such as chewing */
    MX_NATURE_NONE,       /* stillness, blinks, gaze, head motion, light, speech */
    MX_NATURE_COUNT,
} mx_nature;

typedef enum {
    MX_METHOD_IDSSCNN,     /* the network's features, then a head */
    MX_METHOD_FLOW_SVM,    /* the first expert alone; it has no network */
    MX_METHOD_FUSED,       /* all three experts */
    MX_METHOD_CNN_PSO_SVM, /* the features of backbones, which the host runs, then an SVM */
    MX_METHOD_COUNT,
} mx_method;

const char *mx_method_name(mx_method method);
static inline bool mx_method_has_network(mx_method method) {
    return method == MX_METHOD_IDSSCNN || method == MX_METHOD_FUSED;
}

typedef enum {
    MX_EXPERT_FLOW,     /* an SVM on a grid of the flow */
    MX_EXPERT_FEATURES, /* an SVM on the network's features */
    MX_EXPERT_NETWORK,  /* the network's own class logits */
    MX_EXPERT_COUNT,
} mx_expert;

/* The first two experts also name what a classifier can be fitted on. */
enum { MX_SOURCE_COUNT = MX_EXPERT_FEATURES + 1 };

static inline bool mx_method_has_source(mx_method method, mx_expert source) {
    if (source == MX_EXPERT_FEATURES) return method != MX_METHOD_FLOW_SVM;
    return method == MX_METHOD_FLOW_SVM || method == MX_METHOD_FUSED;
}

/* What turns the features into class scores. All methods but IDSSCNN have MX_HEAD_SVM. */
typedef enum { MX_HEAD_XGBOOST, MX_HEAD_SOFTMAX, MX_HEAD_SVM, MX_HEAD_COUNT } mx_head;

const char *mx_head_name(mx_head head);

/* What a model tells. The network's logits come in this order. */
typedef struct {
    int class_count;
    mx_name classes[MX_MAX_CLASSES];
    int unit_count;
    int units[MX_MAX_ACTION_UNITS]; /* FACS numbers */
    bool has_nature;
} mx_outputs;

static inline int mx_first_unit_logit(const mx_outputs *outputs) { return outputs->class_count; }
static inline int mx_first_nature_logit(const mx_outputs *outputs) {
    return outputs->class_count + outputs->unit_count;
}
static inline int mx_logit_count(const mx_outputs *outputs) {
    return mx_first_nature_logit(outputs) + (outputs->has_nature ? MX_NATURE_COUNT : 0);
}
/* Both give -1 for one that the model lacks. */
int mx_find_class(const mx_outputs *outputs, const char *name);
int mx_find_unit(const mx_outputs *outputs, int number);

typedef struct {
    float temperatures[MX_HEAD_COUNT];
    float nature_temperature;
    mx_platt units[MX_MAX_ACTION_UNITS];
} mx_calibration;

mx_calibration mx_no_calibration(void);

/* What a model was trained on. It plays no part in a result. */
typedef struct {
    char description[MX_DESCRIPTION_SIZE];
    mx_name recipe, started_from, seed;
    int epochs;
    int clips, calibration_clips; /* the second are among the first */
    int subject_count;
    mx_name *subjects; /* "dataset/subject"; also those of the model that it started from */
} mx_provenance;

/* mx_allocate makes an empty one, and mx_model_close frees it with all that it points to. */
struct mx_model {
    mx_outputs outputs;
    mx_preprocessing preprocessing;
    mx_graph graph;
    /* The features are this share of those from both streams, and the rest from flow alone. */
    float appearance_weight;
    bool averages_mirror;   /* and they are the mean of a clip's and its mirror image's */
    mx_backbones backbones; /* their features take the network's place; none for other methods */
    mx_selection selection; /* of the features that the trees or `svm` see */
    mx_head head;
    mx_trees trees; /* for MX_HEAD_XGBOOST */
    mx_svm svm;     /* on the features: for MX_HEAD_SVM, in a model that has features */
    mx_method method;
    mx_svm flow_svm; /* for the methods with experts */
    mx_selection flow_selection;
    float expert_weights[MX_EXPERT_COUNT];
    /* With backbones, each action unit's logit is linear in the selected features. */
    float *unit_weights; /* [unit][feature] */
    float unit_offsets[MX_MAX_ACTION_UNITS];
    mx_calibration calibration;
    mx_provenance provenance;
    uint32_t checksum; /* of the file that it was read from */
};

static inline bool mx_model_has_network(const mx_model *model) {
    return mx_method_has_network(model->method);
}
static inline bool mx_model_has_backbones(const mx_model *model) {
    return model->method == MX_METHOD_CNN_PSO_SVM;
}
static inline int mx_expert_count(const mx_model *model) {
    if (model->method == MX_METHOD_FUSED) return MX_EXPERT_COUNT;
    return model->method == MX_METHOD_FLOW_SVM ? 1 : 0;
}
static inline const mx_selection *mx_model_selection(const mx_model *model, mx_expert source) {
    return source == MX_EXPERT_FLOW ? &model->flow_selection : &model->selection;
}

/* The oldest format that holds all of it: older programs read what they can, and refuse the rest.
 */
int mx_model_format(const mx_model *model);
/* Frees all that names a class from features or flow, and keeps the network. */
void mx_model_drop_classifiers(mx_model *model);
mx_preprocessing mx_model_preprocessing(const mx_model *model);
/* `stream` is MX_STREAM_SPATIAL or MX_STREAM_TEMPORAL. */
bool mx_model_has_stream(const mx_model *model, int stream);
bool mx_model_has_attention(const mx_model *model);
/* Refuses a model whose parts do not fit each other. */
bool mx_model_check(const mx_model *model, mx_error *error);

/* The file, for the caller to mx_free. */
bool mx_model_write(const mx_model *model, uint8_t **bytes, size_t *size, mx_error *error);

#endif
