/* What a source may know about a sample besides its place. */
#ifndef KTICKS_SOURCES_LABELS_H
#define KTICKS_SOURCES_LABELS_H

#include "base/tally.h"

enum label { LABEL_CPU, LABEL_PROCESS, LABEL_CONTEXT, LABEL_REASON, LABEL_COUNT };

/* As snapshots and pprof files have it. */
static inline const char *label_name(enum label label)
{
	static const char *const names[LABEL_COUNT] = { [LABEL_CPU] = "cpu",
							[LABEL_PROCESS] = "process",
							[LABEL_CONTEXT] = "context",
							[LABEL_REASON] = "reason" };

	return names[label];
}

/* The values of LABEL_CONTEXT. */
#define CONTEXT_TASK "task"
#define CONTEXT_SOFTIRQ "softirq"
#define CONTEXT_IRQ "irq"
#define CONTEXT_IDLE "idle"

/* Stands for values that were too many to keep apart. */
#define OTHER_LABEL "[other]"

struct labels {
	const char *values[LABEL_COUNT]; /* NULL where not known */
};

int compare_labels(const struct labels *a, const struct labels *b);
bool is_softirq_thread(const char *process);
/* Whether the process was merely interrupted by the work, and so is not to blame for it. */
bool is_bystander(const struct labels *labels);

/* Each distinct set of labels, under a number. 0 is the one that knows nothing. A zeroed struct has
 * only that. */
struct label_sets {
	struct tally values, sets;
	uint32_t latest; /* the number that was asked for last */
};

void label_sets_deinit(struct label_sets *sets);
/* The strings are copied. */
uint32_t label_sets_add(struct label_sets *sets, const struct labels *labels);
const struct labels *label_sets_get(const struct label_sets *sets, uint32_t number);

#endif
