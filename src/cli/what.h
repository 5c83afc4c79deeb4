/* WHAT: the running kernel, an INPUT, or OLD NEW. */
#ifndef KTICKS_CLI_WHAT_H
#define KTICKS_CLI_WHAT_H

#include "cli/live.h"

/* What a report in the chosen format and grouping needs. */
struct needs needs_of_output(const struct run *run);

/* With no words, the running kernel. Call loaded_deinit() either way. */
bool load_what(struct run *run, const char *const *words, size_t count, const struct needs *needs,
	       struct loaded *loaded);
void loaded_deinit(struct loaded *loaded);

#endif
