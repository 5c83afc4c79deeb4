/* /proc/profile, and the per-module buffers that the mprof patches add. */
#ifndef KTICKS_SOURCES_HISTOGRAM_H
#define KTICKS_SOURCES_HISTOGRAM_H

#include "base/input.h"
#include "sources/ticks.h"

#define HISTOGRAM_PATH "proc/profile"

/* Whether the input starts with a step word: a power of two in either byte order, or 0. */
bool histogram_is_next(struct input *input);
/* Reports failure through the input. */
void histogram_parse(struct ticks *ticks, struct input *input);
/* Reads proc/profile and proc/mprof under a root. */
bool histogram_read_root(struct ticks *ticks, const char *root, struct error *error);

/* The step that the header must mean if any map fits, or 0 if only a map can tell. */
uint64_t histogram_evident_step(const struct ticks *ticks);
/* Whether the buffer belongs to a kernel with this much text. `map` is for the message. */
bool histogram_fits(const struct ticks *ticks, uint64_t text_size, const char *map,
		    struct error *error);
/* Sets `step` and puts the counts in this machine's order. For a misfit, as nearly as can be. */
void histogram_decode(struct ticks *ticks, uint64_t text_size);

#endif
