/* Everything is written in a fixed order, so that equal profiles give equal files. */
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "snapshot/counter_records.h"
#include "snapshot/envelope.h"
#include "snapshot/fields.h"
#include "snapshot/snapshot.h"
#include "snapshot/words.h"

/* Keeps a record far below the longest line that is read. */
#define SPOTS_PER_RECORD 1000

static void write_warnings(struct text *out, const struct warnings *warnings)
{
	for (size_t i = 0; i < warnings_count(warnings); i++) {
		struct warning warning = warnings_get(warnings, i);
		size_t count = WARNING_DETAILS;

		while (count > 0 && warning.details[count - 1][0] == '\0')
			count--;
		text_printf(out, "warning %s", warning_name(warning.code));
		for (size_t j = 0; j < count; j++)
			add_word(out, warning.details[j]);
		text_add_char(out, '\n');
	}
}

static void write_facts(struct text *out, const struct profile *profile)
{
	const struct facts *facts = &profile->facts;

	text_printf(out, "span %s\nmode %s\nstrays %s\n", span_names[facts->span],
		    mode_names[facts->kernel.mode], outside_names[facts->outside_ticks]);
	add_text_record(out, "source", source_name(facts->source));
	for (const struct fact_field *field = fact_fields; field->name; field++) {
		const char *place = (const char *)profile + field->offset;
		uint64_t value;

		memcpy(&value, place, sizeof value);
		if (field->type == FIELD_STRING)
			add_text_record(out, field->name, place);
		else if (value != 0)
			text_printf(out,
				    field->type == FIELD_HEX ? "%s %" PRIx64 "\n"
							     : "%s %" PRIu64 "\n",
				    field->name, value);
	}
	text_printf(out, "total %" PRIu64 "\n", profile->total);
	add_text_record(out, "symbols", profile->symbols_origin);
	write_warnings(out, &profile->warnings);
}

static void write_modules(struct text *out, const struct profile *profile)
{
	for (size_t i = 0; i < profile->module_count; i++) {
		const struct module_range *range = &profile->modules[i];

		text_add(out, "module");
		add_word(out, range->name);
		text_printf(out, " %" PRIx64 " %" PRIx64, range->start, range->end);
		add_word(out, range->origin);
		text_add_char(out, '\n');
	}
}

static void add_spot(struct text *out, const struct spot *spot, const struct function *function)
{
	bool in_padding = function->size > 0 && spot->offset >> 63;

	text_printf(out, " %s%" PRIx64 ":%" PRIu64 "%s", in_padding ? "-" : "",
		    in_padding ? 0 - spot->offset : spot->offset, spot->count,
		    spot->shared ? "*" : "");
}

/* A function, and where its spots start in the profile. */
struct listed {
	const struct function *function;
	size_t first_spot;
};

static int compare_listed(const void *left, const void *right)
{
	const struct function *a = ((const struct listed *)left)->function;
	const struct function *b = ((const struct listed *)right)->function;
	int order = strcmp(a->module, b->module);

	if (order == 0)
		order = compare_u64(a->address, b->address);
	return order ? order : strcmp(a->name, b->name);
}

static struct listed *list_functions(const struct profile *profile)
{
	struct listed *list = allocate(profile->function_count, sizeof *list);

	for (size_t i = 0; i < profile->function_count; i++)
		list[i] = (struct listed){ &profile->functions[i], profile->spot_count };
	for (size_t i = profile->spot_count; i-- > 0;)
		list[profile->spots[i].function].first_spot = i;
	sort(list, profile->function_count, sizeof *list, compare_listed);
	return list;
}

static void write_function(struct text *out, const struct profile *profile,
			   const struct listed *listed, uint64_t base)
{
	const struct function *function = listed->function;
	size_t written = 0;

	if (function->size == 0)
		text_add(out, "fn - -");
	else
		text_printf(out, "fn %" PRIx64 " %" PRIx64, function->address - base,
			    function->size);
	if (function->size && function->padding)
		text_printf(out, "+%" PRIx64, function->padding);
	add_word(out, function->subsystem);
	add_word(out, function->name);
	for (size_t i = listed->first_spot;
	     i < profile->spot_count && &profile->functions[profile->spots[i].function] == function;
	     i++) {
		if (profile->spots[i].chain)
			continue;
		if (++written % SPOTS_PER_RECORD == 0)
			text_add(out, "\nmore");
		add_spot(out, &profile->spots[i], function);
	}
	text_add_char(out, '\n');
}

/* Sets numbers[function] to its place in the file. */
static void write_functions(struct text *out, const struct profile *profile, size_t *numbers)
{
	struct listed *list = list_functions(profile);
	uint64_t base = 0;

	for (size_t i = 0; i < profile->function_count; i++) {
		const struct function *function = list[i].function;

		if (i == 0 || function->module != list[i - 1].function->module) {
			const struct module_range *range =
				profile_find_module(profile, function->module);

			base = range                           ? range->start
			       : function_is_outside(function) ? 0
							       : profile->facts.stext;
			text_add(out, "in");
			add_word(out, function->module);
			text_printf(out, " %" PRIx64 "\n", base);
		}
		numbers[function - profile->functions] = i;
		write_function(out, profile, &list[i], base);
	}
	free(list);
}

static void write_chains(struct text *out, const struct profile *profile, const size_t *numbers)
{
	char **records = NULL;
	size_t count = 0;

	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];
		const uint32_t *callers;
		size_t depth = profile_callers(profile, spot, &callers);
		struct text record = { 0 };

		if (depth == 0)
			continue;
		text_printf(&record, "chain %zu", numbers[spot->function]);
		add_spot(&record, spot, &profile->functions[spot->function]);
		for (size_t j = 0; j < depth; j++)
			text_printf(&record, " %zu", numbers[callers[j]]);
		records = grow(records, count, sizeof *records);
		records[count++] = text_release(&record);
	}
	sort(records, count, sizeof *records, compare_strings);
	for (size_t i = 0; i < count; i++) {
		text_printf(out, "%s\n", records[i]);
		free(records[i]);
	}
	free(records);
}

void snapshot_format(struct text *out, const struct profile *profile)
{
	size_t *numbers = allocate(profile->function_count, sizeof *numbers);
	struct text records = { 0 };

	write_facts(&records, profile);
	write_modules(&records, profile);
	write_functions(&records, profile, numbers);
	write_chains(&records, profile, numbers);
	write_counters(&records, &profile->counters);
	envelope_wrap(out, text_string(&records));
	text_deinit(&records);
	free(numbers);
}

bool snapshot_save(const char *path, const struct profile *profile, struct error *error)
{
	struct text content = { 0 };
	bool ok;

	snapshot_format(&content, profile);
	/* What could not be read back is better not written. */
	if (content.length > MAX_SNAPSHOT_BYTES || profile->function_count > MAX_FUNCTIONS ||
	    profile->spot_count > MAX_PLACES || profile->chains.count > MAX_CHAINS)
		ok = fail(error,
			  "%s: the snapshot would be over the limits in kticks(8); save a "
			  "shorter span, or without --callers",
			  path);
	else
		ok = outfile_write(path, &content, OUTFILE_PRIVATE, error);
	text_deinit(&content);
	return ok;
}
