/* Removes unfinished files when the program is stopped, as by Ctrl-C. */
#ifndef MX_SYSTEM_INTERRUPT_H
#define MX_SYSTEM_INTERRUPT_H

/* Sets the signal handlers. Call it once, before starting threads. */
void mx_interrupt_catch(void);
/* Returns a ticket for mx_interrupt_forget. */
int mx_interrupt_remove(const char *path);
void mx_interrupt_forget(int ticket);

#endif
