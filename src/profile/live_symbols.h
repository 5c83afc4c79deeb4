/* The symbols of the running kernel, kept up to date as modules and BPF programs come and go. */
#ifndef KTICKS_PROFILE_LIVE_SYMBOLS_H
#define KTICKS_PROFILE_LIVE_SYMBOLS_H

#include "base/clock.h"
#include "base/input.h"
#include "profile/search.h"
#include "system/bpf_programs.h"

/* Zero it, and set the first four. What they point to is borrowed. */
struct live_symbols {
	struct search search;
	const struct reading *reading; /* any one of this kernel and source */
	struct profile *window;        /* gets the samples that cannot wait for their names */
	struct attendant attendant;    /* runs while symbols are read */

	struct symbols symbols;
	struct tally changed; /* the modules that came or left; its owner may empty it */
	char *module_list;    /* as it was when the symbols were read */
	struct bpf_census programs;
	uint64_t retried_ms;
	bool is_reading;
	/* What reading has cost so far; meanwhile, what everything else had cost by its start. */
	struct own_time spent;
};

void live_symbols_deinit(struct live_symbols *live);
/* For the modules that the reading lists. Those that have left since keep their ranges. */
bool live_symbols_read(struct live_symbols *live, struct error *error);
/* The CPU time that has gone into reading symbols. */
struct own_time live_symbols_time(const struct live_symbols *live);
/* Before any code is forgotten, its samples are moved from `unnamed` to the window. */
void live_symbols_follow(struct live_symbols *live, struct samples *unnamed);
/* The same, and then names all the samples that are addresses. */
void live_symbols_name(struct live_symbols *live, struct samples *unnamed);

#endif
