/* What a measure is given, and how it answers. */
#ifndef KTICKS_TRIAGE_DIAGNOSIS_H
#define KTICKS_TRIAGE_DIAGNOSIS_H

#include "triage/culprits.h"
#include "triage/ledger.h"
#include "triage/work.h"

enum finding_class {
	CLASS_LIMIT,
	CLASS_STALL,
	CLASS_LOSS,
	CLASS_COST,
	CLASS_SYMPTOM,
	CLASS_FACT,
	CLASS_COUNT
};

extern const char *const class_names[CLASS_COUNT];

/* A claim about one subject. A measure gets it filled in from its row, and may change any of it. */
struct finding {
	const char *id;
	char *subject; /* its bare name: wan0, CPU1, dnsmasq */
	enum finding_class class;
	unsigned magnitude; /* the share of the traffic or time that it accounts for, of WHOLE */
	bool is_alarm;
	struct text title, evidence, advice;
	struct text command; /* that the advice leads up to; may be empty */

	const struct check *check; /* its row; NULL for an incident */
	unsigned group;            /* by which others explain it; see measures.h */
	unsigned replaces;         /* as in its row */
	struct short_text place; /* the CPU or interface that relates it to others; empty for any */
	const char *variant;     /* chooses among its row's advice; may be NULL */
	struct text details[2];  /* that its row's words name */

	uint64_t start_ms, end_ms; /* of an incident in a log; otherwise 0 */
};

enum subject_kind {
	EACH_MACHINE,
	EACH_CPU,
	EACH_LINE,
	EACH_PROCESS,
	EACH_WORK,
	EACH_RANK, /* the first few in each work */
	EACH_LINK,
	EACH_PIPE,
	EACH_STALL,
	EACH_LOSS
};

struct diagnosis {
	const struct profile *profile;
	const struct traffic *traffic;
	const struct ledger *ledger;
	const struct culprits *culprits;
	struct charger charger;

	/* The subject. Only the member for its kind is valid. */
	const struct cpu *cpu;
	size_t line;  /* a row of /proc/interrupts */
	size_t stall; /* a row of COUNTER_STALLS */
	const struct culprit *process;
	const struct work *work; /* the ticks of a loaded CPU, or of all together */
	size_t rank;
	const struct link *link;
	const struct pipe *pipe;
	const struct loss *loss; /* whose cause is the finding's id */
};

/* True if the claim holds. It sees no other finding. */
typedef bool finding_measure(const struct diagnosis *diagnosis, struct finding *finding);

void finding_deinit(struct finding *finding);
/* These copy the name. */
void set_subject(struct finding *finding, const char *name);
void set_place(struct finding *finding, const char *name);
/* It is worth knowing, and no alarm. */
void make_fact(struct finding *finding);

/* As a screen shows a rate. */
struct short_text rate_of(const struct diagnosis *diagnosis, uint64_t count);
bool is_at_least_per_second(const struct diagnosis *diagnosis, uint64_t count, uint64_t rate);
/* Of one CPU's time in the span, in percent. It may be over 100. */
unsigned percent_of_cpu(const struct diagnosis *diagnosis, uint64_t milliseconds);
/* Rounds tenths. */
unsigned whole_percent(unsigned tenths);
/* As a magnitude. */
unsigned share_of(uint64_t part, uint64_t whole);
/* That a CPU is full says little of what suffers, so only its load past that mark counts. */
unsigned overload_of(const struct cpu *cpu);

/* False for NULL, and for a row that stands for no single function. */
bool function_has_name(const struct function *function);
/* Whether it reaches so many percent. Where no CPU is loaded, what the time goes to is no fault. */
bool is_heavy(struct share share, unsigned threshold);
/* Makes it the finding's magnitude and evidence. Always true, so that a measure can end with it. */
bool tell_share(struct finding *finding, struct share share);
/* Whether it is known for which function a helper worked. */
bool names_payer(struct share share);
/* Whether every caller of the ticks was seen, though a log may keep only some. */
bool has_whole_chains(const struct profile *profile);
/* Adds where the ticks of a view went, if they are enough to tell. */
void add_hottest(struct text *evidence, const struct diagnosis *diagnosis, struct view view);

#endif
