#include "base/escape.h"
#include "base/parse.h"
#include "formats/formats.h"

/* JSON cannot hold a byte that is not UTF-8, so one is written as the text \xHH. */
void add_json_string(struct text *out, const char *string)
{
	text_add_char(out, '"');
	while (*string) {
		size_t length = printable_length(string);
		unsigned char byte = (unsigned char)*string;

		if (length == 0 || byte == '<')
			text_printf(out, byte < 0x80 ? "\\u%04x" : "\\\\x%02x", byte);
		else if (byte == '"' || byte == '\\')
			text_printf(out, "\\%c", byte);
		else
			text_add_bytes(out, string, length);
		string += length ? length : 1;
	}
	text_add_char(out, '"');
}

static void add_members(struct text *out, const struct table *table, size_t row,
			const char *separator)
{
	for (size_t column = 0; column < table->column_count; column++) {
		const char *cell = table_text(table, row, column);

		text_printf(out, "%s\"%s\": ", column ? separator : "",
			    table->columns[column].title);
		if (!cell)
			text_add(out, "null");
		else if (column_is_number(table, column))
			text_add(out, cell);
		else if (table->columns[column].unit == UNIT_BOOLEAN)
			text_add(out, equal(cell, "yes") ? "true" : "false");
		else
			add_json_string(out, cell);
	}
}

void write_json(struct text *out, const struct document *document)
{
	/* A periodic command prints one line per interval. */
	const char *outer = document->is_periodic ? "" : "\n  ",
		   *inner = document->is_periodic ? "" : "\n    ";

	struct table facts = document->facts;

	/* Any part of a page may add a fact, so none ends their row. */
	facts.rows = &(struct table_row){ 0 };
	text_printf(out, "{%s", outer);
	add_members(out, &facts, 0, document->is_periodic ? ", " : ",\n  ");
	for (size_t i = 0; i < document->table_count; i++) {
		const struct table *table = document->tables[i];

		text_printf(out, ",%s\"%s\": [", outer, table->name);
		for (size_t row = 0; row < table->row_count; row++) {
			text_printf(out, "%s%s{", row ? "," : "", inner);
			add_members(out, table, row, ", ");
			text_add_char(out, '}');
		}
		text_printf(out, "%s]", table->row_count ? outer : "");
	}
	text_printf(out, ",%s\"notes\": [", outer);
	for (size_t i = 0; i < document->notes.count; i++) {
		text_printf(out, "%s%s", i ? "," : "", inner);
		add_json_string(out, tally_string(&document->notes, i));
	}
	text_printf(out, "%s]%s}\n", document->notes.count ? outer : "",
		    document->is_periodic ? "" : "\n");
}
