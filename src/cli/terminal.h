/* The terminal as a full screen. It is put back however the program ends, short of SIGKILL. */
#ifndef KTICKS_CLI_TERMINAL_H
#define KTICKS_CLI_TERMINAL_H

#include "base/text.h"

/* Returns the descriptor to read keys from, or -1 if there is none. */
int terminal_enter(void);
void terminal_leave(void);
/* Stops the program as Ctrl-Z asked, with the terminal put back meanwhile. */
void terminal_suspend(void);
/* Replaces what is shown by the first `rows` lines. */
bool terminal_draw(const char *lines, size_t rows);

#endif
