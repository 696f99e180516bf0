/* What every report is made of. A page is one file, has no script and requests nothing.
 * The classes named here and by callers are in style.css. */
#ifndef MX_REPORT_HTML_H
#define MX_REPORT_HTML_H

#include "system/output.h"

#define MX_REPORT_OPTION                                                                           \
    {.name = "report",                                                                             \
     .type = MX_OPTION_TEXT,                                                                       \
     .value = "FILE.html",                                                                         \
     .help = "also write a page that shows the results"}

/* As mx_output_check, for a page. `other_output` is another of the command's, or NULL. */
bool mx_page_check(const char *path, const char *other_output, mx_error *error);
/* Checks so, opens the file and writes down to the heading. Finish with mx_page_commit or
 * mx_output_discard.
 */
bool mx_page_open(const char *path, const char *other_output, const char *title, mx_output *page,
                  mx_error *error);
bool mx_page_commit(mx_output *page, mx_error *error);

/* Writes `markup` with each "%s" replaced by the next text, escaped to stay text in an element or
 * a quoted attribute. It knows no other conversion. Users' text reaches a page only through here.
 */
MX_PRINTF(2) void mx_html(FILE *page, const char *markup, ...);
/* A "data:" URL. */
void mx_html_jpeg_url(FILE *page, mx_bytes jpeg);
/* A row of a `bars` list: the name, a bar that is `share` full, and that share in percent. */
void mx_html_bar(FILE *page, const char *name, double share, const char *classes);
/* The class that gives the colour with this index; they repeat after eight. */
const char *mx_html_colour(int index);

#endif
