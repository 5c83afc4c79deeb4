/* profile.proto, in a gzip frame of stored blocks. */
#include <stdlib.h>

#include "base/crc32.h"
#include "base/escape.h"
#include "formats/formats.h"
#include "formats/stacks.h"

/* Field numbers. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_TIME = 9,
	PROFILE_DURATION,
	PROFILE_PERIOD_TYPE,
	PROFILE_PERIOD,
	PROFILE_COMMENT,
	PROFILE_DEFAULT_TYPE,
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };
enum { MAPPING_ID = 1, MAPPING_START, MAPPING_LIMIT, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1 };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4 };

#define LARGEST_STORED_BLOCK 65535

struct encoder {
	const struct profile *profile;
	struct text out;
	struct tally strings, mappings, locations; /* an id is a number here plus one */
};

static void add_varint(struct text *out, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		text_add_char(out, (char)(value | 0x80));
	text_add_char(out, (char)value);
}

static void add_number(struct text *out, unsigned field, uint64_t value)
{
	add_varint(out, field << 3);
	add_varint(out, value);
}

static void add_bytes(struct text *out, unsigned field, const void *bytes, size_t length)
{
	add_varint(out, field << 3 | 2);
	add_varint(out, length);
	text_add_bytes(out, bytes, length);
}

/* Empties the message. */
static void add_message(struct text *out, unsigned field, struct text *message)
{
	add_bytes(out, field, message->bytes, message->length);
	text_deinit(message);
}

static void add_string(struct encoder *encoder, struct text *out, unsigned field,
		       const char *string)
{
	struct text safe = { 0 };

	text_escape_name(&safe, string);
	add_number(out, field, tally_add_string(&encoder->strings, text_string(&safe), 0));
	text_deinit(&safe);
}

static void add_type(struct encoder *encoder, unsigned field, const char *name, const char *unit)
{
	struct text type = { 0 };

	add_string(encoder, &type, TYPE_NAME, name);
	add_string(encoder, &type, TYPE_UNIT, unit);
	add_message(&encoder->out, field, &type);
}

static size_t mapping_id(struct encoder *encoder, const char *module)
{
	const struct profile *profile = encoder->profile;
	size_t known = encoder->mappings.count,
	       id = tally_add_string(&encoder->mappings, module, 0) + 1;
	uint64_t start = id == 1 ? profile->facts.stext : 0;
	uint64_t end = id == 1 ? profile->facts.etext : 0;
	struct text mapping = { 0 };

	if (id <= known)
		return id;
	for (size_t i = 0; i < profile->module_count; i++) {
		const struct module_range *range = &profile->modules[i];

		if (range->name == module) {
			start = start ? min_u64(start, range->start) : range->start;
			end = max_u64(end, range->end);
		}
	}
	add_number(&mapping, MAPPING_ID, id);
	add_number(&mapping, MAPPING_START, start);
	add_number(&mapping, MAPPING_LIMIT, end);
	add_string(encoder, &mapping, MAPPING_FILE, module);
	add_number(&mapping, MAPPING_HAS_FUNCTIONS, 1);
	add_message(&encoder->out, PROFILE_MAPPING, &mapping);
	return id;
}

static size_t location_id(struct encoder *encoder, uint32_t number, uint64_t offset)
{
	const struct function *function = &encoder->profile->functions[number];
	uint64_t key[] = { number, offset };
	size_t known = encoder->locations.count,
	       id = tally_add(&encoder->locations, key, sizeof key, 0) + 1;
	struct text location = { 0 }, line = { 0 };

	if (id <= known)
		return id;
	add_number(&location, LOCATION_ID, id);
	add_number(&location, LOCATION_MAPPING, mapping_id(encoder, module_label(function)));
	add_number(&location, LOCATION_ADDRESS, function->address + offset);
	add_number(&line, LINE_FUNCTION, number + 1);
	add_message(&location, LOCATION_LINE, &line);
	add_message(&encoder->out, PROFILE_LOCATION, &location);
	return id;
}

/* What a count stands for in nanoseconds, or 0 if that is not known or it is not time. */
static uint64_t period_ns(const struct facts *facts)
{
	return facts->kernel.mode == MODE_SLEEP   ? UINT64_C(1) << 20
	       : facts->kernel.mode <= MODE_TIMER ? facts->period_ns
						  : 0;
}

static void add_labels(struct encoder *encoder, struct text *sample, const struct spot *spot)
{
	for (size_t id = 0; id < DIMENSION_COUNT; id++) {
		const struct dimension *dimension = &dimensions[id];
		const char *value =
			dimension->of_labels
				? dimension->of_labels(profile_labels(encoder->profile, spot))
				: NULL;
		struct text label = { 0 };

		if (!value)
			continue;
		add_string(encoder, &label, LABEL_KEY, dimension->name);
		add_string(encoder, &label, LABEL_TEXT, value);
		add_message(sample, SAMPLE_LABEL, &label);
	}
}

