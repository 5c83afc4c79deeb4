/* Labelled rows of numbers: the form that every counter takes. A zeroed struct is empty. */
#ifndef KTICKS_SYSTEM_GRID_H
#define KTICKS_SYSTEM_GRID_H

#include "base/ratio.h"
#include "base/tally.h"

struct grid_row {
	char *description; /* may be NULL */
	uint64_t *values;
	size_t count;
};

struct grid {
	struct tally labels; /* numbered as the rows; a CPU's label is its number */
	struct grid_row *rows;
	struct tally cpus; /* the label of each column, where columns are CPUs */
};

void grid_deinit(struct grid *grid);
void grid_row_append(struct grid_row *row, uint64_t value);
/* Takes the row over. One that has fewer numbers than `fewest`, or repeats a label, is dropped. */
void grid_add_row(struct grid *grid, const char *label, struct grid_row row, size_t fewest);

/* A row of one number. The description is copied, and may be NULL. */
void grid_add_number(struct grid *grid, const char *label, uint64_t value, const char *description);

/* It takes over the description, which may be NULL. */
void grid_add_numbers(struct grid *grid, const char *label, const uint64_t *values, size_t count,
		      char *description);
/* NULL if there is none. */
struct grid_row *grid_find(const struct grid *grid, const char *label);

/* One value, with its row at both ends of a window. */
struct movement {
	const struct grid_row *now, *then;
	size_t column, old_column;
	uint64_t elapsed_ms; /* 0 if unknown */
};

/* What it gained. This decides what a fall means. */
typedef uint64_t grid_gain(const struct movement *movement);

/*
 * Fills an empty grid with what was counted between two others. Rows and CPUs that only one
 * of them has are left out, because their counts may be older than the window. But if the grids
 * `are_sparse`, a row that the older one lacks was 0 then.
 */
void grid_between(struct grid *grid, const struct grid *older, const struct grid *newer,
		  grid_gain *gain, bool are_sparse, uint64_t elapsed_ms);
/* The label under which a row goes on, or NULL if it is dropped. */
typedef const char *row_fate(const struct grid *grid, size_t row, const void *context);
/* Rows that get the same label are added up. */
void grid_relabel(struct grid *grid, row_fate *fate, const void *context);
/* Rows and CPUs are matched by label. */
void grid_add(struct grid *sum, const struct grid *part);
/* The same for one row, which may get another label. */
void grid_add_to_row(struct grid *sum, const char *label, const struct grid *part, size_t row);

/* Missing columns read as 0. */
static inline uint64_t grid_row_value(const struct grid_row *row, size_t column)
{
	return column < row->count ? row->values[column] : 0;
}

static inline uint64_t grid_value(const struct grid *grid, size_t row, size_t column)
{
	return grid_row_value(&grid->rows[row], column);
}

/* Never NULL. */
static inline const char *grid_description(const struct grid *grid, size_t row)
{
	return grid->rows[row].description ? grid->rows[row].description : "";
}

/* Cuts a copy of the description, which the caller frees, into words. A "-", or none, gives "". */
char *grid_row_words(const struct grid_row *row, const char **words, size_t count);

/* Of the first number of each row whose label matches. Sets the label of the largest, if any is
 * over 0. */
uint64_t grid_sum_matching(const struct grid *grid, const char *patterns, const char **largest);
uint64_t grid_row_sum(const struct grid *grid, size_t row);
uint64_t grid_column_sum(const struct grid *grid, size_t column);

#endif
