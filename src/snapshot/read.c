#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/memory.h"
#include "base/parse.h"
#include "snapshot/fields.h"
#include "snapshot/snapshot.h"
#include "sources/histogram.h"
#include "sources/sources.h"

struct reader {
	struct profile *profile;
	struct input *input;
	uint64_t version, total;
	bool has_span, has_total;
	const char *module; /* set by the last "in" record */
	uint64_t base;
	uint32_t *labels; /* the profile's number for each "labels" record */
	size_t label_count;
	/* Where the next lines or rows go. Both are NULL for a counter that is not known. */
	char **file;
	struct grid *grid;
	bool has_alarms; /* the rows in hand are those of the alarms, as kticks 0.2.0 kept them */
	struct text lines;
	struct counters start; /* version 1 has the files from both ends of a window */
};

/* Cuts off a word, and undoes its escapes. NULL if there is none, or it is badly escaped. */
static const char *next_string(char **cursor)
{
	char *word = next_word(cursor);

	if (word && equal(word, "-"))
		return "";
	return word && unescape(word) ? word : NULL;
}

static bool read_module(struct reader *reader, char *rest)
{
	struct module_range range = { .name = next_string(&rest) };

	if (!range.name || !parse_hex(next_word(&rest), &range.start) ||
	    !parse_hex(next_word(&rest), &range.end))
		return false;
	range.origin = next_string(&rest);
	profile_add_module(reader->profile, range);
	return true;
}

static bool read_nameless(struct reader *reader, char *rest)
{
	struct nameless_part part = { .module = next_string(&rest) };

	part.build_id = next_string(&rest);
	if (!part.module || !part.build_id || reader->profile->nameless_count > MAX_MODULES)
		return false;
	while (*skip_blanks(rest) && part.anchor_count < MAX_ANCHORS) {
		struct anchor *anchor = &part.anchors[part.anchor_count++];

		anchor->name = next_string(&rest);
		if (!anchor->name || !parse_hex(next_word(&rest), &anchor->address))
			return false;
	}
	profile_add_nameless_part(reader->profile, part);
	return true;
}

static bool read_in(struct reader *reader, char *rest)
{
	reader->module = next_string(&rest);
	return reader->module && parse_hex(next_word(&rest), &reader->base);
}

/* Labels that this version does not know are passed over; their ticks still count. */
static bool read_labels(struct reader *reader, char *rest)
{
	struct labels labels = { 0 };
	const char *name;

	while ((name = next_word(&rest))) {
		const char *value = next_string(&rest);

		if (!value)
			return false;
		for (enum label label = 0; label < LABEL_COUNT; label++)
			if (equal(name, label_name(label)))
				labels.values[label] = value;
	}
	reader->labels = grow(reader->labels, reader->label_count, sizeof *reader->labels);
	reader->labels[reader->label_count++] = profile_add_labels(reader->profile, &labels);
	return true;
}

/*
 * OFFSET:COUNT, then a star if it is shared, then @LABELS if it has any. The offset is in hex, with
 * a minus before it in padding, or is a question mark. After a plus it is a step from *previous,
 * the offset of the spot before it in the record, which then becomes this one's.
 */
static bool add_spot(struct reader *reader, const char *word, struct spot spot, uint64_t *previous)
{
	bool is_negative = *word == '-', is_step = *word == '+';
	uint64_t number = 0;

	spot.lost_offset = *word == '?';
	word += is_negative || is_step || spot.lost_offset;
	if ((!spot.lost_offset && !scan_hex(&word, &spot.offset)) || *word++ != ':' ||
	    !scan_decimal(&word, &spot.count) || spot.count > MAX_TICKS - reader->profile->total)
		return false;
	spot.offset = is_negative ? 0 - spot.offset : spot.offset;
	spot.offset += is_step ? *previous : 0;
	*previous = spot.offset;
	spot.shared = *word == '*';
	word += spot.shared;
	if (*word && (*word != '@' || !parse_decimal(word + 1, &number) || number == 0 ||
		      number > reader->label_count))
		return false;
	spot.labels = number ? reader->labels[number - 1] : 0;
	profile_add_spot(reader->profile, spot);
	return true;
}

