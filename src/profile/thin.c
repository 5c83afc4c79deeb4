#include "profile/thin.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parse.h"
#include "profile/rewrite.h"
#include "system/thinning.h"

/* Of the busy ticks: the first counts to give way where others are safe. */
#define FINEST_PART 1000

bool function_is_joined(const struct function *function)
{
	return starts_with(function->name, JOINED_NAME);
}

/* One pass over the spots. */
struct round {
	struct profile *profile;
	uint64_t fewest;              /* ticks that spare a count */
	struct tally processes, rows; /* the ticks of each; a row is a function with its labels */
};

/* A process that was merely interrupted earns nothing by it. */
static uint64_t add_to_process(struct round *round, const struct spot *spot, uint64_t ticks)
{
	const struct labels *labels = profile_labels(round->profile, spot);
	const char *name = labels->values[LABEL_PROCESS];
	size_t number = tally_add_string(&round->processes,
					 name && !is_bystander(labels) ? name : "", ticks);

	return is_bystander(labels) ? 0 : round->processes.entries[number].count;
}

static uint64_t add_to_row(struct round *round, const struct spot *spot, uint64_t ticks)
{
	const uint32_t key[] = { spot->function, spot->labels };
	size_t number = tally_add(&round->rows, key, sizeof key, ticks);

	return round->rows.entries[number].count;
}

/* The subsystem of a function in a module follows from the module, even where it is not set yet. */
static bool may_be_joined(const struct function *function)
{
	return function->size > 0 &&
	       (function->subsystem[0] || (function_is_in_module(function) &&
					   !equal(function->module, MODULE_LIKE_THE_KERNEL)));
}

/* The sacrifices that a spot has left to make, and is too small to be spared. */
static unsigned sacrifices_due(struct round *round, const struct spot *spot)
{
	const struct function *function = &round->profile->functions[spot->function];
	const char *const *labels = profile_labels(round->profile, spot)->values;
	unsigned due = 0;

	if (spot->count < round->fewest && !spot->lost_offset && !offsets_are_addresses(function))
		due |= GIVES_UP_OFFSET;
	if (spot->count < round->fewest && spot->chain)
		due |= GIVES_UP_CALLERS;
	if (labels[LABEL_PROCESS] && add_to_process(round, spot, 0) < round->fewest)
		due |= GIVES_UP_PROCESS;
	if (labels[LABEL_CPU] && add_to_row(round, spot, 0) < round->fewest / 2)
		due |= GIVES_UP_CPU;
	if (function->ticks < round->fewest && may_be_joined(function))
		due |= GIVES_UP_NAME;
	return due;
}

static uint32_t add_joined(struct profile *profile, const struct function *function)
{
	const char *subsystem = function->subsystem;
	char *name = format_string(JOINED_NAME "%s%s]", subsystem[0] ? " " : "", subsystem);
	struct function joined = { name, function->module, subsystem,
				   .roles =
					   equal(subsystem, SUBSYSTEM_IDLE) ? function->roles : 0 };
	uint32_t number = profile_add_function(profile, &joined);

	free(name);
	return number;
}

static void give_up(struct profile *profile, struct spot *spot, unsigned sacrifices)
{
	struct labels labels = *profile_labels(profile, spot);

	if (sacrifices & (GIVES_UP_OFFSET | GIVES_UP_NAME)) {
		spot->offset = 0;
		spot->lost_offset = !profile->forgets_offsets;
	}
	if (sacrifices & GIVES_UP_CALLERS)
		spot->chain = 0;
	if (sacrifices & GIVES_UP_PROCESS)
		labels.values[LABEL_PROCESS] = OTHER_LABEL;
	if (sacrifices & GIVES_UP_CPU)
		labels.values[LABEL_CPU] = OTHER_LABEL;
	if (sacrifices & GIVES_UP_NAME) {
		spot->function = add_joined(profile, &profile->functions[spot->function]);
		spot->shared = false;
	}
	spot->labels = profile_add_labels(profile, &labels);
}

/* Returns which of the sacrifices any count under `fewest` made. */
static unsigned give_way(struct profile *profile, unsigned sacrifices, uint64_t fewest)
{
	struct round round = { profile, .fewest = fewest };
	struct spot *spots = profile->spots;
	unsigned made = 0;

	for (size_t i = 0; i < profile->spot_count; i++) {
		add_to_process(&round, &spots[i], spots[i].count);
		add_to_row(&round, &spots[i], spots[i].count);
	}
	for (size_t i = 0; i < profile->spot_count; i++) {
		unsigned due = sacrifices & sacrifices_due(&round, &spots[i]);

		give_up(profile, &spots[i], due);
		made |= due;
	}
	tally_deinit(&round.processes);
	tally_deinit(&round.rows);
	if (made & (GIVES_UP_CALLERS | GIVES_UP_NAME))
		profile_rewrite(profile, NULL, NULL);
	else
		profile_tidy(profile);
	return made;
}

