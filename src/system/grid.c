#include "system/grid.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parse.h"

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

void grid_row_append(struct grid_row *row, uint64_t value)
{
	row->values = grow(row->values, row->count, sizeof *row->values);
	row->values[row->count++] = value;
}

struct grid_row *grid_find(const struct grid *grid, const char *label)
{
	size_t row = tally_find_string(&grid->labels, label);

	return row == NOT_FOUND ? NULL : &grid->rows[row];
}

/* The row with that label, which is added if need be. */
static struct grid_row *row_called(struct grid *grid, const char *label)
{
	size_t count = grid->labels.count, row = tally_add_string(&grid->labels, label, 0);

	if (row == count) {
		grid->rows = grow(grid->rows, count, sizeof *grid->rows);
		grid->rows[row] = (struct grid_row){ 0 };
	}
	return &grid->rows[row];
}

void grid_add_row(struct grid *grid, const char *label, struct grid_row row, size_t fewest)
{
	if (row.count >= fewest && !grid_find(grid, label)) {
		*row_called(grid, label) = row;
	} else {
		free(row.description);
		free(row.values);
	}
}

void grid_add_numbers(struct grid *grid, const char *label, const uint64_t *values, size_t count,
		      char *description)
{
	struct grid_row row = { 0 };

	row.description = description;
	for (size_t i = 0; i < count; i++)
		grid_row_append(&row, values[i]);
	grid_add_row(grid, label, row, 1);
}

void grid_add_number(struct grid *grid, const char *label, uint64_t value, const char *description)
{
	grid_add_numbers(grid, label, &value, 1, description ? copy_string(description) : NULL);
}

/* Where another grid has the same column, or NOT_FOUND. */
static size_t same_column(const struct grid *grid, size_t column, const struct grid *other)
{
	return column < grid->cpus.count
		       ? tally_find_string(&other->cpus, tally_string(&grid->cpus, column))
		       : column;
}

static void copy_description(struct grid_row *to, const struct grid_row *from)
{
	free(to->description);
	to->description = from->description ? copy_string(from->description) : NULL;
}

void grid_between(struct grid *grid, const struct grid *older, const struct grid *newer,
		  grid_gain *gain, bool are_sparse, uint64_t elapsed_ms)
{
	static const struct grid_row zeros;

	for (size_t column = 0; column < newer->cpus.count; column++)
		if (same_column(newer, column, older) != NOT_FOUND)
			tally_intern(&grid->cpus, tally_string(&newer->cpus, column));
	for (size_t row = 0; row < newer->labels.count; row++) {
		const char *label = tally_string(&newer->labels, row);
		const struct grid_row *then = grid_find(older, label);
		struct movement movement = { &newer->rows[row], then ? then : &zeros, 0, 0,
					     elapsed_ms };
		struct grid_row gains = { 0 };

		if (!then && !(are_sparse && older->labels.count > 0))
			continue;
		for (; movement.column < movement.now->count; movement.column++) {
			movement.old_column = same_column(newer, movement.column, older);
			if (movement.old_column != NOT_FOUND)
				grid_row_append(&gains, gain(&movement));
		}
		copy_description(&gains, movement.now);
		grid_add_row(grid, label, gains, 1);
	}
}

void grid_add_to_row(struct grid *sum, const char *label, const struct grid *part, size_t row)
{
	struct grid_row *total = row_called(sum, label);

	copy_description(total, &part->rows[row]);
	for (size_t column = 0; column < part->rows[row].count; column++) {
		size_t place =
			column < part->cpus.count
				? tally_add_string(&sum->cpus, tally_string(&part->cpus, column), 0)
				: column;

		while (total->count <= place)
			grid_row_append(total, 0);
		total->values[place] += part->rows[row].values[column];
	}
}

void grid_add(struct grid *sum, const struct grid *part)
{
	for (size_t row = 0; row < part->labels.count; row++)
		grid_add_to_row(sum, tally_string(&part->labels, row), part, row);
}

void grid_relabel(struct grid *grid, row_fate *fate, const void *context)
{
	struct grid kept = { 0 };

	for (size_t row = 0; row < grid->labels.count; row++) {
		const char *label = fate(grid, row, context);

		if (label)
			grid_add_to_row(&kept, label, grid, row);
	}
	grid_deinit(grid);
	*grid = kept;
}

char *grid_row_words(const struct grid_row *row, const char **words, size_t count)
{
	char *copy = copy_string(row->description ? row->description : ""), *cursor = copy;

	for (size_t i = 0; i < count; i++) {
		const char *word = next_word(&cursor);

		words[i] = word && !equal(word, "-") ? word : "";
	}
	return copy;
}

uint64_t grid_sum_matching(const struct grid *grid, const char *patterns, const char **largest)
{
	uint64_t sum = 0, most = 0;

	for (size_t row = 0; row < grid->labels.count; row++) {
		const char *label = tally_string(&grid->labels, row);
		uint64_t count = matches_any(patterns, label) ? grid_value(grid, row, 0) : 0;

		if (largest && count > most)
			*largest = label;
		most = max_u64(most, count);
		sum += count;
	}
	return sum;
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
