/* Text for a terminal. Control characters in it are shown as '?', so that a file's name or a label
 * cannot move the cursor or start an escape sequence. Any thread may call these. */
#ifndef MX_CLI_TERMINAL_H
#define MX_CLI_TERMINAL_H

#include "base/error.h"

#include <stdio.h>

/* Prints a user's text, such as a path or a label. Returns how many characters it has. */
int mx_print_text(FILE *stream, const char *text);
/* Copies as much of such a text as fits, as it would be printed. */
void mx_copy_harmless(const char *text, char *copy, size_t size);
/* Prints one line to standard error, in place of any status line. It adds the newline. */
MX_PRINTF(1) void mx_note(const char *format, ...);
/* Notes "microexpr: " and the message. */
void mx_print_error(const mx_error *error);
/* Shows a line on standard error that the next one replaces. "" clears it. */
void mx_show_status(const char *text);

#endif
