/* The machine that kticks runs on, or that --root names. */
#ifndef KTICKS_CLI_MACHINE_H
#define KTICKS_CLI_MACHINE_H

#include "cli/run.h"
#include "profile/search.h"

struct search search_for(const struct run *run, enum detail detail);
bool check_proc_is_mounted(const char *root, struct error *error);
/* The source that --source names, or else the best for the command and its options. */
bool pick_source(struct run *run, bool for_window, const struct source **source);
/* What a source must be able to do for the options that were given. */
unsigned abilities_asked_for(const struct run *run);

#endif
