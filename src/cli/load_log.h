/* From a log folder to the sum of a span, and its timeline. */
#ifndef KTICKS_CLI_LOAD_LOG_H
#define KTICKS_CLI_LOAD_LOG_H

#include "cli/run.h"

/* Gives a stored profile the names from -m, if it lacks any. */
bool name_stored(struct run *run, struct profile *profile);
/* `timeline` may be NULL. With `takes_rest`, it adds up all that is not in the span. */
bool load_log(struct run *run, const char *folder, bool takes_rest, struct profile *profile,
	      struct timeline *timeline);

#endif
