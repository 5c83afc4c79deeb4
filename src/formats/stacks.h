/* Samples as stacks of frames, for flame graphs. */
#ifndef KTICKS_FORMATS_STACKS_H
#define KTICKS_FORMATS_STACKS_H

#include "analysis/view.h"
#include "base/limits.h"

struct frame {
	const char *name;
	const char *module;    /* NULL unless it is shown beside the name */
	const char *subsystem; /* "" if it has none */
};

#define MOST_FRAMES (MAX_CHAIN_DEPTH + 2)

/*
 * Fills in a spot's frames, outermost first, and returns how many: its call chain, or in a
 * profile without chains its subsystem, module and function. A view by CPU, process or
 * context puts that in front.
 */
size_t frames_of(struct frame *frames, const struct profile *profile, const struct view *view,
		 const struct spot *spot);
/* For each spot, whether the view shows it in a function that -n leaves. The caller frees it. */
bool *choose_spots(const struct profile *profile, const struct view *view);
/* Escaped so that it is one frame of a folded stack. */
void add_frame(struct text *out, const struct frame *frame);

#endif
