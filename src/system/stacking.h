/* Which interfaces count the same packets, and which count the same drops. */
#ifndef KTICKS_SYSTEM_STACKING_H
#define KTICKS_SYSTEM_STACKING_H

#include "system/network.h"

/* Sets `is_stacked` and `own` in each link, from all the rest of the network. */
void find_stacking(struct network *network, const struct counters *counters);

#endif
