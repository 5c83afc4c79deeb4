/* Which CPUs there are, and lists of them such as 0,2-3. */
#ifndef KTICKS_SYSTEM_CPUS_H
#define KTICKS_SYSTEM_CPUS_H

#include "base/error.h"

bool is_cpu_list(const char *list);
bool cpu_list_has(const char *list, uint64_t cpu);
/* `online` has MAX_CPUS members, all false at first. */
bool find_online_cpus(const char *root, bool *online, struct error *error);
/* The first CPU from `cpu` on that is online, or MAX_CPUS. */
int next_online_cpu(const bool *online, int cpu);

#endif
