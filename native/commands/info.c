#include "backbones/set.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/model_option.h"
#include "cli/terminal.h"
#include "clips/labels.h"
#include "report/searches.h"

#include <inttypes.h>

enum { JSON };
static const mx_option OPTIONS[] = {[JSON] = MX_JSON_OPTION};

typedef struct {
    const char *key, *words;
    bool present;
} feature;

typedef struct {
    feature items[10];
} build_features;

#ifdef __wasi__
#define VIDEO_WORDS "a video decoder of its own" /* the package's `bin` lends it ffmpeg */
#else
#define VIDEO_WORDS "video files"
#endif

static build_features list_features(void) {
    mx_finder *finder = NULL;
    mx_error ignored;
    bool has_finder = mx_finder_open_default(&finder, &ignored);
    mx_finder_close(finder);
    return (build_features){{
        {"video", VIDEO_WORDS, MX_HAS_FFMPEG},
        {"images", "image files", MX_HAS_STB},
        {"csv", "CSV input", MX_HAS_LIBCSV},
        {"xlsx", "Excel input", MX_HAS_XLSX},
        {"json", "JSON output", MX_HAS_JANSSON},
        {"finder", "face finder", has_finder},
        {"xgboost", "XGBoost training", MX_HAS_XGBOOST},
        {"libsvm", "SVM training", MX_HAS_LIBSVM},
        {"onnxruntime", "backbones", mx_can_run_backbones()},
        {"threads", "threads", MX_HAS_THREADS},
    }};
}

static const char *streams_of(const mx_model *model) {
    return mx_streams_name(mx_model_has_stream(model, MX_STREAM_SPATIAL),
                           mx_model_has_stream(model, MX_STREAM_TEMPORAL));
}

static void start_line(const char *title) { printf("  %-15s", title); }

static void print_line(const char *title, const char *text) {
    start_line(title);
    mx_print_text(stdout, text);
    printf("\n");
}

static void print_features(const char *title, const build_features *features, bool present) {
    int shown = 0;
    for (int i = 0; i < MX_COUNT(features->items); i++) {
        if (features->items[i].present != present) continue;
        if (shown++ == 0) start_line(title);
        printf("%s%s", shown > 1 ? ", " : "", features->items[i].words);
    }
    if (shown > 0) printf("\n");
}

static void print_outputs(const mx_outputs *outputs) {
    start_line("classes");
    for (int i = 0; i < outputs->class_count; i++) {
        mx_print_text(stdout, outputs->classes[i].text);
        printf(i + 1 < outputs->class_count ? ", " : "\n");
    }
    for (int i = 0; i < outputs->unit_count; i++) {
        const char *words = mx_action_unit_words(outputs->units[i]);
        start_line(i == 0 ? "action units" : "");
        printf("AU%-3d%s\n", outputs->units[i], words ? words : "");
    }
    print_line("uncertain", outputs->has_nature
                                ? "if no expression is likely, or no class stands out"
                                : "if no class stands out");
}

static void print_svm(const char *title, const mx_svm *svm) {
    if (!svm->vectors) return;
    start_line(title);
    printf("%s kernel, %d support vectors\n", mx_kernel_name(svm->kernel.type),
           svm->shape.vector_count);
}

static void print_classifiers(const mx_model *model) {
    print_line("method", mx_method_name(model->method));
    if (mx_model_has_network(model)) {
        start_line("network");
        printf("IDSSCNN %s CBAM, %zu parameters\n",
               mx_model_has_attention(model) ? "with" : "without",
               mx_graph_parameter_count(&model->graph));
        start_line("streams");
        printf("%s (appearance weight %g)\n", streams_of(model), model->appearance_weight);
    }
    for (int i = 0; i < model->backbones.count; i++) {
        const mx_backbone *each = &model->backbones.items[i];
        start_line(i == 0 ? "backbones" : "");
        printf("%s, %d x %d, %d features, SHA-256 %.16s..\n", each->name, each->width, each->height,
               each->feature_count, each->sha256);
    }
    const mx_model_searches searches = mx_searches_of(model);
    mx_searches_print((mx_searches){&model->backbones, &searches, 1}, "  PSO            ");
    start_line("head");
    printf("%s", mx_head_name(model->head));
    if (model->head == MX_HEAD_XGBOOST)
        printf(", %d trees of depth %d", model->trees.shape.count, model->trees.shape.depth);
    printf(", temperature %.3g\n", model->calibration.temperatures[model->head]);
    print_svm("flow SVM", &model->flow_svm);
    print_svm("feature SVM", &model->svm);
    if (model->method != MX_METHOD_FUSED) return;
    const float *weights = model->expert_weights;
    start_line("weights");
    printf("flow SVM %.2f, feature SVM %.2f, network %.2f\n", weights[MX_EXPERT_FLOW],
           weights[MX_EXPERT_FEATURES], weights[MX_EXPERT_NETWORK]);
}

static void print_model(const mx_model *model, const char *name) {
    const mx_provenance *training = &model->provenance;
    const mx_preprocessing *evm = &model->preprocessing;
    printf("\nModel: ");
    mx_print_text(stdout, name);
    printf(" (format %d, checksum %08" PRIx32 ")\n", mx_model_format(model), model->checksum);
    print_outputs(&model->outputs);
    print_classifiers(model);
    print_line("flow", mx_flow_method_name(evm->flow_method));
    if (evm->imitates_flow_file) print_line("", "cut and reduced as in a flow file");
    print_line("apex finder", mx_apex_finder_name(evm->apex_finder));
    start_line("magnification");
    printf("%g times, from %g to %g Hz\n", evm->magnification, evm->low_hz, evm->high_hz);
    print_line("trained on", training->description);
    start_line("");
    printf("%d clips (%d of them to calibrate), %d subjects, %d epochs\n", training->clips,
           training->calibration_clips, training->subject_count, training->epochs);
    print_line("recipe", training->recipe.text);
    print_line("started from", training->started_from.text);
    print_line("seed", training->seed.text);
}

