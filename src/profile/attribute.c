#include "profile/attribute.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "profile/thin.h"
#include "symbols/map_damage.h"
#include "symbols/naming.h"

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

/* Records that the table lacks names, and how a file that has them can be checked. The last
 * functions are the best anchors, since a change anywhere before them moves them. */
static void mark_nameless(struct profile *profile, const struct symtab *table)
{
	struct nameless_part part = { .module = module_of(table), .build_id = table->build_id };

	if (profile_find_nameless_part(profile, part.module))
		return;
	for (size_t i = table->count; i-- > 0 && part.anchor_count < MAX_ANCHORS;) {
		uint64_t address = table->symbols[i].address;

		if (table->symbols[i].kind == SYMBOL_CODE &&
		    (!table->module || address - table->start < table->end - table->start))
			part.anchors[part.anchor_count++] =
				(struct anchor){ symtab_name(table, i), address };
	}
	profile_add_nameless_part(profile, part);
}

/* Padding makes some functions seem long too, but gets no ticks. */
static void warn_of_long_function(struct profile *profile, const struct symtab *table,
				  const struct region *region, uint64_t address)
{
	size_t leap;
	char *place;

	if (!table->may_lack_lines || region->size < SUSPECT_FUNCTION_BYTES ||
	    address < region->address + SUSPECT_FUNCTION_BYTES / 2)
		return;
	leap = tally_find(&table->leaps, &region->address, sizeof address);
	place = leap == NOT_FOUND ? copy_string(table->origin)
				  : format_string("%s:%" PRIu64, table->origin,
						  table->leaps.entries[leap].count);
	add_warning(&profile->warnings, WARNING_LONG_FUNCTION, place, region->name,
		    fixed_point(region->size >> 10, 0).text);
	free(place);
}

