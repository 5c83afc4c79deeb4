/* A timeline as a chart has it: at most so many bars, each at its place on an axis of time. */
#ifndef KTICKS_HISTORY_PERIODS_H
#define KTICKS_HISTORY_PERIODS_H

#include "history/timeline.h"

/* One interval, or several in a row. */
struct period {
	uint64_t start_ms, end_ms;
	uint64_t measured_ms; /* without any pauses inside it */
	uint64_t place_ms;    /* of its start, from that of the axis */
	struct health health;
	struct portions portions;
};

struct periods {
	struct period *list;
	size_t count;
	uint64_t length_ms;  /* of the axis */
	bool has_joined;     /* some have several intervals */
	bool has_clock_jump; /* at which the axis is not true to scale */
};

void find_periods(struct periods *periods, const struct timeline *timeline);
void periods_deinit(struct periods *periods);
/* Sets the first and last that have a part in that time. False if none has. */
bool find_periods_of(const struct periods *periods, uint64_t start_ms, uint64_t end_ms,
		     size_t *span);

#endif
