/* The alarms that triage raised for an interval, kept so that they outlast the detail that raised
 * them. */
#ifndef KTICKS_PROFILE_ALARMS_H
#define KTICKS_PROFILE_ALARMS_H

#include "base/tally.h"

/* An interval with more has more wrong with it than a list could tell. */
#define MOST_ALARMS 32

/* Besides alarms, these set an interval apart. The load is in tenths of a percent of a CPU. */
#define LEAP_OF_LOAD 300
/* Traffic that falls to this part has stopped, unless it was under so many packets a second. */
#define STOPPED_PART 50
#define NOTABLE_PACKETS 10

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

/* Whether it is so much worse than another of its kind that it is news. */
bool alarm_is_far_worse(const struct alarm *alarm, const struct alarm *other);
void alarms_deinit(struct alarms *alarms);
/* The one with the same id and subject, or NULL. */
struct alarm *alarms_find(const struct alarms *alarms, const struct alarm *alarm);
/* The strings are copied. One with the same id and subject only raises the magnitude. */
void alarms_add(struct alarms *alarms, struct alarm alarm);

#endif
