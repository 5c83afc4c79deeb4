/* A table on the page. */
#include "formats/html.h"

static void add_heading(struct text *out, const struct table *table, size_t column)
{
	const struct column *head = &table->columns[column];

	text_add(out, column_is_number(table, column) ? "<th class=n" : "<th");
	if (head->unit == UNIT_SUMMED)
		text_printf(out, " data-whole=%" PRIu64 " data-unit=\"%s\"", head->whole,
			    head->title);
	add_html(out, ">%s</th>",
		 head->unit == UNIT_SUMMED ? capitalised(head->title).text : head->title);
}

/* Shares get a bar behind them, and a change beyond noise gets a colour. */
static void add_cell(struct text *out, const struct table *table, size_t row, size_t column)
{
	const struct cell *cell = table_cell(table, row, column);
	const char *text = table_text(table, row, column);
	enum unit unit = table->columns[column].unit;
	const char *shown = text ? text : "-";

	if (!column_is_number(table, column))
		add_html(out, "<td>%s</td>", shown);
	else if (text && text[0] != ' ' && (unit == UNIT_PERCENT || unit == UNIT_LOAD))
		add_html(out, "<td class=n style=\"--w:%s%\">%s%</td>", text, text);
	else if (cell->stands_out)
		add_html(out, "<td class=\"n %s\">%s</td>", cell->is_negative ? "down" : "up",
			 shown);
	else
		add_html(out, "<td class=n>%s</td>", shown);
}

void add_html_table(struct text *out, const struct table *table, size_t number)
{
	add_html(out, "<h2>%s</h2>\n", table->title);
	if (table->caption)
		add_html(out, "<p class=hint>%s</p>\n", table->caption);
	text_printf(out, "<div class=scroll><table id=%s%s><thead><tr>", table->name,
		    number ? fixed_point(number, 0).text : "");
	for (size_t column = 0; column < table->column_count; column++)
		add_heading(out, table, column);
	text_add(out, "</tr></thead><tbody>\n");
	for (size_t row = 0; row < table->row_count; row++) {
		bool is_rest = table->ends_with_rest && row + 1 == table->row_count;

		text_add(out, is_rest ? "</tbody><tfoot><tr>" : "<tr>");
		for (size_t column = 0; column < table->column_count; column++)
			add_cell(out, table, row, column);
		text_add(out, "</tr>\n");
	}
	text_printf(out, "</%s></table></div>\n", table->ends_with_rest ? "tfoot" : "tbody");
}
