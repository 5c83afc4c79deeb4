/*
 * The samples as JSON, for src/web/samples.js. It follows analysis/catalogue.h:
 *
 *   functions  [title, module, subsystem, entry, is idle, is shown], with names from `strings`
 *   stacks     [function, the stack of its callers plus one]
 *   kinds      [function, the same, is taken, and a label for each name in `labelled`]
 *   portions   kind, ticks, kind, ticks...; for the whole, and in each of `periods`
 */
#include <string.h>

#include "base/clock.h"
#include "base/escape.h"
#include "formats/html.h"

/* Puts a comma before it, unless it is the first in its list. */
PRINTF_LIKE(2) static void add_item(struct text *out, const char *format, ...)
{
	va_list arguments;

	if (out->length > 0 && !strchr("[{:", out->bytes[out->length - 1]))
		text_add_char(out, ',');
	va_start(arguments, format);
	text_vprintf(out, format, arguments);
	va_end(arguments);
}

/* An item that is a string. */
static void add_name(struct text *out, const char *name)
{
	struct text safe = { 0 }, quoted = { 0 };

	text_escape_name(&safe, name);
	add_json_string(&quoted, text_string(&safe));
	add_item(out, "%s", quoted.bytes);
	text_deinit(&safe);
	text_deinit(&quoted);
}

/*
 * Coarsening leaves most of a catalogue unused, so kinds and stacks are numbered afresh, in the
 * order in which they are first needed. The keys of `used` are their numbers in the catalogue.
 */
static size_t renumber(struct tally *used, uint32_t number)
{
	return tally_add(used, &number, sizeof number, 0);
}

static uint32_t old_number(const struct tally *used, size_t number)
{
	return *(const uint32_t *)used->entries[number].key;
}

/* Leaves its list open. */
static void add_stack(struct text *out, struct tally *stacks, const struct listed_stack *stack)
{
	add_item(out, "[%" PRIu32 ",%zu", stack->function,
		 stack->callers ? renumber(stacks, stack->callers - 1) + 1 : 0);
}

static void add_kinds(struct text *out, const struct catalogue *catalogue,
		      const struct tally *kinds)
{
	struct tally stacks = { 0 };

	add_item(out, "\n\"kinds\":[");
	for (size_t i = 0; i < kinds->count; i++) {
		const struct listed_kind *kind = catalogue_kind(catalogue, old_number(kinds, i));

		add_stack(out, &stacks, &kind->stack);
		add_item(out, "%" PRIu32, kind->is_taken);
		for (size_t id = 0; id < DIMENSION_COUNT; id++)
			if (dimensions[id].of_labels)
				add_item(out, "%" PRIu32, kind->labels[id]);
		text_add_char(out, ']');
	}
	text_add(out, "],\n\"stacks\":[");
	/* Each may add that of its callers to the end. */
	for (size_t i = 0; i < stacks.count; i++) {
		add_stack(out, &stacks, catalogue->stacks.entries[old_number(&stacks, i)].key);
		text_add_char(out, ']');
	}
	text_add_char(out, ']');
	tally_deinit(&stacks);
}

static void add_portions(struct text *out, struct tally *kinds, const struct portions *portions)
{
	add_item(out, "\"portions\":[");
	for (size_t i = 0; i < portions->count; i++)
		if (portions->list[i].ticks > 0)
			add_item(out, "%zu,%" PRIu64, renumber(kinds, portions->list[i].kind),
				 portions->list[i].ticks);
	text_add_char(out, ']');
}

