/* Keeps the counters of a window from crowding out its ticks. */
#ifndef KTICKS_SYSTEM_COUNTER_BOUNDS_H
#define KTICKS_SYSTEM_COUNTER_BOUNDS_H

#include "system/counters.h"

/*
 * Keeps so many interrupt lines, interfaces, qdiscs, processes and sockets: all those that lost
 * packets, and then the busiest. The other lines, interfaces and processes are added up.
 */
void counters_bound(struct counters *counters, size_t most_rows);
/* Drops the statistics and settings that no finding reads. */
void counters_keep_essentials(struct counters *counters);

#endif
