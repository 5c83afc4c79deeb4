/* What goes to standard error. */
#ifndef KTICKS_CLI_MESSAGES_H
#define KTICKS_CLI_MESSAGES_H

#include "base/tally.h"

/* For a message that is already printable. */
void print_diagnostic(const char *safe_message);
/* A line on standard error. */
void say(const char *format, ...) PRINTF_LIKE(1);

/* Frees them. */
void say_notes(struct tally *notes);
/* Shows "DOING: N" on a terminal once work has taken a while. NULL takes it away. */
void show_progress(const char *doing, uint64_t done);

#endif
