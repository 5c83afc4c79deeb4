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
	FIRST_FLOW, /* from here on, what one interface received or sent; see health_names */
};

/* Rates are kept in hundredths. */
#define RATE_SCALE 100
#define NOTABLE_TRAFFIC (NOTABLE_PACKETS * RATE_SCALE)

/* It borrows from the names. */
struct health {
	uint64_t values[FIRST_FLOW]; /* each may be NOT_MEASURED */
	uint64_t stall_ms;           /* the longest, or NOT_MEASURED */
	const uint64_t *flows;
	size_t flow_count;
	uint64_t other_flows;       /* the value of those that were numbered later */
	const struct alarm *alarms; /* the most important first; ends with a NULL id */
	const char *process;        /* the busiest, or NULL if none matters */
};

/* What the intervals of one log share. A zeroed struct is empty. */
struct health_names {
	struct tally strings; /* so equal ids are equal pointers */
	struct tally lists;   /* of alarms, and of flows' rates */
	struct tally flows;   /* those that were ever notable, as "r" or "t" and the interface */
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
/* Of any measure, flows included. */
uint64_t health_value(const struct health *health, size_t measure);
/* It borrows from the finding. */
struct alarm alarm_of(const struct finding *finding);
/* Whether it tells only that something is wrong, and not what. */
bool alarm_is_vague(const struct alarm *alarm);

#endif
