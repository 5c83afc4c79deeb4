/* The table of findings. */
#ifndef KTICKS_TRIAGE_CHECKS_H
#define KTICKS_TRIAGE_CHECKS_H

#include "triage/diagnosis.h"

#define CPUFREQ "/sys/devices/system/cpu/cpufreq/"

struct advice {
	const char *text;    /* what follows a newline is a command, to be shown apart */
	const char *variant; /* a list, of which the finding must have one, or NULL */
	uint8_t since[3];    /* the first kernel that has what it names */
	bool is_for_openwrt;
};

struct check {
	const char *id;
	enum subject_kind kind;
	enum finding_class class;
	finding_measure *measure;
	/* Unless the measure gives one. As in advice, %0 is the subject, and %1 and %2 details. */
	const char *title;
	const char *subject; /* where that is not what it was measured on; may be NULL */
	unsigned group;
	/* Sets of groups: related findings in them are left out, or become symptoms. */
	unsigned replaces, explains;
	const struct advice *advice; /* the first that fits is given; the last always does */
};

/* Ends with a NULL id. An id has a row for each kind of subject. */
extern const struct check checks[];

/* Gives the finding the advice and command of its row, and the title too if it has none. */
void word_finding(struct finding *finding, const struct traffic *traffic);

#endif
