/* A failure on its way to the command layer. A zeroed struct holds none. */
#ifndef KTICKS_BASE_ERROR_H
#define KTICKS_BASE_ERROR_H

#include "base/text.h"

struct error {
	struct text message; /* safe for a terminal; may have several lines */
	int number;          /* the errno behind it, or 0 */
};

/* For a caller that does not ask why. It keeps only the latest failure. */
extern struct error ignored_error;
#define IGNORED (&ignored_error)

void error_deinit(struct error *error);
/* Replaces the message. The arguments must not point into it. */
void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);
/* "PATH: cannot ACTION: cause; next step", from errno. */
void error_set_errno(struct error *error, const char *path, const char *action);
void error_add_line(struct error *error, const char *format, ...) PRINTF_LIKE(2);
/* Continues the current line. */
void error_vappend(struct error *error, const char *format, va_list arguments);

/* For `return fail(...)`. Macros, so that checkers can see the result. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_errno(...) (error_set_errno(__VA_ARGS__), false)

#endif
