#include "model/selection_file.h"

#include "model/table_file.h"

enum { TABLE_COUNT = 3 };

static mx_table table_of(const mx_selection *selection, int index) {
    const mx_table tables[TABLE_COUNT] = {
        {"kept", MX_GGUF_I32, selection->count, 1, selection->kept},
        {"lows", MX_GGUF_F32, selection->count, 1, selection->lows},
        {"gains", MX_GGUF_F32, selection->count, 1, selection->gains},
    };
    return tables[index];
}

void mx_selection_write(mx_gguf_writer *file, const char *name, const mx_selection *selection) {
    if (!selection->kept) return;
    mx_gguf_put_int(file, mx_key_in(name, "width").text, selection->width);
    for (int i = 0; i < TABLE_COUNT; i++) mx_table_write(file, name, table_of(selection, i));
    const mx_convergence *search = &selection->convergence;
    if (search->iterations > 0)
        mx_gguf_put_floats(file, mx_key_in(name, "fitness").text, search->fitness,
                           search->iterations);
}

bool mx_selection_read(const mx_gguf *file, const char *name, mx_selection *selection,
                       mx_error *error) {
    const mx_key width_key = mx_key_in(name, "width"), fitness_key = mx_key_in(name, "fitness");
    if (!mx_gguf_has(file, width_key.text)) return true;
    int width;
    mx_gguf_tensor kept;
    if (!mx_gguf_get_int(file, width_key.text, 1, MX_MAX_SELECTION_WIDTH, &width, error) ||
        !mx_table_find(file, mx_key_in(name, "kept"), &kept, error) ||
        !mx_selection_allocate(selection, width, kept.shape[0], error))
        return false;
    for (int i = 0; i < TABLE_COUNT; i++)
        if (!mx_table_read(file, name, table_of(selection, i), error)) return false;
    mx_convergence *search = &selection->convergence;
    return !mx_gguf_has(file, fitness_key.text) ||
           mx_gguf_get_floats(file, fitness_key.text, search->fitness, MX_MAX_PSO_ITERATIONS,
                              &search->iterations, error);
}
