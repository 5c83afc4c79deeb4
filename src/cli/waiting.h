/* Waiting for a deadline while the meter is tended, with signals turned into events. */
#ifndef KTICKS_CLI_WAITING_H
#define KTICKS_CLI_WAITING_H

#include <signal.h>

#include "profile/meter.h"

#define NO_KEYBOARD (-1)

enum wake { WAKE_DEADLINE, WAKE_STOP, WAKE_CHILD, WAKE_REDRAW, WAKE_SUSPEND, WAKE_KEY };

/* From here on Ctrl-C, SIGTERM and a hang-up end a wait instead of the program. */
bool catch_signals(struct error *error);
/* The same for one more: SIGCHLD, SIGWINCH, SIGCONT, SIGTSTP or SIGQUIT. */
void catch_signal(int number);
/* The signal that asked for a stop, or 0. */
int stop_signal(void);

/* The deadline is on the steady clock. A stop is reported once. */
enum wake wait_until(uint64_t deadline_ms, struct meter *meter, int keyboard);

#endif
