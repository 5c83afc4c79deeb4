/* How a router fared during one interval, in a few numbers. */
#ifndef KTICKS_HISTORY_HEALTH_H
#define KTICKS_HISTORY_HEALTH_H

#include "triage/findings.h"

enum measure {
	MEASURE_CPU_BUSY, /* of the busiest CPU, in tenths of a percent */
	MEASURE_CPU_USER,
	MEASURE_PACKETS_IN, /* these are per second, in hundredths */
	MEASURE_PACKETS_OUT,
	MEASURE_DROPS,
	MEASURE_BUSY_TICKS,
	FIRST_FLOW, /* what one interface received or sent; struct flows says which */
	MEASURE_COUNT = FIRST_FLOW + 12
};

#define NOT_MEASURED UINT64_MAX
#define PER_SECOND 100
/* Traffic below this may stop without anything being wrong. */
#define NOTABLE_TRAFFIC (10 * PER_SECOND)
/* Traffic that falls to this part has stopped. */
#define STOPPED_PART 50

struct health {
	uint64_t values[MEASURE_COUNT];
	const struct alarm *alarms; /* the most important first; ends with a NULL id */
	const char *process;        /* the busiest, or NULL if none matters */
};

/* What the intervals of one log share. A zeroed struct is empty. */
struct health_names {
	struct tally strings; /* so equal ids are equal pointers */
	struct tally lists;   /* of alarms */
	struct tally flows;   /* the first that were notable, as "r" or "t" and the interface */
};

/* One in which nothing was measured. */
struct health no_health(void);
/* The profile must be classified. */
struct health health_of(const struct profile *profile, struct health_names *names);
/* The same where the findings are at hand. */
struct health health_from(const struct findings *findings, const struct profile *profile,
			  struct health_names *names);
void health_names_deinit(struct health_names *names);
/* The one with the same id and subject, or NULL. */
const struct alarm *health_find_alarm(const struct health *health, const struct alarm *alarm);
/* Whether it is so much worse than another of its kind that it is news. */
bool alarm_is_far_worse(const struct alarm *alarm, const struct alarm *other);
/* Whether it tells only that something is wrong, and not what. */
bool alarm_is_vague(const struct alarm *alarm);
/* Keeps the alarms in the profile, where they outlast the detail that raised them. */
void record_alarms(struct profile *profile, const struct health *health);
/* Whether a sum of the two would hide no alarm, leap of load or stop of traffic. */
bool intervals_are_alike(const struct profile *a, const struct profile *b);

#endif
