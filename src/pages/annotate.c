#include <stdlib.h>

#include "base/files.h"
#include "pages/pages.h"

#define ANNOTATE_COLUMNS \
	"#ticks #percent function module #offset address #shared source instruction"

/* With -n, the fewest ticks that a line may have and still be shown. */
static uint64_t least_ticks_shown(const struct document *document,
				  const struct annotation *annotation)
{
	uint64_t low = 1, high = annotation->function->ticks;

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

static void add_data(struct table *table, const struct document *document,
		     const struct profile *profile, const struct annotation *annotation)
{
	const struct function *function = annotation->function;
	uint64_t least = least_ticks_shown(document, annotation);

	for (size_t i = 0; i < annotation->count; i++) {
		const struct annotated_line *line = &annotation->lines[i];

		if (line->ticks < least)
			continue;
		cell_number(table, line->ticks);
		cell_percent(table, line->ticks, function->ticks, 2);
		cell_text(table, function->name);
		cell_text(table, function->module);
		if (function->size > 0)
			cell_signed(table, (int64_t)line->offset, 0, false);
		else
			cell_text(table, NULL);
		cell_address_if(table, profile, function->address + line->offset,
				function->address + line->offset);
		cell_number(table, line->shared);
		cell_text(table, line->source);
		cell_text(table, line->instruction);
	}
}

static void add_title(struct screen *screen, const struct profile *profile,
		      const struct function *function)
{
	struct text title = { 0 };

	add_function_label(&title, function);
	if (function->size > 0)
		text_printf(&title, " at %" PRIx64 ", %" PRIu64 " bytes", function->address,
			    function->size);
	text_printf(&title, ": %" PRIu64 " %s, %s%% of all", function->ticks,
		    unit_of(profile->facts.kernel.mode),
		    percent_digits(function->ticks, profile->total, 1).text);
	screen_blank_line(screen);
	screen_paragraph(screen, title.bytes, 0, 2, BOLD);
	text_deinit(&title);
}

static void add_screen_row(struct table *table, const struct function *function,
			   const struct annotated_line *line)
{
	bool in_padding = function->size > 0 && line->offset >> 63;
	const char *lead = in_padding ? "-0x" : function->size ? "+0x" : "";

	cell_text(table, line->ticks ? fixed_point(line->ticks, 0).text : " ");
	cell_text(table, line->ticks ? percent_digits(line->ticks, function->ticks, 1).text : " ");
	cell_printf(table, "%s%" PRIx64 "%s", lead, in_padding ? 0 - line->offset : line->offset,
		    line->shared ? " shared" : "");
	if (tally_find_string(&table->columns, "SOURCE") != NOT_FOUND)
		cell_text(table, line->source ? base_name(line->source) : NULL);
	if (tally_find_string(&table->columns, "INSTRUCTION") != NOT_FOUND)
		cell_text(table, line->instruction);
	else
		cell_number(table, scale(line->ticks, 1000, function->ticks));
}

static void add_screen(struct document *document, const struct profile *profile,
		       const struct annotation *annotation)
{
	const struct function *function = annotation->function;
	uint64_t least = least_ticks_shown(document, annotation);
	bool sources = false, instructions = false;
	struct table table = { 0 };

	for (size_t i = 0; i < annotation->count; i++) {
		sources |= annotation->lines[i].source != NULL;
		instructions |= annotation->lines[i].instruction != NULL;
	}
	table_add_columns(&table, function->size ? "#TICKS #% OFFSET" : "#TICKS #% ADDRESS");
	table_add_columns(&table, sources ? "SOURCE" : "");
	table_add_columns(&table, instructions ? "INSTRUCTION" : BAR_COLUMN);
	for (size_t i = 0; i < annotation->count; i++)
		if (annotation->lines[i].ticks >= least)
			add_screen_row(&table, function, &annotation->lines[i]);
	add_title(&document->screen, profile, function);
	screen_table(&document->screen, &table);
}

void page_annotations(struct document *document, const struct profile *profile,
		      const struct annotation *annotations, size_t count)
{
	struct table *table = document_add_table(document, "rows", ANNOTATE_COLUMNS);

	document->title = "Inside a kernel function";
	describe_profile(document, profile, NULL);
	warnings_put_in_words(&document->notes, &profile->warnings, "");
	for (size_t i = 0; i < count; i++) {
		if (document_is_for_screen(document))
			add_screen(document, profile, &annotations[i]);
		else
			add_data(table, document, profile, &annotations[i]);
	}
}
