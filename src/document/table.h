/* Rows of cells under columns: what TSV, JSON, HTML and the terminal all show. */
#ifndef KTICKS_DOCUMENT_TABLE_H
#define KTICKS_DOCUMENT_TABLE_H

#include "base/ratio.h"
#include "base/tally.h"
#include "document/column.h"

struct cell {
	uint32_t start; /* of its text in `strings`, which is empty if it does not apply */
	bool is_set : 1, is_negative : 1, stands_out : 1; /* is_set: its amount is not 0 */
};

/* A column of counts that a page adds up, for the rows that its reader keeps. */
struct summed {
	size_t offset;
	uint64_t whole;   /* of which the sum is a share */
	const char *unit; /* NULL if there is no such column */
};

/* A zeroed struct is an empty table for data. */
struct table {
	const char *name;
	enum medium medium;
	struct column *columns;
	size_t column_count;
	struct tally titles; /* holds the names and headings that are not constants */
	struct cell *cells;  /* row by row */
	size_t cell_count;
	struct text strings;

	/* For a page. */
	const char *title, *caption; /* the caption may be NULL */
	struct summed sums[2];
	bool ends_with_rest; /* its last row stands for those that are left out */
};

void table_deinit(struct table *table);
/* Takes those that suit the table's medium, and whose conditions are among those given. */
void table_add_columns(struct table *table, const struct column *columns, unsigned conditions);
/* For headings that depend on the data. The column is the one whose value is at `offset`. */
void table_set_heading(struct table *table, size_t offset, const char *heading);
/* The same for a page. */
void table_set_words(struct table *table, size_t offset, const char *words);
/* `row` is the struct of values that the columns' offsets refer to. */
void table_add_row(struct table *table, const void *row);
/* For a table of one row: adds a column, and its cell. */
void table_add_fact(struct table *table, const char *name, enum unit unit, struct value value);

size_t table_rows(const struct table *table);

/* Its name, heading or words, as suits the medium. */
const char *table_title(const struct table *table, size_t column);

static inline enum column_type table_type(const struct table *table, size_t column)
{
	return type_of_unit(table->columns[column].unit);
}

static inline const struct cell *table_cell(const struct table *table, size_t row, size_t column)
{
	return &table->cells[row * table->column_count + column];
}

/* NULL if it does not apply. */
const char *table_text(const struct table *table, size_t row, size_t column);

#endif
