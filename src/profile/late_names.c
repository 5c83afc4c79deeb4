#include "profile/late_names.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parse.h"
#include "profile/attribute.h"
#include "profile/reading.h"
#include "profile/rewrite.h"
#include "sources/histogram.h"
#include "symbols/verify.h"
#include "system/stalls.h"

void late_names_deinit(struct late_names *names)
{
	symbols_deinit(&names->symbols);
	free(names->layout);
	names->layout = NULL;
}

static char *layout_of(const struct profile *profile)
{
	const struct nameless_part *image = profile_find_nameless_part(profile, KERNEL_MODULE);
	struct text layout = { 0 };

	text_printf(&layout, "%s\n%d %d %" PRIx64 "\n", profile->facts.kernel.version,
		    image != NULL, profile->facts.step > 0, image ? image->anchors[0].address : 0);
	for (size_t i = 0; i < profile->module_count; i++)
		text_printf(&layout, "%s %" PRIx64 " %" PRIx64 "\n", profile->modules[i].name,
			    profile->modules[i].start, profile->modules[i].end);
	return text_release(&layout);
}

static bool read_maps(struct symbols *symbols, struct given_maps maps,
		      const struct profile *profile, struct error *error)
{
	struct symbols kernel = { 0 };
	bool ok;

	maps.has_kernel = !profile_find_nameless_part(profile, KERNEL_MODULE);
	for (size_t i = 0; i < profile->module_count; i++) {
		const struct module_range *range = &profile->modules[i];

		symtab_offer_bounds(symbols_module(symbols, range->name), range->start, range->end,
				    BOUNDS_LIST);
	}
	ok = given_maps_load(&maps, &(struct map_options){ 0 }, symbols, &kernel, error);
	if (ok && !maps.has_kernel && symbols_have_kernel(&kernel)) {
		struct symtab known = { 0 };

		symbols_take_kernel(symbols, &kernel);
		nameless_table(&known, profile_find_nameless_part(profile, KERNEL_MODULE));
		/* A buffer was saved as if _stext were 0. */
		symbols->slide = profile->facts.step ? 0 - symbols->kernel.start
						     : slide_by_anchors(&symbols->kernel, &known);
		symtab_deinit(&known);
	}
	symbols_lay_out(symbols);
	symbols_deinit(&kernel);
	return ok;
}

static bool prepare(struct late_names *names, const struct profile *profile, struct error *error)
{
	char *layout = layout_of(profile);

	if (names->layout && equal(names->layout, layout)) {
		free(layout);
		return true;
	}
	late_names_deinit(names);
	names->layout = layout;
	return read_maps(&names->symbols, *names->maps, profile, error);
}

/* NULL if the maps have no names for it. */
static const struct symtab *table_for(const struct symbols *symbols, const char *module)
{
	const struct symtab *table = equal(module, KERNEL_MODULE) || equal(module, UNKNOWN_MODULE)
					     ? &symbols->kernel
					     : symbols_find_module(symbols, module);

	return table && symtab_gives_names(table) ? table : NULL;
}

static bool holds_most_ticks(const struct symbols *symbols, const struct profile *profile)
{
	uint64_t inside = 0, outside = 0;

	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];
		uint64_t address = spot->offset;
		struct range range;

		if (!spot->lost_offset &&
		    equal(profile->functions[spot->function].module, KERNEL_MODULE))
			*(symbols_locate(symbols, &address, &range) ? &inside : &outside) +=
				spot->count;
	}
	return inside >= outside;
}

static bool image_fits(const struct symbols *symbols, struct profile *profile,
		       const struct nameless_part *image, struct error *error)
{
	struct area buffer = { .module = (char *)KERNEL_MODULE, .places = profile->facts.buckets };
	struct samples samples = { .width = profile->facts.step,
				   .areas = &buffer,
				   .area_count = 1 };
	const char *origin = symbols->kernel.origin;

	if (profile->facts.step)
		return histogram_fits(&samples, symbols_text_size(symbols), origin, error);
	if (image->anchor_count > 0)
		return true;
	add_warning(&profile->warnings, WARNING_UNCHECKED_MAP, origin);
	if (holds_most_ticks(symbols, profile))
		return true;
	return fail(error,
		    "%s: most of the kernel's ticks lie outside its text, so it is another "
		    "build's, or the kernel moved at boot; record with --source kmod",
		    origin);
}

