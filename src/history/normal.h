/* What is usual in a log, from a sample of its intervals. A zeroed struct knows nothing. */
#ifndef KTICKS_HISTORY_NORMAL_H
#define KTICKS_HISTORY_NORMAL_H

#include "history/health.h"

#define NORMAL_SAMPLE 61

struct normal {
	struct health sample[NORMAL_SAMPLE];
	size_t count;
	struct usual {
		uint64_t middle, spread; /* the median, and the median distance from that */
	} * usual; /* for each measure; normal_settle() sets them, and the owner frees them */
	size_t measure_count;
};

/* Call it once the sample is complete. */
void normal_settle(struct normal *normal);

/* 1 if the value is far above the normal, -1 if far below, and otherwise 0. */
int normal_departure(const struct normal *normal, const struct health *health,
		     enum measure measure);
/* Whether most intervals raise it for that subject, and about as badly. */
bool is_standing_alarm(const struct normal *normal, const struct alarm *alarm);
/* The first alarm that is not a standing one, or NULL. */
const struct alarm *new_alarm(const struct normal *normal, const struct health *health);
/* Whether the flow normally is notable, and now has all but stopped. */
bool has_fallen(const struct normal *normal, const struct health *health, size_t flow);
bool is_unusual(const struct normal *normal, const struct health *health);
/* Adds "the busiest CPU is 97% busy (normally 12%)" and the like: for all, or those that differ. */
void describe_against_normal(struct text *out, const struct normal *normal,
			     const struct health *health, bool tells_all);

#endif
