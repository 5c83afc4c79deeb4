/* /proc/profile, and the per-module buffers that the mprof patches add. */
#ifndef KTICKS_SOURCES_HISTOGRAM_H
#define KTICKS_SOURCES_HISTOGRAM_H

#include "base/input.h"
#include "sources/source.h"

#define HISTOGRAM_PATH "proc/profile"

extern const struct source histogram_source;

bool has_histogram(const char *root);
/* What to do about a missing /proc/profile. */
const char *histogram_advice(const char *root);

/* Whether the input starts with a step word: a power of two in either byte order, or 0. */
bool histogram_is_next(struct input *input);
/* Reports failure through the input. */
void histogram_parse(struct samples *samples, struct input *input);
/* Reads proc/profile and proc/mprof under a root. */
bool histogram_read_root(struct samples *samples, const char *root, struct error *error);

/* The step that the header must mean if any map fits, or 0 if only a map can tell. */
uint64_t histogram_evident_step(const struct samples *samples);
/* Whether the buffer belongs to a kernel with this much text. `map` is for the message. */
bool histogram_fits(const struct samples *samples, uint64_t text_size, const char *map,
		    struct error *error);
/* Sets the width and puts the counts in this machine's order. For a misfit, as nearly as can be. */
void histogram_decode(struct samples *samples, uint64_t text_size);

#endif
