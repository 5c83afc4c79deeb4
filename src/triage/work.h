/* What the busy ticks of one CPU, or of several, were spent on. */
#ifndef KTICKS_TRIAGE_WORK_H
#define KTICKS_TRIAGE_WORK_H

#include "analysis/dimensions.h"
#include "analysis/view.h"

struct work {
	const struct profile *profile;
	struct view view; /* which samples it has */
	uint64_t ticks;
	unsigned load; /* in tenths of a percent: the kernel's share of the CPU, or of the busiest
			  of several */
	bool is_thin;  /* no CPU is loaded, but together they add up to more than one */
};

/* Whose a tick is. */
enum reach {
	OWN,       /* the function's in which it fell */
	BILLED,    /* the same, but a helper's is its caller's. Where that is not known it stays the
		      helper's. */
	INCLUSIVE, /* every caller's too, up to where the interrupt or system call began */
};

/* A function is meant if it has one of the roles, or else the label in that dimension. */
struct selection {
	enum reach reach;
	unsigned roles;
	enum dimension_id by;
	const char *label;
};

struct share {
	uint64_t ticks;
	unsigned percent; /* of the work */
	const struct function
		*top; /* the hottest of the functions that are meant; NULL if there are no ticks */
	const struct function *payer; /* whom most of them are billed to */
};

/* `cpus` is a list, or NULL for all. It is borrowed. */
struct work work_of(const struct profile *profile, const char *cpus);
struct share work_share(const struct work *work, struct selection selection);
/* The label of the most billed ticks, among those of functions that `is_eligible`, or NULL. */
const char *heaviest_label(const struct work *work, enum dimension_id by,
			   bool (*is_eligible)(const struct function *function));
/* The process whose own work is known to be over half of the selected ticks, or NULL. */
const char *main_process(const struct work *work, struct selection selection);

/* One that works for whoever calls it. */
bool function_is_helper(const struct function *function);
/* Whether a verdict on a subsystem can rest on it. */
bool tells_subsystem(const struct function *function);
/* The ticks of helpers whose callers are not known. */
struct share unbilled_share(const struct work *work);

#endif
