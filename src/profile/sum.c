#include "profile/sum.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "profile/rescale.h"
#include "profile/thin.h"
#include "sources/sources.h"
#include "symbols/naming.h"

/* A log of months must not bury its table under notes. */
#define MOST_INHERITED_WARNINGS 20

void sum_deinit(struct sum *sum)
{
	for (size_t i = 0; i < sum->group_count; i++)
		profile_deinit(&sum->groups[i]);
	free(sum->groups);
	profile_deinit(&sum->whole);
	*sum = (struct sum){ 0 };
}

bool same_meaning(const struct facts *a, const struct facts *b)
{
	return max_u64(a->kernel.mode, MODE_TIMER) == max_u64(b->kernel.mode, MODE_TIMER);
}

bool same_boot(const struct profile *a, const struct profile *b)
{
	return equal(a->facts.kernel.boot_id, b->facts.kernel.boot_id) &&
	       equal(a->facts.kernel.version, b->facts.kernel.version) &&
	       a->end.uptime_ms <= b->start.uptime_ms;
}

static uint64_t first_anchor(const struct profile *profile)
{
	const struct nameless_part *image = profile_find_nameless_part(profile, KERNEL_MODULE);

	return image && image->anchor_count ? image->anchors[0].address : profile->facts.stext;
}

/* Each boot may load the kernel and its modules elsewhere, so all are moved to one layout. */
static uint64_t slide_of(const struct function *function, const struct profile *part,
			 const struct profile *layout)
{
	const struct module_range *from, *to;

	if (!function_is_in_module(function))
		return first_anchor(layout) - first_anchor(part);
	from = profile_find_module(part, function->module);
	to = profile_find_module(layout, function->module);
	return !from || !to || is_scattered_module(function->module) ? 0 : to->start - from->start;
}

/* Whether the addresses in a module of the part mean the same in the layout's. */
static bool is_same_module(const char *name, const struct profile *part,
			   const struct profile *layout)
{
	const struct module_range *from = profile_find_module(part, name),
				  *to = profile_find_module(layout, name);
	const struct nameless_part *its = profile_find_nameless_part(part, name),
				   *held = profile_find_nameless_part(layout, name);

	if (!from || !to || !its || !held)
		return true;
	return from->end - from->start == to->end - to->start &&
	       equal(its->build_id, held->build_id) &&
	       (!its->anchor_count ||
		its->anchors[0].address - from->start == held->anchors[0].address - to->start);
}

/* The offset of a tick without a name is its address. */
static void move_nameless(struct spot *spot, const struct profile *part,
			  const struct profile *layout)
{
	const struct function *function = &part->functions[spot->function];

	spot->lost_offset |= layout && !is_same_module(function->module, part, layout);
	spot->offset =
		layout && !spot->lost_offset ? spot->offset + slide_of(function, part, layout) : 0;
}

/* Builds may disagree. Any fixed choice keeps a merge independent of its order. */
static bool is_better_subsystem(const char *offered, const char *held)
{
	bool offered_vague = !offered[0] || equal(offered, "other");
	bool held_vague = !held[0] || equal(held, "other");

	return offered_vague != held_vague ? held_vague : strcmp(offered, held) > 0;
}

static uint32_t transfer_function(struct profile *total, const struct profile *part, size_t number,
				  const struct profile *layout)
{
	struct function function = part->functions[number];
	uint32_t result;

	if (!layout) {
		struct bare_name name = bare_name(function.name);

		function.name = tally_string(&total->strings,
					     tally_add(&total->strings, name.text, name.length, 0));
		function.address = function.size = function.padding = 0;
	} else if (function.size > 0) {
		function.address += slide_of(&function, part, layout);
	}
	result = profile_add_function(total, &function);
	if (is_better_subsystem(function.subsystem, total->functions[result].subsystem))
		total->functions[result].subsystem =
			tally_intern(&total->strings, function.subsystem);
	return result;
}

/* `layout` says where modules go. If it is NULL, addresses are dropped. */
static void transfer_ticks(struct profile *total, const struct profile *part,
			   const struct profile *layout)
{
	uint32_t *numbers = allocate(part->function_count, sizeof *numbers);
	uint32_t *labels = allocate(part->label_sets.sets.count + 1, sizeof *labels);

	for (size_t i = 0; i < part->function_count; i++)
		numbers[i] = transfer_function(total, part, i, layout);
	for (uint32_t i = 1; i <= part->label_sets.sets.count; i++)
		labels[i] = profile_add_labels(total, label_sets_get(&part->label_sets, i));
	for (size_t i = 0; i < part->spot_count; i++) {
		struct spot spot = part->spots[i];
		uint32_t moved[MAX_CHAIN_DEPTH];
		const uint32_t *callers;
		size_t depth = profile_callers(part, &spot, &callers);

		for (size_t j = 0; j < depth; j++)
			moved[j] = numbers[callers[j]];
		if (offsets_are_addresses(&part->functions[spot.function]))
			move_nameless(&spot, part, layout);
		spot.chain = profile_add_chain(total, moved, depth);
		spot.labels = labels[spot.labels];
		spot.function = numbers[spot.function];
		profile_add_spot(total, spot);
	}
	if (total->spot_count > 2 * total->tidy_spots + 1024) {
		profile_tidy(total);
		profile_bound(total);
	}
	free(labels);
	free(numbers);
}

