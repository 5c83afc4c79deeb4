#include "profile/attribute.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/memory.h"

static const char *module_of(const struct symtab *table)
{
	return table->module ? table->module : KERNEL_MODULE;
}

static uint32_t add_nameless(struct profile *profile, const char *module)
{
	struct function function = { .name = module ? UNKNOWN_FUNCTION : OUTSIDE_TEXT,
				     .module = module ? module : "" };

	return profile_add_function(profile, &function);
}

static void warn_of_doubtful_names(struct profile *profile, const struct symtab *table)
{
	if (table->completeness == NAMES_EXPORTED)
		add_warning(&profile->warnings, WARNING_EXPORTED_ONLY, NULL);
	else if (table->completeness == NAMES_UNSECTIONED)
		add_warning(&profile->warnings, WARNING_UNSECTIONED, table->module);
}

static uint32_t add_region(struct profile *profile, const struct symtab *table,
			   const struct region *region)
{
	struct function function = { .name = region->name,
				     .module = module_of(table),
				     .address = region->address,
				     .size = region->size };

	warn_of_doubtful_names(profile, table);
	if (!region->name)
		return add_nameless(profile, module_of(table));
	function.padding = region->address - min_u64(region->address, region->start);
	return profile_add_function(profile, &function);
}

static void add_ticks(struct profile *profile, struct spot spot, uint64_t address)
{
	spot.offset = address - profile->functions[spot.function].address;
	profile_add_spot(profile, spot);
}

/* Remembers the last region, because consecutive buckets are usually in the same one. */
struct walk {
	struct profile *profile;
	struct range range;
	struct region region;
	uint32_t function;
};

static void walk_to(struct walk *walk, uint64_t address)
{
	if (address >= walk->region.start && address < walk->region.end)
		return;
	walk->region =
		symtab_region(walk->range.table, address, walk->range.start, walk->range.end);
	walk->function = add_region(walk->profile, walk->range.table, &walk->region);
}

/* The function with most of the bucket's bytes, the later on a tie. Named ones come first. */
static struct spot owner_of_bucket(struct walk *walk, uint64_t start, uint64_t end)
{
	struct spot spot = { 0 };
	uint64_t most = 0, bytes = 0;
	uint32_t previous = 0;

	for (uint64_t at = start; at < end; at = walk->region.end) {
		walk_to(walk, at);
		if (at > start && walk->function != previous) {
			spot.shared = true;
			bytes = 0;
		}
		previous = walk->function;
		bytes += walk->region.name ? min_u64(walk->region.end, end) - at : 0;
		if (bytes >= most) {
			most = bytes;
			spot.function = walk->function;
		}
	}
	return spot;
}

/* Buckets from `text_buckets` on hold ticks from anywhere outside the text. */
static void attribute_buffer(struct profile *profile, const struct buffer *buffer,
			     struct range range, uint64_t text_buckets)
{
	struct walk walk = { .profile = profile, .range = range };
	uint64_t step = profile->facts.step, size = range.end - range.start;

	for (size_t i = 0; i < buffer->count; i++) {
		uint64_t offset = buffer->hits[i].bucket * step;
		struct spot spot = { 0 };

		if (buffer->hits[i].bucket < text_buckets && offset < size)
			spot = owner_of_bucket(&walk, range.start + offset,
					       range.start + min_u64(offset + step, size));
		else
			spot.function = add_nameless(profile, buffer->module);
		spot.count = buffer->hits[i].count;
		add_ticks(profile, spot, range.start + offset);
	}
}

static struct range range_of_module(const struct symbols *symbols, const char *name)
{
	const struct symtab *table = symbols_find_module(symbols, name);

	for (size_t i = 0; i < symbols->range_count; i++)
		if (symbols->ranges[i].table == table)
			return symbols->ranges[i];
	return (struct range){ 0 };
}

static void attribute_module_buffer(struct profile *profile, const struct buffer *buffer,
				    const struct symbols *symbols)
{
	struct range range = range_of_module(symbols, buffer->module);

	/* The buffer counts from the module's first byte, which symbols alone do not give. */
	if (range.table && range.table->bounds == BOUNDS_NONE && !range.table->header)
		range.end = range.start;
	if (range.start == range.end && buffer->count > 0)
		add_warning(&profile->warnings, WARNING_UNPLACED_MODULE, buffer->module);
	attribute_buffer(profile, buffer, range, UINT64_MAX);
}

static enum outside_ticks outside_ticks_of(const struct identity *kernel, const struct ticks *ticks)
{
	if (ticks->source == SOURCE_SAMPLER)
		return OUTSIDE_EXACT;
	if (ticks->has_module_buffers)
		return OUTSIDE_MODULE_BUFFERS;
	if (!release_at_least(kernel->release, 0, 0, 0))
		return OUTSIDE_UNKNOWN;
	if (release_at_least(kernel->release, 6, 11, 0) ||
	    !release_at_least(kernel->release, 2, 1, 0))
		return OUTSIDE_DROPPED;
	return OUTSIDE_LAST_BUCKET;
}

