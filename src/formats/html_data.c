/*
 * The samples as JSON, for src/web/samples.js. It follows analysis/catalogue.h:
 *
 *   functions  [title, module, subsystem, entry, is idle, is shown], with names from `strings`
 *   stacks     [function, the stack of its callers plus one]
 *   kinds      [function, the same, is taken, and a label for each name in `labelled`]
 *   portions   kind, ticks, kind, ticks...; for the whole, and in each of `periods`
 */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/memory.h"
#include "formats/html.h"

/* Coarsening leaves most of a catalogue unused, so entries are written, and numbered, when first
 * needed. */
struct list {
	struct text text;
	uint32_t *numbers; /* on the page plus one, by their numbers in the catalogue */
	uint32_t count;
};

struct writer {
	const struct catalogue *catalogue;
	struct list stacks, kinds;
};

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

static const struct listed_stack *stack_at(const struct writer *writer, uint32_t link)
{
	return writer->catalogue->stacks.entries[link - 1].key;
}

/* Both are a stack's number plus one, or 0. Callers are written before what they call. */
static uint32_t write_stack(struct writer *writer, uint32_t link)
{
	struct list *stacks = &writer->stacks;

	while (link && !stacks->numbers[link - 1]) {
		uint32_t outermost = link, callers;

		while ((callers = stack_at(writer, outermost)->callers) &&
		       !stacks->numbers[callers - 1])
			outermost = callers;
		add_item(&stacks->text, "[%" PRIu32 ",%" PRIu32 "]",
			 stack_at(writer, outermost)->function,
			 callers ? stacks->numbers[callers - 1] : 0);
		stacks->numbers[outermost - 1] = ++stacks->count;
	}
	return link ? stacks->numbers[link - 1] : 0;
}

static uint32_t write_kind(struct writer *writer, uint32_t number)
{
	const struct listed_kind *kind = catalogue_kind(writer->catalogue, number);
	struct list *kinds = &writer->kinds;

	if (kinds->numbers[number])
		return kinds->numbers[number] - 1;
	add_item(&kinds->text, "[%" PRIu32 ",%" PRIu32 ",%" PRIu32, kind->stack.function,
		 write_stack(writer, kind->stack.callers), kind->is_taken);
	for (size_t id = 0; id < DIMENSION_COUNT; id++)
		if (dimensions[id].of_labels)
			add_item(&kinds->text, "%" PRIu32, kind->labels[id]);
	text_add_char(&kinds->text, ']');
	kinds->numbers[number] = ++kinds->count;
	return kinds->count - 1;
}

static void add_portions(struct text *out, struct writer *writer, const struct portions *portions)
{
	add_item(out, "\"portions\":[");
	for (size_t i = 0; i < portions->count; i++)
		if (portions->list[i].ticks > 0)
			add_item(out, "%" PRIu32 ",%" PRIu64,
				 write_kind(writer, portions->list[i].kind),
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

static void add_periods(struct text *out, struct writer *writer, const struct periods *periods)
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
		add_portions(out, writer, &period->portions);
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
	struct writer writer = { .catalogue = exhibit->catalogue };

	writer.stacks.numbers = allocate(writer.catalogue->stacks.count, sizeof(uint32_t));
	writer.kinds.numbers = allocate(writer.catalogue->kinds.count, sizeof(uint32_t));
	text_add(out, "<script type=application/json id=samples>{");
	add_item(out, "\"unit\":\"%s\"", unit_of(profile->facts.kernel.mode));
	add_item(out, "\"by\":\"%s\"", dimensions[view->by].name);
	add_item(out, "\"hidesIdle\":%s", view->leaves_out_idle ? "true" : "false");
	add_item(out, "\"hasCallers\":%d", profile->chains.count && shows_calls(profile));
	add_item(out, "\"height\":%zu", view->height == ALL_ROWS ? 0 : view->height);
	add_portions(out, &writer, &exhibit->whole);
	add_periods(out, &writer, &exhibit->periods);
	add_labelled(out);
	add_functions(out, writer.catalogue);
	text_printf(out, ",\n\"stacks\":[%s],\n\"kinds\":[%s]}</script>\n",
		    text_string(&writer.stacks.text), text_string(&writer.kinds.text));
	text_deinit(&writer.stacks.text);
	text_deinit(&writer.kinds.text);
	free(writer.stacks.numbers);
	free(writer.kinds.numbers);
}
