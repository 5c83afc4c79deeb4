/*
 * Rows of cells under columns: what TSV, JSON, HTML and the terminal all show. A row is put cell by
 * cell, each with its titles, and the first row so makes the columns.
 */
#ifndef KTICKS_TABLE_H
#define KTICKS_TABLE_H

#include "base/tally.h"
#include "document/value.h"

/* Where a table is shown. People read the last two, and get the same digits in both. */
enum medium { FOR_DATA, FOR_SCREEN, FOR_PAGE };

struct column {
	const char *title;
	enum unit unit;
	uint64_t whole; /* of UNIT_SUMMED */
};

struct cell {
	uint32_t start; /* of its text in `strings`, which is empty if it does not apply */
	bool is_negative, stands_out;
};

struct table_row {
	size_t first_cell;
	uint64_t weight;
};

/* A zeroed struct is an empty table for data. */
struct table {
	const char *name;
	enum medium medium;
	struct column *columns;
	struct table_row *rows;
	struct cell *cells;
	size_t column_count, row_count, cell_count;
	bool has_columns; /* a row has ended */
	struct tally titles;
	struct text strings;

	/* For a page. */
	const char *title, *caption; /* the caption may be NULL */
	bool ends_with_rest;         /* its last row stands for those that are left out */
};

void table_deinit(struct table *table);

/*
 * Adds a cell to the row in hand. `name` is its column's in TSV and JSON, `heading` on a screen and
 * `words` on a page, and NULL leaves it out there. Every row must put the same columns.
 */
void put_cell(struct table *table, const char *name, const char *heading, const char *words,
	      struct value value);
void put_data(struct table *table, const char *name, struct value value);

void end_row(struct table *table);

/* After a row that was added only for its titles, so that even an empty table has its columns. */
void keep_only_headings(struct table *table);

/* People do not get a row that weighs nothing, and after table_sort() get the heaviest first. */
void end_weighed_row(struct table *table, uint64_t weight);
void table_sort(struct table *table);

static inline bool column_is_number(const struct table *table, size_t column)
{
	return table->columns[column].unit >= UNIT_COUNT;
}

static inline const struct cell *table_cell(const struct table *table, size_t row, size_t column)
{
	return &table->cells[table->rows[row].first_cell + column];
}

/* NULL if it does not apply. */
const char *table_text(const struct table *table, size_t row, size_t column);

#endif
