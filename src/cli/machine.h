/* The machine that kticks runs on, or that --root names. */
#ifndef KTICKS_CLI_MACHINE_H
#define KTICKS_CLI_MACHINE_H

#include "cli/run.h"
#include "profile/search.h"

struct search search_for(const struct run *run, enum detail detail);
bool check_proc_is_mounted(const char *root, struct error *error);
/* Fails unless there is a /proc/profile. `purpose` is such as " to reset", or "". */
bool require_histogram(struct run *run, const char *purpose);

/* The source that --source names, or else the best for the command and its options. */
bool pick_source(struct run *run, bool for_window, const struct source **source);
/* What a source must be able to do for the options that were given. */
unsigned abilities_asked_for(const struct run *run);

/* Whether the command is to go on with the counters alone, since the machine has no source. */
bool settles_for_counters(const struct run *run);
/* False if running as root, or 'kticks enable', would give a source without kticks.ko. */
bool only_kmod_would_help(const char *root);

/* Why there is no source, and what would give ticks, as the rest of a sentence. */
const char *advice_for_ticks(const char *root);

#endif
