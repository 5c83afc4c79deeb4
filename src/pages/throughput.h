/* What each side of a comparison got done, and in how much CPU time. */
#ifndef KTICKS_PAGES_THROUGHPUT_H
#define KTICKS_PAGES_THROUGHPUT_H

#include "analysis/roles.h"
#include "document/document.h"

/* What one side's counters say. */
struct side {
	struct health health;
	uint64_t packets;   /* that came in; 0 if not known */
	uint64_t kernel_ns; /* the time that its busy ticks stand for; 0 if not known */
	uint64_t paging_ticks, busy_ticks, cpu_ms, duration_ms, bytes;
	struct value delay;        /* of the longest queue */
	const char *limit;         /* the id of the first finding */
	struct short_text subject; /* and its subject */
};

struct side measure_side(const struct profile *profile);
/* These take both sides. */
bool has_costs(const struct side *sides);
void add_throughput(struct document *document, const struct side *sides);
/* Those ticks, in nanoseconds for each packet. */
struct value cost_of(const struct side *side, uint64_t ticks);

#endif
