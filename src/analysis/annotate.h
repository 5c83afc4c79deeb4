/* Ticks by offset inside one function, with source lines and instructions where they can be had. */
#ifndef KTICKS_ANALYSIS_ANNOTATE_H
#define KTICKS_ANALYSIS_ANNOTATE_H

#include "analysis/view.h"

struct annotated_line {
	uint64_t offset; /* modulo 2^64 */
	uint64_t ticks, shared;
	char *source, *instruction; /* may be NULL */
};

struct annotation {
	const struct function *function;
	uint64_t ticks;               /* those of its ticks that the view shows */
	struct annotated_line *lines; /* by offset */
	size_t count;
	uint64_t without_offset; /* ticks that are in no line */
};

void annotate(struct annotation *annotation, const struct profile *profile, const struct view *view,
	      size_t function);
void annotation_deinit(struct annotation *annotation);

/*
 * If `path` is the ELF file that holds the function, runs addr2line and objdump on it,
 * once each, and returns true. What goes wrong with them only adds a note.
 */
bool annotate_from_elf(struct annotation *annotation, const struct profile *profile,
		       const char *path, struct tally *notes);

#endif
