/* What the test of a finding is given, and how it answers. */
#ifndef KTICKS_TRIAGE_DIAGNOSIS_H
#define KTICKS_TRIAGE_DIAGNOSIS_H

#include "system/cpu_load.h"
#include "triage/findings.h"
#include "triage/work.h"

/* CPU time, in tenths of a percent. */
enum { LOADED = 500, SATURATED = 800, MOSTLY_IDLE = 400 };

/*
 * A cause outranks its symptoms, and among causes the more exact comes first. A test adds the
 * share of the packets or of the time that it accounts for, in percent.
 */
enum weight {
	WEIGHT_NO_ALARM = 0,
	WEIGHT_FULL_CPU = 60,
	WEIGHT_SYMPTOM = 70, /* any overloaded CPU shows these */
	WEIGHT_IMBALANCE = 90,
	WEIGHT_OVERFLOW = 100,
	WEIGHT_SHARE = 120,  /* where the time goes */
	WEIGHT_UNSEEN = 140, /* the time is real, but its place is not */
	WEIGHT_LOSS = 150,
	WEIGHT_ACTIVITY = 170, /* why it goes there */
	WEIGHT_FAULT = 300,    /* it loses packets by itself, however idle the CPUs are */
};

struct diagnosis {
	const struct profile *profile;
	const struct traffic *traffic;
	const struct ledger *ledger;
	const struct culprits *culprits;
	struct cpu_load busiest;
	const char *busiest_cpu;
	unsigned most_kernel;    /* of any CPU */
	const struct work *work; /* for the tests of ticks */
	size_t turn; /* a test that may find several is run until it finds no more; this counts from
			0 */
};

/* If it finds its cause, it gives the finding a title and evidence. It may change the weight. */
typedef bool finding_test(const struct diagnosis *diagnosis, struct finding *finding);
/* Whether a piece of advice fits. */
typedef bool advice_test(const struct diagnosis *diagnosis, const struct finding *finding);

/* Advice is pasted into shells, so a name with any but the plainest characters becomes NAME. */
void set_detail(struct finding *finding, size_t index, const char *word);
/* As a screen shows a rate. */
struct digits rate_of(const struct diagnosis *diagnosis, uint64_t count);
bool is_at_least_per_second(const struct diagnosis *diagnosis, uint64_t count, uint64_t rate);
/* Of one CPU's time in the span, in percent. It may be over 100. */
unsigned percent_of_cpu(const struct diagnosis *diagnosis, uint64_t milliseconds);
/* Rounds tenths. */
unsigned whole_percent(unsigned tenths);
/* Adds where the ticks of a view went, if they are enough to tell. */
void add_hottest(struct text *evidence, const struct profile *profile, struct view view);
/* Adds how busy the busiest CPU is. Always true, so that a test can end with it. */
bool describe_busiest(const struct diagnosis *diagnosis, struct finding *finding);

#endif
