/* Everything is written in a fixed order, so that equal profiles give equal files. */
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/memory.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "snapshot/fields.h"
#include "snapshot/snapshot.h"

/* Keeps a record far below the longest line that is read. */
#define SPOTS_PER_RECORD 1000

/* Adds a space, and any string as one word. */
static void add_word(struct text *out, const char *word)
{
	text_add(out, word[0] ? " " : " -");
	text_escape_to_ascii(out, word, equal(word, "-") ? "-" : "\\ ");
}

/* Adds a record whose text is the rest of its line, unless that is NULL or empty. */
static void add_text_record(struct text *out, const char *name, const char *text)
{
	if (!text || !text[0])
		return;
	text_printf(out, "%s ", name);
	text_escape_to_ascii(out, text, "\\");
	text_add_char(out, '\n');
}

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

static void write_alarms(struct text *out, const struct alarms *alarms)
{
	text_add(out, "judged\n");
	for (size_t i = 0; i < alarms->count; i++) {
		const struct alarm *alarm = &alarms->list[i];

		text_add(out, "alarm");
		add_word(out, alarm->id);
		add_word(out, alarm->subject);
		add_word(out, alarm->class);
		text_printf(out, " %" PRIu64, alarm->magnitude);
		add_text_record(out, "", alarm->title);
	}
}