static void add_values(struct text *out, const struct health *health)
{
	const uint64_t *values = health->values;
	struct text words = { 0 };

	if (values[MEASURE_CPU_BUSY] != NOT_MEASURED)
		text_printf(&words, "CPU %s%%; ", fixed_point(values[MEASURE_CPU_BUSY], 1).text);
	if (values[MEASURE_PACKETS_IN] != NOT_MEASURED)
		text_printf(&words, "packets/s %s in, %s out, %s dropped; ",
			    short_number(scale(values[MEASURE_PACKETS_IN], 1, RATE_SCALE)).text,
			    short_number(scale(values[MEASURE_PACKETS_OUT], 1, RATE_SCALE)).text,
			    short_number(scale(values[MEASURE_DROPS], 1, RATE_SCALE)).text);
	text_add(&words, health->alarms[0].id ? health->alarms[0].title : "no alarm");
	add_name(out, words.bytes);
	text_deinit(&words);
}

static void add_periods(struct text *out, struct tally *kinds, const struct periods *periods)
{
	add_item(out, "\"unitMs\":%s,\"periods\":[", fixed_point(periods->length_ms, 6).text);
	for (size_t i = 0; i < periods->count; i++) {
		const struct period *period = &periods->list[i];

		add_item(out,
			 "\n{\"left\":%" PRIu64 ",\"right\":%" PRIu64 ",\"start\":%" PRIu64
			 ",\"end\":%" PRIu64 ",\"zones\":[%ld,%ld],\"values\":",
			 left_of(periods, period), right_of(periods, period), period->start_ms,
			 period->end_ms, zone_offset_seconds(period->start_ms),
			 zone_offset_seconds(period->end_ms));
		add_values(out, &period->health);
		add_portions(out, kinds, &period->portions);
		text_add_char(out, '}');
	}
	text_add_char(out, ']');
}

static void add_functions(struct text *out, const struct catalogue *catalogue)
{
	struct tally subsystems = { 0 };

	text_add(out, ",\n\"strings\":[");
	for (size_t i = 0; i < catalogue->strings.count; i++)
		add_name(out, tally_string(&catalogue->strings, i));
	text_add(out, "],\n\"functions\":[");
	for (size_t i = 0; i < catalogue->functions.count; i++) {
		const struct listed_function *function = catalogue->functions.entries[i].key;

		add_item(out,
			 "[%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32
			 "]",
			 function->title, function->module, function->subsystem, function->entry,
			 function->is_idle, function->is_shown);
		tally_intern(&subsystems, tally_string(&catalogue->strings, function->subsystem));
	}
	text_add(out, "],\n\"colours\":[");
	for (size_t i = 0; i < subsystems.count; i++) {
		add_item(out, "[");
		add_name(out, tally_string(&subsystems, i));
		text_printf(out, ",\"%s\"]", colour_of(tally_string(&subsystems, i)).text);
	}
	text_add_char(out, ']');
	tally_deinit(&subsystems);
}

static void add_labelled(struct text *out)
{
	add_item(out, "\"labelled\":[");
	for (size_t id = 0; id < DIMENSION_COUNT; id++)
		if (dimensions[id].of_labels)
			add_name(out, dimensions[id].name);
	text_add_char(out, ']');
}

void add_sample_data(struct text *out, const struct document *document,
		     const struct exhibit *exhibit)
{
	const struct profile *profile = document->profile;
	const struct view *view = &document->view;
	struct tally kinds = { 0 };

	text_add(out, "<script type=application/json id=samples>{");
	add_item(out, "\"unit\":\"%s\"", unit_of(profile->facts.kernel.mode));
	add_item(out, "\"by\":\"%s\"", dimensions[view->by].name);
	add_item(out, "\"hidesIdle\":%s", view->leaves_out_idle ? "true" : "false");
	add_item(out, "\"hasCallers\":%d", profile->chains.count && shows_calls(profile));
	add_item(out, "\"height\":%zu", view->height == ALL_ROWS ? 0 : view->height);
	add_portions(out, &kinds, &exhibit->whole);
	add_periods(out, &kinds, &exhibit->periods);
	add_labelled(out);
	add_functions(out, exhibit->catalogue);
	add_kinds(out, exhibit->catalogue, &kinds);
	text_add(out, "}</script>\n");
	tally_deinit(&kinds);
}
