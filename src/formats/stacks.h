/* Samples as stacks of frames, for flame graphs. */
#ifndef KTICKS_FORMATS_STACKS_H
#define KTICKS_FORMATS_STACKS_H

#include "analysis/rank.h"

/* Each distinct stack as frames joined by ';', outermost first, with its ticks. */
void fold_stacks(struct tally *stacks, const struct profile *profile, const struct view *view);
/* A frame as fold_stacks() writes it in a call chain. */
void add_frame(struct text *out, const struct function *function);

#endif
