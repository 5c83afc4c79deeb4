#include "symbols/symtab.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "symbols/naming.h"

#define PADDING_PREFIX_LENGTH 6

void symtab_deinit(struct symtab *table)
{
	free(table->module);
	free(table->origin);
	free(table->build_id);
	free(table->banner);
	free(table->symbols);
	text_deinit(&table->names);
	tally_deinit(&table->leaps);
	*table = (struct symtab){ 0 };
}

/* Half of a recent kernel's names are __pfx_f followed by f, which can share its bytes. */
static bool follows_its_padding(const struct symtab *table, const char *name, size_t length)
{
	size_t last;

	if (table->count == 0)
		return false;
	last = table->symbols[table->count - 1].name;
	return table->names.length - last == PADDING_PREFIX_LENGTH + length + 1 &&
	       table->names.bytes[last + PADDING_PREFIX_LENGTH - 1] == '_' &&
	       memcmp(table->names.bytes + last + PADDING_PREFIX_LENGTH, name, length) == 0;
}

void symtab_add(struct symtab *table, uint64_t address, enum symbol_kind kind, const char *name,
		size_t length)
{
	struct text *names = &table->names;

	if (!follows_its_padding(table, name, length)) {
		if (names->capacity - names->length < length + 2)
			text_reserve(names, length + 1);
		memcpy(names->bytes + names->length, name, length);
		names->length += length;
		names->bytes[names->length++] = '\0';
	}
	table->symbols = grow(table->symbols, table->count, sizeof *table->symbols);
	table->symbols[table->count++] =
		(struct symbol){ address, (uint32_t)(names->length - length - 1), kind };
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return a->address != b->address ? compare_u64(a->address, b->address)
					: compare_u64(a->name, b->name);
}

void symtab_sort(struct symtab *table)
{
	for (size_t i = 1; i < table->count; i++) {
		if (table->symbols[i - 1].address > table->symbols[i].address) {
			sort(table->symbols, table->count, sizeof *table->symbols, compare_symbols);
			return;
		}
	}
}

size_t symtab_rank(const struct symtab *table, uint64_t address)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table->symbols[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

size_t symtab_group_start(const struct symtab *table, size_t index)
{
	while (index > 0 && table->symbols[index - 1].address == table->symbols[index].address)
		index--;
	return index;
}

size_t symtab_group_end(const struct symtab *table, size_t index)
{
	uint64_t address = table->symbols[index].address;

	while (index < table->count && table->symbols[index].address == address)
		index++;
	return index;
}

/* Whether any from symbol `first` on, at its address, is of that kind. False past the last. */
static bool group_has(const struct symtab *table, size_t first, enum symbol_kind kind)
{
	for (size_t i = first;
	     i < table->count && table->symbols[i].address == table->symbols[first].address; i++)
		if (table->symbols[i].kind == kind)
			return true;
	return false;
}

uint64_t symtab_stated_end(const struct symtab *table, uint64_t address)
{
	size_t next = symtab_rank(table, address);

	return group_has(table, next, SYMBOL_END) ? table->symbols[next].address : 0;
}

size_t symtab_find_name(const struct symtab *table, const char *name)
{
	for (size_t i = 0; i < table->count; i++)
		if (equal(symtab_name(table, i), name))
			return i;
	return NOT_FOUND;
}

static bool is_better_alias(const struct symtab *table, size_t a, size_t b)
{
	if (table->symbols[a].kind != table->symbols[b].kind)
		return table->symbols[a].kind < table->symbols[b].kind;
	return compare_aliases(symtab_name(table, a), symtab_name(table, b)) < 0;
}

const char *symtab_group_name(const struct symtab *table, size_t first)
{
	size_t best = first, end = symtab_group_end(table, first);
	enum symbol_kind kind;

	for (size_t i = first + 1; i < end; i++)
		if (is_better_alias(table, i, best))
			best = i;
	kind = table->symbols[best].kind;
	/* Old kernels run code that their maps call data; a module's data is never code. */
	return kind == SYMBOL_CODE || (kind == SYMBOL_DATA && !table->module)
		       ? symtab_name(table, best)
		       : NULL;
}

/* If the group is padding, the first symbol of its function's group. Else `first`. */
static size_t skip_padding(const struct symtab *table, size_t first, size_t end)
{
	const char *function = NULL;
	size_t next = end;

	if (group_has(table, first, SYMBOL_PADDING)) {
		while (group_has(table, next, SYMBOL_PADDING))
			next = symtab_group_end(table, next);
		return next < table->count ? next : first;
	}
	for (size_t i = first; i < end && !function; i++)
		function = padded_function(symtab_name(table, i));
	/* __cfi_f and __pfx_f may both stand before f. */
	for (int groups = 0; function && groups < 2 && next < table->count; groups++) {
		size_t start = next;

		for (size_t stop = symtab_group_end(table, start); next < stop; next++)
			if (equal(symtab_name(table, next), function))
				return start;
	}
	return first;
}

static uint64_t address_or(const struct symtab *table, size_t index, uint64_t limit)
{
	return index < table->count ? min_u64(table->symbols[index].address, limit) : limit;
}

struct region symtab_region(const struct symtab *table, uint64_t address, uint64_t start,
			    uint64_t end)
{
	size_t next = symtab_rank(table, address), first;
	struct region region = { .start = start, .end = address_or(table, next, end) };

	if (!symtab_gives_names(table) || next == 0 || table->symbols[next - 1].address < start)
		return region;
	first = symtab_group_start(table, next - 1);
	region.start = table->symbols[first].address;
	if (!table->literal_padding) {
		size_t function = skip_padding(table, first, next);

		if (table->symbols[function].address < end)
			first = function;
		next = symtab_group_end(table, first);
	}
	region.name = symtab_group_name(table, first);
	if (region.name) {
		region.address = table->symbols[first].address;
		region.size = address_or(table, next, end) - region.address;
	}
	return region;
}
