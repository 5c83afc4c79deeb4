#include <string.h>

#include "base/clock.h"
#include "base/escape.h"
#include "formats/writers.h"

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
				text_escape_cell(out, cell);
			else
				text_add(out, cell ? cell : "-");
		}
		if (document->is_periodic)
			text_printf(out, "\t%s", utc_time(document->profile->end.wall_ms).text);
		text_add_char(out, '\n');
	}
}
