#include "document/document.h"

#include <stdlib.h>

#include "base/memory.h"

void write_screen(struct text *out, const struct document *document)
{
	struct screen screen = { .text = *out, .style = document->screen.style };

	if (document->continues)
		screen_blank_line(&screen);
	screen_paragraphs(&screen, &document->heading);
	text_add(&screen.text, text_string(&document->screen.text));
	if (document->notes.count > 0 && !document->findings)
		screen_blank_line(&screen);
	screen_paragraphs(&screen, &document->notes);
	*out = screen.text;
}

void document_deinit(struct document *document)
{
	text_deinit(&document->screen.text);
	tally_deinit(&document->heading);
	tally_deinit(&document->notes);
	table_deinit(&document->facts);
	while (document->table_count > 0) {
		table_deinit(document->tables[--document->table_count]);
		free(document->tables[document->table_count]);
	}
	free(document->tables);
	document->tables = NULL;
}

struct table *document_start_table(struct document *document, const char *name, const char *title)
{
	struct table *table = allocate(1, sizeof *table);

	document->tables = grow(document->tables, document->table_count, sizeof(struct table *));
	document->tables[document->table_count++] = table;
	*table = (struct table){ name, document->format->medium, .title = title };
	return table;
}

void document_draw_table(struct document *document, const struct table *table)
{
	if (document_is_for_screen(document))
		screen_table(&document->screen, table, table->row_count);
}

size_t document_limit(const struct document *document, size_t count, size_t screen_default)
{
	size_t height = document->view.height;

	if (height == USUAL_HEIGHT)
		height = document_is_for_screen(document) ? screen_default : ALL_ROWS;
	return height < count ? height : count;
}
