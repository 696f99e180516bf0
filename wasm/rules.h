/* What the parts of the module of rules share. */
#ifndef MX_WASM_RULES_H
#define MX_WASM_RULES_H

#include "export.h"
#include "microexpr.h"

/* Why the latest call returned 0. */
extern mx_error rules_error;

#endif
