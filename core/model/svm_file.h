/* An SVM in a GGUF file, under keys and tensors that start with `name` and a dot. */
#ifndef MX_MODEL_SVM_FILE_H
#define MX_MODEL_SVM_FILE_H

#include "learn/svm.h"
#include "model/gguf_writer.h"

void mx_svm_write(mx_gguf_writer *file, const char *name, const mx_svm *svm);
/* Free `svm` even if this fails. Check it with mx_svm_check before use. */
bool mx_svm_read(const mx_gguf *file, const char *name, mx_svm *svm, mx_error *error);

#endif