static void add_sample(struct encoder *encoder, const struct spot *spot)
{
	const uint32_t *callers;
	size_t depth = profile_callers(encoder->profile, spot, &callers);
	uint64_t period = period_ns(&encoder->profile->facts);
	struct text sample = { 0 };

	add_number(&sample, SAMPLE_LOCATION, location_id(encoder, spot->function, spot->offset));
	for (size_t i = 0; i < depth; i++)
		add_number(&sample, SAMPLE_LOCATION, location_id(encoder, callers[i], 0));
	add_number(&sample, SAMPLE_VALUE, spot->count);
	if (period)
		add_number(&sample, SAMPLE_VALUE, spot->count * period);
	add_labels(encoder, &sample, spot);
	add_message(&encoder->out, PROFILE_SAMPLE, &sample);
}

static void add_functions(struct encoder *encoder)
{
	for (size_t i = 0; i < encoder->profile->function_count; i++) {
		const struct function *function = &encoder->profile->functions[i];
		struct text message = { 0 };

		add_number(&message, FUNCTION_ID, i + 1);
		add_string(encoder, &message, FUNCTION_NAME, function->name);
		add_string(encoder, &message, FUNCTION_FILE, function->module);
		add_message(&encoder->out, PROFILE_FUNCTION, &message);
	}
}

static void add_header(struct encoder *encoder, const struct document *document)
{
	static const char *const count_names[MODE_COUNT] = { "samples",         "samples",
							     "scheduler_calls", "sleep_units",
							     "vm_exits",        "drops" };
	const struct facts *facts = &encoder->profile->facts;
	const char *counts = count_names[facts->kernel.mode],
		   *time = facts->kernel.mode == MODE_SLEEP ? "delay" : "cpu";
	uint64_t period = period_ns(facts), end = encoder->profile->end.wall_ms;
	struct text *out = &encoder->out;

	add_type(encoder, PROFILE_SAMPLE_TYPE, counts, "count");
	if (period)
		add_type(encoder, PROFILE_SAMPLE_TYPE, time, "nanoseconds");
	add_type(encoder, PROFILE_PERIOD_TYPE, period ? time : counts,
		 period ? "nanoseconds" : "count");
	add_number(out, PROFILE_PERIOD, period ? period : 1);
	add_string(encoder, out, PROFILE_DEFAULT_TYPE, counts);
	add_number(out, PROFILE_TIME, less(end, facts->duration_ms) * 1000000);
	add_number(out, PROFILE_DURATION, facts->duration_ms * 1000000);
	add_string(encoder, out, PROFILE_COMMENT, document->summary);
}

static void add_little_endian(struct text *out, size_t value, size_t bytes)
{
	for (; bytes > 0; bytes--, value >>= 8)
		text_add_char(out, (char)(value & 0xff));
}

static void add_gzip(struct text *out, const struct text *content)
{
	size_t done = 0;

	text_add_bytes(out, "\x1f\x8b\x08\0\0\0\0\0\0\x03", 10);
	do {
		size_t length = (size_t)min_u64(content->length - done, LARGEST_STORED_BLOCK);

		add_little_endian(out, done + length == content->length, 1);
		add_little_endian(out, length, 2);
		add_little_endian(out, ~length, 2);
		text_add_bytes(out, content->bytes + done, length);
		done += length;
	} while (done < content->length);
	add_little_endian(out, crc32_add(0, content->bytes, content->length), 4);
	add_little_endian(out, content->length, 4);
}

void write_pprof(struct text *out, const struct document *document)
{
	const struct profile *profile = document->profile;
	struct encoder encoder = { .profile = profile };
	bool *chosen = choose_spots(profile, &document->view);

	tally_intern(&encoder.strings, "");
	add_header(&encoder, document);
	/* pprof takes the first mapping for the main program. */
	mapping_id(&encoder, KERNEL_MODULE);
	for (size_t i = 0; i < profile->module_count; i++)
		mapping_id(&encoder, profile->modules[i].name);
	for (size_t i = 0; i < profile->spot_count; i++)
		if (chosen[i])
			add_sample(&encoder, &profile->spots[i]);
	add_functions(&encoder);
	for (size_t i = 0; i < encoder.strings.count; i++)
		add_bytes(&encoder.out, PROFILE_STRING, encoder.strings.entries[i].key,
			  encoder.strings.entries[i].length);
	add_gzip(out, &encoder.out);
	free(chosen);
	text_deinit(&encoder.out);
	tally_deinit(&encoder.strings);
	tally_deinit(&encoder.mappings);
	tally_deinit(&encoder.locations);
}
