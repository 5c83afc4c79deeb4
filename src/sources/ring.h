/* The records that the kernel writes into a perf event's ring. */
#ifndef KTICKS_SOURCES_RING_H
#define KTICKS_SOURCES_RING_H

#include "sources/samples.h"

struct ring {
	const unsigned char *data;
	uint32_t size; /* a power of two */
	bool has_chains;
	uint64_t period_ns;
	uint64_t throttled_at; /* 0 while samples flow */
};

/*
 * Counts the records from position `tail` up to `head`. Positions are taken modulo
 * 2^32, because a 32-bit machine cannot read more of them at once.
 */
void ring_consume(struct ring *ring, uint32_t tail, uint32_t head, struct samples *samples);

#endif
