#include "system/grid.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"

enum { OLD_NET_DEV_COLUMNS = 11, NET_DEV_COLUMNS = 16, SOFTNET_CPU_COLUMN = 12, MOST_COLUMNS = 32 };
enum { LONGEST_CONTROLLER = 200 };

void grid_deinit(struct grid *grid)
{
	for (size_t i = 0; i < grid->labels.count; i++) {
		free(grid->rows[i].description);
		free(grid->rows[i].values);
	}
	free(grid->rows);
	tally_deinit(&grid->labels);
	tally_deinit(&grid->cpus);
	*grid = (struct grid){ 0 };
}

static void add_value(struct grid_row *row, uint64_t value)
{
	row->values = grow(row->values, row->count, sizeof *row->values);
	row->values[row->count++] = value;
}

/* Takes up to `most` numbers. The rest of the line may hold more, which are not counts. */
static struct grid_row parse_numbers(const char *line, size_t most, bool hex)
{
	struct grid_row row = { 0 };

	for (;;) {
		const char *after = line += strspn(line, " \t");
		uint64_t value;

		if (row.count == most || !(hex ? scan_hex : scan_decimal)(&after, &value) ||
		    (*after && !is_blank(*after)))
			break;
		add_value(&row, value);
		line = after;
	}
	row.description = copy_string(line);
	return row;
}

/* Takes the row over. One that has too few numbers, or repeats a label, is dropped. */
static void add_row(struct grid *grid, const char *label, struct grid_row row, size_t fewest)
{
	size_t count = grid->labels.count;

	if (row.count >= fewest && tally_add_string(&grid->labels, label, 0) == count) {
		grid->rows = grow(grid->rows, count, sizeof *grid->rows);
		grid->rows[count] = row;
	} else {
		free(row.description);
		free(row.values);
	}
}

static void parse_stat_line(struct grid *grid, char *line, bool has_cpu_rows)
{
	const char *label = next_word(&line);

	/* A uniprocessor 2.2 has only the total. */
	if (label && starts_with(label, "cpu") && (has_cpu_rows ? is_digit(label[3]) : !label[3]))
		add_row(grid, has_cpu_rows ? label + 3 : "0",
			parse_numbers(line, CPU_STEAL + 1, false), CPU_IDLE + 1);
}

static void parse_per_cpu_line(struct grid *grid, char *line)
{
	char *colon = strchr(line, ':'), *word;

	if (!colon && starts_with(line, "CPU") && grid->labels.count == 0) {
		while ((word = next_word(&line)) && grid->cpus.count < MAX_CPUS)
			if (starts_with(word, "CPU"))
				tally_add_string(&grid->cpus, word + 3, 0);
	} else if (colon) {
		*colon = '\0';
		/* 2.0, and 2.4 on ARM, print no header. */
		add_row(grid, line,
			parse_numbers(colon + 1, grid->cpus.count ? grid->cpus.count : 1, false),
			1);
	}
}

/* 2.0 counts no bytes, and lacks the last columns of each half. */
static void widen_old_interface(struct grid_row *row)
{
	uint64_t old[OLD_NET_DEV_COLUMNS];

	memcpy(old, row->values, sizeof old);
	row->count = 0;
	for (size_t column = 0; column < NET_DEV_COLUMNS; column++) {
		size_t half = column / TX_BYTES, place = column % TX_BYTES;

		add_value(row, place >= 1 && place <= 5 ? old[half * 5 + place - 1] : 0);
	}
}

static void parse_interface_line(struct grid *grid, char *line)
{
	char *colon = strrchr(line, ':');
	struct grid_row row;

	if (!colon)
		return;
	*colon = '\0';
	row = parse_numbers(colon + 1, NET_DEV_COLUMNS, false);
	if (row.count == OLD_NET_DEV_COLUMNS)
		widen_old_interface(&row);
	add_row(grid, line, row, NET_DEV_COLUMNS);
}

/* On older kernels a row does not name its CPU: it is the next one that is online. */
static void parse_softnet_line(struct grid *grid, const char *line, const struct grid *online)
{
	struct grid_row row = parse_numbers(line, MOST_COLUMNS, true);
	size_t position = grid->labels.count;
	bool names_cpu = row.count > SOFTNET_CPU_COLUMN;
	struct digits cpu = fixed_point(names_cpu ? row.values[SOFTNET_CPU_COLUMN] : position, 0);
	const char *label = !names_cpu && position < online->labels.count
				    ? tally_string(&online->labels, position)
				    : cpu.text;

	/* Later columns include queue lengths, which are not counters. */
	row.count = (size_t)min_u64(row.count, SOFTNET_SQUEEZED + 1);
	add_row(grid, label, row, SOFTNET_SQUEEZED + 1);
}

static void parse_line(struct grid *grid, char *line, const struct grid *online, bool has_cpu_rows)
{
	const char *label;

	switch (grid->file) {
	case FILE_STAT:
		parse_stat_line(grid, line, has_cpu_rows);
		break;
	case FILE_NET_DEV:
		parse_interface_line(grid, line);
		break;
	case FILE_SOFTNET:
		parse_softnet_line(grid, line, online);
		break;
	case FILE_DEV_STAT:
		add_row(grid, "0", parse_numbers(line, 1, true), 1);
		break;
	case FILE_NET_PROFILE:
		label = next_word(&line);
		if (label)
			add_row(grid, label, parse_numbers(line, SLOT_IRQ_LOW + 1, false),
				SLOT_IRQ_LOW + 1);
		break;
	default:
		parse_per_cpu_line(grid, line);
		break;
	}
}

