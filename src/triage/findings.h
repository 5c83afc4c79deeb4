/* From counters and ticks to causes. kticks(8) lists the thresholds. */
#ifndef KTICKS_TRIAGE_FINDINGS_H
#define KTICKS_TRIAGE_FINDINGS_H

#include "triage/traffic.h"

struct finding {
	const char *id;
	bool is_alarm;
	unsigned weight;
	char *title, *evidence;
	const char *advice;
};

struct findings {
	struct finding *list; /* most important first; never empty */
	size_t count;
};

void diagnose(struct findings *findings, const struct profile *profile,
	      const struct traffic *traffic);
void findings_deinit(struct findings *findings);

#endif
