#include "document/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void table_deinit(struct table *table)
{
	tally_deinit(&table->columns);
	text_deinit(&table->strings);
	free(table->cells);
	*table = (struct table){ 0 };
}

void table_add_columns(struct table *table, const char *names)
{
	while (*names) {
		enum column_type type = *names == '#'   ? COLUMN_NUMBER
					: *names == '?' ? COLUMN_BOOLEAN
							: COLUMN_TEXT;
		size_t length;

		names += type != COLUMN_TEXT;
		length = strcspn(names, " ");
		tally_add(&table->columns, names, length, type);
		names += length + (names[length] == ' ');
	}
}

/* What has been added to the strings since `start` becomes the next cell. */
static void close_cell(struct table *table, size_t start)
{
	table->cells = grow(table->cells, table->cell_count, sizeof *table->cells);
	table->cells[table->cell_count++] = table->strings.length > start ? start : NOT_FOUND;
	text_add_char(&table->strings, '\0');
}

void cell_text(struct table *table, const char *text)
{
	size_t start = table->strings.length;

	text_add(&table->strings, text ? text : "");
	close_cell(table, start);
}

void cell_printf(struct table *table, const char *format, ...)
{
	size_t start = table->strings.length;
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(&table->strings, format, arguments);
	va_end(arguments);
	close_cell(table, start);
}

void cell_number(struct table *table, uint64_t value)
{
	cell_printf(table, "%" PRIu64, value);
}

void cell_number_if(struct table *table, bool applies, uint64_t value)
{
	cell_text(table, applies ? fixed_point(value, 0).text : NULL);
}

void cell_percent(struct table *table, uint64_t part, uint64_t whole, unsigned decimals)
{
	cell_text(table, percent_digits(part, whole, decimals).text);
}

void cell_signed(struct table *table, int64_t value, unsigned decimals, bool with_plus)
{
	cell_printf(table, "%s%s",
		    value < 0                ? "-"
		    : value > 0 && with_plus ? "+"
					     : "",
		    fixed_point((uint64_t)llabs(value), decimals).text);
}

void cell_boolean(struct table *table, bool value)
{
	cell_text(table, value ? "yes" : "no");
}

void cells_blank(struct table *table, size_t count)
{
	while (count-- > 0)
		cell_text(table, NULL);
}

size_t table_rows(const struct table *table)
{
	return table->columns.count ? table->cell_count / table->columns.count : 0;
}

const char *table_cell(const struct table *table, size_t row, size_t column)
{
	size_t offset = table->cells[row * table->columns.count + column];

	return offset == NOT_FOUND ? NULL : table->strings.bytes + offset;
}
