#include "profile/reading.h"

#include <string.h>

#include "base/clock.h"
#include "base/memory.h"

void reading_deinit(struct reading *reading)
{
	counters_deinit(&reading->counters);
	samples_deinit(&reading->samples);
	*reading = (struct reading){ 0 };
}

bool reading_describe_folder(struct reading *reading, const char *path, enum counter_scope scope,
			     struct error *error)
{
	reading->kind = READING_FOLDER;
	reading->path = path;
	counters_read(&reading->counters, &reading->when, path, scope);
	return identity_read(&reading->kernel, path, error);
}

bool reading_describe_live(struct reading *reading, const char *root, enum counter_scope scope,
			   struct error *error)
{
	bool ok = reading_describe_folder(reading, root, scope, error);

	reading->kind = READING_LIVE;
	reading->when.wall_ms = wall_ms();
	return ok;
}

static struct sample sample_of(const struct profile *snapshot, const struct spot *spot)
{
	const struct function *function = &snapshot->functions[spot->function];
	struct sample sample = { .module = KERNEL_MODULE,
				 .address = function->address + spot->offset,
				 .count = (uint32_t)spot->count };

	if (function_is_in_module(function)) {
		const struct module_range *range = profile_find_module(snapshot, function->module);

		sample.module = function->module;
		sample.address -= range ? range->start : 0;
	} else {
		sample.address -= snapshot->facts.stext;
	}
	return sample;
}

void reading_from_snapshot(struct reading *reading, const char *path,
			   const struct profile *snapshot)
{
	const struct facts *facts = &snapshot->facts;

	*reading = (struct reading){
		.kind = READING_SNAPSHOT,
		.path = path,
		.kernel = facts->kernel,
		.when = snapshot->end,
		.samples = { .source = facts->source,
			     .width = max_u64(facts->step, 1),
			     .period_ns = facts->period_ns,
			     .has_module_buffers = facts->outside_ticks == OUTSIDE_MODULE_BUFFERS },
		.snapshot = snapshot,
	};
	counters_add(&reading->counters, &snapshot->counters);
	samples_area(&reading->samples, KERNEL_MODULE)->places = facts->buckets;
	for (size_t i = 0; i < snapshot->spot_count; i++) {
		struct sample sample = sample_of(snapshot, &snapshot->spots[i]);

		samples_add(&reading->samples, &sample);
	}
	samples_tidy(&reading->samples);
}

static void add_function(struct symtab *table, const struct function *function, uint64_t slide)
{
	uint64_t address = function->address + slide;

	if (function->padding > 0)
		symtab_add(table, address - function->padding, SYMBOL_PADDING, "", 0);
	symtab_add(table, address, SYMBOL_CODE, function->name, strlen(function->name));
	symtab_add(table, address + function->size, SYMBOL_END, "", 0);
}

void nameless_table(struct symtab *table, const struct nameless_part *part)
{
	table->completeness = NAMES_ANCHORS;
	table->build_id = part->build_id[0] ? copy_string(part->build_id) : NULL;
	for (size_t i = 0; i < part->anchor_count; i++)
		symtab_add(table, part->anchors[i].address, SYMBOL_CODE, part->anchors[i].name,
			   strlen(part->anchors[i].name));
	symtab_sort(table);
}

static void adopt_ranges(struct symbols *symbols, const struct profile *snapshot)
{
	const struct nameless_part *image = profile_find_nameless_part(snapshot, KERNEL_MODULE);

	symbols->has_stext = symbols->has_etext = true;
	symbols->forced = snapshot->facts.forced;
	if (image)
		nameless_table(&symbols->kernel, image);
	symbols->kernel.start = snapshot->facts.stext;
	symbols->kernel.end = snapshot->facts.etext;
	symbols->kernel.address_digits = (unsigned)snapshot->facts.address_digits;
	symbols->kernel.origin =
		copy_string(snapshot->symbols_origin ? snapshot->symbols_origin : "");
	for (size_t i = 0; i < snapshot->module_count; i++) {
		const struct module_range *range = &snapshot->modules[i];
		struct symtab *table = symbols_module(symbols, range->name);

		symtab_offer_bounds(table, range->start, range->end, BOUNDS_LIST);
		if (!table->origin && range->origin[0])
			table->origin = copy_string(range->origin);
	}
}

void symbols_add_snapshot(struct symbols *symbols, const struct profile *snapshot)
{
	bool is_first = !symbols_have_kernel(symbols);

	if (is_first)
		adopt_ranges(symbols, snapshot);
	for (size_t i = 0; i < snapshot->function_count; i++) {
		const struct function *function = &snapshot->functions[i];

		if (function->size == 0 || function_is_outside(function))
			continue;
		if (!function_is_in_module(function))
			add_function(&symbols->kernel, function,
				     symbols->kernel.start - snapshot->facts.stext);
		else if (is_first)
			add_function(symbols_module(symbols, function->module), function, 0);
	}
	symtab_sort(&symbols->kernel);
	for (size_t i = 0; i < symbols_module_count(symbols); i++)
		symtab_sort(symbols->modules[i]);
}
