/* What the kernel withholds from this process, and what would get it. */
#ifndef KTICKS_SYSTEM_PRIVILEGES_H
#define KTICKS_SYSTEM_PRIVILEGES_H

#include "base/common.h"

/* Each is the rest of a sentence, for when the kernel has refused. */
const char *advice_for_perf_events(const char *root);
const char *advice_for_addresses(const char *root);

/* False unless the kernel is known to show its addresses to every user. */
bool addresses_are_public(const char *root);

#endif
