#ifndef MX_WASM_EXPORT_H
#define MX_WASM_EXPORT_H

/* Declares a function that JavaScript calls by the same name, and starts its definition. */
#define MX_EXPORT(type, name, ...)                                                                 \
    __attribute__((export_name(#name))) type name(__VA_ARGS__);                                    \
    type name(__VA_ARGS__)

#endif
