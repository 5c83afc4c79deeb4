/*
 * Samples of any number of profiles, in a form that outlasts them: each kind of sample has a
 * number, and a profile is so many ticks of each. Functions are known by their names alone.
 */
#ifndef KTICKS_ANALYSIS_CATALOGUE_H
#define KTICKS_ANALYSIS_CATALOGUE_H

#include "analysis/view.h"

/* Names are numbers in `strings`. These structs are the keys of tallies, so have no padding. */
struct listed_function {
	uint32_t title, module, subsystem;
	uint32_t entry; /* into an interrupt or a system call, or "" */
	uint32_t is_idle, is_shown;
};

/* One link of a call chain. */
struct listed_stack {
	uint32_t function;
	uint32_t callers; /* a number in `stacks` plus one, or 0 */
};

struct listed_kind {
	struct listed_stack stack;
	uint32_t is_taken;                /* by the view */
	uint32_t labels[DIMENSION_COUNT]; /* of the dimensions that have `of_labels` */
};

/* A zeroed struct is empty. */
struct catalogue {
	struct tally strings, functions, stacks, kinds;
	bool has_coarsened;
};

struct portion {
	uint32_t kind;
	uint64_t ticks;
};

/* A zeroed struct is empty. The owner frees `list`. */
struct portions {
	struct portion *list;
	size_t count;
};

void catalogue_deinit(struct catalogue *catalogue);
struct portions catalogue_add(struct catalogue *catalogue, const struct profile *profile,
			      const struct view *view);

static inline const struct listed_kind *catalogue_kind(const struct catalogue *catalogue,
						       size_t number)
{
	return catalogue->kinds.entries[number].key;
}

static inline const struct listed_function *catalogue_function_of(const struct catalogue *catalogue,
								  size_t kind)
{
	return catalogue->functions.entries[catalogue_kind(catalogue, kind)->stack.function].key;
}

void portions_add(struct portions *sum, const struct portions *more);
/* Makes a profile small enough to be added, if it can. The labels that the view needs stay. */
void thin_for_catalogue(struct catalogue *catalogue, struct profile *profile,
			const struct view *view, size_t most_spots);

#endif
