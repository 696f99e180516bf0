#include "cli/setting_list.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

void mx_list_setting(mx_setting_list *list, const char *name, const char *format, ...) {
    assert(list->count < MX_MAX_LISTED_SETTINGS);
    mx_setting *setting = &list->items[list->count++];
    setting->name = name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(setting->value, sizeof setting->value, format, arguments);
    va_end(arguments);
}
