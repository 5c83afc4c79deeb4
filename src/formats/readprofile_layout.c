#include "formats/readprofile_layout.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "base/ratio.h"

#define FLUSH_BYTES 65536

struct bin {
	uint64_t bucket, count;
	uint64_t owner; /* the function's address */
};

struct printer {
	const struct readprofile_flags *flags;
	uint64_t stext, step;
	struct bin *bins; /* ascending; those from `next` on are yet to be printed */
	size_t count, next;
	struct text out, name;
	struct error *error;
	bool failed;
};

/* One symbol, and its bins from printer->next up to `end_bin`. */
struct entry {
	uint64_t address, size, ticks;
	size_t end_bin;
};

static void flush(struct printer *printer, size_t threshold)
{
	if (printer->out.length < threshold)
		return;
	printer->failed = printer->failed ||
			  !outfile_write("-", &printer->out, OUTFILE_APPEND, printer->error);
	text_truncate(&printer->out, 0);
}

static int compare_bins(const void *left, const void *right)
{
	return compare_u64(((const struct bin *)left)->bucket, ((const struct bin *)right)->bucket);
}

static uint64_t collect_bins(struct printer *printer, const struct profile *profile)
{
	uint64_t named = 0;

	printer->bins = allocate(profile->spot_count, sizeof *printer->bins);
	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];
		const struct function *function = &profile->functions[spot->function];

		if (function->size == 0 || function_is_in_module(function))
			continue;
		printer->bins[printer->count++] =
			(struct bin){ (function->address + spot->offset - printer->stext) /
					      printer->step,
				      spot->count, function->address };
		named += spot->count;
	}
	sort(printer->bins, printer->count, sizeof *printer->bins, compare_bins);
	return named;
}

static void print_bin(struct printer *printer, const struct entry *entry, uint64_t bucket,
		      uint64_t count)
{
	uint64_t address = printer->stext + bucket * printer->step;

	if (printer->flags->bins)
		text_printf(&printer->out, "\t%" PRIx64 "\t%" PRIu64 "\n", address, count);
	else
		text_printf(&printer->out, "\t%#" PRIx64 "\t%s+%#" PRIx64 "\t%" PRIu64 "\n",
			    address, text_string(&printer->name), address - entry->address, count);
	flush(printer, FLUSH_BYTES);
}

static bool belongs_to_neighbour(const struct printer *printer, const struct entry *entry,
				 uint64_t bucket)
{
	return (printer->next > 0 && printer->bins[printer->next - 1].bucket == bucket) ||
	       (entry->end_bin < printer->count && printer->bins[entry->end_bin].bucket == bucket);
}

/*
 * Prints the function's own bins, and the empty ones in [empty, empty_end). readprofile's
 * ranges are off by a bucket, which is harmless for empty ones, so those are kept.
 */
static void print_bins(struct printer *printer, const struct entry *entry, uint64_t empty,
		       uint64_t empty_end)
{
	for (size_t own = printer->next;
	     !printer->failed && (own < entry->end_bin || empty < empty_end);) {
		const struct bin *bin = &printer->bins[own];

		if (own < entry->end_bin && (bin->bucket <= empty || empty >= empty_end)) {
			print_bin(printer, entry, bin->bucket, bin->count);
			empty += bin->bucket == empty;
			own++;
		} else {
			if (!belongs_to_neighbour(printer, entry, empty))
				print_bin(printer, entry, empty, 0);
			empty++;
		}
	}
}

/*
 * readprofile prints a double, so a quotient that lies halfway between two results goes the way
 * that its 53 bits were rounded. If they hold it exactly, it goes to the even one.
 */
static bool tie_rounds_up(uint64_t ticks, uint64_t size, bool is_odd)
{
	uint64_t mantissa = ticks / size, rest = ticks % size;

	while (rest > 0 && mantissa < UINT64_C(1) << 52) {
		rest *= 2;
		mantissa = mantissa * 2 + (rest >= size);
		rest %= size;
	}
	return rest > 0 ? rest > size - rest : is_odd;
}

