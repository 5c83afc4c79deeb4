/* The terminal as a full screen. It is put back however the program ends, short of SIGKILL. */
#ifndef KTICKS_CLI_TERMINAL_H
#define KTICKS_CLI_TERMINAL_H

#include "base/text.h"

/*
 * Returns the descriptor to read keys from, or -1 if there is none. Call it again after anything
 * that may have disturbed the screen; the next drawing is then whole.
 */
int terminal_enter(void);
/* What was drawn stays, but for its last line. */
void terminal_leave(void);
/* Leaves, and stops the program as Ctrl-Z asked. */
void terminal_suspend(void);
/*
 * Replaces what is shown by the first `rows` lines, each of which must leave its emphasis off. It
 * sends only what differs, and the cursor ends on the last row.
 */
bool terminal_draw(const char *lines, size_t rows);

#endif
