/* A table on the page. */
#include "formats/html_sections.h"

static void add_heading(struct text *out, const struct table *table, size_t column)
{
	text_add(out, table_type(table, column) == COLUMN_NUMBER ? "<th class=n" : "<th");
	for (const struct summed *sum = table->sums; sum < table->sums + COUNT_OF(table->sums);
	     sum++)
		if (sum->unit && sum->offset == table->columns[column].offset)
			text_printf(out, " data-whole=%" PRIu64 " data-unit=\"%s\"", sum->whole,
				    sum->unit);
	add_element(out, ">", table_title(table, column), "</th>");
}

/* Shares get a bar behind them, and a change beyond noise gets a colour. */
static void add_cell(struct text *out, const struct table *table, size_t row, size_t column)
{
	const struct cell *cell = table_cell(table, row, column);
	const char *text = table_text(table, row, column);
	bool is_share = text && text[0] != ' ' && is_percent(table->columns[column].unit);

	if (table_type(table, column) != COLUMN_NUMBER)
		text_add(out, "<td>");
	else if (is_share)
		text_printf(out, "<td class=n style=\"--w:%s%%\">", text);
	else if (cell->stands_out)
		text_printf(out, "<td class=\"n %s\">", cell->is_negative ? "down" : "up");
	else
		text_add(out, "<td class=n>");
	add_element(out, "", text ? text : "-", is_share ? "%</td>" : "</td>");
}

static void add_rows(struct text *out, const struct table *table, size_t first, size_t end)
{
	for (size_t row = first; row < end; row++) {
		text_add(out, "<tr>");
		for (size_t column = 0; column < table->column_count; column++)
			add_cell(out, table, row, column);
		text_add(out, "</tr>\n");
	}
}

void add_html_table(struct text *out, const struct table *table, size_t number)
{
	size_t rows = table_rows(table) - table->ends_with_rest;

	add_element(out, "<h2>", table->title, "</h2>\n");
	if (table->caption)
		add_element(out, "<p class=hint>", table->caption, "</p>\n");
	text_printf(out, "<div class=scroll><table id=%s%s><thead><tr>", table->name,
		    number ? fixed_point(number, 0).text : "");
	for (size_t column = 0; column < table->column_count; column++)
		add_heading(out, table, column);
	text_add(out, "</tr></thead><tbody>\n");
	add_rows(out, table, 0, rows);
	text_add(out, table->ends_with_rest ? "</tbody><tfoot>" : "");
	add_rows(out, table, rows, table_rows(table));
	text_printf(out, "</%s></table></div>\n", table->ends_with_rest ? "tfoot" : "tbody");
}
