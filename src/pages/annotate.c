#include <stdlib.h>

#include "analysis/missing_time.h"
#include "analysis/notes.h"
#include "pages/heading.h"
#include "pages/pages.h"

struct sheet {
	struct table *table;
	const struct profile *profile;
	bool has_sources, has_instructions;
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

/* Lines without ticks are easier to pass over without their zeros. */
static struct value hide_zero(const struct table *table, struct value value)
{
	value.text = value.amount == 0 && table->medium != FOR_DATA ? " " : NULL;
	return value;
}

/* With no `line`, the row is of the ticks that have no offset. */
static void add_row(const struct sheet *sheet, const struct annotation *annotation,
		    const struct annotated_line *line)
{
	struct table *table = sheet->table;
	const struct facts *facts = &sheet->profile->facts;
	const struct function *function = annotation->function;
	struct annotated_line at =
		line ? *line : (struct annotated_line){ .ticks = annotation->without_offset };
	struct value address = address_value(function->address + at.offset, facts->address_digits);
	char *place = line ? place_of(function, line) : format_string("[unknown]");

	put_cell(table, NULL, NULL, function->size ? "Offset" : "Address", text_value(place));
	put_cell(table, "ticks", "TICKS", capitalised(unit_of(facts->kernel.mode)).text,
		 hide_zero(table, number_value(at.ticks)));
	put_cell(table, "percent", "%", "Share of the function",
		 hide_zero(table, share_value(at.ticks, annotation->ticks)));
	put_data(table, "function", text_value(function->name));
	put_data(table, "module", text_value(function->module));
	put_data(
		table, "offset",
		only_if(line && function->size, signed_value(UNIT_DIFFERENCE, (int64_t)at.offset)));
	put_data(table, "address", only_if(line, unless_zero(address)));
	put_data(table, "shared", only_if(line, number_value(at.shared)));
	put_cell(table, NULL, function->size ? "OFFSET" : "ADDRESS", NULL, text_value(place));
	if (sheet->has_sources)
		put_cell(table, "source", "SOURCE", "Source line", path_value(at.source));
	if (sheet->has_instructions)
		put_cell(table, "instruction", "INSTRUCTION", "Instruction",
			 text_value(at.instruction));
	else
		put_cell(table, NULL, "BAR", NULL,
			 only_if(line, ratio_value(UNIT_BAR, at.ticks, annotation->ticks)));
	end_row(table);
	free(place);
}

static void start_table(struct sheet *sheet, struct document *document,
			const struct function *function)
{
	sheet->table = document_start_table(document, "rows", NULL);
	add_row(sheet, &(struct annotation){ .function = function }, NULL);
	keep_only_headings(sheet->table);
}

static void add_rows(const struct sheet *sheet, const struct document *document,
		     const struct annotation *annotation)
{
	uint64_t least = least_ticks_shown(document, annotation);

	for (size_t i = 0; i < annotation->count; i++)
		if (annotation->lines[i].ticks >= least)
			add_row(sheet, annotation, &annotation->lines[i]);
	if (annotation->without_offset > 0)
		add_row(sheet, annotation, NULL);
}

static void add_title(struct document *document, struct table *table,
		      const struct annotation *annotation)
{
	const struct profile *profile = document->profile;
	const struct function *function = annotation->function;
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
	screen_blank_line(&document->screen);
	screen_paragraph(&document->screen, 0, 2, BOLD, "%s", title.bytes);
	text_deinit(&title);
}

/* For people, each function has a table of its own, with only the columns that it can fill. */
void show_annotation(struct document *document, const struct annotation *annotation)
{
	struct sheet sheet = { .profile = document->profile };

	for (size_t i = 0; i < annotation->count; i++) {
		sheet.has_sources |= annotation->lines[i].source != NULL;
		sheet.has_instructions |= annotation->lines[i].instruction != NULL;
	}
	start_table(&sheet, document, annotation->function);
	add_rows(&sheet, document, annotation);
	add_title(document, sheet.table, annotation);
	document_draw_table(document, sheet.table);
}

void page_annotations(struct document *document, const struct profile *profile,
		      const struct annotation *annotations, size_t count)
{
	struct sheet data = { .profile = profile, .has_sources = true, .has_instructions = true };

	document->title = "Inside a kernel function";
	document->shows_addresses = true;
	describe_profile(document, profile);
	warnings_put_in_words(&document->notes, &profile->warnings, "");
	note_missing_time(&document->notes, profile);
	add_view_notes(&document->notes, profile, &document->view);
	if (document->format->medium == FOR_DATA)
		start_table(&data, document, &(struct function){ 0 });
	for (size_t i = 0; i < count; i++) {
		if (data.table)
			add_rows(&data, document, &annotations[i]);
		else
			show_annotation(document, &annotations[i]);
	}
}
