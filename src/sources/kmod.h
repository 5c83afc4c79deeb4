/* Samples from kticks.ko, the module in contrib/kmod, for kernels without perf events. */
#ifndef KTICKS_SOURCES_KMOD_H
#define KTICKS_SOURCES_KMOD_H

#include "sources/source.h"

#define KMOD_PATH "proc/kticks"

extern const struct source kmod_source;

/* Reads the copy that kticks-collect left under a folder. */
bool kmod_read_copy(struct samples *samples, const struct source_options *options,
		    struct error *error);
/* Whether the kernel at that root takes modules, and is one that kticks.ko is known to suit. */
bool kmod_could_be_loaded(const char *root);

#endif
