#include <string.h>

#include "base/clock.h"
#include "base/escape.h"
#include "formats/writers.h"

/* A spreadsheet takes some first characters for a formula, and a quote for the start of a cell of
 * many lines. */
static void add_text(struct text *out, const char *text)
{
	if (strchr("=+-@\" ", *text))
		text_printf(out, "\\x%02x", *text++);
	text_escape_name(out, text);
}

void write_tsv(struct text *out, const struct document *document)
{
	const struct table *table = document->tables[0];
	size_t columns = table->column_count;

	for (size_t column = 0; column < columns && !document->continues; column++)
		text_printf(out, "%s%s", table_title(table, column),
			    column + 1 < columns    ? "\t"
			    : document->is_periodic ? "\ttime\n"
						    : "\n");
	for (size_t row = 0; row < table_rows(table); row++) {
		for (size_t column = 0; column < columns; column++) {
			const char *cell = table_text(table, row, column);

			text_add(out, column ? "\t" : "");
			if (cell && table_type(table, column) == COLUMN_TEXT)
				add_text(out, cell);
			else
				text_add(out, cell ? cell : "-");
		}
		if (IS_FULL_BUILD && document->is_periodic)
			text_printf(out, "\t%s", utc_time(document->profile->end.wall_ms).text);
		text_add_char(out, '\n');
	}
}
