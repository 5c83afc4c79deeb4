/*
 * A real buffer has ticks in a few hundred of a kernel's 50,000 functions. When
 * the buckets are known before the map is read, the other symbols are dropped on
 * the way, which saves most of the memory and the time spent touching it.
 */
#ifndef KTICKS_SYMBOLS_FOCUS_H
#define KTICKS_SYMBOLS_FOCUS_H

#include "symbols/symtab.h"

struct focus {
	uint32_t *buckets; /* ascending; owned */
	size_t count;
	uint64_t step;
	size_t margin; /* addresses kept on each side of a bucket */
};

/* Enough to size a function whose padding was hit. */
#define FOCUS_NARROW 3
/* Enough to see which source file a function is in. */
#define FOCUS_WIDE 32

/*
 * Drops symbols from number `from` on that are far from every bucket, whatever
 * order the rest will arrive in. table->start must be set. Returns the `from`
 * for the next call.
 */
size_t focus_prune(const struct focus *focus, struct symtab *table, size_t from);

#endif
