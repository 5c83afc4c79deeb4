/* Other programs, started directly: no shell ever sees an argument. */
#ifndef KTICKS_BASE_CHILD_H
#define KTICKS_BASE_CHILD_H

#include <sys/types.h>

#include "base/error.h"

#define INHERIT (-1)

struct child_streams {
	int input, output, errors; /* descriptors, or INHERIT */
};

/* Searches PATH. On failure error->number says why the program did not start. */
bool child_start(pid_t *child, char *const *arguments, const struct child_streams *streams,
		 struct error *error);
/* The exit status as a shell gives it. */
int child_wait(pid_t child);
/* The same without waiting: false while the child runs. */
bool child_has_ended(pid_t child, int *status);

/*
 * A child that only waits, and dies of the signals that end a program. If it dies when we get
 * one, that was sent to the whole process group. Returns 0 if it could not be made.
 */
pid_t witness_start(void);
/* Ends it, if it is not 0, and makes it 0. True if such a signal had reached it. */
bool witness_dismiss(pid_t *witness);

/* A pipe that children do not inherit. */
bool open_pipe(int ends[2]);

#endif
