/* What the busy ticks of one CPU, or of several, were spent on. */
#ifndef KTICKS_TRIAGE_WORK_H
#define KTICKS_TRIAGE_WORK_H

#include "analysis/charges.h"
#include "triage/traffic.h"

struct work {
	const struct profile *profile;
	const struct charger *charger;
	const struct spot **spots; /* the array is its own */
	size_t spot_count;
	uint64_t ticks;
	bool is_excerpt;       /* of a listing that shows too little for shares of the whole */
	const struct cpu *cpu; /* NULL for several */
	unsigned load;         /* the kernel's share of the CPU, or of the busiest; of WHOLE */
};

/* Whose a tick is. */
enum reach {
	OWN,       /* the function's in which it fell */
	BILLED,    /* its payer's; see analysis/charges.h */
	ASKED,     /* its asker's */
	INCLUSIVE, /* that of any caller with the role */
};

struct share {
	const struct work *work;
	const char *label; /* that the ticks were chosen by, or NULL */
	uint64_t ticks;
	unsigned percent;           /* of the work */
	const struct function *top; /* the hottest of those that are meant; NULL without ticks */
	/* As in a charge, for most of the ticks. The asker is NULL if there is no clear one. */
	const struct function *payer, *asker, *spent_on;
};

/* The busy ticks that the view's filters keep. */
struct work work_of(const struct charger *charger, struct view view);
/* One for each row of the CPU times, and room for one more. The caller frees them and the array. */
struct work *works_by_cpu(const struct charger *charger);
void work_deinit(struct work *work);

struct share of_role(const struct work *work, enum reach reach, unsigned roles);
struct share of_label(const struct work *work, enum reach reach, enum dimension_id by,
		      const char *label);
/* Of the label that has that rank, from 0, among the askers; it is empty if none has. With
 * `is_eligible`, only those askers are ranked. */
struct share of_heaviest(const struct work *work, enum dimension_id by, size_t rank,
			 bool (*is_eligible)(const struct function *function));
/* The process whose own work is known to be over half of the ticks in those roles, or NULL. */
const char *main_process(const struct work *work, unsigned roles);

/* Whether a verdict on a subsystem can rest on it. */
bool tells_subsystem(const struct function *function);

#endif
