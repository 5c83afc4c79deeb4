#include "profile/thin.h"

#include <stdlib.h>

#include "base/parse.h"
#include "system/counter_bounds.h"

#define JOINED_NAME "[other"
/* A day of such intervals is to fit in 4 MiB, beside all else that a log holds. */
enum { WANTED_SPOTS = 90, COUNTER_ROWS = 12 };
/* As parts of the busy ticks: what is always joined, and what never is. */
enum { FINEST_PART = 1000, COARSEST_PART = 40 };

bool function_is_joined(const struct function *function)
{
	return starts_with(function->name, JOINED_NAME);
}

/* Where the spots are moved from. */
struct thinning {
	struct profile *profile;
	struct function *functions;
	struct tally processes, addresses; /* the ticks of each */
	uint64_t fewest;                   /* that a row needs in order to stay */
};

static uint64_t add_to_process(struct thinning *thinning, const struct spot *spot, uint64_t ticks)
{
	const struct labels *labels = profile_labels(thinning->profile, spot);
	const char *name = labels->values[LABEL_PROCESS];
	size_t number = tally_add_string(&thinning->processes, name ? name : "",
					 is_bystander(labels) ? 0 : ticks);

	return thinning->processes.entries[number].count;
}

static uint64_t add_to_address(struct thinning *thinning, const struct spot *spot, uint64_t ticks)
{
	size_t number = tally_add(&thinning->addresses, &spot->offset, sizeof spot->offset, ticks);

	return thinning->addresses.entries[number].count;
}

static uint32_t thin_labels(struct thinning *thinning, const struct spot *spot)
{
	struct labels labels = *profile_labels(thinning->profile, spot);

	if (is_bystander(&labels) ||
	    (labels.values[LABEL_PROCESS] && add_to_process(thinning, spot, 0) < thinning->fewest))
		labels.values[LABEL_PROCESS] = OTHER_LABEL;
	if (labels.values[LABEL_CPU] && spot->count < thinning->fewest / 2)
		labels.values[LABEL_CPU] = OTHER_LABEL;
	return profile_add_labels(thinning->profile, &labels);
}

/* Without names, the hottest addresses take the place of the main functions. */
static void move_spot(struct thinning *thinning, struct spot spot)
{
	struct function function = thinning->functions[spot.function];
	char *joined = format_string(JOINED_NAME "%s%s]", function.subsystem[0] ? " " : "",
				     function.subsystem);
	bool is_nameless = function.size == 0 && function_is_nameless(&function);

	spot.labels = thin_labels(thinning, &spot);
	spot.lost_offset |= !is_nameless || add_to_address(thinning, &spot, 0) < thinning->fewest;
	spot.offset = spot.lost_offset ? 0 : spot.offset;
	if (function.ticks < thinning->fewest && function.size > 0)
		function = (struct function){ .name = joined,
					      .module = function.module,
					      .subsystem = function.subsystem };
	spot.shared &= function.size > 0;
	spot.function = profile_add_function(thinning->profile, &function);
	profile_add_spot(thinning->profile, spot);
	free(joined);
}

static void join_rows_under(struct profile *profile, uint64_t fewest)
{
	struct thinning thinning = { profile, profile->functions, .fewest = fewest };
	struct spot *spots = profile->spots;
	size_t count = profile->spot_count;

	profile->functions = NULL;
	profile->spots = NULL;
	profile->total = profile->function_count = profile->spot_count = 0;
	tally_deinit(&profile->function_keys);
	for (size_t i = 0; i < count; i++) {
		add_to_process(&thinning, &spots[i], spots[i].count);
		add_to_address(&thinning, &spots[i], spots[i].count);
	}
	for (size_t i = 0; i < count; i++)
		move_spot(&thinning, spots[i]);
	profile_tidy(profile);
	tally_deinit(&thinning.processes);
	tally_deinit(&thinning.addresses);
	free(thinning.functions);
	free(spots);
}

static bool has_ticks_in(const struct profile *profile, const char *module)
{
	for (size_t i = 0; i < profile->function_count; i++)
		if (equal(profile->functions[i].module, module))
			return true;
	return false;
}

/* Router firmware has a hundred of them. */
static void drop_unused_modules(struct profile *profile)
{
	struct module_range *ranges = profile->modules;
	size_t count = profile->module_count;

	profile->modules = NULL;
	profile_forget_modules(profile);
	for (size_t i = 0; i < count; i++)
		if (has_ticks_in(profile, ranges[i].name))
			profile_add_module(profile, ranges[i]);
	free(ranges);
	count = profile->nameless_count;
	profile->nameless_count = 0;
	for (size_t i = 0; i < count; i++)
		if (has_ticks_in(profile, profile->nameless_parts[i].module))
			profile->nameless_parts[profile->nameless_count++] =
				profile->nameless_parts[i];
}

void profile_thin(struct profile *profile)
{
	uint64_t busy = 0, part = FINEST_PART;

	for (size_t i = 0; i < profile->function_count; i++)
		if (!equal(profile->functions[i].subsystem, SUBSYSTEM_IDLE))
			busy += profile->functions[i].ticks;
	profile_forget_chains(profile);
	/* The first round joins only offsets, so that the next sees each function's spots whole. */
	join_rows_under(profile, 0);
	for (; profile->spot_count > WANTED_SPOTS && part >= COARSEST_PART; part = part * 2 / 3)
		join_rows_under(profile, busy / part + 1);
	drop_unused_modules(profile);
	counters_bound(&profile->counters, COUNTER_ROWS);
	counters_keep_essentials(&profile->counters);
	add_warning(&profile->warnings, WARNING_PACKED, NULL);
}