static bool read_more(struct reader *reader, char *rest)
{
	uint32_t count = (uint32_t)reader->profile->function_count;
	uint64_t offset = 0;
	const char *word;

	while ((word = next_word(&rest)))
		if (count == 0 ||
		    !add_spot(reader, word, (struct spot){ .function = count - 1 }, &offset))
			return false;
	return true;
}

static bool read_function(struct reader *reader, char *rest)
{
	struct function function = { .module = reader->module };
	const char *address = next_word(&rest), *size = next_word(&rest);
	size_t count = reader->profile->function_count;

	function.subsystem = next_string(&rest);
	function.name = next_string(&rest);
	if (!function.module || !function.subsystem || !function.name || !function.name[0])
		return false;
	if (!equal(address, "-") || !equal(size, "-")) {
		if (!parse_hex(address, &function.address) || !scan_hex(&size, &function.size) ||
		    function.size == 0 ||
		    (*size && (*size != '+' || !parse_hex(size + 1, &function.padding))))
			return false;
		function.address += reader->base;
	}
	return profile_add_function(reader->profile, &function) == count && read_more(reader, rest);
}

static bool read_chain(struct reader *reader, char *rest)
{
	const char *word = next_word(&rest), *ticks = next_word(&rest);
	uint32_t frames[MAX_CHAIN_DEPTH], chain; /* the spot's function, and then its callers */
	size_t depth = 0;
	uint64_t number, offset = 0;

	if (!ticks)
		return false;
	for (; word; word = next_word(&rest)) {
		if (depth == MAX_CHAIN_DEPTH || !parse_decimal(word, &number) ||
		    number >= reader->profile->function_count)
			return false;
		frames[depth++] = (uint32_t)number;
	}
	chain = profile_add_chain(reader->profile, frames + 1, depth - 1);
	return add_spot(reader, ticks, (struct spot){ .function = frames[0], .chain = chain },
			&offset);
}

/* Version 1 has only sentences. Two, as they were worded then, change how ticks are read. */
static bool read_sentence(struct warnings *warnings, char *rest)
{
	static const char some_cpus[] = "Only CPU * was sampled.";

	if (!unescape(rest))
		return false;
	if (starts_with(rest, "The buffer was reset during")) {
		add_warning(warnings, WARNING_RESET, NULL);
	} else if (matches(some_cpus, strlen(some_cpus), rest)) {
		rest += strcspn(some_cpus, "*");
		add_warning(warnings, WARNING_SOME_CPUS, next_word(&rest));
	} else {
		add_warning(warnings, WARNING_TEXT, rest);
	}
	return true;
}

static bool read_warning(struct reader *reader, char *rest)
{
	struct warnings *warnings = &reader->profile->warnings;
	struct warning warning = { 0 };
	const char *name;

	if (warnings_count(warnings) >= MAX_WARNINGS)
		return false;
	if (reader->version == 1)
		return read_sentence(warnings, rest);
	name = next_word(&rest);
	if (!name)
		return false;
	if (!find_warning_code(name, &warning.code)) {
		add_warning(warnings, WARNING_LATER, name, rest);
		return true;
	}
	for (size_t i = 0; i < WARNING_DETAILS && *skip_blanks(rest); i++)
		if (!(warning.details[i] = next_string(&rest)))
			return false;
	warnings_add(warnings, &warning);
	return true;
}

static bool read_judged(struct reader *reader, char *rest)
{
	reader->profile->alarms.is_judged = true;
	return !next_word(&rest);
}

static bool read_alarm(struct reader *reader, char *rest)
{
	struct alarm alarm = { .id = next_string(&rest) };

	alarm.subject = next_string(&rest);
	alarm.class = next_string(&rest);
	if (!alarm.id || !alarm.subject || !alarm.class ||
	    !parse_decimal(next_word(&rest), &alarm.magnitude) || !unescape(rest) || !rest[0])
		return false;
	alarm.title = rest;
	alarms_add(&reader->profile->alarms, alarm);
	return true;
}

