/* Which modules drive network cards, according to sysfs. */
#ifndef KTICKS_SYSTEM_DRIVERS_H
#define KTICKS_SYSTEM_DRIVERS_H

#include "base/tally.h"

/* Adds their names, with _ for -. Without sysfs it adds none. */
void find_network_drivers(struct tally *modules, const char *root);

#endif
