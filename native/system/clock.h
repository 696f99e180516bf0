#ifndef MX_SYSTEM_CLOCK_H
#define MX_SYSTEM_CLOCK_H

/* Milliseconds since some fixed moment. It never goes back. */
double mx_clock_ms(void);

#endif
