/* The table of findings: for each, its test and its advice. */
#ifndef KTICKS_TRIAGE_CHECKS_H
#define KTICKS_TRIAGE_CHECKS_H

#include "triage/diagnosis.h"

enum topic {
	ABOUT_PACKETS,
	ABOUT_CPU,      /* it explains a busy CPU by the counters */
	ABOUT_ACTIVITY, /* or by the ticks of each loaded CPU */
	ABOUT_SHARE,    /* the same, but only the first that holds is given */
	FALLBACK,       /* it says how the CPUs stand, where nothing has explained that */
};

struct advice {
	const char *text;  /* %1 and %2 stand for the finding's details */
	advice_test *fits; /* NULL if it always does */
	uint8_t since[3];  /* the first kernel that has what it names */
};

struct check {
	const char *id;
	enum topic topic;
	enum weight weight;
	finding_test *test;
	struct advice advice[4]; /* the first that fits is given; the last always does */
	const char *title;       /* if the test gives none; %1 is where packets were lost */
	bool may_repeat;
};

/* Ends with a NULL id. */
extern const struct check checks[];

#endif
