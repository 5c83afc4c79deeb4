/* The rows of COUNTER_STALLS: one for each culprit in a window, and one for what has none. */
#ifndef KTICKS_SYSTEM_STALLS_H
#define KTICKS_SYSTEM_STALLS_H

#include "system/grid.h"

/* A row's label is unique. These are its numbers: the longest, as a stall or of unknown cause, */
enum { STALL_MS, PAUSE_MS };
/* and these the words of its description. The process comes last, since it may have spaces. */
enum {
	STALL_KIND,
	STALL_CPU,
	STALL_COUNT,
	STALL_PERIOD_MS, /* 0 if they came at no steady pace */
	STALL_ADDRESS,   /* in hex, if it has no name yet; else 0 */
	STALL_MODULE,
	STALL_FUNCTION,
	STALL_PROCESS
};

/* In place of PRESENCE_ROW, where only gaps between samples or our own wake-ups could be seen. */
#define ONLY_GAPS_ROW "only-gaps"
#define ONLY_OURS_ROW "only-late"

/* Words are "" where they are not known. */
struct stall {
	const char *words[STALL_PROCESS + 1];
	uint64_t ms, pause_ms;
	char *copy; /* of the description; the caller frees it */
};

struct stall stall_at(const struct grid *stalls, size_t row);
/* The caller frees it. */
char *describe_stall(const char *const *words);

/* Of STALL_MS or PAUSE_MS. NOT_FOUND if all are 0. */
size_t longest_stall(const struct grid *stalls, size_t column);

#endif
