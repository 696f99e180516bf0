#include "train/boost.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool mx_boost_check(mx_error *error) {
    return MX_HAS_XGBOOST || mx_fail(error, MX_ERROR_UNAVAILABLE,
                                     "this build has no XGBoost to fit trees with; install it and "
                                     "build again, or train with --head softmax");
}

#if MX_HAS_XGBOOST

/* Candidate thresholds for each feature. Fitting takes about as long as there are. */
static const char TREE_BINS[] = "32";

struct mx_booster {
    DMatrixHandle matrix;
    BoosterHandle handle;
    mx_trees_shape shape;
};

static bool succeeded(int status, mx_error *error) {
    if (status == 0) return true;
    const char *message = XGBGetLastError();
    return mx_fail(error, MX_ERROR_SYSTEM, "XGBoost failed: %.*s", (int)strcspn(message, "\n"),
                   message);
}

static bool load_rows(mx_booster *booster, const mx_boost_rows *rows, mx_error *error) {
    bst_ulong count = (bst_ulong)rows->count;
    float *labels = mx_allocate((size_t)rows->count, sizeof *labels, error);
    if (!labels) return false;
    for (int i = 0; i < rows->count; i++) labels[i] = (float)rows->labels[i];
    bool ok =
        succeeded(XGDMatrixCreateFromMat_omp(rows->features, count, (bst_ulong)rows->feature_count,
                                             NAN, &booster->matrix, 1),
                  error) &&
        succeeded(XGDMatrixSetFloatInfo(booster->matrix, "label", labels, count), error) &&
        succeeded(XGDMatrixSetFloatInfo(booster->matrix, "weight", rows->weights, count), error);
    mx_free(labels);
    return ok;
}

static bool set_parameters(const mx_booster *booster, float rate, mx_error *error) {
    char classes[16], depth[16], eta[32];
    snprintf(classes, sizeof classes, "%d", booster->shape.class_count);
    snprintf(depth, sizeof depth, "%d", booster->shape.depth);
    snprintf(eta, sizeof eta, "%g", rate);
    /* With a base score of 0, a margin is the sum of its leaves in every version of XGBoost. */
    const char *const parameters[][2] = {
        {"objective", "multi:softprob"},
        {"num_class", classes},
        {"max_depth", depth},
        {"eta", eta},
        {"base_score", "0"},
        {"tree_method", "hist"},
        {"nthread", "1"},
        {"max_bin", TREE_BINS},
    };
    for (int i = 0; i < MX_COUNT(parameters); i++)
        if (!succeeded(XGBoosterSetParam(booster->handle, parameters[i][0], parameters[i][1]),
                       error))
            return false;
    return true;
}

bool mx_booster_open(const mx_boost_rows *rows, mx_boost_settings settings, mx_booster **booster,
                     mx_error *error) {
    mx_booster *opened = *booster = mx_allocate(1, sizeof *opened, error);
    if (!opened) return false;
    opened->shape = (mx_trees_shape){.depth = settings.depth,
                                     .feature_count = rows->feature_count,
                                     .class_count = rows->class_count};
    if (load_rows(opened, rows, error) &&
        succeeded(XGBoosterCreate(&opened->matrix, 1, &opened->handle), error) &&
        set_parameters(opened, settings.rate, error))
        return true;
    mx_booster_close(opened);
    *booster = NULL;
    return false;
}

void mx_booster_close(mx_booster *booster) {
    if (!booster) return;
    if (booster->handle) XGBoosterFree(booster->handle);
    if (booster->matrix) XGDMatrixFree(booster->matrix);
    mx_free(booster);
}

BoosterHandle mx_booster_handle(const mx_booster *booster) { return booster->handle; }

bool mx_booster_grow(mx_booster *booster, mx_error *error) {
    int round = booster->shape.count / booster->shape.class_count;
    if (!succeeded(XGBoosterUpdateOneIter(booster->handle, round, booster->matrix), error))
        return false;
    booster->shape.count += booster->shape.class_count;
    return true;
}

/* Reads `words`, after any white space, and the number that follows them. */
static bool take(const char **text, const char *words, double *number) {
    const char *start = *text + strspn(*text, " \t\n");
    if (strncmp(start, words, strlen(words)) != 0) return false;
    start += strlen(words);
    char *end;
    *number = strtod(start, &end);
    *text = end;
    return end != start;
}

/* XGBoost's text dump has every digit of each float, and lists a node, then its left subtree, then
 * its right: "0:[f3<0.5] yes=1,no=2,missing=1", "1:leaf=0.25". */
static bool read_tree(const char *text, mx_trees *trees, int tree) {
    int pending[MX_MAX_TREE_DEPTH + 1] = {0}, pending_count = 1;
    while (pending_count > 0) {
        int node = pending[--pending_count];
        double id, value, feature, yes, no, missing;
        if (!take(&text, "", &id)) return false;
        if (take(&text, ":leaf=", &value)) {
            mx_trees_set_leaf(trees, tree, node, (float)value);
            continue;
        }
        if (!(take(&text, ":[f", &feature) && take(&text, "<", &value) &&
              take(&text, "] yes=", &yes) && take(&text, ",no=", &no) &&
              take(&text, ",missing=", &missing) && node < mx_trees_nodes_each(trees)))
            return false;
        mx_trees_set_split(trees, tree, node,
                           (mx_tree_split){(int)feature, (float)value, missing == yes});
        pending[pending_count++] = 2 * node + 2;
        pending[pending_count++] = 2 * node + 1;
    }
    return true;
}

bool mx_booster_export(const mx_booster *booster, mx_trees *trees, mx_error *error) {
    bst_ulong count;
    const char **dumps;
    if (!succeeded(XGBoosterDumpModelEx(booster->handle, "", 0, "text", &count, &dumps), error) ||
        !mx_trees_allocate(trees, booster->shape, error))
        return false;
    for (int tree = 0; tree < booster->shape.count; tree++) {
        if ((bst_ulong)tree < count && read_tree(dumps[tree], trees, tree)) continue;
        mx_trees_free(trees);
        return mx_fail(error, MX_ERROR_SYSTEM,
                       "XGBoost described tree %d in an unknown form; build with XGBoost 3", tree);
    }
    return true;
}

#else

bool mx_booster_open(const mx_boost_rows *rows, mx_boost_settings settings, mx_booster **booster,
                     mx_error *error) {
    (void)rows, (void)settings;
    *booster = NULL;
    return mx_boost_check(error);
}

void mx_booster_close(mx_booster *booster) { (void)booster; }

bool mx_booster_grow(mx_booster *booster, mx_error *error) {
    (void)booster;
    return mx_boost_check(error);
}

bool mx_booster_export(const mx_booster *booster, mx_trees *trees, mx_error *error) {
    (void)booster, (void)trees;
    return mx_boost_check(error);
}

#endif
