/* What call chains say: time including callees, and who called. */
#ifndef KTICKS_ANALYSIS_CALLERS_H
#define KTICKS_ANALYSIS_CALLERS_H

#include "analysis/view.h"

/* How the kernel came to run some code. */
enum entry { ENTRY_OTHER, ENTRY_SYSCALL, ENTRY_SOFTIRQ, ENTRY_IRQ, ENTRY_IDLE, ENTRY_COUNT };

extern const char *const entry_names[ENTRY_COUNT];

/* Whether each tick has only its nearest caller, which was read from a register. */
static inline bool has_register_callers(const struct profile *profile)
{
	return warnings_have(&profile->warnings, WARNING_REGISTER_CALLERS) ||
	       warnings_have(&profile->warnings, WARNING_STALE_CALLERS);
}

/* ENTRY_OTHER for a function that is no entry. */
enum entry entry_through(const struct function *function);

struct inclusive {
	uint64_t by_entry[ENTRY_COUNT]; /* ticks in the function and in all that it called */
	uint32_t main_caller;           /* of its own ticks, if main_caller_ticks is not 0 */
	uint64_t main_caller_ticks, called_ticks; /* those from that caller, and from any */
};

/* One for each function, with all but `by_entry`. The caller frees them. */
struct inclusive *find_main_callers(const struct profile *profile, const struct view *view);

struct call_analysis {
	struct inclusive *functions; /* numbered as in the profile */

	uint64_t by_entry[ENTRY_COUNT];
};

void analyse_calls(struct call_analysis *analysis, const struct profile *profile,
		   const struct view *view);
void call_analysis_deinit(struct call_analysis *analysis);

/* The ticks in a function and below it that came through one chain. */
struct call_path {
	const uint32_t *callers; /* borrowed; nearest first */
	size_t depth;
	uint64_t ticks;
	enum entry entry;
	const char *names; /* of the callers, which order equal paths alike in every profile */
};

/* Borrows from the profile. */
struct neighbours {
	struct call_path *paths; /* the heaviest first */
	size_t path_count;
	struct tally path_names;
	struct tally callees; /* their ticks, by title */
	uint64_t total;
};

void find_neighbours(struct neighbours *neighbours, const struct profile *profile,
		     const struct view *view, uint32_t function);
void neighbours_deinit(struct neighbours *neighbours);

#endif
