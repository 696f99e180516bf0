#include "train/checkpoint.h"

#include "base/memory.h"
#include "io/gguf_disk.h"
#include "system/hash.h"
#include "train/settings.h"

#include <inttypes.h>
#include <limits.h>

static const char ARCHITECTURE[] = "microexpr-checkpoint";
enum { FORMAT = 1 }; /* also of a file that does not say */
/* It starts a name's hash. Later releases keep it, or they would not find what this one left. */
static const char FIRST_RELEASE[] = "0.1.0";

bool mx_checkpoint_path(const char *folder, mx_examples examples, const mx_recipe *recipe,
                        char path[MX_MAX_PATH], mx_error *error) {
    mx_setting_list settings = {0};
    mx_list_recipe(recipe, &settings);
    uint64_t hash = mx_hash_text(mx_hash_text(0, FIRST_RELEASE), mx_simd_name(mx_best_simd()));
    for (int i = 0; i < settings.count; i++) hash = mx_hash_text(hash, settings.items[i].value);
    hash = mx_hash_observations(mx_hash_labels(hash, examples), examples);
    return mx_path_format(path, error, "%s/%016" PRIx64 ".training", folder, hash);
}

bool mx_checkpoint_write(const char *path, const mx_checkpoint *checkpoint,
                         const mx_trainer *trainer, mx_error *error) {
    const size_t size = mx_trainer_state_bytes(trainer);
    uint8_t *state = mx_allocate(size, 1, error);
    mx_gguf_writer *file;
    bool ok = state && mx_gguf_writer_open(ARCHITECTURE, &file, error);
    if (ok) {
        mx_trainer_save(trainer, state);
        mx_gguf_put_int(file, "epochs_done", checkpoint->epochs_done);
        mx_gguf_put_float(file, "loss", checkpoint->loss);
        mx_gguf_put_float(file, "damping", checkpoint->damping);
        mx_gguf_put_int(file, "rests", checkpoint->rests);
        mx_gguf_put_tensor(file, "trainer", &(mx_gguf_tensor){MX_GGUF_I8, 1, {(int)size}, state});
    }
    mx_free(state);
    return ok && mx_gguf_save(file, path, error);
}

static bool check_format(const mx_gguf *file, mx_error *error) {
    int format = FORMAT;
    if (mx_gguf_has(file, "format") && !mx_gguf_get_int(file, "format", 1, INT_MAX, &format, error))
        return false;
    return format <= FORMAT ||
           mx_fail(error, MX_ERROR_UNAVAILABLE,
                   "the checkpoint has format version %d, but microexpr %s reads up to version %d; "
                   "update microexpr, or remove the file",
                   format, mx_version(), FORMAT);
}

bool mx_checkpoint_read(const char *path, mx_checkpoint *checkpoint, mx_trainer *trainer,
                        mx_error *error) {
    mx_gguf_file file;
    mx_checkpoint found;
    int rests;
    const void *state;
    bool ok =
        mx_gguf_load(path, ARCHITECTURE, &file, error) && check_format(file.gguf, error) &&
        mx_gguf_get_int(file.gguf, "epochs_done", 1, SHRT_MAX, &found.epochs_done, error) &&
        mx_gguf_get_float(file.gguf, "loss", &found.loss, error) &&
        mx_gguf_get_float(file.gguf, "damping", &found.damping, error) &&
        mx_gguf_get_int(file.gguf, "rests", 0, 1, &rests, error) &&
        mx_gguf_get_sized(file.gguf, "trainer", mx_trainer_state_bytes(trainer), &state, error) &&
        mx_trainer_restore(trainer, state, error);
    if (ok) {
        found.rests = rests;
        *checkpoint = found;
    }
    mx_gguf_unload(&file);
    return ok || mx_fail_in(error, "%s", path);
}
