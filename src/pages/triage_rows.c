#include "pages/triage_rows.h"

#include "base/parse.h"

int compare_weights(const void *left, const void *right)
{
	const struct weighted *a = left, *b = right;

	return a->weight != b->weight ? compare_u64(b->weight, a->weight)
				      : compare_u64(a->index, b->index);
}

struct value label_at(const struct material *material, size_t row)
{
	return text_value(tally_string(&material->grid->labels, row));
}

struct value count_at(const struct material *material, size_t row, size_t column)
{
	return number_value(grid_value(material->grid, row, column));
}

struct value rate_in_span(const struct material *material, uint64_t count)
{
	return rate_value(count, material->traffic->duration_ms);
}

struct value rate_at(const struct material *material, size_t row, size_t column)
{
	return rate_in_span(material, grid_value(material->grid, row, column));
}

struct value number_in(const char *label)
{
	uint64_t cpu = 0;
	bool is_number = parse_decimal(label, &cpu);

	return number_if(is_number, cpu);
}