static bool part_fits(const struct symbols *symbols, struct profile *profile,
		      const struct nameless_part *part, struct error *error)
{
	const struct symtab *table = table_for(symbols, part->module);
	struct symtab known = { 0 };
	bool ok;

	if (!table)
		return true;
	nameless_table(&known, part);
	if (profile->facts.kernel.version[0])
		known.banner = copy_string(profile->facts.kernel.version);
	ok = verify_build(table, &known, table->module ? 0 : symbols->slide, error) &&
	     (table->module || image_fits(symbols, profile, part, error));
	symtab_deinit(&known);
	return ok;
}

static struct spot name_place(struct profile *profile, const struct function *function,
			      uint64_t offset, const void *context)
{
	const struct symbols *symbols = context;
	const struct symtab *table =
		function_is_nameless(function) ? table_for(symbols, function->module) : NULL;
	/* A buffer's offsets count from _stext, which is known only now. */
	uint64_t shift = profile->facts.step ? symbols->kernel.start : 0;
	uint64_t address = function->address + offset, located = address;
	struct spot spot = { .offset = offset + (function_is_outside(function) ? shift : 0) };
	struct range range;

	if (table && symbols_locate(symbols, &located, &range) && range.table == table) {
		profile_place(profile, symbols, address, max_u64(profile->facts.step, 1), &spot);
	} else if (table && !table->module) {
		spot.function = profile_add_function(
			profile, &(struct function){ .name = OUTSIDE_TEXT, .module = "" });
		spot.offset = address + shift;
	} else {
		spot.function = profile_add_function(profile, function);
	}
	return spot;
}

static void name_stalls(struct grid *stalls, const struct symbols *symbols)
{
	for (size_t row = 0; row < stalls->labels.count; row++) {
		struct stall stall = stall_at(stalls, row);
		struct function function = { .name = UNKNOWN_FUNCTION };
		uint64_t address;

		if (parse_hex(stall.words[STALL_ADDRESS], &address))
			function = function_at(symbols, address);
		if (!function_is_nameless(&function)) {
			char *old = stalls->rows[row].description;

			stall.words[STALL_ADDRESS] = "0";
			stall.words[STALL_MODULE] = function.module;
			stall.words[STALL_FUNCTION] = function.name;
			stalls->rows[row].description = describe_stall(stall.words);
			free(old);
		}
		free(stall.copy);
	}
}

static void drop_named_parts(struct profile *profile, const struct symbols *symbols)
{
	size_t kept = 0;

	for (size_t i = 0; i < profile->nameless_count; i++) {
		struct function rest = { UNKNOWN_FUNCTION,
					 .module = profile->nameless_parts[i].module };
		const struct symtab *table = table_for(symbols, rest.module);
		const struct module_range *range = profile_find_module(profile, rest.module);

		if (table && !table->module)
			profile_describe_kernel(profile, table);
		else if (table && range)
			profile->modules[range - profile->modules].origin =
				tally_intern(&profile->strings, table->origin);
		if (!table || (table->completeness == NAMES_WITH_GAPS &&
			       profile_find_function(profile, &rest) != NOT_FOUND))
			profile->nameless_parts[kept++] = profile->nameless_parts[i];
	}
	profile->nameless_count = kept;
}

bool late_names_apply(struct late_names *names, struct profile *profile, struct error *error)
{
	if (!prepare(names, profile, error))
		return false;
	for (size_t i = 0; i < profile->nameless_count; i++) {
		if (part_fits(&names->symbols, profile, &profile->nameless_parts[i], error))
			continue;
		if (!names->maps->force)
			return false;
		profile->facts.forced = 1;
	}
	warnings_add_all(&profile->warnings, &names->symbols.warnings);
	profile_rewrite(profile, name_place, &names->symbols);
	name_stalls(&profile->counters.grids[COUNTER_STALLS], &names->symbols);
	drop_named_parts(profile, &names->symbols);
	return true;
}
