/* The alarms that triage raised for an interval, kept so that they outlast the detail that raised
 * them. */
#ifndef KTICKS_PROFILE_ALARMS_H
#define KTICKS_PROFILE_ALARMS_H

#include "base/tally.h"

/* An interval with more has more wrong with it than a list could tell. */
#define MOST_ALARMS 32

struct alarm {
	const char *id, *title;
	const char *subject, *class; /* "" in what kticks 0.2.0 stored */
	uint64_t magnitude;
};

/* The most important first. A zeroed struct is of an interval that has not been judged. */
struct alarms {
	bool is_judged;
	struct alarm *list;
	size_t count;
	struct tally strings;
};

void alarms_deinit(struct alarms *alarms);
/* The strings are copied. One with the same id and subject only raises the magnitude. */
void alarms_add(struct alarms *alarms, struct alarm alarm);

#endif
