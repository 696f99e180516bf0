#include "microexpr.h"

/* The build takes MX_VERSION from package.json. */
const char *mx_version(void) { return MX_VERSION; }
