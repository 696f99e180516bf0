/* Loading XGBoost takes as long as analysing several frames, and only training needs it. So the
 * program is not linked to it: each function here loads it, and passes the call on. To use another
 * of its functions, add a line. */
#include <dlfcn.h>
#include <stddef.h>
#include <xgboost/c_api.h>

/* Its header declares this one without a prototype. */
const char *XGBGetLastError(void);

static _Thread_local const char *load_failure;

/* The library stays loaded, since its threads outlive its calls. */
static void *find_function(const char *name) {
    void *library = dlopen(MX_XGBOOST_PATH, RTLD_LAZY | RTLD_LOCAL);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function) load_failure = dlerror();
    return function;
}

#define FORWARD(name, parameters, arguments)                                                       \
    int name parameters {                                                                          \
        __typeof__(name) *function;                                                                \
        *(void **)&function = find_function(#name);                                                \
        return function ? function arguments : -1;                                                 \
    }

const char *XGBGetLastError(void) {
    const char *(*function)(void);
    if (!load_failure && (*(void **)&function = find_function("XGBGetLastError")))
        return function();
    return load_failure;
}

/* clang-format off */
FORWARD(XGDMatrixCreateFromMat_omp,
        (const float *data, bst_ulong rows, bst_ulong columns, float missing, DMatrixHandle *matrix,
         int threads),
        (data, rows, columns, missing, matrix, threads))
FORWARD(XGDMatrixSetFloatInfo,
        (DMatrixHandle matrix, const char *field, const float *values, bst_ulong count),
        (matrix, field, values, count))
FORWARD(XGDMatrixFree, (DMatrixHandle matrix), (matrix))
FORWARD(XGBoosterCreate, (const DMatrixHandle matrices[], bst_ulong count, BoosterHandle *booster),
        (matrices, count, booster))
FORWARD(XGBoosterSetParam, (BoosterHandle booster, const char *name, const char *value),
        (booster, name, value))
FORWARD(XGBoosterUpdateOneIter, (BoosterHandle booster, int round, DMatrixHandle matrix),
        (booster, round, matrix))
FORWARD(XGBoosterDumpModelEx,
        (BoosterHandle booster, const char *map, int with_statistics, const char *format,
         bst_ulong *count, const char ***dumps),
        (booster, map, with_statistics, format, count, dumps))
FORWARD(XGBoosterFree, (BoosterHandle booster), (booster))
/* clang-format on */
