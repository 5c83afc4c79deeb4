/* What is usual in a log, from a sample of its intervals. A zeroed struct knows nothing. */
#ifndef KTICKS_HISTORY_NORMAL_H
#define KTICKS_HISTORY_NORMAL_H

#include "history/health.h"

#define NORMAL_SAMPLE 61

struct normal {
	struct health sample[NORMAL_SAMPLE];
	size_t count;
	/* The median of each measure, and the median distance from that. normal_settle() sets them.
	 */
	uint64_t middle[MEASURE_COUNT], spread[MEASURE_COUNT];
};

void normal_add(struct normal *normal, const struct health *health);
void normal_settle(struct normal *normal);

/* 1 if the value is far above the normal, -1 if far below, and otherwise 0. */
int normal_departure(const struct normal *normal, const struct health *health,
		     enum measure measure);
/* Whether most intervals raise it for that subject, and about as badly. */
bool is_standing_alarm(const struct normal *normal, const struct alarm *alarm);
/* The first alarm that is not a standing one, or NULL. */
const struct alarm *new_alarm(const struct normal *normal, const struct health *health);
/* The first flow that normally is notable, and now is under that part of it. Else NOT_FOUND. */
size_t find_fallen_flow(const struct normal *normal, const struct health *health, uint64_t part);
bool is_unusual(const struct normal *normal, const struct health *health);
/* Adds "the busiest CPU is 97% busy (normally 12%)" and the like: for all, or those that differ. */
void describe_against_normal(struct text *out, const struct normal *normal,
			     const struct health *health, bool tells_all);

#endif