/* Ticks per byte, to four decimals. */
static struct short_text load_of(uint64_t ticks, uint64_t size)
{
	uint64_t scaled = ticks % size * 10000, rest = scaled % size;
	uint64_t load = ticks / size * 10000 + scaled / size;

	load += rest == size - rest ? tie_rounds_up(ticks, size, load % 2) : rest > size - rest;
	return fixed_point(load, 4);
}

static void print_line(struct printer *printer, const struct entry *entry, const char *name)
{
	struct short_text load = load_of(entry->ticks, entry->size);

	if (printer->flags->verbose)
		text_printf(&printer->out, "%016" PRIx64 " %-40s %6" PRIu64 " %8s\n",
			    entry->address, name, entry->ticks, load.text);
	else
		text_printf(&printer->out, "%6" PRIu64 " %-40s %8s\n", entry->ticks, name,
			    load.text);
}

static uint64_t bucket_before(const struct printer *printer, uint64_t address)
{
	return max_u64((address - printer->stext) / printer->step, 1) - 1;
}

static void print_entry(struct printer *printer, const struct entry *entry)
{
	const struct readprofile_flags *flags = printer->flags;
	uint64_t first = bucket_before(printer, entry->address),
		 end = bucket_before(printer, entry->address + entry->size);

	if (flags->bins) {
		if (entry->ticks > 0 || (flags->all && first < end))
			text_printf(&printer->out, "%s:\n", text_string(&printer->name));
		print_bins(printer, entry, first, flags->all ? end : first);
		if (entry->ticks > 0 || flags->verbose)
			text_printf(&printer->out, "  total\t\t\t\t%" PRIu64 "\n", entry->ticks);
	} else if (entry->size > 0 && (entry->ticks > 0 || flags->all)) {
		print_line(printer, entry, text_string(&printer->name));
		if (flags->counters)
			print_bins(printer, entry,
				   (entry->address - printer->stext) / printer->step, end);
	}
	printer->next = entry->end_bin;
	flush(printer, FLUSH_BYTES);
}

/* Of the names at one address, readprofile shows the last in the file. Data does not displace code.
 */
static size_t last_alias(const struct symtab *kernel, size_t index)
{
	for (size_t i = index;
	     i < kernel->count && kernel->symbols[i].address == kernel->symbols[index].address; i--)
		if (kernel->symbols[i].kind == SYMBOL_CODE)
			return i;
	return index;
}

static void print_symbol(struct printer *printer, const struct symtab *kernel, size_t index)
{
	struct entry entry = { .address = kernel->symbols[index].address,
			       .end_bin = printer->next };

	entry.size = kernel->symbols[index + 1].address - entry.address;
	while (entry.size > 0 && entry.end_bin < printer->count &&
	       printer->bins[entry.end_bin].owner == entry.address)
		entry.ticks += printer->bins[entry.end_bin++].count;
	text_truncate(&printer->name, 0);
	text_escape_name(&printer->name,
			 symtab_name(kernel, entry.size ? last_alias(kernel, index) : index));
	print_entry(printer, &entry);
}

bool write_readprofile(const struct profile *profile, const struct symtab *kernel,
		       const struct readprofile_flags *flags, struct error *error)
{
	struct printer printer = {
		.flags = flags, .stext = kernel->start, .step = profile->facts.step, .error = error
	};
	struct entry total = { .size = kernel->end - kernel->start,
			       .ticks = collect_bins(&printer, profile) };
	size_t index = symtab_group_start(kernel, symtab_rank(kernel, kernel->start) - 1);

	while (!matches_any("_stext __stext", symtab_name(kernel, index)))
		index++;
	for (; !printer.failed && (kernel->symbols[index].kind != SYMBOL_END ||
				   kernel->symbols[index].address < kernel->end);
	     index++)
		print_symbol(&printer, kernel, index);
	text_printf(&printer.out, "%6" PRIu64 " *unknown*\n", profile->total - total.ticks);
	print_line(&printer, &total, "total");
	flush(&printer, 0);
	text_deinit(&printer.out);
	text_deinit(&printer.name);
	free(printer.bins);
	return !printer.failed;
}
