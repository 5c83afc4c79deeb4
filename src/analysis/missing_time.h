/* Holds the ticks against the clock and /proc/stat. */
#ifndef KTICKS_ANALYSIS_MISSING_TIME_H
#define KTICKS_ANALYSIS_MISSING_TIME_H

#include "base/tally.h"
#include "profile/profile.h"

/* Says how much of the time has no ticks, and the likely reason. Adds nothing if it adds up. */
void note_missing_time(struct tally *notes, const struct profile *profile);
/* Only those that say by how much a window opened late or ran long. */
void note_delays(struct tally *notes, const struct facts *facts);

/* The ticks that kticks caused by reading /proc/profile, as far as that can be told. */
uint64_t ticks_of_reading(const struct profile *profile);

#endif
