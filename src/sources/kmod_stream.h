/* The text that kticks.ko gives in /proc/kticks, live or copied. kticks-kmod(4) has its form. */
#ifndef KTICKS_SOURCES_KMOD_STREAM_H
#define KTICKS_SOURCES_KMOD_STREAM_H

#include "base/input.h"
#include "sources/samples.h"

/* Zero it, and then set what is wanted. */
struct kmod_stream {
	const char *cpus; /* as in source_options */
	bool wants_callers;
	bool likes_callers; /* it wants them if the module has any */

	uint64_t version; /* 0 until the heading has come */
	uint64_t period_ns;
	bool seeks_holdups;
	enum chain_kind chain_kind;
	struct tally anchors;
};

void kmod_stream_deinit(struct kmod_stream *stream);
/* Returns what is wrong with the line, or NULL. The line is changed in the process. */
const char *kmod_stream_take(struct kmod_stream *stream, char *line, struct samples *samples);
/* Tells the samples what the heading said. */
void kmod_stream_describe(const struct kmod_stream *stream, struct samples *samples);
/* Reads a whole copy. Reports failure through the input. */
void kmod_stream_parse(struct kmod_stream *stream, struct samples *samples, struct input *input);

#endif
