/* Adds up profiles: the intervals of a log, or snapshots from a fleet. */
#ifndef KTICKS_PROFILE_SUM_H
#define KTICKS_PROFILE_SUM_H

#include "profile/profile.h"

/* The boot time is in whole seconds, so the wall clock may seem to move this much by itself. */
#define CLOCK_SLACK_MS 2000

/* Zero it, and set the flags if wanted. */
struct sum {
	bool by_name; /* forget addresses, so that any builds add up in any order */
	bool forgets_offsets, forgets_labels;
	struct profile *groups; /* one for each sampling period, scaled only at the end */
	size_t group_count;
	uint64_t shortest_ns; /* of those periods; 0 if none is known */
	struct profile whole; /* the facts, counters and warnings of all the parts */
	bool mixes_builds, has_unknown_rate;
	uint64_t parts, ticks, warned_parts;
};

void sum_deinit(struct sum *sum);
/* Fails if the part counts something else than those before it. `name` is for the message. */
bool sum_add(struct sum *sum, const struct profile *part, const char *name, struct error *error);
/* Moves the result into `profile`, which must be empty. */
bool sum_finish(struct sum *sum, struct profile *profile, struct error *error);

/* For windows of one boot, build, source and rate, which need no sum. It leaves `whole` untidy. */
void profile_append(struct profile *whole, const struct profile *part);
/* Only the ticks, each at the address that it has. */
void profile_add_ticks(struct profile *total, const struct profile *part);

/* Whether two profiles count the same thing. An unknown mode passes for timer ticks. */
bool same_meaning(const struct facts *a, const struct facts *b);
bool same_build(const struct facts *a, const struct facts *b);
bool same_boot(const struct profile *a, const struct profile *b);

#endif
