#include "document/table.h"

#include <stdlib.h>

#include "base/memory.h"

void table_deinit(struct table *table)
{
	free(table->columns);
	tally_deinit(&table->titles);
	free(table->cells);
	text_deinit(&table->strings);
	*table = (struct table){ 0 };
}

static const char *title_in(enum medium medium, const struct column *column)
{
	return medium == FOR_DATA     ? column->name
	       : medium == FOR_SCREEN ? column->heading
				      : column->words;
}

const char *table_title(const struct table *table, size_t column)
{
	return title_in(table->medium, &table->columns[column]);
}

static void add_column(struct table *table, const struct column *column)
{
	size_t place = table->column_count++;

	table->columns = grow(table->columns, place, sizeof *table->columns);
	for (; table->medium == FOR_PAGE && place > 0 &&
	       table->columns[place - 1].lateness > column->lateness;
	     place--)
		table->columns[place] = table->columns[place - 1];
	table->columns[place] = *column;
}

void table_add_columns(struct table *table, const struct column *columns, unsigned conditions)
{
	for (; columns->name || columns->heading || columns->words; columns++)
		if (title_in(table->medium, columns) && (columns->conditions & ~conditions) == 0)
			add_column(table, columns);
}

void table_set_heading(struct table *table, size_t offset, const char *heading)
{
	for (size_t column = 0; column < table->column_count; column++)
		if (table->columns[column].offset == offset)
			table->columns[column].heading = tally_intern(&table->titles, heading);
}

void table_set_words(struct table *table, size_t offset, const char *words)
{
	for (size_t column = 0; column < table->column_count; column++)
		if (table->columns[column].offset == offset)
			table->columns[column].words = tally_intern(&table->titles, words);
}

static void add_cell(struct table *table, const struct column *column, const struct value *value)
{
	table->cells = grow(table->cells, table->cell_count, sizeof *table->cells);
	table->cells[table->cell_count++] =
		(struct cell){ (uint32_t)table->strings.length, value->amount != 0,
			       value->is_negative, value->stands_out };
	if (table->medium != FOR_DATA && column->hides_zero && value->amount == 0)
		text_add_char(&table->strings, ' ');
	else
		add_value(&table->strings, value, column->unit, table->medium != FOR_DATA);
	text_add_char(&table->strings, '\0');
}

void table_add_row(struct table *table, const void *row)
{
	for (size_t i = 0; i < table->column_count; i++)
		add_cell(table, &table->columns[i],
			 (const void *)((const char *)row + table->columns[i].offset));
}

void table_add_fact(struct table *table, const char *name, enum unit unit, struct value value)
{
	struct column column = { .name = tally_intern(&table->titles, name), .unit = unit };

	add_column(table, &column);
	add_cell(table, &column, &value);
}

size_t table_rows(const struct table *table)
{
	return table->column_count ? table->cell_count / table->column_count : 0;
}

const char *table_text(const struct table *table, size_t row, size_t column)
{
	const char *text = table->strings.bytes + table_cell(table, row, column)->start;

	return text[0] ? text : NULL;
}