unsigned profile_thin(struct profile *profile, struct budget budget)
{
	uint64_t busy = 0, safe, first;
	unsigned made = budget.always ? give_way(profile, budget.always, UINT64_MAX) : 0;

	for (size_t i = 0; i < profile->function_count; i++)
		if (!equal(profile->functions[i].subsystem, SUBSYSTEM_IDLE))
			busy += profile->functions[i].ticks;
	safe = budget.safe_part ? busy / budget.safe_part + 1 : 4 * profile->total;
	first = budget.safe_part ? busy / max_u64(FINEST_PART, 8 * budget.spots) + 1 : 2;
	for (size_t turn = 0; turn < COUNT_OF(budget.in_turn) && budget.in_turn[turn]; turn++)
		for (uint64_t fewest = first; profile->spot_count > budget.spots && fewest <= safe;
		     fewest += fewest / 2 + 1)
			made |= give_way(profile, budget.in_turn[turn], fewest);
	if (budget.counter_rows)
		counters_thin(&profile->counters, budget.counter_rows);
	return made;
}

static void drop_unused_labels(struct profile *profile)
{
	struct label_sets old = profile->label_sets;

	profile->label_sets = (struct label_sets){ .values = { 0 } };
	for (size_t i = 0; i < profile->spot_count; i++)
		profile->spots[i].labels =
			profile_add_labels(profile, label_sets_get(&old, profile->spots[i].labels));
	label_sets_deinit(&old);
	profile_tidy(profile);
}

/* The ticks that a process needs to be among those with most, or 0 if there are few enough. */
static uint64_t fewest_for_a_process(struct profile *profile)
{
	struct round round = { .profile = profile };
	struct tally *ticks = &round.processes;
	uint64_t fewest;

	for (size_t i = 0; i < profile->spot_count; i++)
		add_to_process(&round, &profile->spots[i], profile->spots[i].count);
	/* This spoils the tally's index, which is not used again. */
	sort(ticks->entries, ticks->count, sizeof *ticks->entries, compare_tally_counts);
	fewest = ticks->count > MOST_PROCESS_NAMES ? ticks->entries[MOST_PROCESS_NAMES].count + 1
						   : 0;
	tally_deinit(ticks);
	return fewest;
}

void profile_bound(struct profile *profile)
{
	const struct budget budget = { MOST_LABELLED_SPOTS + 2 * profile->chains.count,
				       .in_turn = { GIVES_UP_OFFSET, GIVES_UP_PROCESS,
						    GIVES_UP_CPU } };
	unsigned made = 0;

	if (profile->label_sets.values.count > MOST_PROCESS_NAMES)
		made = give_way(profile, GIVES_UP_PROCESS, fewest_for_a_process(profile));
	if (profile->label_sets.sets.count > 0)
		made |= profile_thin(profile, budget);
	if (made & GIVES_UP_OFFSET && !profile->forgets_offsets)
		add_warning(&profile->warnings, WARNING_OFFSETS_LOST, NULL);
	if (made & GIVES_UP_PROCESS)
		add_warning(&profile->warnings, WARNING_LABELS_JOINED, label_name(LABEL_PROCESS));
	if (made & GIVES_UP_CPU)
		add_warning(&profile->warnings, WARNING_LABELS_JOINED, label_name(LABEL_CPU));
	if (made)
		drop_unused_labels(profile);
}

static bool has_ticks_in(const struct profile *profile, const char *module)
{
	for (size_t i = 0; i < profile->function_count; i++)
		if (equal(profile->functions[i].module, module))
			return true;
	return false;
}

void profile_drop_unused_modules(struct profile *profile)
{
	struct module_range *ranges = profile->modules;
	struct nameless_part *parts = profile->nameless_parts;
	size_t range_count = profile->module_count, part_count = profile->nameless_count;

	profile->modules = NULL;
	profile->module_count = profile->nameless_count = 0;
	tally_deinit(&profile->module_names);
	for (size_t i = 0; i < range_count; i++)
		if (has_ticks_in(profile, ranges[i].name))
			profile_add_module(profile, ranges[i]);
	for (size_t i = 0; i < part_count; i++)
		if (has_ticks_in(profile, parts[i].module))
			parts[profile->nameless_count++] = parts[i];
	free(ranges);
}
