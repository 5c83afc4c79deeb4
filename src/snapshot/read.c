#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"
#include "snapshot/counter_records.h"
#include "snapshot/envelope.h"
#include "snapshot/fields.h"
#include "snapshot/size_check.h"
#include "snapshot/snapshot.h"
#include "snapshot/words.h"
#include "sources/histogram.h"
#include "sources/sources.h"

struct reader {
	struct profile *profile;
	const char *module; /* set by the last "in" record */
	uint64_t base;
	uint32_t *labels; /* the profile's number for each "labels" record */
	size_t label_count;
	struct counter_reader counters;
	uint64_t version, total;
	bool has_span, has_total;
};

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

/* Hex, with a minus before it in padding; or a question mark. */
static bool scan_offset(const char **cursor, struct spot *spot)
{
	bool negative = **cursor == '-';

	spot->lost_offset = **cursor == '?';
	*cursor += negative || spot->lost_offset;
	if (!spot->lost_offset && !scan_hex(cursor, &spot->offset))
		return false;
	spot->offset = negative ? 0 - spot->offset : spot->offset;
	return true;
}

/* OFFSET:COUNT, then a star if it is shared, then @LABELS if it has any. */
static bool add_spot(struct reader *reader, const char *word, struct spot spot)
{
	struct profile *profile = reader->profile;
	uint64_t number = 0;

	if (!scan_offset(&word, &spot) || *word++ != ':' || !scan_decimal(&word, &spot.count) ||
	    spot.count > MAX_TICKS - profile->total)
		return false;
	spot.shared = *word == '*';
	word += spot.shared;
	if (*word && (*word != '@' || !parse_decimal(word + 1, &number) || number == 0 ||
		      number > reader->label_count))
		return false;
	spot.labels = number ? reader->labels[number - 1] : 0;
	profile_add_spot(profile, spot);
	return true;
}

static bool read_more(struct reader *reader, char *rest)
{
	struct profile *profile = reader->profile;
	const char *word;

	while ((word = next_word(&rest)))
		if (profile->function_count == 0 ||
		    !add_spot(reader, word,
			      (struct spot){ .function = (uint32_t)profile->function_count - 1 }))
			return false;
	return true;
}

static bool parse_place(struct function *function, const char *address, const char *size,
			uint64_t base)
{
	if (!size)
		return false;
	if (equal(address, "-"))
		return equal(size, "-");
	if (!parse_hex(address, &function->address) || !scan_hex(&size, &function->size))
		return false;
	function->address += base;
	return function->size > 0 &&
	       (*size == '\0' || (*size == '+' && parse_hex(size + 1, &function->padding)));
}

static bool read_function(struct reader *reader, char *rest)
{
	struct function function = { .module = reader->module };
	const char *address = next_word(&rest), *size = next_word(&rest);
	size_t count = reader->profile->function_count;

	function.subsystem = next_string(&rest);
	function.name = next_string(&rest);
	return function.module && function.subsystem && function.name && function.name[0] &&
	       parse_place(&function, address, size, reader->base) &&
	       profile_add_function(reader->profile, &function) == count && read_more(reader, rest);
}

static bool parse_function_number(const struct profile *profile, const char *word, uint32_t *number)
{
	uint64_t value;

	if (!parse_decimal(word, &value) || value >= profile->function_count)
		return false;
	*number = (uint32_t)value;
	return true;
}

static bool read_chain(struct reader *reader, char *rest)
{
	const char *leaf = next_word(&rest), *ticks = next_word(&rest), *word;
	uint32_t callers[MAX_CHAIN_DEPTH - 1];
	struct spot spot = { 0 };
	size_t depth = 0;

	if (!ticks || !parse_function_number(reader->profile, leaf, &spot.function))
		return false;
	while ((word = next_word(&rest)))
		if (depth == COUNT_OF(callers) ||
		    !parse_function_number(reader->profile, word, &callers[depth++]))
			return false;
	spot.chain = profile_add_chain(reader->profile, callers, depth);
	return add_spot(reader, ticks, spot);
}

/* Version 1 has only sentences. Two of them, as they were worded then, change how ticks are read.
 */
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

static bool read_record(struct reader *reader, const char *name, char *rest)
{
	static const struct {
		const char *name;
		bool (*read)(struct reader *reader, char *rest);
	} kinds[] = {
		{ "fn", read_function },     { "chain", read_chain },
		{ "more", read_more },       { "in", read_in },
		{ "module", read_module },   { "warning", read_warning },
		{ "symbols", read_symbols }, { "total", read_total },
		{ "labels", read_labels },   { "nameless", read_nameless },
		{ "judged", read_judged },   { "alarm", read_alarm },
	};

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (equal(name, kinds[i].name))
			return kinds[i].read(reader, rest);
	return read_counter_record(&reader->counters, name, rest) && read_fact(reader, name, rest);
}

static void read_records(struct reader *reader, char *records, struct input *input)
{
	char *line;

	input->line_number = 0;
	while (!input->failed && (line = next_line(&records))) {
		const char *name = next_word(&line);

		input->line_number++;
		if (name && equal(name, PACK_ENTRY_RECORD))
			input_fail(input, "is a packed part of a log; name its folder");
		else if (name && !read_record(reader, name, line))
			input_fail(input, "the '%s' record is not valid; see kticks-snapshot(5)",
				   name);
	}
	finish_counters(&reader->counters, reader->version);
}

/* Records that are not known are skipped, which is safe only if they held no ticks. */
static void check_whole(const struct reader *reader, struct input *input)
{
	if (!input->failed)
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
	struct reader reader = { .profile = profile,
				 .counters.profile = profile,
				 .version = version };

	/* The source of a file that names none. */
	profile->facts.source = &histogram_source;
	if (!input->failed && records)
		check_snapshot_size(records, input);
	if (!input->failed && records)
		read_records(&reader, records, input);
	check_whole(&reader, input);
	profile_tidy(profile);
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

bool snapshot_load(struct profile *profile, const char *path, struct error *error)
{
	struct input input;

	if (!input_open(&input, path, error))
		return false;
	snapshot_parse(profile, &input);
	return input_close(&input);
}
