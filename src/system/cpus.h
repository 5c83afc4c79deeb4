/* Sets of CPUs, as arrays of MAX_CPUS booleans. */
#ifndef KTICKS_SYSTEM_CPUS_H
#define KTICKS_SYSTEM_CPUS_H

#include "base/error.h"

/* Sets members[CPU] for each CPU in a list such as 0,2-3. */
bool parse_cpu_list(const char *list, bool *members);
bool find_online_cpus(const char *root, bool *online, struct error *error);

#endif
