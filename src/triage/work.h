/* What the busy ticks of one CPU, or of several, were spent on. */
#ifndef KTICKS_TRIAGE_WORK_H
#define KTICKS_TRIAGE_WORK_H

#include "analysis/view.h"
#include "triage/traffic.h"

struct work {
	const struct profile *profile;
	const struct spot **spots; /* the array is its own */
	size_t spot_count;
	uint64_t ticks;
	const struct cpu *cpu; /* NULL for several */
	unsigned
		load; /* in tenths of a percent: the kernel's share of the CPU, or of the busiest */
};

/* Whose a tick is. */
enum reach {
	OWN,       /* the function's in which it fell */
	BILLED,    /* the same, but a helper's is its caller's, where that is known */
	INCLUSIVE, /* every caller's too, up to where the interrupt or system call began */
};

struct share {
	uint64_t ticks;
	unsigned percent;             /* of the work */
	const struct function *top;   /* the hottest of those that are meant; NULL without ticks */
	const struct function *payer; /* whom most of the ticks are billed to */
};

/* The busy ticks that the view's filters keep. */
struct work work_of(const struct profile *profile, struct view view);
/* One for each row of the CPU times, and room for one more. The caller frees them and the array. */
struct work *works_by_cpu(const struct profile *profile);
void work_deinit(struct work *work);

struct share of_role(const struct work *work, enum reach reach, unsigned roles);
/* With its helpers. Empty if `label` is NULL. */
struct share of_label(const struct work *work, enum dimension_id by, const char *label);
/* The label of the most billed ticks, among those of functions that `is_eligible` if that is given.
 * May be NULL. */
const char *heaviest_label(const struct work *work, enum dimension_id by,
			   bool (*is_eligible)(const struct function *function));
/* The process whose own work is known to be over half of the ticks in those roles, or NULL. */
const char *main_process(const struct work *work, unsigned roles);

/* One that works for whoever calls it. */
bool function_is_helper(const struct function *function);
/* Whether a verdict on a subsystem can rest on it. */
bool tells_subsystem(const struct function *function);

#endif
