#include "profile/profile.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "system/cpu_load.h"

const char *const span_names[SPAN_COUNT] = { "cumulative", "window", "merged" };
const char *const outside_names[OUTSIDE_COUNT] = { "unknown", "last-bucket", "dropped",
						   "module-buffers", "exact" };

struct function_key {
	uint64_t address;
	uint32_t name, module;
};

void profile_deinit(struct profile *profile)
{
	counters_deinit(&profile->counters);
	warnings_deinit(&profile->warnings);
	alarms_deinit(&profile->alarms);
	tally_deinit(&profile->chains);
	tally_deinit(&profile->strings);
	tally_deinit(&profile->function_keys);
	label_sets_deinit(&profile->label_sets);
	tally_deinit(&profile->module_names);
	free(profile->modules);
	free(profile->nameless_parts);
	free(profile->functions);
	free(profile->spots);
	*profile = (struct profile){ 0 };
}

void profile_clear(struct profile *profile)
{
	bool forgets_offsets = profile->forgets_offsets, forgets_labels = profile->forgets_labels;

	profile_deinit(profile);
	profile->forgets_offsets = forgets_offsets;
	profile->forgets_labels = forgets_labels;
}

uint32_t profile_add_function(struct profile *profile, const struct function *function)
{
	const char *subsystem = function->subsystem ? function->subsystem : "";
	struct tally *strings = &profile->strings;
	struct function_key key = { .address = function->address };
	size_t number;

	key.name = (uint32_t)tally_add_string(strings, function->name, 0);
	key.module = (uint32_t)tally_add_string(strings, function->module, 0);
	number = tally_add(&profile->function_keys, &key, sizeof key, 0);
	if (number == profile->function_count) {
		profile->functions = grow(profile->functions, number, sizeof *profile->functions);
		profile->functions[profile->function_count++] = (struct function){
			.name = tally_string(strings, key.name),
			.module = tally_string(strings, key.module),
			.subsystem = tally_intern(strings, subsystem),
			.roles = function->roles,
			.address = function->address,
			.size = function->size,
		};
	}
	profile->functions[number].padding =
		max_u64(profile->functions[number].padding, function->padding);
	return (uint32_t)number;
}

size_t profile_find_function(const struct profile *profile, const struct function *function)
{
	struct function_key key = {
		.address = function->address,
		.name = (uint32_t)tally_find_string(&profile->strings, function->name),
		.module = (uint32_t)tally_find_string(&profile->strings, function->module),
	};

	return tally_find(&profile->function_keys, &key, sizeof key);
}

int compare_spots(const void *left, const void *right)
{
	const struct spot *a = left, *b = right;
	/* Offsets in padding are negative. */
	const uint64_t sign = UINT64_C(1) << 63;

	if (a->function != b->function)
		return compare_u64(a->function, b->function);
	if (a->offset != b->offset)
		return compare_u64(a->offset ^ sign, b->offset ^ sign);
	if (a->chain != b->chain)
		return compare_u64(a->chain, b->chain);
	if (a->labels != b->labels)
		return compare_u64(a->labels, b->labels);
	return a->shared != b->shared ? a->shared - b->shared : a->lost_offset - b->lost_offset;
}

static void append_spot(struct profile *profile, const struct spot *spot)
{
	size_t count = profile->spot_count;

	if (count > 0 && compare_spots(&profile->spots[count - 1], spot) == 0)
		profile->spots[count - 1].count += spot->count;
	else
		profile->spots[profile->spot_count++] = *spot;
}

void profile_add_spot(struct profile *profile, struct spot spot)
{
	struct function *function = &profile->functions[spot.function];

	if (spot.count == 0)
		return;
	function->ticks += spot.count;
	function->shared += spot.shared ? spot.count : 0;
	profile->total += spot.count;
	if (profile->forgets_offsets && !offsets_are_addresses(function)) {
		spot.offset = 0;
		spot.lost_offset = false;
	}
	profile->spots = grow(profile->spots, profile->spot_count, sizeof *profile->spots);
	append_spot(profile, &spot);
}

void profile_tidy(struct profile *profile)
{
	size_t count = profile->spot_count, ordered = 1;

	while (ordered < count &&
	       compare_spots(&profile->spots[ordered - 1], &profile->spots[ordered]) <= 0)
		ordered++;
	if (ordered < count)
		sort(profile->spots, count, sizeof *profile->spots, compare_spots);
	profile->spot_count = 0;
	for (size_t i = 0; i < count; i++)
		append_spot(profile, &profile->spots[i]);
	profile->tidy_spots = profile->spot_count;
}

