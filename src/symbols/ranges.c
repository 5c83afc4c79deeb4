/* Gives each module an address range that overlaps no other. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/parse.h"
#include "symbols/naming.h"
#include "symbols/symbols.h"

#define PAGE_BYTES 4096
/* No function is taken to be longer than this where nothing states its end. */
#define LONGEST_FUNCTION (UINT64_C(128) << 10)

static void add_range(struct symbols *symbols, const struct symtab *table, uint64_t start,
		      uint64_t end)
{
	if (start >= end)
		return;
	symbols->ranges = grow(symbols->ranges, symbols->range_count, sizeof *symbols->ranges);
	symbols->ranges[symbols->range_count++] = (struct range){ start, end, table };
}

static void add_scattered_ranges(struct symbols *symbols, const struct symtab *table)
{
	for (size_t i = 0; i < table->count; i = symtab_group_end(table, i)) {
		const char *name = symtab_group_name(table, i);
		uint64_t start = table->symbols[i].address, end = symtab_stated_end(table, start);

		if (!name)
			continue;
		if (!end)
			end = start + (starts_with(name, BPF_PROGRAM_PREFIX) ? LONGEST_FUNCTION
									     : PAGE_BYTES);
		add_range(symbols, table, start, end);
	}
}

/* The last function below symbol `end`, or NOT_FOUND. */
static size_t function_before(const struct symtab *table, size_t end)
{
	while (end-- > 0)
		if (table->symbols[end].kind == SYMBOL_CODE)
			return end;
	return NOT_FOUND;
}

/*
 * Up to 2.6.31 kallsyms goes on listing a module's init code, whose memory has been
 * freed and perhaps reused. It lay in a block of its own, at least a page away.
 */
static bool is_stale_init(const struct symtab *table, size_t function)
{
	size_t init = symtab_find_name(table, "init_module");

	return init != NOT_FOUND && table->completeness != NAMES_EXPORTED &&
	       table->symbols[function].address - table->symbols[init].address < PAGE_BYTES;
}

static size_t first_function_of_block(const struct symtab *table, size_t last)
{
	size_t first = last, previous;

	while ((previous = function_before(table, first)) != NOT_FOUND) {
		uint64_t gap = table->symbols[first].address - table->symbols[previous].address;

		if (gap > LONGEST_FUNCTION || (gap >= PAGE_BYTES && is_stale_init(table, previous)))
			break;
		first = previous;
	}
	return first;
}

/* With nothing but symbols to go by, the code is the block that precedes the module's data. */
static void add_range_from_symbols(struct symbols *symbols, const struct symtab *table)
{
	size_t last = NOT_FOUND, anchor = symtab_find_name(table, "__this_module"), next;
	uint64_t address, end;

	if (anchor != NOT_FOUND)
		last = function_before(table, anchor);
	if (last == NOT_FOUND)
		last = function_before(table, table->count);
	if (last == NOT_FOUND)
		return;
	address = table->symbols[last].address;
	next = symtab_group_end(table, last);
	end = (address | (PAGE_BYTES - 1)) + 1;
	if (next < table->count && table->symbols[next].address - address <= LONGEST_FUNCTION)
		end = table->symbols[next].address;
	add_range(symbols, table, table->symbols[first_function_of_block(table, last)].address,
		  end);
}

static void add_ranges_of(struct symbols *symbols, const struct symtab *table)
{
	if (table->bounds != BOUNDS_NONE)
		add_range(symbols, table, table->start, table->end);
	else if (table->header && table->listed_size)
		add_range(symbols, table, table->header, table->header + table->listed_size);
	else if (is_scattered_module(table->module))
		add_scattered_ranges(symbols, table);
	else
		add_range_from_symbols(symbols, table);
}

/* Of two ranges that start together the later survives, so the better source goes last. */
static int compare_ranges(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	if (a->start != b->start)
		return compare_u64(a->start, b->start);
	return compare_u64(a->table->bounds, b->table->bounds);
}

/* From 6.4 a module's size is a sum of separate allocations, and reaches into its neighbours. */
static void remove_overlaps(struct symbols *symbols)
{
	struct range *ranges = symbols->ranges;
	size_t kept = 0;

	for (size_t i = 0; i < symbols->range_count; i++) {
		struct range range = ranges[i];

		if (i + 1 < symbols->range_count)
			range.end = min_u64(range.end, ranges[i + 1].start);
		if (kept > 0 && ranges[kept - 1].table == range.table &&
		    ranges[kept - 1].end == range.start)
			ranges[kept - 1].end = range.end;
		else if (range.start < range.end)
			ranges[kept++] = range;
	}
	symbols->range_count = kept;
}

void symbols_lay_out(struct symbols *symbols)
{
	free(symbols->ranges);
	symbols->ranges = NULL;
	symbols->range_count = 0;
	for (size_t i = 0; i < symbols_module_count(symbols); i++)
		add_ranges_of(symbols, symbols->modules[i]);
	sort(symbols->ranges, symbols->range_count, sizeof *symbols->ranges, compare_ranges);
	remove_overlaps(symbols);
}