static bool read_total(struct reader *reader, char *rest)
{
	reader->has_total = true;
	return parse_decimal(next_word(&rest), &reader->total);
}

static bool read_symbols(struct reader *reader, char *rest)
{
	if (!unescape(rest))
		return false;
	reader->profile->symbols_origin = tally_intern(&reader->profile->strings, rest);
	return true;
}

/* A word that is not known gives 0 and a failure. */
static unsigned choice(const char *const *names, size_t count, char *rest, bool *ok)
{
	size_t index = find_word(names, count, next_word(&rest));

	*ok = index != NOT_FOUND;
	return *ok ? (unsigned)index : 0;
}

static bool read_field(struct profile *profile, const struct fact_field *field, char *rest)
{
	char *place = (char *)profile + field->offset;
	uint64_t value;

	if (field->type == FIELD_STRING) {
		if (!unescape(rest) || strlen(rest) >= field->largest)
			return false;
		memcpy(place, rest, strlen(rest) + 1);
		return true;
	}
	if (!(field->type == FIELD_HEX ? parse_hex : parse_decimal)(next_word(&rest), &value) ||
	    (field->largest && value > field->largest) ||
	    (field->type == FIELD_TIME && value > LATEST_TIME_MS))
		return false;
	memcpy(place, &value, sizeof value);
	return true;
}

static bool read_fact(struct reader *reader, const char *name, char *rest)
{
	struct facts *facts = &reader->profile->facts;
	bool ok = true;

	if (equal(name, "span")) {
		facts->span = (enum span)choice(span_names, SPAN_COUNT, rest, &ok);
		reader->has_span = true;
	} else if (equal(name, "source")) {
		const char *word = next_word(&rest);

		facts->source = find_source(word);
		ok = facts->source || (word && equal(word, NO_SOURCE_NAME));
	} else if (equal(name, "mode")) {
		facts->kernel.mode = (enum mode)choice(mode_names, MODE_COUNT, rest, &ok);
	} else if (equal(name, "strays")) {
		facts->outside_ticks =
			(enum outside_ticks)choice(outside_names, OUTSIDE_COUNT, rest, &ok);
	}
	for (const struct fact_field *field = fact_fields; field->name; field++)
		if (equal(name, field->name))
			return read_field(reader->profile, field, rest);
	return ok;
}

static void close_counter(struct reader *reader)
{
	if (reader->file) {
		free(*reader->file);
		*reader->file = text_release(&reader->lines);
	}
	reader->file = NULL;
	reader->grid = NULL;
	reader->has_alarms = false;
}

static bool open_file(struct reader *reader, char *rest)
{
	const char *end = next_word(&rest);
	enum counter_id id;

	close_counter(reader);
	if (!find_counter(next_word(&rest), &id))
		return true;
	if (equal(end, "start"))
		reader->file = &reader->start.texts[id];
	else if (equal(end, "end"))
		reader->file = &reader->profile->counters.texts[id];
	return true;
}

static bool read_line(struct reader *reader, char *rest)
{
	if (!unescape(rest))
		return false;
	if (reader->file)
		text_printf(&reader->lines, "%s%s", reader->lines.length ? "\n" : "", rest);
	return true;
}

static bool open_grid(struct reader *reader, char *rest)
{
	const char *name = next_word(&rest);
	enum counter_id id;

	close_counter(reader);
	reader->has_alarms = name && equal(name, "alarms");
	reader->profile->alarms.is_judged |= reader->has_alarms;
	if (!find_counter(name, &id))
		return true;
	reader->grid = &reader->profile->counters.grids[id];
	grid_deinit(reader->grid);
	while (*skip_blanks(rest)) {
		const char *cpu = next_string(&rest);

		if (!cpu || reader->grid->cpus.count >= MAX_CPUS)
			return false;
		tally_intern(&reader->grid->cpus, cpu);
	}
	return true;
}

