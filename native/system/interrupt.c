#include "system/interrupt.h"

#ifndef __wasi__

#include "base/memory.h"
#include "system/file.h"
#include "system/pool.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { FREE, FILLING, READY };
enum { NO_TICKET = -1 };

/* A handler can take no lock, so each path has a slot of its own. */
static atomic_int states[MX_MAX_THREADS];
static char paths[MX_MAX_THREADS][MX_MAX_PATH];

static void remove_files(int number) {
    for (int slot = 0; slot < MX_COUNT(states); slot++)
        if (states[slot] == READY) unlink(paths[slot]);
    signal(number, SIG_DFL);
    raise(number);
}

void mx_interrupt_catch(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    /* One that the parent ignores, as nohup does, stays ignored. */
    for (int index = 0; index < MX_COUNT(SIGNALS); index++)
        if (signal(SIGNALS[index], remove_files) == SIG_IGN) signal(SIGNALS[index], SIG_IGN);
    /* A write past the limit on file size then fails, as on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
}

int mx_interrupt_remove(const char *path) {
    for (int slot = 0; slot < MX_COUNT(states); slot++) {
        int expected = FREE;
        if (!atomic_compare_exchange_strong(&states[slot], &expected, FILLING)) continue;
        snprintf(paths[slot], sizeof paths[slot], "%s", path);
        states[slot] = READY;
        return slot;
    }
    return NO_TICKET;
}

void mx_interrupt_forget(int ticket) {
    if (ticket != NO_TICKET) states[ticket] = FREE;
}

#else /* WASI has no signals. */

void mx_interrupt_catch(void) {}

int mx_interrupt_remove(const char *path) {
    (void)path;
    return 0;
}

void mx_interrupt_forget(int ticket) { (void)ticket; }

#endif