void profile_add_ticks(struct profile *total, const struct profile *part)
{
	transfer_ticks(total, part, part);
	profile_tidy(total);
}

static struct profile *group_for(struct sum *sum, uint64_t period_ns)
{
	for (size_t i = 0; i < sum->group_count; i++)
		if (sum->groups[i].facts.period_ns == period_ns)
			return &sum->groups[i];
	if (period_ns == 0)
		sum->has_unknown_rate = true;
	else if (sum->shortest_ns == 0 || period_ns < sum->shortest_ns)
		sum->shortest_ns = period_ns;
	sum->groups = grow(sum->groups, sum->group_count, sizeof *sum->groups);
	sum->groups[sum->group_count] = (struct profile){
		.facts = { .period_ns = period_ns, .stext = sum->whole.facts.stext },
		.forgets_offsets = sum->by_name || sum->forgets_offsets,
		.forgets_labels = sum->forgets_labels,
	};
	return &sum->groups[sum->group_count++];
}

static void keep_if_same(char *held, const char *offered)
{
	if (!equal(held, offered))
		held[0] = '\0';
}

static void add_facts(struct facts *whole, const struct facts *part)
{
	keep_if_same(whole->kernel.release, part->kernel.release);
	keep_if_same(whole->kernel.version, part->kernel.version);
	keep_if_same(whole->kernel.host, part->kernel.host);
	memcpy(whole->kernel.boot_id, part->kernel.boot_id, sizeof whole->kernel.boot_id);
	whole->kernel.mode = (enum mode)max_u64(whole->kernel.mode, part->kernel.mode);
	if (whole->source != part->source && part->source)
		whole->source = &mixed_source;
	if (whole->outside_ticks != part->outside_ticks && part->source)
		whole->outside_ticks = OUTSIDE_UNKNOWN;
	whole->step = max_u64(whole->step, part->step);
	whole->longest_period_ns = max_u64(whole->longest_period_ns,
					   max_u64(part->longest_period_ns, part->period_ns));
	whole->duration_ms += part->duration_ms;
	whole->lost += part->lost;
	whole->throttled += part->throttled;
	whole->own_ms += part->own_ms;
	whole->late_ms += part->late_ms;
	whole->overrun_ms += part->overrun_ms;
	whole->inputs += max_u64(part->inputs, 1);
	whole->forced |= part->forced;
	whole->has_only_shares |= part->has_only_shares;
	whole->wants_chains |= part->wants_chains;
	whole->has_only_charges |= part->has_only_charges;
}

static void add_nameless_parts(struct profile *whole, const struct profile *part)
{
	for (size_t i = 0; i < part->nameless_count; i++) {
		struct nameless_part moved = part->nameless_parts[i];
		struct function inside = { .module = moved.module };

		for (size_t j = 0; function_is_in_module(&inside) && j < moved.anchor_count; j++)
			moved.anchors[j].address += slide_of(&inside, part, whole);
		profile_add_nameless_part(whole, moved);
	}
}

static void add_interval_details(struct profile *whole, const struct profile *part)
{
	bool is_first = whole->facts.inputs == 0;

	if (part->end.wall_ms + CLOCK_SLACK_MS < whole->end.wall_ms)
		add_warning(&whole->warnings, WARNING_CLOCK_WENT_BACK, NULL);
	if (is_first)
		whole->start = part->start;
	whole->end = part->end;
	counters_add(&whole->counters, &part->counters);
	whole->alarms.is_judged = part->alarms.is_judged && (is_first || whole->alarms.is_judged);
	for (size_t i = 0; i < part->alarms.count; i++)
		alarms_add(&whole->alarms, part->alarms.list[i]);
	if (part->symbols_origin)
		whole->symbols_origin = tally_intern(&whole->strings, part->symbols_origin);
	for (size_t i = 0, known = whole->module_count; i < part->module_count; i++) {
		const struct module_range *held = profile_find_module(whole, part->modules[i].name);

		if (!held || held >= whole->modules + known)
			profile_add_module(whole, part->modules[i]);
	}
	add_nameless_parts(whole, part);
	for (size_t i = 0; i < warnings_count(&part->warnings); i++) {
		struct warning warning = warnings_get(&part->warnings, i);

		if (warnings_count(&whole->warnings) < MOST_INHERITED_WARNINGS ||
		    warning.code == WARNING_PACKED)
			warnings_add(&whole->warnings, &warning);
	}
}

/* The first part with ticks says what they mean. Those before it have only counters. */
static void start_with(struct facts *whole, const struct facts *part)
{
	struct facts before = *whole;

	*whole = *part;
	whole->duration_ms = before.duration_ms;
	whole->own_ms = before.own_ms;
	whole->late_ms = before.late_ms;
	whole->overrun_ms = before.overrun_ms;
	whole->inputs = before.inputs;
	whole->lost = whole->throttled = 0;
}

