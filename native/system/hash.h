/* A quick hash that names a file by what decides it. It guards against mishaps, not forgery. */
#ifndef MX_SYSTEM_HASH_H
#define MX_SYSTEM_HASH_H

#include "microexpr.h"

/* Each goes on from `hash`, which starts at 0. */
uint64_t mx_hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t mx_hash_text(uint64_t hash, const char *text);

#endif