static uint32_t add_region(struct profile *profile, const struct symtab *table,
			   const struct region *region)
{
	struct function function = { region->name, module_of(table), .address = region->address,
				     region->size, less(region->address, region->start) };

	if (equal(function.module, BPF_MODULE) && !symtab_stated_end(table, region->address))
		add_warning(&profile->warnings, WARNING_UNSIZED_BPF, NULL);
	if (table->completeness == NAMES_EXPORTED)
		add_warning(&profile->warnings, WARNING_EXPORTED_ONLY, NULL);
	else if (table->completeness == NAMES_UNSECTIONED)
		add_warning(&profile->warnings, WARNING_UNSECTIONED, table->module);
	if (region->name)
		return profile_add_function(profile, &function);
	if (!symtab_gives_names(table) || table->completeness == NAMES_WITH_GAPS)
		mark_nameless(profile, table);
	return add_nameless(profile, function.module);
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
	if (address < walk->region.start || address >= walk->region.end) {
		walk->region = symtab_region(walk->range.table, address, walk->range.start,
					     walk->range.end);
		walk->function = add_region(walk->profile, walk->range.table, &walk->region);
	}
	warn_of_long_function(walk->profile, walk->range.table, &walk->region, address);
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

bool profile_place(struct profile *profile, const struct symbols *symbols, uint64_t address,
		   uint64_t width, struct spot *spot)
{
	struct walk walk = { .profile = profile };

	if (!symbols_locate(symbols, &address, &walk.range))
		return false;
	*spot = owner_of_bucket(&walk, address, address + min_u64(width, walk.range.end - address));
	spot->offset = address - profile->functions[spot->function].address;
	return true;
}

struct function function_at(const struct symbols *symbols, uint64_t address)
{
	struct range range = { .table = &symbols->kernel };
	const char *name = NULL;

	if (symbols_locate(symbols, &address, &range))
		name = symtab_region(range.table, address, range.start, range.end).name;
	return (struct function){ name ? name : UNKNOWN_FUNCTION,
				  .module = module_of(range.table) };
}

/* The code that the places of a module's buffer count from. It is empty if that is not known. */
static struct range range_of_buffer(struct profile *profile, const struct area *buffer,
				    const struct symbols *symbols)
{
	const struct symtab *table = symbols_find_module(symbols, buffer->module);
	struct range range = { 0 };

	for (size_t i = 0; i < symbols->range_count && !range.table; i++)
		if (symbols->ranges[i].table == table)
			range = symbols->ranges[i];
	/* The buffer counts from the module's first byte, which symbols alone do not give. */
	if (range.table && table->bounds == BOUNDS_NONE && !table->header)
		range.end = range.start;
	if (range.start == range.end && buffer->count > 0)
		add_warning(&profile->warnings, WARNING_UNPLACED_MODULE, buffer->module);
	return range;
}

/* The offset from which the image's buckets hold ticks from anywhere outside the text. */
static uint64_t end_of_text_buckets(const struct facts *facts)
{
	uint64_t reserved = facts->outside_ticks == OUTSIDE_DROPPED          ? 0
			    : facts->outside_ticks == OUTSIDE_MODULE_BUFFERS ? 2
									     : 1;

	return less(facts->buckets, reserved) * facts->step;
}

static void attribute_buckets(struct profile *profile, const struct samples *samples,
			      const struct area *buffer, const struct symbols *symbols)
{
	struct range image = { symbols->kernel.start, symbols->kernel.end, &symbols->kernel };
	bool is_image = equal(buffer->module, KERNEL_MODULE);
	struct walk walk = { profile,
			     .range =
				     is_image ? image : range_of_buffer(profile, buffer, symbols) };
	uint64_t start = walk.range.start, size = walk.range.end - start;
	uint64_t limit = is_image ? min_u64(size, end_of_text_buckets(&profile->facts)) : size;

	for (size_t i = 0; i < buffer->count; i++) {
		struct sample sample = samples_get(samples, buffer, i);
		uint64_t end = min_u64(sample.address + samples->width, size);
		struct spot spot = { 0 };

		if (sample.address < limit)
			spot = owner_of_bucket(&walk, start + sample.address, start + end);
		else
			spot.function = add_nameless(profile, is_image ? NULL : buffer->module);
		spot.count = sample.count;
		spot.offset = start + sample.address - profile->functions[spot.function].address;
		profile_add_spot(profile, spot);
	}
}

#define REMEMBERED_CALLERS 1021

struct remembered_caller {
	uint64_t return_address;
	uint32_t function;
};

struct resolver {
	struct profile *profile;
	const struct symbols *symbols;
	const char *elsewhere; /* the module of an address that is in no range; NULL for none */
	struct remembered_caller *callers; /* by address, modulo their number */
};

static const char *module_of_the_rest(const struct symbols *symbols, const struct source *source)
{
	if (!kernel_is_nameless(symbols))
		return NULL;
	/* kticks.ko is a module itself, so if no module is listed, the list was lost. */
	if (source_can(source, NEEDS_MODULE) && symbols_module_count(symbols) == 0)
		return UNKNOWN_MODULE;
	for (size_t i = 0; i < symbols_module_count(symbols); i++)
		if (symbols->modules[i]->listed_size &&
		    symbols->modules[i]->bounds == BOUNDS_NONE && !symbols->modules[i]->header)
			return UNKNOWN_MODULE;
	return KERNEL_MODULE;
}

static struct spot resolve(const struct resolver *resolver, uint64_t address)
{
	struct spot spot = { .offset = address };

	if (!profile_place(resolver->profile, resolver->symbols, address, 1, &spot))
		spot.function = add_nameless(resolver->profile, resolver->elsewhere);
	return spot;
}

/* Thousands of chains are made of the same few hundred callers. */
static uint32_t resolve_caller(const struct resolver *resolver, uint64_t return_address)
{
	struct remembered_caller *known =
		&resolver->callers[(uint32_t)return_address % REMEMBERED_CALLERS];
	struct function caller;
	struct spot call;

	if (known->return_address == return_address && return_address != 0)
		return known->function;
	/* A call may be a function's last instruction, so look just before the return. */
	call = resolve(resolver, return_address - 1);
	caller = resolver->profile->functions[call.function];
	/* A caller without a name keeps its address, so that it can get one later. */
	if (resolver->profile->nameless_count > 0 && function_is_nameless(&caller)) {
		caller.address = call.offset;
		caller.size = 1;
		call.function = profile_add_function(resolver->profile, &caller);
	}
	*known = (struct remembered_caller){ return_address, call.function };
	return call.function;
}

/* Gives the idle task's nameless ticks their own row, or an idle machine would seem busy. */
static void set_idle_apart(struct profile *profile, struct spot *spot, const char *context)
{
	struct function function = profile->functions[spot->function];

	if (context && equal(context, CONTEXT_IDLE) && function_is_nameless(&function)) {
		function.name = IDLE_FUNCTION;
		spot->function = profile_add_function(profile, &function);
	}
}

static void attribute_address(const struct resolver *resolver, struct sample sample)
{
	uint32_t callers[MAX_CHAIN_DEPTH];
	struct spot spot = resolve(resolver, sample.address);

	for (size_t i = 0; i < sample.depth; i++)
		callers[i] = resolve_caller(resolver, sample.callers[i]);
	set_idle_apart(resolver->profile, &spot, sample.labels.values[LABEL_CONTEXT]);
	spot.count = sample.count;
	spot.labels = profile_add_labels(resolver->profile, &sample.labels);
	spot.chain = profile_add_chain(resolver->profile, callers, sample.depth);
	profile_add_spot(resolver->profile, spot);
}

/* Adds the range of each module that the profile does not have at that address yet. */
static void add_ranges(struct profile *profile, const struct symbols *symbols)
{
	struct tally held = { 0 };

	for (size_t i = 0; i < profile->module_count; i++)
		tally_add(&held, &profile->modules[i].start, sizeof(uint64_t), 0);
	for (size_t i = 0; i < symbols->range_count; i++) {
		const struct range *at = &symbols->ranges[i];
		struct module_range range = { at->table->module, at->table->origin, at->start,
					      at->end };

		if (!profile_find_module(profile, range.name) ||
		    tally_find(&held, &range.start, sizeof range.start) == NOT_FOUND)
			profile_add_module(profile, range);
	}
	for (size_t i = 0; i < symbols_module_count(symbols); i++) {
		const struct symtab *table = symbols->modules[i];
		struct module_range unplaced = { table->module, table->origin, 0, 0 };

		if (!profile_find_module(profile, table->module))
			profile_add_module(profile, unplaced);
	}
	tally_deinit(&held);
}

void profile_describe_kernel(struct profile *profile, const struct symtab *kernel)
{
	profile->facts.stext = kernel->start;
	profile->facts.etext = kernel->end;
	profile->facts.address_digits = kernel->address_digits;
	if (kernel->completeness != NAMES_ANCHORS)
		profile->symbols_origin = tally_intern(&profile->strings, kernel->origin);
}

void profile_describe_symbols(struct profile *profile, const struct symbols *symbols)
{
	if (symbols_have_kernel(symbols))
		profile_describe_kernel(profile, &symbols->kernel);
	if (kernel_is_nameless(symbols))
		mark_nameless(profile, &symbols->kernel);
	profile->facts.forced = symbols->forced;
	warnings_add_all(&profile->warnings, &symbols->warnings);
	add_ranges(profile, symbols);
}

void profile_attribute(struct profile *profile, const struct samples *samples,
		       const struct symbols *symbols)
{
	struct resolver resolver = { profile, symbols, module_of_the_rest(symbols, samples->source),
				     allocate(REMEMBERED_CALLERS, sizeof *resolver.callers) };

	add_ranges(profile, symbols);
	for (size_t i = 0; i < samples->area_count; i++) {
		const struct area *area = &samples->areas[i];

		if (area->module)
			attribute_buckets(profile, samples, area, symbols);
		for (size_t hit = 0; !area->module && hit < area->count; hit++)
			attribute_address(&resolver, samples_get(samples, area, hit));
	}
	free(resolver.callers);
	profile_tidy(profile);
	profile_bound(profile);
}
