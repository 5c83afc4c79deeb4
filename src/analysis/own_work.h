/* Keeps our own reading of the symbols, which falls inside a window, from passing for its load. */
#ifndef KTICKS_ANALYSIS_OWN_WORK_H
#define KTICKS_ANALYSIS_OWN_WORK_H

#include "base/clock.h"
#include "profile/profile.h"

/*
 * Takes out the ticks of that reading, and gives its time back to whatever would have run instead.
 * The profile must be classified, and this process must have measured it.
 */
void discount_reading_of_symbols(struct profile *profile, struct own_time spent);

#endif
