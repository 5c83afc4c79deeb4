/* From counters and ticks to causes. kticks-findings(7) says what raises each. */
#ifndef KTICKS_TRIAGE_FINDINGS_H
#define KTICKS_TRIAGE_FINDINGS_H

#include "triage/diagnosis.h"

/* All that triage makes of a profile, from which it borrows. */
struct findings {
	struct traffic traffic;
	struct ledger ledger;
	struct culprits culprits;
	uint64_t paging_ticks; /* which are no part of the cost of packets */
	bool kernel_is_loaded; /* enough for its ticks to matter */
	struct finding *list;  /* most important first; never empty */
	size_t count;
};

void diagnose(struct findings *findings, const struct profile *profile);
void findings_deinit(struct findings *findings);
/* NULL if there is none. */
const struct finding *first_alarm(const struct findings *findings);
/* Whether findings of that id only show that a CPU is overloaded, and not why. */
bool is_sign_of_overload(const char *id);

#endif