static void parse_file(struct grid *grid, const struct moment *moment, enum counter_file file,
		       const struct grid *online)
{
	char *text = copy_string(moment->files[file] ? moment->files[file] : "");
	char *cursor = text, *line;
	bool has_cpu_rows = false;

	for (const char *cpu = strstr(text, "cpu"); cpu; cpu = strstr(cpu + 1, "cpu"))
		has_cpu_rows |= is_digit(cpu[3]);
	*grid = (struct grid){ .file = file };
	while ((line = next_line(&cursor)))
		parse_line(grid, skip_blanks(line), online, has_cpu_rows);
	if ((file == FILE_INTERRUPTS || file == FILE_SOFTIRQS) && grid->cpus.count == 0)
		tally_add_string(&grid->cpus, "0", 0);
	free(text);
}

void grid_parse(struct grid *grid, const struct moment *moment, enum counter_file file)
{
	struct grid online = { 0 };

	if (file == FILE_SOFTNET)
		parse_file(&online, moment, FILE_STAT, &(struct grid){ 0 });
	parse_file(grid, moment, file, &online);
	grid_deinit(&online);
}

static bool has_wrapped(uint64_t now, uint64_t then)
{
	return then <= UINT32_MAX && (uint32_t)(now - then) < UINT32_C(1) << 31;
}

/* A counter that fell has wrapped at 32 bits, or has been restarted from 0. */
static uint64_t increase(const struct grid *grid, size_t column, uint64_t now, uint64_t then,
			 bool packets_fell)
{
	/* Bytes can gain more than 2^31 in seconds, so there the packets tell which it was. */
	bool bytes_wrapped = grid->file == FILE_NET_DEV && column % TX_BYTES == RX_BYTES &&
			     then <= UINT32_MAX && !packets_fell;

	if (now >= then)
		return now - then;
	if (has_wrapped(now, then) || bytes_wrapped)
		return (uint32_t)(now - then);
	/* CPU times are never restarted, but iowait and idle can slip back. */
	return grid->file == FILE_STAT ? 0 : now;
}

static struct grid_row subtract_row(const struct grid *newer, size_t row, const struct grid *older,
				    size_t old_row)
{
	struct grid_row result = { .description = copy_string(newer->rows[row].description) };

	for (size_t column = 0; column < newer->rows[row].count; column++) {
		uint64_t next = grid_value(newer, row, column + 1);
		uint64_t old_next = grid_value(older, old_row, column + 1);
		size_t old_column = column;

		if (column < newer->cpus.count)
			old_column =
				tally_find_string(&older->cpus, tally_string(&newer->cpus, column));
		if (old_column != NOT_FOUND)
			add_value(&result,
				  increase(newer, column, grid_value(newer, row, column),
					   grid_value(older, old_row, old_column),
					   next < old_next && !has_wrapped(next, old_next)));
	}
	return result;
}

void grid_between(struct grid *grid, const struct moment *start, const struct moment *end,
		  enum counter_file file)
{
	struct grid older, newer;

	grid_parse(start ? &newer : grid, end, file);
	if (!start)
		return;
	grid_parse(&older, start, file);
	*grid = (struct grid){ .file = file };
	for (size_t i = 0; i < newer.cpus.count; i++)
		if (tally_find_string(&older.cpus, tally_string(&newer.cpus, i)) != NOT_FOUND)
			tally_add_string(&grid->cpus, tally_string(&newer.cpus, i), 0);
	for (size_t row = 0; row < newer.labels.count; row++) {
		const char *label = tally_string(&newer.labels, row);
		size_t old_row = tally_find_string(&older.labels, label);

		if (old_row != NOT_FOUND)
			add_row(grid, label, subtract_row(&newer, row, &older, old_row), 1);
	}
	grid_deinit(&older);
	grid_deinit(&newer);
}

uint64_t grid_row_sum(const struct grid *grid, size_t row)
{
	uint64_t sum = 0;

	for (size_t column = 0; column < grid->rows[row].count; column++)
		sum += grid->rows[row].values[column];
	return sum;
}

uint64_t grid_column_sum(const struct grid *grid, size_t column)
{
	uint64_t sum = 0;

	for (size_t row = 0; row < grid->labels.count; row++)
		sum += grid_value(grid, row, column);
	return sum;
}

/* Whether the word that ends at `end` closes the description of an interrupt controller. */
static bool ends_controller(const char *text, size_t end)
{
	char *before = copy_bytes(text, end);
	bool found = matches_any("+ *edge *Edge *level *Level *fasteoi *PIC", before);

	free(before);
	return found;
}

/*
 * Two or more blanks come before the first device, whose name may hold single ones. A
 * pasted copy may have lost that difference, so the usual last words count as well.
 */
const char *interrupt_devices(const struct grid *grid, size_t row)
{
	const char *text = grid->rows[row].description, *devices = text;
	size_t length = (size_t)min_u64(strcspn(text, ","), LONGEST_CONTROLLER);

	if (!is_digit(tally_string(&grid->labels, row)[0]))
		return text;
	for (size_t at = 1; at < length; at++)
		if (is_blank(text[at]) && !is_blank(text[at + 1]) &&
		    (text[at] == '\t' || is_blank(text[at - 1]) || ends_controller(text, at)))
			devices = text + at + 1;
	return devices;
}
