/* Rows of cells under named columns: what TSV, JSON, HTML and the terminal all show. */
#ifndef KTICKS_DOCUMENT_TABLE_H
#define KTICKS_DOCUMENT_TABLE_H

#include "base/ratio.h"
#include "base/tally.h"
#include "base/text.h"

enum column_type { COLUMN_TEXT, COLUMN_NUMBER, COLUMN_BOOLEAN };

/* A zeroed struct is empty. */
struct table {
	const char *name;
	struct tally columns; /* each one's count is its type */
	size_t *cells;        /* offsets into `strings`, row by row; NOT_FOUND does not apply */
	size_t cell_count;
	struct text strings;
};

void table_deinit(struct table *table);
/* Takes names separated by spaces. #name is a number and ?name a boolean. */
void table_add_columns(struct table *table, const char *names);

/* Each of these fills the next cell. NULL or "" is a cell that does not apply. */
void cell_text(struct table *table, const char *text);
void cell_printf(struct table *table, const char *format, ...) PRINTF_LIKE(2);
void cell_number(struct table *table, uint64_t value);
void cell_number_if(struct table *table, bool applies, uint64_t value);
void cell_percent(struct table *table, uint64_t part, uint64_t whole, unsigned decimals);
/* A difference in fixed point. For people it carries a plus sign too. */
void cell_signed(struct table *table, int64_t value, unsigned decimals, bool with_plus);
void cell_boolean(struct table *table, bool value);
void cells_blank(struct table *table, size_t count);

size_t table_rows(const struct table *table);
/* NULL if it does not apply. */
const char *table_cell(const struct table *table, size_t row, size_t column);

static inline enum column_type table_type(const struct table *table, size_t column)
{
	return (enum column_type)table->columns.entries[column].count;
}

#endif
