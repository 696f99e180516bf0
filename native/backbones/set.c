#include "backbones/set.h"

#include "backbones/description.h"
#include "backbones/files.h"
#include "base/memory.h"
#include "cli/terminal.h"
#include "pipeline/backbone_input.h"

#include <openssl/sha.h>
#include <string.h>

/* Just under the largest block of memory. VGG16 has 528 MiB. */
static const size_t LARGEST_FILE_BYTES = (size_t)1000 << 20;

struct mx_backbone_set {
    mx_backbones records;
    mx_onnx *networks[MX_MAX_BACKBONES];
    bool on_cuda;
};

bool mx_can_run_backbones(void) { return true; }

static void write_sha256(mx_bytes file, char *text) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256(file.data, file.size, digest);
    for (size_t i = 0; i < sizeof digest; i++) snprintf(text + 2 * i, 3, "%02x", digest[i]);
}

/* A record without a hash takes the file's. Otherwise no other file reaches ONNX Runtime. */
static bool check_hash(mx_bytes file, mx_backbone *record, mx_error *error) {
    char found[sizeof record->sha256];
    write_sha256(file, found);
    if (!record->sha256[0]) memcpy(record->sha256, found, sizeof found);
    return strcmp(found, record->sha256) == 0 ||
           mx_fail(error, MX_ERROR_INPUT,
                   "this is not the file that the model was trained with: expected SHA-256 %s, got "
                   "%s; give the folder of that file with --backbones, or train again",
                   record->sha256, found);
}

static bool load(mx_backbone_set *set, int index, const char *path, mx_error *error) {
    mx_bytes file;
    if (!mx_file_read(path, LARGEST_FILE_BYTES, &file, error)) return false;
    bool ok = check_hash(file, &set->records.items[index], error) &&
              mx_onnx_open(file, set->on_cuda, &set->networks[index], error);
    mx_free(file.data);
    return ok || mx_fail_in(error, "%s", path);
}

static mx_onnx_shape shape_of(const mx_backbone *record) {
    return record->channels_last ? (mx_onnx_shape){{1, record->height, record->width, 3}}
                                 : (mx_onnx_shape){{1, 3, record->height, record->width}};
}

/* By a run, as a file need not declare the shape of its output. */
static bool count_features(const mx_onnx *network, mx_backbone *record, mx_error *error) {
    record->feature_count = 1;
    if (!mx_backbone_check(record, error)) return false;
    float *input = mx_allocate(mx_backbone_input_floats(record), sizeof *input, error);
    size_t count = 0;
    bool ok = input && mx_onnx_run(network, shape_of(record), input, NULL, 0, &count, error);
    mx_free(input);
    record->feature_count = count < INT32_MAX ? (int)count : INT32_MAX;
    return ok && mx_backbone_check(record, error);
}

static bool add(mx_backbone_set *set, const char *path, mx_error *error) {
    const int index = set->records.count++;
    mx_backbone *record = &set->records.items[index];
    return mx_backbone_name(path, record, error) && load(set, index, path, error) &&
           mx_backbone_describe(path, mx_onnx_input_shape(set->networks[index]), record, error) &&
           (count_features(set->networks[index], record, error) || mx_fail_in(error, "%s", path));
}

static bool open_empty(bool on_cuda, mx_backbone_set **set, mx_error *error) {
    bool has_cuda;
    if (!mx_onnx_probe(&has_cuda, error)) return false;
    if (on_cuda && !has_cuda)
        mx_note("The backbones run on the processor: this ONNX Runtime has no CUDA. Set "
                "MICROEXPR_ONNXRUNTIME to the library of one that has.");
    *set = mx_allocate(1, sizeof **set, error);
    if (*set) (*set)->on_cuda = on_cuda && has_cuda;
    return *set != NULL;
}

static bool finish_opening(bool ok, mx_names *paths, mx_backbone_set **set) {
    mx_names_free(paths);
    if (ok) return true;
    mx_backbone_set_close(*set);
    *set = NULL;
    return false;
}

bool mx_backbone_set_choose(mx_backbone_choice choice, mx_backbone_set **set, mx_error *error) {
    mx_names paths = {0};
    *set = NULL;
    bool ok =
        mx_backbone_files_choose(choice, &paths, error) && open_empty(choice.on_cuda, set, error);
    for (int i = 0; ok && i < paths.count; i++) ok = add(*set, paths.names[i], error);
    return finish_opening(ok && mx_backbones_check(&(*set)->records, error), &paths, set);
}

bool mx_backbone_set_find(const mx_backbones *wanted, mx_backbone_choice choice,
                          mx_backbone_set **set, mx_error *error) {
    mx_names paths = {0};
    *set = NULL;
    if (wanted->count == 0)
        return !choice.list || choice.model_path ||
               mx_fail(error, MX_ERROR_ARGUMENT,
                       "--backbones is for a model of cnn-pso-svm; name one with --model");
    bool ok = mx_backbone_files_find(wanted, choice, &paths, error) &&
              open_empty(choice.on_cuda, set, error);
    if (ok) (*set)->records = *wanted;
    for (int i = 0; ok && i < paths.count; i++) ok = load(*set, i, paths.names[i], error);
    return finish_opening(ok, &paths, set);
}

void mx_backbone_set_close(mx_backbone_set *set) {
    for (int i = 0; set && i < set->records.count; i++) mx_onnx_close(set->networks[i]);
    mx_free(set);
}

const mx_backbones *mx_backbone_set_records(const mx_backbone_set *set) { return &set->records; }

bool mx_backbone_set_run(const mx_backbone_set *set, int index, const float *input, float *features,
                         mx_error *error) {
    const mx_backbone *record = &set->records.items[index];
    size_t count;
    if (!mx_onnx_run(set->networks[index], shape_of(record), input, features,
                     (size_t)record->feature_count, &count, error))
        return mx_fail_in(error, "backbone %s", record->name);
    return mx_backbone_check_features(record, features, count, error);
}
