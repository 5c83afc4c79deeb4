#include "document/table.h"

#include <stdlib.h>

#include "base/memory.h"

void table_deinit(struct table *table)
{
	free(table->columns);
	free(table->rows);
	free(table->cells);
	tally_deinit(&table->titles);
	text_deinit(&table->strings);
	*table = (struct table){ 0 };
}

void put_cell(struct table *table, const char *name, const char *heading, const char *words,
	      struct value value)
{
	const char *titles[] = { [FOR_DATA] = name, [FOR_SCREEN] = heading, [FOR_PAGE] = words };
	const char *title = titles[table->medium];

	if (!title)
		return;
	if (!table->has_columns) {
		table->columns = grow(table->columns, table->column_count, sizeof *table->columns);
		table->columns[table->column_count++] =
			(struct column){ tally_intern(&table->titles, title), value.unit,
					 value.per };
	}
	table->cells = grow(table->cells, table->cell_count, sizeof *table->cells);
	table->cells[table->cell_count++] = (struct cell){ (uint32_t)table->strings.length,
							   value.is_negative, value.stands_out };
	add_value(&table->strings, value, table->medium != FOR_DATA);
	text_add_char(&table->strings, '\0');
}

void put_data(struct table *table, const char *name, struct value value)
{
	put_cell(table, name, NULL, NULL, value);
}

void keep_only_headings(struct table *table)
{
	table->row_count = 0;
}

void end_weighed_row(struct table *table, uint64_t weight)
{
	table->has_columns = true;
	if (weight == 0 && table->medium != FOR_DATA)
		return;
	table->rows = grow(table->rows, table->row_count, sizeof *table->rows);
	table->rows[table->row_count++] =
		(struct table_row){ table->cell_count - table->column_count, weight };
}

void end_row(struct table *table)
{
	end_weighed_row(table, 1);
}

static int compare_rows(const void *left, const void *right)
{
	const struct table_row *a = left, *b = right;

	return a->weight != b->weight ? compare_u64(b->weight, a->weight)
				      : compare_u64(a->first_cell, b->first_cell);
}

void table_sort(struct table *table)
{
	if (table->medium != FOR_DATA)
		sort(table->rows, table->row_count, sizeof *table->rows, compare_rows);
}

const char *table_text(const struct table *table, size_t row, size_t column)
{
	const char *text = table->strings.bytes + table_cell(table, row, column)->start;

	return text[0] ? text : NULL;
}
