
#include "base/clock.h"
#include "base/escape.h"
#include "formats/formats.h"

void write_tsv(struct text *out, const struct document *document)
{
	const struct table *table = document->tables[0];

	for (size_t column = 0; column < table->column_count && !document->continues; column++)
		text_printf(out, "%s%s", column ? "\t" : "", table->columns[column].title);
	if (!document->continues)
		text_add(out, document->is_periodic ? "\ttime\n" : "\n");
	for (size_t row = 0; row < table->row_count; row++) {
		for (size_t column = 0; column < table->column_count; column++) {
			const char *cell = table_text(table, row, column);

			text_add(out, column ? "\t" : "");
			if (cell && column_is_number(table, column))
				text_add(out, cell);
			else
				text_escape_cell(out, cell);
		}
		if (document->is_periodic)
			text_printf(out, "\t%s", utc_time(document->profile->end.wall_ms).text);
		text_add_char(out, '\n');
	}
}
