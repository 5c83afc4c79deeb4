#include "document/document.h"

#include <stdlib.h>

#include "base/memory.h"

void write_screen(struct text *out, const struct document *document)
{
	struct screen screen = { .text = *out, .style = document->screen.style };

	if (document->continues)
		screen_blank_line(&screen);
	for (size_t i = 0; i < document->heading.count; i++)
		screen_paragraph(&screen, tally_string(&document->heading, i), 0, 2, PLAIN);
	text_add(&screen.text, text_string(&document->screen.text));
	if (document->notes.count > 0 && !document->findings)
		screen_blank_line(&screen);
	for (size_t i = 0; i < document->notes.count; i++)
		screen_paragraph(&screen, tally_string(&document->notes, i), 0, 2, PLAIN);
	*out = screen.text;
}

void document_drop_table(struct document *document)
{
	table_deinit(document->tables[--document->table_count]);
	free(document->tables[document->table_count]);
}

void document_deinit(struct document *document)
{
	text_deinit(&document->screen.text);
	tally_deinit(&document->heading);
	tally_deinit(&document->notes);
	table_deinit(&document->facts);
	while (document->table_count > 0)
		document_drop_table(document);
	free(document->tables);
	document->tables = NULL;
}

struct table *document_start_table(struct document *document, const char *name,
				   const struct column *columns, unsigned conditions)
{
	struct table *table = allocate(1, sizeof *table);

	document->tables = grow(document->tables, document->table_count, sizeof(struct table *));
	document->tables[document->table_count++] = table;
	table->name = name;
	table->medium = document->format->medium;
	table_add_columns(table, columns, conditions);
	for (size_t i = 0; i < table->column_count; i++)
		document->shows_addresses |= table->columns[i].unit == UNIT_ADDRESS;
	return table;
}

void document_add_label_column(const struct document *document, struct table *table, size_t offset)
{
	const struct dimension *by = &dimensions[document->view.by];
	const struct column label[] = { { by->name, NULL, UNIT_TEXT, .offset = (uint16_t)offset },
					{ 0 } };

	if (by->of_labels)
		table_add_columns(table, label, 0);
}

void document_end_table(struct document *document)
{
	if (document_is_for_screen(document)) {
		screen_table(&document->screen, document->tables[document->table_count - 1]);
		document_drop_table(document);
	}
}

size_t document_height(const struct document *document)
{
	struct text out = { 0 };
	size_t lines;

	write_screen(&out, document);
	lines = count_lines(&out);
	text_deinit(&out);
	return lines;
}

size_t document_limit(const struct document *document, size_t count, size_t screen_default)
{
	size_t height = document->view.height;

	if (height == USUAL_HEIGHT)
		height = document_is_for_screen(document) ? screen_default : ALL_ROWS;
	return height < count ? height : count;
}