static void attribute_histogram(struct profile *profile, const struct ticks *ticks,
				const struct symbols *symbols)
{
	const struct symtab *kernel = &symbols->kernel;
	enum outside_ticks outside_ticks = profile->facts.outside_ticks;
	uint64_t reserved = outside_ticks == OUTSIDE_DROPPED          ? 0
			    : outside_ticks == OUTSIDE_MODULE_BUFFERS ? 2
								      : 1;
	uint64_t buckets = ticks->kernel.buckets;

	profile->facts.step = ticks->step;
	profile->facts.buckets = buckets;
	attribute_buffer(profile, &ticks->kernel,
			 (struct range){ kernel->start, kernel->end, kernel },
			 buckets - min_u64(buckets, reserved));
	for (size_t i = 0; i < ticks->module_count; i++)
		attribute_module_buffer(profile, &ticks->modules[i], symbols);
}

struct resolver {
	struct profile *profile;
	const struct symbols *symbols, *departed;
};

/* Rewrites the address as the symbols have it. It is shared if two modules have held it. */
static struct spot resolve(const struct resolver *resolver, uint64_t *address)
{
	struct range range, former;
	uint64_t former_address = *address;
	bool found = symbols_locate(resolver->symbols, address, &range);
	bool was_taken =
		resolver->departed && symbols_locate(resolver->departed, &former_address, &former);
	struct region region;

	if (!found && !was_taken)
		return (struct spot){ .function = add_nameless(resolver->profile, NULL) };
	if (!found) {
		range = former;
		*address = former_address;
	}
	region = symtab_region(range.table, *address, range.start, range.end);
	return (struct spot){ .function = add_region(resolver->profile, range.table, &region),
			      .shared = found && was_taken };
}

static void attribute_stack(const struct resolver *resolver, const struct tally_entry *entry)
{
	const uint64_t *stack = entry->key;
	size_t depth = entry->length / sizeof *stack;
	uint32_t callers[MAX_CHAIN_DEPTH];
	uint64_t address = stack[0];
	struct spot spot = resolve(resolver, &address);

	for (size_t i = 1; i < depth; i++) {
		/* A call may be a function's last instruction, so look just before the return. */
		uint64_t call = stack[i] - 1;

		callers[i - 1] = resolve(resolver, &call).function;
	}
	spot.count = entry->count;
	spot.chain = profile_add_chain(resolver->profile, callers, depth - 1);
	add_ticks(resolver->profile, spot, address);
}

static void list_ranges(struct profile *profile, const struct symbols *symbols)
{
	struct tally listed = { 0 };

	for (size_t i = 0; i < symbols->range_count; i++) {
		const struct range *range = &symbols->ranges[i];

		tally_intern(&listed, range->table->module);
		profile_add_module(profile, (struct module_range){ range->table->module,
								   range->table->origin,
								   range->start, range->end });
	}
	for (size_t i = 0; i < symbols_module_count(symbols); i++) {
		const struct symtab *table = symbols->modules[i];

		if (tally_find_string(&listed, table->module) == NOT_FOUND)
			profile_add_module(profile, (struct module_range){ table->module,
									   table->origin, 0, 0 });
	}
	tally_deinit(&listed);
}

void profile_list_modules(struct profile *profile, const struct symbols *symbols)
{
	if (symbols_have_kernel(symbols)) {
		profile->facts.stext = symbols->kernel.start;
		profile->facts.etext = symbols->kernel.end;
		profile->facts.address_digits = symbols->kernel.address_digits;
		profile->symbols_origin = tally_intern(&profile->strings, symbols->kernel.origin);
	}
	profile->facts.forced = symbols->forced;
	list_ranges(profile, symbols);
	warnings_add_all(&profile->warnings, &symbols->warnings);
}

void profile_attribute(struct profile *profile, const struct ticks *ticks,
		       const struct symbols *symbols, const struct symbols *departed)
{
	struct resolver resolver = { profile, symbols, departed };
	struct facts *facts = &profile->facts;

	facts->source = ticks->source;
	facts->outside_ticks = outside_ticks_of(&facts->kernel, ticks);
	facts->lost = ticks->lost;
	facts->throttled = ticks->throttled;
	profile_list_modules(profile, symbols);
	if (departed)
		list_ranges(profile, departed);
	if (ticks->source == SOURCE_SAMPLER)
		facts->kernel.mode = MODE_TIMER;
	else
		attribute_histogram(profile, ticks, symbols);
	for (size_t i = 0; i < ticks->stacks.count; i++)
		attribute_stack(&resolver, &ticks->stacks.entries[i]);
	profile_tidy(profile);
}
