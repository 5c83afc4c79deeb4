#include "symbols/focus.h"

#include <string.h>

/* The address of the first bucket that ends above `address`. */
static uint64_t next_bucket(const struct focus *focus, uint64_t stext, uint64_t address)
{
	uint64_t bucket = (address - stext) / focus->step;
	size_t low = 0, high = focus->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (focus->buckets[middle] < bucket)
			low = middle + 1;
		else
			high = middle;
	}
	return low < focus->count ? stext + focus->buckets[low] * focus->step : UINT64_MAX;
}

/* The end of the ascending symbols from `first` on that no bucket separates. */
static size_t end_of_run(const struct focus *focus, const struct symtab *table, size_t first)
{
	const struct symbol *symbols = table->symbols;
	size_t end = first + 1;
	uint64_t limit;

	if (symbols[first].address < table->start)
		return end;
	limit = next_bucket(focus, table->start, symbols[first].address);
	while (end < table->count && symbols[end].address >= symbols[end - 1].address &&
	       symbols[end].address < limit)
		end++;
	return end;
}

/* Narrows [*first, *end) by `margin` whole addresses on each side. */
static void leave_margins(const struct symbol *symbols, size_t margin, size_t *first, size_t *end)
{
	size_t left = margin, right = margin;

	while (left > 0 && ++*first < *end)
		left -= symbols[*first].address != symbols[*first - 1].address;
	while (right > 0 && *end > *first && --*end > *first)
		right -= symbols[*end].address != symbols[*end - 1].address;
}

/* The part of the table that has been rewritten so far. */
struct kept {
	size_t count, name_bytes;
};

static void keep(struct symtab *table, struct kept *kept, size_t first, size_t end)
{
	size_t names_start, length;

	if (first == end)
		return;
	names_start = table->symbols[first].name;
	length = table->symbols[end - 1].name + strlen(symtab_name(table, end - 1)) + 1 -
		 names_start;
	memmove(table->names.bytes + kept->name_bytes, table->names.bytes + names_start, length);
	for (size_t i = first; i < end; i++) {
		table->symbols[kept->count] = table->symbols[i];
		table->symbols[kept->count++].name -= (uint32_t)(names_start - kept->name_bytes);
	}
	kept->name_bytes += length;
}

size_t focus_prune(const struct focus *focus, struct symtab *table, size_t from)
{
	struct kept kept = { from, table->symbols[from].name };
	size_t pending = from, last_run = from;

	for (size_t run = from, end; run < table->count; run = end) {
		size_t drop_first = run, drop_end;

		drop_end = end = end_of_run(focus, table, run);
		last_run = kept.count + (run - pending);
		leave_margins(table->symbols, focus->margin, &drop_first, &drop_end);
		/* Neighbours may share name bytes, so dropping fewer would gain nothing. */
		if (drop_end > drop_first + 2) {
			keep(table, &kept, pending, drop_first);
			pending = drop_end;
		}
	}
	keep(table, &kept, pending, table->count);
	table->count = kept.count;
	table->names.length = kept.name_bytes;
	return last_run;
}
