#include "system/counter_files.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"

enum { OLD_NET_DEV_COLUMNS = 11, NET_DEV_COLUMNS = 16, SOFTNET_CPU_COLUMN = 12, MOST_COLUMNS = 32 };
enum { LONGEST_CONTROLLER = 200 };

/* Takes up to `most` numbers off the line. The rest of it may hold more, which are not counts. */
static struct grid_row take_numbers(char **line, size_t most, bool hex)
{
	struct grid_row row = { 0 };

	for (;;) {
		const char *after = *line = skip_blanks(*line);
		uint64_t value;

		if (row.count == most || !(hex ? scan_hex : scan_decimal)(&after, &value) ||
		    (*after && !is_blank(*after)))
			return row;
		grid_row_append(&row, value);
		*line += after - *line;
	}
}

void parse_cpu_times(struct grid *grid, char *text)
{
	bool has_cpu_rows = false;
	char *line;

	for (const char *cpu = strstr(text, "cpu"); cpu; cpu = strstr(cpu + 1, "cpu"))
		has_cpu_rows |= is_digit(cpu[3]);
	while ((line = next_line(&text))) {
		const char *label = next_word(&line);

		/* A uniprocessor 2.2 has only the total. */
		if (label && starts_with(label, "cpu") &&
		    (has_cpu_rows ? is_digit(label[3]) : !label[3]))
			grid_add_row(grid, has_cpu_rows ? label + 3 : "0",
				     take_numbers(&line, CPU_STEAL + 1, false), CPU_IDLE + 1);
	}
}

void parse_per_cpu_counts(struct grid *grid, char *text)
{
	char *line, *word;

	while ((line = next_line(&text))) {
		char *label = skip_blanks(line), *rest = strchr(label, ':');

		if (rest) {
			struct grid_row row;

			*rest++ = '\0';
			row = take_numbers(&rest, grid->cpus.count ? grid->cpus.count : 1, false);
			row.description = *rest ? copy_string(rest) : NULL;
			grid_add_row(grid, label, row, 1);
		} else if (starts_with(label, "CPU") && grid->labels.count == 0) {
			while ((word = next_word(&line)) && grid->cpus.count < MAX_CPUS)
				if (starts_with(word, "CPU"))
					tally_intern(&grid->cpus, word + 3);
		}
	}
	/* 2.0, and 2.4 on ARM, print no header. */
	if (grid->cpus.count == 0)
		tally_intern(&grid->cpus, "0");
}

/* 2.0 counts no bytes, and lacks the last columns of each half. */
static void widen_old_interface(struct grid_row *row)
{
	uint64_t old[OLD_NET_DEV_COLUMNS];

	memcpy(old, row->values, sizeof old);
	row->count = 0;
	for (size_t column = 0; column < NET_DEV_COLUMNS; column++) {
		size_t half = column / TX_BYTES, place = column % TX_BYTES;

		grid_row_append(row, place >= 1 && place <= 5 ? old[half * 5 + place - 1] : 0);
	}
}

void parse_interfaces(struct grid *grid, char *text)
{
	char *line;

	while ((line = next_line(&text))) {
		char *rest = strrchr(line, ':');
		struct grid_row row;

		if (!rest)
			continue;
		*rest++ = '\0';
		row = take_numbers(&rest, NET_DEV_COLUMNS, false);
		if (row.count == OLD_NET_DEV_COLUMNS)
			widen_old_interface(&row);
		grid_add_row(grid, skip_blanks(line), row, NET_DEV_COLUMNS);
	}
}

void parse_softnet(struct grid *grid, char *text, const struct tally *online)
{
	char *line;

	while (text && (line = next_line(&text))) {
		struct grid_row row = take_numbers(&line, MOST_COLUMNS, true);
		size_t position = grid->labels.count;
		bool names_cpu = row.count > SOFTNET_CPU_COLUMN;
		struct short_text cpu =
			fixed_point(names_cpu ? row.values[SOFTNET_CPU_COLUMN] : position, 0);
		const char *label = !names_cpu && position < online->count
					    ? tally_string(online, position)
					    : cpu.text;

		/* Later columns include queue lengths, which are not counters. */
		row.count = (size_t)min_u64(row.count, SOFTNET_SQUEEZED + 1);
		grid_add_row(grid, label, row, SOFTNET_SQUEEZED + 1);
	}
}

void parse_dev_stat(struct grid *grid, char *text)
{
	char *line;

	while ((line = next_line(&text)))
		grid_add_row(grid, "0", take_numbers(&line, 1, true), 1);
}

void parse_net_profile(struct grid *grid, char *text)
{
	char *line;

	while ((line = next_line(&text))) {
		const char *label = next_word(&line);

		if (label)
			grid_add_row(grid, label, take_numbers(&line, SLOT_IRQ_LOW + 1, false),
				     SLOT_IRQ_LOW + 1);
	}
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
	const char *text = grid_description(grid, row), *devices = text;
	size_t length = (size_t)min_u64(strcspn(text, ","), LONGEST_CONTROLLER);

	if (!is_digit(tally_string(&grid->labels, row)[0]))
		return text;
	for (size_t at = 1; at < length; at++)
		if (is_blank(text[at]) && !is_blank(text[at + 1]) &&
		    (text[at] == '\t' || is_blank(text[at - 1]) || ends_controller(text, at)))
			devices = text + at + 1;
	return devices;
}
