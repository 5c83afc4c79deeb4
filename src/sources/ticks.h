/* Counts as a source gives them, before they have names. A zeroed struct is empty. */
#ifndef KTICKS_SOURCES_TICKS_H
#define KTICKS_SOURCES_TICKS_H

#include "base/error.h"
#include "base/tally.h"

enum source { SOURCE_HISTOGRAM, SOURCE_SAMPLER, SOURCE_MIXED };

struct hit {
	uint32_t bucket, count;
};

/* The non-zero words of one histogram. */
struct buffer {
	char *module;     /* NULL for the kernel image's */
	struct hit *hits; /* ascending */
	size_t count;
	uint64_t buckets;
};

struct ticks {
	enum source source;

	/* The histogram. Until `step` is set, counts are in the byte order of the file. */
	struct buffer kernel;
	uint32_t step_word;
	uint64_t step;
	bool looks_translated; /* every LF byte follows a CR */
	bool has_module_buffers;
	struct buffer *modules;
	size_t module_count;

	/* The sampler. A key is an array of uint64_t: the program counter, then its callers. */
	struct tally stacks;
	uint64_t lost, throttled;
};

void ticks_deinit(struct ticks *ticks);
void buffer_add(struct buffer *buffer, uint32_t bucket, uint32_t count);
/* NULL if there is none. */
struct buffer *ticks_find_module(const struct ticks *ticks, const char *module);
/* Creates the buffer if there is none. */
struct buffer *ticks_module(struct ticks *ticks, const char *module);
void ticks_copy_histogram(struct ticks *copy, const struct ticks *ticks);

/*
 * Takes `older` from `newer`, allowing for counters that wrapped at 2^32. Returns the
 * number of buckets that fell in any other way; unless that is 0, `newer` is unchanged.
 */
size_t buffer_subtract(struct buffer *newer, const struct buffer *older);

#endif