static bool read_row(struct reader *reader, char *rest)
{
	const char *label = next_string(&rest), *word;
	struct grid_row row = { 0 };
	uint64_t value;

	if (label && reader->has_alarms && (rest = strchr(rest, '|')) &&
	    *(rest = skip_blanks(rest + 1)) && unescape(rest))
		alarms_add(&reader->profile->alarms, (struct alarm){ label, rest, "", "", 0 });
	if (!label || !reader->grid)
		return label != NULL;
	while (parse_decimal(word = next_word(&rest), &value))
		grid_row_append(&row, value);
	if (word && !(equal(word, "|") && unescape(rest))) {
		free(row.values);
		return false;
	}
	row.description = *rest ? copy_string(rest) : NULL;
	grid_add_row(reader->grid, label, row, 1);
	return true;
}

/* Version 1 kept each file as it was read, and left the parsing and subtracting to its reader. */
static void convert_files(struct profile *profile, struct counters *start)
{
	struct counters end;
	uint64_t from, to;

	counters_parse(&profile->counters, &profile->end);
	if (profile->facts.span == SPAN_CUMULATIVE)
		return;
	counters_parse(start, &profile->start);
	end = profile->counters;
	profile->counters = (struct counters){ 0 };
	profile_subtract_counters(profile, start, &end);
	from = profile->start.uptime_ms;
	to = profile->end.uptime_ms;
	profile->counters.duration_ms = from && to > from ? to - from : profile->facts.duration_ms;
	counters_deinit(&end);
}

static bool read_record(void *context, const char *name, char *rest)
{
	static const struct {
		const char *name;
		bool (*read)(struct reader *reader, char *rest);
	} kinds[] = {
		{ "row", read_row },         { "fn", read_function },
		{ "chain", read_chain },     { "counter", open_grid },
		{ "|", read_line },          { "file", open_file },
		{ "more", read_more },       { "in", read_in },
		{ "module", read_module },   { "warning", read_warning },
		{ "symbols", read_symbols }, { "total", read_total },
		{ "labels", read_labels },   { "nameless", read_nameless },
		{ "judged", read_judged },   { "alarm", read_alarm },
	};
	struct reader *reader = context;

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (equal(name, kinds[i].name))
			return kinds[i].read(reader, rest);
	if (equal(name, PACK_ENTRY_RECORD))
		input_fail(reader->input, "is a packed part of a log; name its folder");
	return read_fact(reader, name, rest);
}

/* Records that are not known are skipped, which is safe only if they held no ticks. */
static void check_whole(const struct reader *reader, struct input *input)
{
	input->line_number = 0;
	if (!reader->has_span || (reader->version > 1 && !reader->has_total))
		input_fail(input, "the snapshot has no '%s' record; see kticks-snapshot(5)",
			   reader->has_span ? "total" : "span");
	else if (reader->has_total && reader->total != reader->profile->total)
		input_fail(input,
			   "the snapshot states a total of %" PRIu64
			   ", but the records that this kticks knows add up to %" PRIu64
			   "; use a newer kticks, or save it again",
			   reader->total, reader->profile->total);
}

void snapshot_parse_records(struct profile *profile, char *records, uint64_t version,
			    struct input *input)
{
	struct reader reader = { profile, input, .version = version };

	/* The source of a file that names none. */
	profile->facts.source = &histogram_source;
	check_snapshot_size(records, input);
	visit_records(records, input, read_record, &reader);
	close_counter(&reader);
	if (version == 1)
		convert_files(profile, &reader.start);
	check_whole(&reader, input);
	profile_tidy(profile);
	counters_deinit(&reader.start);
	free(reader.labels);
}

bool snapshot_parse_among(struct profile *profile, struct input *input,
			  const struct other_text *other)
{
	struct text records = { 0 };
	uint64_t version = envelope_unwrap(&records, input, other);

	if (version > 0)
		snapshot_parse_records(profile, records.bytes, version, input);
	text_deinit(&records);
	return version > 0;
}

void snapshot_parse(struct profile *profile, struct input *input)
{
	snapshot_parse_among(profile, input, NULL);
}