#if MX_HAS_JANSSON

static json_t *names_json(const mx_name *names, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++) array = mx_json_and_then(array, mx_json_text(names[i].text));
    return array;
}

static json_t *training_json(const mx_provenance *training) {
    return json_pack(
        "{so si si so si so so so}", "description", mx_json_text(training->description), "clips",
        training->clips, "calibrationClips", training->calibration_clips, "recipe",
        mx_json_text(training->recipe.text), "epochs", training->epochs, "startedFrom",
        mx_json_text(training->started_from.text), "seed", mx_json_text(training->seed.text),
        "subjects", names_json(training->subjects, training->subject_count));
}

static json_t *svm_json(const mx_svm *svm) {
    if (!svm->vectors) return json_null();
    return json_pack("{ss si}", "kernel", mx_kernel_name(svm->kernel.type), "vectors",
                     svm->shape.vector_count);
}

static json_t *with_features(json_t *described, const mx_model *model) {
    json_t *backbones = json_array();
    for (int i = 0; i < model->backbones.count; i++) {
        const mx_backbone *each = &model->backbones.items[i];
        backbones =
            mx_json_and_then(backbones, json_pack("{ss ss si si si}", "name", each->name, "sha256",
                                                  each->sha256, "width", each->width, "height",
                                                  each->height, "features", each->feature_count));
    }
    const mx_model_searches searches = mx_searches_of(model);
    return mx_json_with_searches(mx_json_with(described, "backbones", backbones),
                                 (mx_searches){&model->backbones, &searches, 1});
}

static json_t *model_json(const mx_model *model) {
    json_t *weights = json_array();
    for (int i = 0; i < mx_expert_count(model); i++)
        weights = mx_json_and_then(weights, mx_json_number(model->expert_weights[i], 4));
    const mx_preprocessing *evm = &model->preprocessing;
    json_t *units = json_array();
    for (int i = 0; i < model->outputs.unit_count; i++)
        units = mx_json_and_then(units, json_sprintf("AU%d", model->outputs.units[i]));
    return json_pack(
        "{si so ss so so sb sI ss sb so sb ss si so so so so s{so so so ss ss sb} so}", "format",
        mx_model_format(model), "checksum", json_sprintf("%08" PRIx32, model->checksum), "method",
        mx_method_name(model->method), "classes",
        names_json(model->outputs.classes, model->outputs.class_count), "actionUnits", units,
        "judgesMovement", model->outputs.has_nature, "parameters",
        (json_int_t)mx_graph_parameter_count(&model->graph), "streams", streams_of(model), "cbam",
        mx_model_has_attention(model), "appearanceWeight",
        mx_json_number(model->appearance_weight, 4), "averagesMirror", model->averages_mirror,
        "head", mx_head_name(model->head), "trees", model->trees.shape.count, "svm",
        svm_json(&model->svm), "flowSvm", svm_json(&model->flow_svm), "expertWeights", weights,
        "temperature", mx_json_number(model->calibration.temperatures[model->head], 4),
        "preprocessing", "magnification", mx_json_number(evm->magnification, 4), "lowHz",
        mx_json_number(evm->low_hz, 4), "highHz", mx_json_number(evm->high_hz, 4), "flow",
        mx_flow_method_name(evm->flow_method), "apex", mx_apex_finder_name(evm->apex_finder),
        "imitatesFlowFile", evm->imitates_flow_file, "training", training_json(&model->provenance));
}

static bool print_json(const build_features *features, const mx_model *model, mx_error *error) {
    json_t *present = json_object();
    for (int i = 0; i < MX_COUNT(features->items); i++)
        present =
            mx_json_with(present, features->items[i].key, json_boolean(features->items[i].present));
    return mx_json_print(json_pack("{ss ss so so}", "version", mx_version(), "simd",
                                   mx_simd_name(mx_best_simd()), "features", present, "model",
                                   model ? with_features(model_json(model), model) : json_null()),
                         error);
}

#else

static bool print_json(const build_features *features, const mx_model *model, mx_error *error) {
    (void)features, (void)model;
    return mx_json_check(error);
}

#endif

static bool run(const mx_arguments *arguments, mx_error *error) {
    const char *path = arguments->operand_count > 0 ? arguments->operands[0] : NULL;
    mx_model *model = NULL;
    /* A build without a model can still describe itself. */
    if (!mx_model_load(path, &model, error) && (path || error->status != MX_ERROR_UNAVAILABLE))
        return false;
    build_features features = list_features();
    bool ok = true;
    if (arguments->values[JSON].given) {
        ok = print_json(&features, model, error);
    } else {
        printf("microexpr %s\n", mx_version());
        print_line("instructions", mx_simd_name(mx_best_simd()));
        print_features("has", &features, true);
        print_features("lacks", &features, false);
        if (model)
            print_model(model, path ? path : "built in");
        else
            print_line("model", "none is built in");
    }
    mx_model_close(model);
    return ok;
}

const mx_command mx_info_command = {
    .name = "info",
    .summary = "Describe this build and a model",
    .operands = "[MODEL]",
    .max_operands = 1,
    .example = "microexpr info mine.gguf",
    MX_OPTIONS(OPTIONS),
    .run = run,
};
