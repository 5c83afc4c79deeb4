/* A table on the page. */
#include "formats/html_sections.h"

static void add_heading(struct text *out, const struct table *table, size_t column)
{
	const struct column *head = &table->columns[column];

	text_add(out, column_is_number(table, column) ? "<th class=n" : "<th");
	if (head->unit == UNIT_SUMMED)
		text_printf(out, " data-whole=%" PRIu64 " data-unit=\"%s\"", head->whole,
			    head->title);
	add_element(out, ">",
		    head->unit == UNIT_SUMMED ? capitalised(head->title).text : head->title,
		    "</th>");
}

/* Shares get a bar behind them, and a change beyond noise gets a colour. */
static void add_cell(struct text *out, const struct table *table, size_t row, size_t column)
{
	const struct cell *cell = table_cell(table, row, column);
	const char *text = table_text(table, row, column);
	enum unit unit = table->columns[column].unit;
	bool is_share = text && text[0] != ' ' && (unit == UNIT_PERCENT || unit == UNIT_LOAD);

	if (!column_is_number(table, column))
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
	size_t rows = table->row_count - table->ends_with_rest;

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
	add_rows(out, table, rows, table->row_count);
	text_printf(out, "</%s></table></div>\n", table->ends_with_rest ? "tfoot" : "tbody");
}
