/* From counters and ticks to causes. kticks-findings(7) says what raises each. */
#ifndef KTICKS_TRIAGE_FINDINGS_H
#define KTICKS_TRIAGE_FINDINGS_H

#include "triage/culprits.h"
#include "triage/ledger.h"
#include "triage/traffic.h"

#define FINDING_DETAILS 2

struct finding {
	const char *id;
	bool is_alarm;
	unsigned weight;
	uint64_t start_ms, end_ms; /* of an incident in a log; otherwise 0 */
	struct text title, evidence, advice;
	char *details[FINDING_DETAILS]; /* that its advice names; may be NULL */
};

/* All that triage makes of a profile, from which it borrows. */
struct findings {
	struct traffic traffic;
	struct ledger ledger;
	struct culprits culprits;
	bool kernel_is_loaded; /* enough for its ticks to matter */
	struct finding *list;  /* most important first; never empty */
	size_t count;
};

void finding_deinit(struct finding *finding);
void diagnose(struct findings *findings, const struct profile *profile);
/* Whether findings of that id only show that a CPU is overloaded, and not why. */
bool is_symptom(const char *id);
void findings_deinit(struct findings *findings);

#endif
