/* Excel workbooks (ECMA-376): libzip unpacks them, and libxml2 parses their parts. FreeXL is not
 * used, as it loses the text of CASME II's sheet and refuses SAMM's. */
#ifndef MX_IO_XLSX_H
#define MX_IO_XLSX_H

#include "system/file.h"

/* One worksheet, counted from 0, as CSV text with a line for every row. The text is empty if the
 * workbook has no such worksheet. */
bool mx_xlsx_read(const char *path, int worksheet, mx_bytes *csv, mx_error *error);

#endif
