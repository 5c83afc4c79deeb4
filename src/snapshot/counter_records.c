#include "snapshot/counter_records.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"
#include "snapshot/words.h"

static void write_text(struct text *out, const char *name, const char *text)
{
	char *copy = copy_string(text), *cursor = copy;
	const char *line;

	text_printf(out, "file end %s\n", name);
	while ((line = next_line(&cursor)))
		add_text_record(out, "|", line);
	free(copy);
}

static void write_grid(struct text *out, const char *name, const struct grid *grid)
{
	text_printf(out, "counter %s", name);
	for (size_t column = 0; column < grid->cpus.count; column++)
		add_word(out, tally_string(&grid->cpus, column));
	text_add_char(out, '\n');
	for (size_t i = 0; i < grid->labels.count; i++) {
		const struct grid_row *row = &grid->rows[i];

		text_add(out, "row");
		add_word(out, tally_string(&grid->labels, i));
		for (size_t column = 0; column < row->count; column++)
			text_printf(out, " %" PRIu64, row->values[column]);
		if (row->description)
			add_text_record(out, " |", row->description);
		else
			text_add_char(out, '\n');
	}
}

void write_counters(struct text *out, const struct counters *counters)
{
	for (enum counter_id id = 0; id < COUNTER_COUNT; id++) {
		if (counters->texts[id])
			write_text(out, counter_name(id), counters->texts[id]);
		if (counters->grids[id].labels.count > 0)
			write_grid(out, counter_name(id), &counters->grids[id]);
	}
}

static void close_counter(struct counter_reader *reader)
{
	if (reader->file) {
		free(*reader->file);
		*reader->file = text_release(&reader->lines);
	}
	reader->file = NULL;
	reader->grid = NULL;
	reader->has_alarms = false;
}

static bool open_file(struct counter_reader *reader, char *rest)
{
	const char *end = next_word(&rest);
	enum counter_id id;

	close_counter(reader);
	if (!find_counter(next_word(&rest), &id))
		return true;
	if (equal(end, "start"))
		reader->file = &reader->start.texts[id];
	else if (equal(end, "end"))
		reader->file = &reader->profile->counters.texts[id];
	return true;
}

static bool read_line(struct counter_reader *reader, char *rest)
{
	if (!unescape(rest))
		return false;
	if (reader->file)
		text_printf(&reader->lines, "%s%s", reader->lines.length ? "\n" : "", rest);
	return true;
}

static bool open_grid(struct counter_reader *reader, char *rest)
{
	const char *name = next_word(&rest);
	enum counter_id id;

	close_counter(reader);
	reader->has_alarms = name && equal(name, "alarms");
	reader->profile->alarms.is_judged |= reader->has_alarms;
	if (!find_counter(name, &id))
		return true;
	reader->grid = &reader->profile->counters.grids[id];
	grid_deinit(reader->grid);
	while (*skip_blanks(rest)) {
		const char *cpu = next_string(&rest);

		if (!cpu || reader->grid->cpus.count >= MAX_CPUS)
			return false;
		tally_intern(&reader->grid->cpus, cpu);
	}
	return true;
}

static bool read_row(struct counter_reader *reader, char *rest)
{
	const char *label = next_string(&rest), *word;
	struct grid_row row = { 0 };
	uint64_t value;

	if (label && reader->has_alarms && (rest = strchr(rest, '|')) &&
	    *(rest = skip_blanks(rest + 1)) && unescape(rest))
		alarms_add(&reader->profile->alarms, (struct alarm){ label, rest, "", "", 0 });
	if (!label || !reader->grid)
		return label != NULL;
	while (parse_decimal(word = next_word(&rest), &value))
		grid_row_append(&row, value);
	if (word && !(equal(word, "|") && unescape(rest))) {
		free(row.values);
		return false;
	}
	row.description = *rest ? copy_string(rest) : NULL;
	grid_add_row(reader->grid, label, row, 1);
	return true;
}

bool read_counter_record(struct counter_reader *reader, const char *name, char *rest)
{
	if (equal(name, "row"))
		return read_row(reader, rest);
	if (equal(name, "|"))
		return read_line(reader, rest);
	if (equal(name, "counter"))
		return open_grid(reader, rest);
	return !equal(name, "file") || open_file(reader, rest);
}

/* Version 1 kept each file as it was read, and left the parsing and subtracting to its reader. */
static void convert_files(struct profile *profile, struct counters *start)
{
	struct counters end;

	counters_parse(&profile->counters, &profile->end);
	if (profile->facts.span == SPAN_CUMULATIVE)
		return;
	counters_parse(start, &profile->start);
	end = profile->counters;
	profile->counters = (struct counters){ 0 };
	profile_subtract_counters(profile, start, &end);
	profile->counters.duration_ms =
		profile->start.uptime_ms && profile->end.uptime_ms > profile->start.uptime_ms
			? profile->end.uptime_ms - profile->start.uptime_ms
			: profile->facts.duration_ms;
	counters_deinit(&end);
}

void finish_counters(struct counter_reader *reader, uint64_t version)
{
	close_counter(reader);
	if (version == 1)
		convert_files(reader->profile, &reader->start);
	counters_deinit(&reader->start);
}