static void write_facts(struct text *out, const struct profile *profile)
{
	const struct facts *facts = &profile->facts;

	text_printf(out, "span %s\nmode %s\nstrays %s\nsource %s\n", span_names[facts->span],
		    mode_names[facts->kernel.mode], outside_names[facts->outside_ticks],
		    facts->source ? facts->source->name : NO_SOURCE_NAME);
	for (const struct fact_field *field = fact_fields; field->name; field++) {
		const char *place = (const char *)profile + field->offset;
		uint64_t value;

		memcpy(&value, place, sizeof value);
		if (field->type == FIELD_STRING)
			add_text_record(out, field->name, place);
		else if (value != 0 && field->type == FIELD_HEX)
			text_printf(out, "%s %" PRIx64 "\n", field->name, value);
		else if (value != 0)
			text_printf(out, "%s %" PRIu64 "\n", field->name, value);
	}
	text_printf(out, "total %" PRIu64 "\n", profile->total);
	add_text_record(out, "symbols", profile->symbols_origin);
	write_warnings(out, &profile->warnings);
	if (profile->alarms.is_judged)
		write_alarms(out, &profile->alarms);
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

static void write_nameless_parts(struct text *out, const struct profile *profile)
{
	for (size_t i = 0; i < profile->nameless_count; i++) {
		const struct nameless_part *part = &profile->nameless_parts[i];

		text_add(out, "nameless");
		add_word(out, part->module);
		add_word(out, part->build_id);
		for (size_t j = 0; j < part->anchor_count; j++) {
			add_word(out, part->anchors[j].name);
			text_printf(out, " %" PRIx64, part->anchors[j].address);
		}
		text_add_char(out, '\n');
	}
}

struct writer {
	struct text *out;
	const struct profile *profile;
	enum address_form form;
	size_t *function_numbers; /* the place of each in the file */
	uint32_t *label_numbers;  /* the same; 0 for the set that knows nothing */
};

struct used_labels {
	const struct labels *labels;
	uint32_t number;
};

static int compare_used_labels(const void *left, const void *right)
{
	return compare_labels(((const struct used_labels *)left)->labels,
			      ((const struct used_labels *)right)->labels);
}

static void write_labels(struct writer *writer)
{
	const struct profile *profile = writer->profile;
	const struct label_sets *sets = &profile->label_sets;
	struct used_labels *used = allocate(sets->sets.count, sizeof *used);
	uint32_t count = 0;

	for (size_t i = 0; i < profile->spot_count; i++)
		writer->label_numbers[profile->spots[i].labels] = profile->spots[i].labels != 0;
	for (uint32_t i = 1; i <= sets->sets.count; i++)
		if (writer->label_numbers[i])
			used[count++] = (struct used_labels){ label_sets_get(sets, i), i };
	sort(used, count, sizeof *used, compare_used_labels);
	for (uint32_t i = 0; i < count; i++) {
		writer->label_numbers[used[i].number] = i + 1;
		text_add(writer->out, "labels");
		for (enum label label = 0; label < LABEL_COUNT; label++) {
			if (used[i].labels->values[label]) {
				add_word(writer->out, label_name(label));
				add_word(writer->out, used[i].labels->values[label]);
			}
		}
		text_add_char(writer->out, '\n');
	}
	free(used);
}

/* With the number that its labels have in the file. */
static struct spot as_in_file(const struct writer *writer, const struct spot *spot)
{
	struct spot copy = *spot;

	copy.labels = writer->label_numbers[spot->labels];
	return copy;
}

static void add_number(struct text *out, char before, uint64_t value, unsigned base)
{
	text_add_char(out, before);
	text_add_number(out, value, base);
}

/* `previous` is the spot to give a step from, or NULL. */
static void add_spot(struct text *out, const struct profile *profile, struct spot spot,
		     const struct spot *previous)
{
	bool in_padding = profile->functions[spot.function].size > 0 && spot.offset >> 63;

	text_add_char(out, ' ');
	if (spot.lost_offset)
		text_add_char(out, '?');
	else if (previous && !previous->lost_offset)
		add_number(out, '+', spot.offset - previous->offset, 16);
	else if (in_padding)
		add_number(out, '-', 0 - spot.offset, 16);
	else
		text_add_number(out, spot.offset, 16);
	add_number(out, ':', spot.count, 10);
	if (spot.shared)
		text_add_char(out, '*');
	if (spot.labels)
		add_number(out, '@', spot.labels, 10);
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

static void write_spots(const struct writer *writer, const struct listed *listed)
{
	const struct profile *profile = writer->profile;
	size_t number = (size_t)(listed->function - profile->functions), count = 0;
	bool has_steps = writer->form == ADDRESS_STEPS && offsets_are_addresses(listed->function);
	struct spot *spots = NULL;

	for (size_t i = listed->first_spot;
	     i < profile->spot_count && profile->spots[i].function == number; i++) {
		if (profile->spots[i].chain)
			continue;
		spots = grow(spots, count, sizeof *spots);
		spots[count++] = as_in_file(writer, &profile->spots[i]);
	}
	sort(spots, count, sizeof *spots, compare_spots);
	for (size_t i = 0; i < count; i++) {
		bool starts_record = (i + 1) % SPOTS_PER_RECORD == 0;

		if (starts_record)
			text_add(writer->out, "\nmore");
		add_spot(writer->out, profile, spots[i],
			 has_steps && i > 0 && !starts_record ? &spots[i - 1] : NULL);
	}
	free(spots);
}

static void write_function(const struct writer *writer, const struct listed *listed, uint64_t base)
{
	const struct function *function = listed->function;
	struct text *out = writer->out;

	if (function->size == 0)
		text_add(out, "fn - -");
	else
		text_printf(out, "fn %" PRIx64 " %" PRIx64, function->address - base,
			    function->size);
	if (function->size && function->padding)
		text_printf(out, "+%" PRIx64, function->padding);
	add_word(out, function->subsystem);
	add_word(out, function->name);
	write_spots(writer, listed);
	text_add_char(out, '\n');
}

static void write_functions(struct writer *writer)
{
	const struct profile *profile = writer->profile;
	struct listed *list = allocate(profile->function_count, sizeof *list);

	for (size_t i = 0; i < profile->function_count; i++)
		list[i] = (struct listed){ &profile->functions[i], profile->spot_count };
	for (size_t i = profile->spot_count; i-- > 0;)
		list[profile->spots[i].function].first_spot = i;
	sort(list, profile->function_count, sizeof *list, compare_listed);
	for (size_t i = 0; i < profile->function_count; i++) {
		const struct function *function = list[i].function;
		const struct module_range *range = profile_find_module(profile, function->module);
		uint64_t base = range ? range->start : profile->facts.stext;

		if (!range && function_is_outside(function))
			base = 0;
		if (i == 0 || function->module != list[i - 1].function->module) {
			text_add(writer->out, "in");
			add_word(writer->out, function->module);
			text_printf(writer->out, " %" PRIx64 "\n", base);
		}
		writer->function_numbers[function - profile->functions] = i;
		write_function(writer, &list[i], base);
	}
	free(list);
}

static void write_chains(const struct writer *writer)
{
	const struct profile *profile = writer->profile;
	const size_t *numbers = writer->function_numbers;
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
		add_spot(&record, profile, as_in_file(writer, spot), NULL);
		for (size_t j = 0; j < depth; j++)
			add_number(&record, ' ', numbers[callers[j]], 10);
		records = grow(records, count, sizeof *records);
		records[count++] = text_release(&record);
	}
	sort(records, count, sizeof *records, compare_strings);
	for (size_t i = 0; i < count; i++) {
		text_printf(writer->out, "%s\n", records[i]);
		free(records[i]);
	}
	free(records);
}

static void write_text(struct text *out, const char *name, const char *text)
{
	char *copy = copy_string(text), *cursor = copy;
	const char *line;

	text_printf(out, "file end %s\n", name);
	while ((line = next_line(&cursor)))
		add_text_record(out, "|", line);
	free(copy);
}

static void write_grid(struct text *out, const char *name, const struct grid *grid)
{
	text_printf(out, "counter %s", name);
	for (size_t column = 0; column < grid->cpus.count; column++)
		add_word(out, tally_string(&grid->cpus, column));
	text_add_char(out, '\n');
	for (size_t i = 0; i < grid->labels.count; i++) {
		const struct grid_row *row = &grid->rows[i];

		text_add(out, "row");
		add_word(out, tally_string(&grid->labels, i));
		for (size_t column = 0; column < row->count; column++)
			text_printf(out, " %" PRIu64, row->values[column]);
		if (row->description && row->description[0])
			add_text_record(out, " |", row->description);
		else
			text_add_char(out, '\n');
	}
}

static void write_counters(struct text *out, const struct counters *counters)
{
	for (enum counter_id id = 0; id < COUNTER_COUNT; id++) {
		if (counters->texts[id])
			write_text(out, counter_name(id), counters->texts[id]);
		if (counters->grids[id].labels.count > 0)
			write_grid(out, counter_name(id), &counters->grids[id]);
	}
}

void snapshot_format_records(struct text *out, const struct profile *profile,
			     enum address_form form)
{
	struct writer writer = { out, profile, form,
				 allocate(profile->function_count, sizeof(size_t)),
				 allocate(profile->label_sets.sets.count + 1, sizeof(uint32_t)) };

	write_facts(out, profile);
	write_modules(out, profile);
	write_nameless_parts(out, profile);
	write_labels(&writer);
	write_functions(&writer);
	write_chains(&writer);
	write_counters(out, &profile->counters);
	free(writer.function_numbers);
	free(writer.label_numbers);
}

void snapshot_format(struct text *out, const struct profile *profile, enum address_form form)
{
	struct text records = { 0 };

	snapshot_format_records(&records, profile, form);
	envelope_wrap(out, SNAPSHOT_VERSION, text_string(&records));
	text_deinit(&records);
}

bool snapshot_save(const char *path, const struct profile *profile, enum address_form form,
		   struct error *error)
{
	struct text content = { 0 };
	bool ok;

	snapshot_format(&content, profile, form);
	/* What could not be read back is better not written. */
	if (content.length > MAX_SNAPSHOT_BYTES || profile->function_count > MAX_FUNCTIONS ||
	    profile->spot_count > MAX_PLACES || profile->chains.count > MAX_CHAINS ||
	    profile->label_sets.sets.count > MAX_LABEL_SETS)
		ok = fail(error,
			  "%s: the snapshot would be over the limits in kticks(8); save a "
			  "shorter span, or without --callers",
			  path);
	else
		ok = outfile_write(path, &content, OUTFILE_PRIVATE, error);
	text_deinit(&content);
	return ok;
}
