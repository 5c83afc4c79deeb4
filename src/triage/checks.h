/* The table of findings: for each, its test and its advice. */
#ifndef KTICKS_TRIAGE_CHECKS_H
#define KTICKS_TRIAGE_CHECKS_H

#include "triage/findings.h"

/* CPU time, in tenths of a percent. */
enum { LOADED = 500, SATURATED = 800, MOSTLY_IDLE = 400 };

/* What every test is given. */
struct diagnosis {
	const struct profile *profile;
	const struct traffic *traffic;
	uint64_t busy_ticks;
	struct cpu_load busiest;
	const char *busiest_cpu;
	bool kernel_is_loaded; /* enough for its profile to matter */
};

enum topic {
	ABOUT_PACKETS,
	ABOUT_CPU, /* it explains why a CPU is busy */
	FALLBACK,  /* it says how the CPUs stand, where nothing has explained that */
};

struct advice {
	bool (*holds)(const struct diagnosis *diagnosis); /* NULL if it always does */
	const char *text;
};

struct check {
	const char *id;
	enum topic topic;
	unsigned weight; /* 0 if it is no alarm */
	/* If it finds its cause, it sets the title and evidence, and may change the weight. */
	bool (*test)(const struct diagnosis *diagnosis, struct finding *finding);
	struct advice advice[2]; /* the first that holds is given; the last always holds */
};

/* Ends with a NULL id. */
extern const struct check checks[];

#endif