void profile_append(struct profile *whole, const struct profile *part)
{
	if (whole->facts.inputs == 0)
		start_with(&whole->facts, &part->facts);
	add_interval_details(whole, part);
	add_facts(&whole->facts, &part->facts);
	transfer_ticks(whole, part, whole);
}

bool same_build(const struct facts *a, const struct facts *b)
{
	return equal(a->kernel.version, b->kernel.version) &&
	       a->etext - a->stext == b->etext - b->stext;
}

bool sum_add(struct sum *sum, const struct profile *part, const char *name, struct error *error)
{
	/* Before the kernel's identity is replaced. */
	if (!sum->by_name && sum->parts > 0 && !same_boot(&sum->whole, part))
		add_warning(&sum->whole.warnings, WARNING_REBOOT, NULL);
	if (sum->parts == 0 || (!sum->whole.facts.source && part->facts.source))
		start_with(&sum->whole.facts, &part->facts);
	if (part->facts.source && !same_meaning(&sum->whole.facts, &part->facts))
		return fail(error,
			    "%s: counts %s, but the inputs before it count %s; add up each kind "
			    "apart, in a log with --since or --until",
			    name, unit_of(part->facts.kernel.mode),
			    unit_of(sum->whole.facts.kernel.mode));
	sum->ticks += part->total;
	if (sum->ticks > MAX_TICKS)
		return fail(error, "%s: takes the sum over the limit of 2^56 ticks; add up fewer",
			    name);
	if (!sum->by_name)
		add_interval_details(&sum->whole, part);
	sum->mixes_builds |= part->facts.source && !same_build(&sum->whole.facts, &part->facts);
	add_facts(&sum->whole.facts, &part->facts);
	if (sum->by_name)
		sum->whole.facts.kernel.boot_id[0] = '\0';
	sum->warned_parts += warnings_count(&part->warnings) > 0;
	sum->parts++;
	if (part->facts.source)
		transfer_ticks(group_for(sum, part->facts.period_ns), part,
			       sum->by_name ? NULL : &sum->whole);
	return true;
}

/* What some parts say of having no ticks does not hold for a sum that has some. */
static void correct_no_source(struct warnings *warnings)
{
	struct warnings old = *warnings;

	*warnings = (struct warnings){ 0 };
	for (size_t i = 0; i < warnings_count(&old); i++) {
		struct warning warning = warnings_get(&old, i);

		if (warning.code == WARNING_NO_SOURCE)
			warning = (struct warning){ .code = WARNING_NO_SOURCE_AT_TIMES };
		warnings_add(warnings, &warning);
	}
	warnings_deinit(&old);
}

static void explain_sum(const struct sum *sum, struct profile *profile)
{
	if (profile->facts.source)
		correct_no_source(&profile->warnings);
	if (sum->group_count - sum->has_unknown_rate > 1)
		add_warning(&profile->warnings, WARNING_MIXED_RATES,
			    fixed_point(scale(1000000000, 1, sum->shortest_ns), 0).text);
	if (sum->has_unknown_rate && sum->shortest_ns)
		add_warning(&profile->warnings, WARNING_UNKNOWN_RATES, NULL);
	if (!sum->by_name && sum->mixes_builds)
		add_warning(&profile->warnings, WARNING_MIXED_KERNELS, NULL);
	if (sum->by_name && sum->warned_parts > 0)
		add_warning(&profile->warnings, WARNING_WARNED_INPUTS,
			    fixed_point(sum->warned_parts, 0).text);
}

bool sum_finish(struct sum *sum, struct profile *profile, struct error *error)
{
	uint64_t period = sum->shortest_ns;
	bool by_name = sum->by_name || sum->mixes_builds;

	*profile = sum->whole;
	sum->whole = (struct profile){ 0 };
	profile->forgets_offsets = by_name || sum->forgets_offsets;
	profile->facts.period_ns = period;
	profile->facts.span = sum->by_name ? SPAN_MERGED : SPAN_WINDOW;
	if (by_name) {
		profile->facts.stext = profile->facts.etext = profile->facts.buckets =
			profile->facts.address_digits = 0;
		profile->nameless_count = 0;
	}
	for (size_t i = 0; i < sum->group_count; i++) {
		struct profile *group = &sum->groups[i];
		uint64_t own = group->facts.period_ns;

		if ((own ? scale(group->total, own, period) : group->total) >
		    MAX_TICKS - profile->total)
			return fail(error,
				    "the scaled sum is over the limit of 2^56 ticks; add up fewer");
		profile_tidy(group);
		if (own > period)
			profile_rescale(group, own, period);
		transfer_ticks(profile, group, by_name ? NULL : group);
		warnings_add_all(&profile->warnings, &group->warnings);
	}
	profile_tidy(profile);
	profile_bound(profile);
	explain_sum(sum, profile);
	return true;
}
