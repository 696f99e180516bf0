#ifndef MX_CLI_MODEL_OPTION_H
#define MX_CLI_MODEL_OPTION_H

#include "microexpr.h"

/* Opens the model file at `path`, or the built-in model if `path` is NULL or "default". */
bool mx_model_load(const char *path, mx_model **model, mx_error *error);

#endif
