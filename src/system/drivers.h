/* Which modules drive network cards, according to sysfs. */
#ifndef KTICKS_SYSTEM_DRIVERS_H
#define KTICKS_SYSTEM_DRIVERS_H

#include "system/counters.h"

/* Adds their names, with _ for -. Where `root` is NULL, it has only what the counters kept. */
void find_network_drivers(struct tally *modules, const struct counters *counters, const char *root);

#endif
