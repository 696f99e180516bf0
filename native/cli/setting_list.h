/* Settings as text: to show beside a result, and to tell whether two runs are the same. */
#ifndef MX_CLI_SETTING_LIST_H
#define MX_CLI_SETTING_LIST_H

#include "base/text.h"

enum { MX_MAX_LISTED_SETTINGS = 40 };

typedef struct {
    const char *name;
    char value[MX_NAME_SIZE];
} mx_setting;

typedef struct {
    mx_setting items[MX_MAX_LISTED_SETTINGS];
    int count;
} mx_setting_list;

/* The name must outlive the list. */
MX_PRINTF(3) void mx_list_setting(mx_setting_list *list, const char *name, const char *format, ...);

#endif
