#include "document/screen.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/memory.h"
#include "base/parse.h"

enum { GAP = 2, NARROWEST_NUMBER = 5, NARROWEST_TEXT = 12, LONGEST_BAR = 24, SHORTEST_BAR = 6 };

static bool starts_character(char byte)
{
	return ((unsigned char)byte & 0xc0) != 0x80;
}

/* Characters from U+1100 on may take two columns. Counting them so can only leave room over. */
static size_t width_of(const char *text, size_t length)
{
	size_t width = 0;

	for (size_t i = 0; i < length; i++)
		width += (size_t)starts_character(text[i]) + ((unsigned char)text[i] >= 0xe1);
	return width;
}

/* The number of bytes at the start of the text that fit in `width`. */
static size_t fitting_bytes(const char *text, size_t width)
{
	size_t length = 0;

	for (size_t used = 0; text[length]; length++) {
		used += width_of(text + length, 1);
		if (used > width)
			break;
	}
	return length;
}

static void set_escaped(struct text *safe, const struct style *style, const char *text,
			const char *also)
{
	text_truncate(safe, 0);
	(style->utf8 ? text_escape : text_escape_to_ascii)(safe, text, also);
}

static void format_escaped(struct text *safe, const struct style *style, const char *format,
			   va_list arguments)
{
	struct text raw = { 0 };

	text_vprintf(&raw, format, arguments);
	set_escaped(safe, style, text_string(&raw), "");
	text_deinit(&raw);
}

static void set_emphasis(struct screen *screen, enum emphasis emphasis)
{
	static const char *const codes[] = { "\033[m", "\033[1m", "\033[1;31m", "\033[1;32m",
					     "\033[7m" };

	if (screen->style.colour)
		text_add(&screen->text, codes[emphasis]);
}

static void add_emphasised(struct screen *screen, const char *line, size_t length,
			   enum emphasis emphasis)
{
	if (emphasis != PLAIN)
		set_emphasis(screen, emphasis);
	text_add_bytes(&screen->text, line, length);
	if (emphasis != PLAIN)
		set_emphasis(screen, PLAIN);
	text_add_char(&screen->text, '\n');
}

static size_t line_break(const char *text, size_t width)
{
	size_t length = fitting_bytes(text, width), space = length;

	while (text[length] && space > 0 && text[space] != ' ')
		space--;
	return space > 0 ? space : length;
}

void screen_paragraph(struct screen *screen, size_t indent, size_t hang, enum emphasis emphasis,
		      const char *format, ...)
{
	struct text safe = { 0 };
	va_list arguments;

	va_start(arguments, format);
	format_escaped(&safe, &screen->style, format, arguments);
	va_end(arguments);
	for (const char *rest = text_string(&safe); *rest; rest += strspn(rest, " ")) {
		size_t length = line_break(rest, screen->style.width - indent);

		text_repeat(&screen->text, ' ', indent);
		add_emphasised(screen, rest, length, emphasis);
		rest += length;
		indent += hang;
		hang = 0;
	}
	text_deinit(&safe);
}

void screen_paragraphs(struct screen *screen, const struct tally *texts)
{
	for (size_t i = 0; i < texts->count; i++)
		screen_paragraph(screen, 0, 2, PLAIN, "%s", tally_string(texts, i));
}

void screen_line(struct screen *screen, enum emphasis emphasis, const char *format, ...)
{
	struct text safe = { 0 };
	va_list arguments;

	va_start(arguments, format);
	format_escaped(&safe, &screen->style, format, arguments);
	va_end(arguments);
	if (width_of(safe.bytes, safe.length) > screen->style.width) {
		text_truncate(&safe, fitting_bytes(safe.bytes, screen->style.width - 3));
		text_add(&safe, "...");
	}
	add_emphasised(screen, text_string(&safe), safe.length, emphasis);
	text_deinit(&safe);
}

/* As line_break, but a backslash within single quotes would join no lines. */
static size_t command_break(const char *command, size_t width)
{
	size_t fitting = fitting_bytes(command, width - strlen(" \\")), space = 0, at;
	bool is_quoted = false;

	if (!command[fitting_bytes(command, width)])
		return strlen(command);
	for (at = 0; command[at] && (at <= fitting || space == 0); at++) {
		if (command[at] == '\\' && !is_quoted && command[at + 1])
			at++;
		else if (command[at] == '\'')
			is_quoted = !is_quoted;
		else if (command[at] == ' ' && !is_quoted)
			space = at;
	}
	return space > 0 ? space : at;
}

void screen_command(struct screen *screen, const char *command, size_t indent)
{
	struct text safe = { 0 };

	set_escaped(&safe, &screen->style, command, "");
	for (const char *rest = text_string(&safe); *rest; rest += *rest == ' ') {
		size_t margin = indent + (rest == safe.bytes ? 0 : 2);
		size_t length = command_break(rest, screen->style.width - margin);

		text_printf(&screen->text, "%*s%.*s%s\n", (int)margin, "", (int)length, rest,
			    rest[length] ? " \\" : "");
		rest += length;
	}
	text_deinit(&safe);
}

void screen_blank_line(struct screen *screen)
{
	text_add_char(&screen->text, '\n');
}

size_t count_lines(const struct text *text)
{
	size_t lines = 0;

	for (size_t i = 0; i < text->length; i++)
		lines += text->bytes[i] == '\n';
	return lines;
}