uint32_t profile_add_labels(struct profile *profile, const struct labels *labels)
{
	return profile->forgets_labels ? 0 : label_sets_add(&profile->label_sets, labels);
}

void profile_forget_chains(struct profile *profile)
{
	for (size_t i = 0; i < profile->spot_count; i++)
		profile->spots[i].chain = 0;
	tally_deinit(&profile->chains);
	profile->facts.wants_chains = profile->facts.has_only_charges = 0;
	profile_tidy(profile);
}

uint32_t profile_add_chain(struct profile *profile, const uint32_t *callers, size_t depth)
{
	if (depth == 0)
		return 0;
	/* Past the limit, ticks are still counted, without their callers. NOT_FOUND + 1 is 0. */
	if (profile->chains.count >= MAX_CHAINS)
		return (uint32_t)(tally_find(&profile->chains, callers, depth * sizeof *callers) +
				  1);
	return (uint32_t)tally_add(&profile->chains, callers, depth * sizeof *callers, 0) + 1;
}

size_t profile_callers(const struct profile *profile, const struct spot *spot,
		       const uint32_t **callers)
{
	*callers = NULL;
	if (spot->chain == 0)
		return 0;
	*callers = profile->chains.entries[spot->chain - 1].key;
	return profile->chains.entries[spot->chain - 1].length / sizeof **callers;
}

void profile_add_module(struct profile *profile, struct module_range range)
{
	if (!profile_find_module(profile, range.name))
		tally_add_string(&profile->module_names, range.name, profile->module_count);
	range.name = tally_intern(&profile->strings, range.name);
	range.origin = tally_intern(&profile->strings, range.origin ? range.origin : "");
	profile->modules = grow(profile->modules, profile->module_count, sizeof *profile->modules);
	profile->modules[profile->module_count++] = range;
}

const struct nameless_part *profile_find_nameless_part(const struct profile *profile,
						       const char *module)
{
	for (size_t i = 0; i < profile->nameless_count; i++)
		if (equal(profile->nameless_parts[i].module, module))
			return &profile->nameless_parts[i];
	return NULL;
}

void profile_add_nameless_part(struct profile *profile, struct nameless_part part)
{
	if (profile_find_nameless_part(profile, part.module))
		return;
	part.module = tally_intern(&profile->strings, part.module);
	part.build_id = tally_intern(&profile->strings, part.build_id ? part.build_id : "");
	for (size_t i = 0; i < part.anchor_count; i++)
		part.anchors[i].name = tally_intern(&profile->strings, part.anchors[i].name);
	profile->nameless_parts =
		grow(profile->nameless_parts, profile->nameless_count, sizeof part);
	profile->nameless_parts[profile->nameless_count++] = part;
}

void profile_subtract_counters(struct profile *profile, const struct counters *older,
			       const struct counters *newer)
{
	const char *release = profile->facts.kernel.release;

	counters_between(&profile->counters, older, newer);
	warnings_add_all(&profile->warnings, &profile->counters.warnings);
	/* Kernels before 2.6.21 always tick, so uncounted time is lost ticks, of any kind. */
	if (release[0] && !release_at_least(release, 2, 6, 21))
		forget_uncounted_time(&profile->counters.grids[COUNTER_CPU_TIMES], NULL);
}

const struct module_range *profile_find_module(const struct profile *profile, const char *name)
{
	const struct tally *names = &profile->module_names;
	size_t number = tally_find_string(names, name);

	return number == NOT_FOUND ? NULL : &profile->modules[names->entries[number].count];
}

const char *meaning_of_counts(const struct facts *facts)
{
	static const char *const meanings[MODE_COUNT] = {
		"timer ticks, unless profile= named another mode",
		"timer ticks in kernel mode",
		"scheduler calls, not time (profile=schedule)",
		"sleep time, uninterruptible, in units of about 1 ms (profile=sleep)",
		"VM exits, not time (profile=kvm)",
		"dropped packets, in every network namespace, by the function that dropped them",
	};

	return facts->source && facts->source->meaning ? facts->source->meaning
						       : meanings[facts->kernel.mode];
}

bool function_is_nameless(const struct function *function)
{
	return equal(function->name, UNKNOWN_FUNCTION) || equal(function->name, IDLE_FUNCTION);
}

bool offsets_are_addresses(const struct function *function)
{
	return function->size == 0 && function_is_nameless(function);
}

bool function_is_in_module(const struct function *function)
{
	return !function_is_outside(function) && !equal(function->module, KERNEL_MODULE);
}

int compare_functions(const struct function *a, const struct function *b)
{
	int order = strcmp(a->name, b->name);

	if (order == 0)
		order = compare_u64(a->address, b->address);
	return order ? order : strcmp(a->module, b->module);
}
