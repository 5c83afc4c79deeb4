#include "analysis/subsystems.h"

#include <stdlib.h>

#include "base/parse.h"
#include "symbols/focus.h"
#include "symbols/naming.h"
#include "system/drivers.h"

/* In addresses. The focus keeps that many, so pruning the map changes no answer. */
#define REACH (FOCUS_WIDE - 2)
#define VOTERS 3

void classifier_deinit(struct classifier *classifier)
{
	rules_deinit(&classifier->own);
	rules_deinit(&classifier->builtin);
}

/* Idle and copy functions are scattered through other files, and say nothing about them. */
static const char *evidence_at(const struct rules *rules, const struct symtab *table, size_t index)
{
	struct region region = symtab_region(table, table->symbols[index].address, 0, UINT64_MAX);
	const char *subsystem;

	if (!region.name || region.address != region.start)
		return NULL;
	subsystem = rules_match_function(rules, region.name);
	return subsystem && !matches_any("idle copy", subsystem) ? subsystem : NULL;
}

struct voter {
	const char *subsystem;
	size_t distance;
};

/* The nearest functions on one side of symbol `index` that the rules know. */
static void find_voters(const struct rules *rules, const struct symtab *table, size_t index,
			bool upwards, struct voter *voters)
{
	for (size_t distance = 1, found = 0; distance <= REACH && found < VOTERS; distance++) {
		index = upwards ? symtab_group_end(table, index)
				: symtab_group_start(table, index) - 1;
		if (index >= table->count)
			return;
		voters[found] = (struct voter){ evidence_at(rules, table, index), distance };
		found += voters[found].subsystem != NULL;
	}
}

/*
 * The linker keeps a source file's functions together, so one that lies between two
 * of a subsystem is very likely of that subsystem. The tightest such pair decides.
 */
static const char *ask_neighbours(const struct rules *rules, const struct symtab *table,
				  uint64_t address)
{
	struct voter below[VOTERS] = { { 0 } }, above[VOTERS] = { { 0 } };
	size_t rank = symtab_rank(table, address), narrowest = SIZE_MAX;
	const char *verdict = NULL;

	if (rank == 0)
		return NULL;
	find_voters(rules, table, rank - 1, false, below);
	find_voters(rules, table, rank - 1, true, above);
	for (size_t i = 0; i < VOTERS && below[i].subsystem; i++) {
		for (size_t j = 0; j < VOTERS; j++) {
			size_t width = below[i].distance + above[j].distance;

			if (below[i].subsystem == above[j].subsystem && width < narrowest) {
				narrowest = width;
				verdict = below[i].subsystem;
			}
		}
	}
	return verdict;
}

static const char *subsystem_of_module(const struct rules *rules, const char *module,
				       const struct tally *drivers)
{
	const char *subsystem = rules_match_module(rules, module);
	char *name = canonical_module_name(module), *prefix = format_string("%s_", name);
	const char *by_prefix = rules_match_function(rules, prefix);

	if (!subsystem && (tally_find_string(drivers, name) != NOT_FOUND ||
			   (by_prefix && equal(by_prefix, "driver"))))
		subsystem = "driver";
	free(prefix);
	free(name);
	return subsystem ? subsystem : module;
}

struct evidence {
	const struct classifier *classifier;
	const struct symbols *symbols;
	struct tally drivers;
};

static const char *subsystem_of(const struct evidence *evidence, const struct function *function)
{
	const struct rules *own = &evidence->classifier->own,
			   *builtin = &evidence->classifier->builtin;
	const char *subsystem = rules_match_function(own, function->name);
	const struct symtab *table = evidence->symbols ? &evidence->symbols->kernel : NULL;

	if (!subsystem && own->count > 0 && function_is_in_module(function))
		subsystem = rules_match_module(own, function->module);
	if (!subsystem && function->subsystem[0])
		return function->subsystem;
	if (!subsystem && function_is_in_module(function))
		subsystem = subsystem_of_module(builtin, function->module, &evidence->drivers);
	if (subsystem && !equal(subsystem, LIKE_THE_KERNEL))
		return subsystem;
	if (table && function_is_in_module(function))
		table = symbols_find_module(evidence->symbols, function->module);
	subsystem = rules_match_function(builtin, function->name);
	if (!subsystem && table && function->size > 0)
		subsystem = ask_neighbours(builtin, table, function->address);
	return subsystem ? subsystem : SUBSYSTEM_OTHER;
}

void classify(struct classifier *classifier, struct profile *profile, const struct symbols *symbols,
	      const char *root)
{
	struct evidence evidence = { .classifier = classifier, .symbols = symbols };

	if (classifier->builtin.count == 0)
		rules_add_builtin(&classifier->builtin);
	if (root)
		find_network_drivers(&evidence.drivers, root);
	for (size_t i = 0; i < profile->function_count; i++) {
		struct function *function = &profile->functions[i];

		if (!function_is_outside(function))
			function->subsystem =
				tally_intern(&profile->strings, subsystem_of(&evidence, function));
	}
	tally_deinit(&evidence.drivers);
}

bool function_is_idle(const struct function *function)
{
	return equal(function->subsystem, SUBSYSTEM_IDLE);
}

uint64_t busy_ticks(const struct profile *profile)
{
	uint64_t busy = 0;

	for (size_t i = 0; i < profile->function_count; i++)
		busy += function_is_idle(&profile->functions[i]) ? 0 : profile->functions[i].ticks;
	return busy;
}