struct layout {
	struct screen *screen;
	const struct table *table;
	size_t *widths;
	size_t rows, columns; /* without the header and the bars */
	size_t bar_width;
	struct text cell;
};

/* Row 0 is the header. */
static void load_cell(struct layout *layout, size_t row, size_t column)
{
	const struct table *table = layout->table;
	const char *text = row ? table_text(table, row - 1, column) : table->columns[column].title;

	set_escaped(&layout->cell, &layout->screen->style, text ? text : "-", "\\");
	if (row == 0 && column == 0 && layout->rows < table->row_count)
		text_printf(&layout->cell, "(+%zu)", table->row_count - layout->rows);
}

static size_t total_width(const struct layout *layout)
{
	size_t total = GAP * (layout->columns - 1);

	for (size_t column = 0; column < layout->columns; column++)
		total += layout->widths[column];
	return total;
}

static void measure(struct layout *layout)
{
	for (size_t column = 0; column < layout->columns; column++) {
		size_t least = column ? NARROWEST_NUMBER : LEADING_WIDTH;
		size_t width = column_is_number(layout->table, column) ? least : 0;

		for (size_t row = 0; row <= layout->rows; row++) {
			load_cell(layout, row, column);
			width = (size_t)max_u64(width,
						width_of(layout->cell.bytes, layout->cell.length));
		}
		layout->widths[column] = (size_t)min_u64(width, layout->screen->style.width);
	}
}

static void shrink_to_fit(struct layout *layout)
{
	while (total_width(layout) > layout->screen->style.width) {
		size_t *widest = NULL;

		for (size_t column = 0; column < layout->columns; column++)
			if (!column_is_number(layout->table, column) &&
			    layout->widths[column] > (widest ? *widest : NARROWEST_TEXT))
				widest = &layout->widths[column];
		if (!widest)
			return;
		--*widest;
	}
}

/* Cuts a module's function in the middle, so that the module stays in sight. */
static void shorten(struct text *cell, size_t width)
{
	const char *module = ends_with(cell->bytes, "]") ? strrchr(cell->bytes, ' ') : NULL;
	char *tail = copy_string(module && strlen(module) < width / 2 ? module : "");

	text_truncate(cell, fitting_bytes(cell->bytes, width - 3 - strlen(tail)));
	text_printf(cell, "...%s", tail);
	free(tail);
}

static void add_bar(struct layout *layout, size_t row)
{
	uint64_t steps = decimal_or_zero(table_text(layout->table, row, layout->columns));
	uint64_t length = scale(steps, layout->bar_width, BAR_STEPS);

	text_repeat(&layout->screen->text, ' ', GAP);
	while (length-- > 0)
		text_add(&layout->screen->text, layout->screen->style.utf8 ? "\xe2\x96\x88" : "#");
}

static void add_row(struct layout *layout, size_t row)
{
	struct text *out = &layout->screen->text, *cell = &layout->cell;

	if (row == 0)
		set_emphasis(layout->screen, BOLD);
	for (size_t column = 0; column < layout->columns; column++) {
		bool right = column_is_number(layout->table, column);
		size_t width = layout->widths[column], padding;

		load_cell(layout, row, column);
		if (width_of(cell->bytes, cell->length) > width)
			shorten(cell, width);
		padding = width - width_of(cell->bytes, cell->length);
		text_repeat(out, ' ', (column ? GAP : 0) + (right ? padding : 0));
		text_add(out, text_string(cell));
		text_repeat(out, ' ', right ? 0 : padding);
	}
	if (row > 0 && layout->bar_width > 0)
		add_bar(layout, row - 1);
	while (out->length > 0 && out->bytes[out->length - 1] == ' ')
		text_truncate(out, out->length - 1);
	if (row == 0)
		set_emphasis(layout->screen, PLAIN);
	text_add_char(out, '\n');
}

void screen_table(struct screen *screen, const struct table *table, size_t rows)
{
	bool has_bars = table->columns[table->column_count - 1].unit == UNIT_BAR;
	struct layout layout = { screen, table, .rows = rows,
				 .columns = table->column_count - has_bars };
	size_t used;

	layout.widths = allocate(layout.columns, sizeof *layout.widths);
	measure(&layout);
	shrink_to_fit(&layout);
	used = total_width(&layout) + GAP + 1;
	if (has_bars && screen->style.bars && used + SHORTEST_BAR <= screen->style.width)
		layout.bar_width = (size_t)min_u64(screen->style.width - used, LONGEST_BAR);
	for (size_t row = 0; row <= rows; row++)
		add_row(&layout, row);
	free(layout.widths);
	text_deinit(&layout.cell);
}

void screen_table_with_cursor(struct screen *screen, const struct table *table, size_t cursor)
{
	struct screen inner = { .style = screen->style };
	char *rest, *line;

	inner.style.width -= GAP;
	screen_table(&inner, table, table->row_count);
	rest = inner.text.bytes;
	for (size_t row = 0; (line = next_line(&rest)); row++) {
		text_add(&screen->text, row == cursor + 1 ? "> " : "  ");
		add_emphasised(screen, line, strlen(line), row == cursor + 1 ? SELECTED : PLAIN);
	}
	text_deinit(&inner.text);
}
