/* What the parts of the Emscripten module share. */
#ifndef MX_WASM_MODULE_H
#define MX_WASM_MODULE_H

#include "export.h"
#include "microexpr.h"

/* Why the latest call returned 0. */
extern mx_error module_error;
/* The frame that JavaScript described last, with `set_picture` and the calls that follow it. */
extern mx_frame module_frame;

#endif
