/* The part of profile/thin.h that is about counters. */
#ifndef KTICKS_SYSTEM_THINNING_H
#define KTICKS_SYSTEM_THINNING_H

#include "system/counters.h"

/*
 * Keeps so many rows of each counter that has no natural limit: all that lost packets, and then the
 * busiest. The table of counters says what becomes of the rest.
 */
void counters_thin(struct counters *counters, size_t most_rows);
/* Drops the statistics and settings that no finding reads. */
void counters_keep_essentials(struct counters *counters);

#endif
