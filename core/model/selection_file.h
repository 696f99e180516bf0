/* A selection in a GGUF file, under keys and tensors that start with `name` and a dot. */
#ifndef MX_MODEL_SELECTION_FILE_H
#define MX_MODEL_SELECTION_FILE_H

#include "learn/selection.h"
#include "model/gguf_writer.h"

/* One of all zeros leaves no trace in the file. */
void mx_selection_write(mx_gguf_writer *file, const char *name, const mx_selection *selection);
/* Free `selection` even if this fails. Check it with mx_selection_check before use. */
bool mx_selection_read(const mx_gguf *file, const char *name, mx_selection *selection,
                       mx_error *error);

#endif
