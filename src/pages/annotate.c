#include <stdlib.h>

#include "analysis/missing_time.h"
#include "analysis/notes.h"
#include "pages/heading.h"
#include "pages/pages.h"

enum { WITH_SOURCES = 1, WITH_INSTRUCTIONS = 2, WITH_BARS = 4 };

struct cells {
	struct value ticks, percent, function, module, offset, address, shared, place;
	struct value source, instruction, bar;
};

#define AT(member) offsetof(struct cells, member)

static const struct column columns[] = {
	{ "ticks", "TICKS", UNIT_COUNT, .offset = AT(ticks), .width = LEADING_WIDTH,
	  .hides_zero = true, .words = "Ticks" },
	{ "percent", "%", UNIT_PERCENT, .offset = AT(percent), .hides_zero = true,
	  .words = "Share of the function" },
	{ "function", NULL, UNIT_TEXT, .offset = AT(function) },
	{ "module", NULL, UNIT_TEXT, .offset = AT(module) },
	{ "offset", NULL, UNIT_DIFFERENCE, .offset = AT(offset) },
	{ "address", NULL, UNIT_ADDRESS, .offset = AT(address) },
	{ "shared", NULL, UNIT_COUNT, .offset = AT(shared) },
	{ NULL, "OFFSET", UNIT_TEXT, .offset = AT(place), .words = "Offset", .lateness = -1 },
	{ "source", "SOURCE", UNIT_PATH, .offset = AT(source), .conditions = WITH_SOURCES,
	  .words = "Source line" },
	{ "instruction", "INSTRUCTION", UNIT_TEXT, .offset = AT(instruction),
	  .conditions = WITH_INSTRUCTIONS, .words = "Instruction" },
	{ NULL, "BAR", UNIT_BAR, .offset = AT(bar), .conditions = WITH_BARS },
	{ 0 },
};

/* With -n, the fewest ticks that a line may have and still be shown. */
static uint64_t least_ticks_shown(const struct document *document,
				  const struct annotation *annotation)
{
	uint64_t low = 1, high = annotation->ticks;

	if (document->view.height == USUAL_HEIGHT || document->view.height == ALL_ROWS)
		return 0;
	while (low < high) {
		uint64_t middle = high - (high - low) / 2;
		size_t lines = 0;

		for (size_t i = 0; i < annotation->count; i++)
			lines += annotation->lines[i].ticks >= middle;
		if (lines >= document->view.height)
			low = middle;
		else
			high = middle - 1;
	}
	return low;
}

/* Hex, as a disassembly has it. */
static char *place_of(const struct function *function, const struct annotated_line *line)
{
	bool in_padding = function->size > 0 && line->offset >> 63;
	const char *lead = in_padding ? "-0x" : function->size ? "+0x" : "";

	return format_string("%s%" PRIx64 "%s", lead, in_padding ? 0 - line->offset : line->offset,
			     line->shared ? " shared" : "");
}

static void add_row(struct table *table, const struct profile *profile,
		    const struct annotation *annotation, const struct annotated_line *line)
{
	const struct function *function = annotation->function;
	uint64_t address = function->address + line->offset;
	char *place = place_of(function, line);
	struct cells cells = {
		.ticks = number_value(line->ticks),
		.percent = share_value(line->ticks, annotation->ticks),
		.function = text_value(function->name),
		.module = text_value(function->module),
		.address = address_if(address != 0, address, profile->facts.address_digits),
		.shared = number_value(line->shared),
		.place = text_value(place),
		.source = text_value(line->source),
		.instruction = text_value(line->instruction),
		.bar = share_value(line->ticks, annotation->ticks),
	};

	if (function->size > 0)
		cells.offset = signed_value((int64_t)line->offset);
	table_add_row(table, &cells);
	free(place);
}

static void add_rows(struct table *table, const struct document *document,
		     const struct profile *profile, const struct annotation *annotation)
{
	uint64_t least = least_ticks_shown(document, annotation);

	for (size_t i = 0; i < annotation->count; i++)
		if (annotation->lines[i].ticks >= least)
			add_row(table, profile, annotation, &annotation->lines[i]);
	if (annotation->without_offset > 0)
		table_add_row(table, &(struct cells){
					     .ticks = number_value(annotation->without_offset),
					     .percent = share_value(annotation->without_offset,
								    annotation->ticks),
					     .function = text_value(annotation->function->name),
					     .module = text_value(annotation->function->module),
					     .place = text_value("[unknown]"),
				     });
}

static void add_title(struct document *document, struct table *table, const struct profile *profile,
		      const struct annotation *annotation)
{
	const struct function *function = annotation->function;
	struct screen *screen = &document->screen;
	struct text title = { 0 };

	add_function_label(&title, function);
	if (function->size > 0)
		text_printf(&title, " at %" PRIx64 ", %" PRIu64 " bytes", function->address,
			    function->size);
	text_printf(&title, ": %" PRIu64 " %s, %s%% of %s", annotation->ticks,
		    unit_of(profile->facts.kernel.mode),
		    percent_digits(annotation->ticks, view_base(&document->view, profile), 1).text,
		    document->view.leaves_out_idle ? "the busy ones" : "all");
	table->title = tally_intern(&table->titles, title.bytes);
	screen_blank_line(screen);
	screen_paragraph(screen, title.bytes, 0, 2, BOLD);
	text_deinit(&title);
}

/* For people, each function has a table of its own, with only the columns that it can fill. */
void show_annotation(struct document *document, const struct profile *profile,
		     const struct annotation *annotation)
{
	unsigned has = 0;
	struct table *table;

	for (size_t i = 0; i < annotation->count; i++)
		has |= (annotation->lines[i].source ? WITH_SOURCES : 0U) |
		       (annotation->lines[i].instruction ? WITH_INSTRUCTIONS : 0U);
	table = document_start_table(document, "rows", columns,
				     has & WITH_INSTRUCTIONS ? has : has | WITH_BARS);
	name_column(table, AT(ticks), unit_of(profile->facts.kernel.mode));
	if (annotation->function->size == 0) {
		table_set_heading(table, AT(place), "ADDRESS");
		table_set_words(table, AT(place), "Address");
	}
	add_rows(table, document, profile, annotation);
	add_title(document, table, profile, annotation);
	document_end_table(document);
}

void page_annotations(struct document *document, const struct profile *profile,
		      const struct annotation *annotations, size_t count)
{
	struct table *table = document->format->medium != FOR_DATA
				      ? NULL
				      : document_start_table(document, "rows", columns,
							     WITH_SOURCES | WITH_INSTRUCTIONS);

	document->title = "Inside a kernel function";
	document->shows_addresses = true;
	describe_profile(document, profile);
	warnings_put_in_words(&document->notes, &profile->warnings, "");
	note_missing_time(&document->notes, profile);
	add_view_notes(&document->notes, profile, &document->view);
	for (size_t i = 0; i < count; i++) {
		if (table)
			add_rows(table, document, profile, &annotations[i]);
		else
			show_annotation(document, profile, &annotations[i]);
	}
}
