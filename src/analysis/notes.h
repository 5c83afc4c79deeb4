/* What a reader must know before trusting a table. A note is added only when it matters. */
#ifndef KTICKS_ANALYSIS_NOTES_H
#define KTICKS_ANALYSIS_NOTES_H

#include "analysis/rank.h"

#define FEW_TICKS 100

void add_notes(struct tally *notes, const struct profile *profile, const struct view *view);
/* Only those about where the ticks came from and what is missing, not about their order. */
void add_source_notes(struct tally *notes, const struct profile *profile);
/* Labels that the view needs and the ticks lack, and filters that match nothing. */
void add_view_notes(struct tally *notes, const struct profile *profile, const struct view *view);

#endif
