/* Which programs used the CPUs, by /proc/PID/stat and by the labels of the samples. */
#ifndef KTICKS_TRIAGE_CULPRITS_H
#define KTICKS_TRIAGE_CULPRITS_H

#include "triage/traffic.h"

/* All the processes of one name. */
struct culprit {
	const char *name;
	uint64_t user_ms, system_ms;
	uint64_t children_ms; /* of those that it has waited for */
	uint64_t living_ms,
		sampled_ms;    /* in the kernel: those alive at the end, and all by the samples */
	uint64_t heaviest_ms;  /* of one process, to which the next two belong */
	const struct cpu *cpu; /* where it last ran; NULL if not known */
	bool is_nice;
	size_t count; /* of those alive at the end */
};

/* Kernel threads are left out: their functions say more than their names. */
struct culprits {
	struct culprit *list; /* the busiest first */
	size_t count;
	uint64_t vanished_ms; /* user and system time that no living process had; 0 if not known */
	struct tally names;
};

void find_culprits(struct culprits *culprits, const struct traffic *traffic,
		   const struct profile *profile);
void culprits_deinit(struct culprits *culprits);

static inline uint64_t culprit_ms(const struct culprit *culprit)
{
	return culprit->user_ms + culprit->system_ms;
}

#endif
