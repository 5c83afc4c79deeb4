#include "symbols/verify.h"

#include <string.h>

#include "base/parse.h"
#include "symbols/symbols.h"

/* kallsyms cuts long names short, and some versions drop the suffixes of LTO and CFI. */
static bool same_name(const char *map_name, const char *running_name)
{
	size_t length = strlen(running_name);

	return starts_with(map_name, running_name) &&
	       (map_name[length] == '\0' || map_name[length] == '.' || map_name[length] == '$' ||
		length >= 127);
}

/* Whether symbol `index` of `running`, or an alias of it, is the last in `map` at `address`. */
static bool agrees_at(const struct symtab *map, uint64_t address, const struct symtab *running,
		      size_t index, uint64_t slide)
{
	size_t end = symtab_rank(map, address), running_end = symtab_group_end(running, index);

	if (end == 0 || map->symbols[end - 1].address + slide != running->symbols[index].address)
		return false;
	for (size_t i = symtab_group_start(map, end - 1); i < end; i++)
		for (size_t j = symtab_group_start(running, index); j < running_end; j++)
			if (same_name(symtab_name(map, i), symtab_name(running, j)))
				return true;
	return false;
}

/* kallsyms leaves out some of the data that lies among the code. */
static bool is_data_at(const struct symtab *map, uint64_t address)
{
	size_t end = symtab_rank(map, address);

	return end > 0 && (map->symbols[end - 1].kind != SYMBOL_CODE ||
			   starts_with(symtab_name(map, end - 1), "kallsyms_"));
}

static bool check_offset(const struct symtab *map, const struct symtab *running, uint64_t offset,
			 struct error *error)
{
	size_t end = symtab_rank(running, running->start + offset);

	if (offset >= running->end - running->start || end == 0 ||
	    running->symbols[end - 1].kind != SYMBOL_CODE || is_data_at(map, map->start + offset) ||
	    agrees_at(map, map->start + offset, running, end - 1, running->start - map->start))
		return true;
	return fail(error,
		    "%s: is another kernel's, or damaged: %s has %s at _stext+0x%" PRIx64
		    ", and this map does not; use that kernel's map, or --force",
		    map->origin, running->origin, symtab_name(running, end - 1),
		    running->symbols[end - 1].address - running->start);
}

bool verify_kernel(const struct symtab *map, const struct symtab *running,
		   const struct hot_buckets *hot, struct error *error)
{
	bool ok = true;

	for (size_t i = 0; IS_FULL_BUILD && hot && ok && i < hot->count; i++) {
		uint64_t offset = hot->buckets[i] * hot->step;

		ok = check_offset(map, running, offset, error) &&
		     check_offset(map, running, offset + hot->step - 1, error);
	}
	for (size_t i = 0; !hot && ok && i < running->count; i = symtab_group_end(running, i))
		ok = check_offset(map, running, running->symbols[i].address - running->start,
				  error);
	return ok;
}

uint64_t slide_by_anchors(const struct symtab *map, const struct symtab *known)
{
	for (size_t i = 0; i < known->count; i++) {
		size_t index = symtab_find_name(map, symtab_name(known, i));

		if (index != NOT_FOUND)
			return known->symbols[i].address - map->symbols[index].address;
	}
	return 0;
}

static bool fail_as_other_build(const struct symtab *file, const char *fact, const char *name,
				struct error *error)
{
	return fail(error,
		    "%s: is from another build than the %s that ran: its %s%s differs; use that "
		    "build's file, or --force",
		    file->origin, file->module ? file->module : "kernel", fact, name);
}

static bool verify_anchors(const struct symtab *file, const struct symtab *known, uint64_t slide,
			   struct error *error)
{
	for (size_t i = 0; i < known->count; i++) {
		const char *name = symtab_name(known, i);
		/* kallsyms also has a module's data, and on old kernels its freed init code. */
		bool is_beside =
			file->module && !equal(name, MODULE_EXIT) &&
			(known->symbols[i].kind != SYMBOL_CODE ||
			 known->symbols[i].address - file->start >= file->end - file->start);
		bool may_lack_it = file->completeness != NAMES_COMPLETE &&
				   symtab_find_name(file, name) == NOT_FOUND;

		if (!is_beside && !may_lack_it &&
		    !agrees_at(file, known->symbols[i].address - slide, known, i, slide))
			return fail_as_other_build(file, "address of ", name, error);
	}
	return true;
}

/* A module's banner has only the release, and a recorded one may have been cut short. */
static bool banners_agree(const char *a, const char *b)
{
	return !a || !b || starts_with(a, b) || starts_with(b, a);
}

static bool check_identity(const struct symtab *file, const struct symtab *known,
			   struct error *error)
{
	if (file->build_id && known->build_id)
		return equal(file->build_id, known->build_id) ||
		       fail_as_other_build(file, "build id", "", error);
	return banners_agree(file->banner, known->banner) ||
	       fail_as_other_build(file, "Linux version", "", error);
}

bool verify_build(const struct symtab *file, const struct symtab *known, uint64_t slide,
		  struct error *error)
{
	/* Only ELF files have a build id or a banner, and the small build reads none. */
	if (IS_FULL_BUILD && !check_identity(file, known, error))
		return false;
	return verify_anchors(file, known, slide, error);
}

static bool check_module_functions(const struct symtab *file, const struct symtab *loaded,
				   struct error *error)
{
	for (size_t i = 0; i < loaded->count; i = symtab_group_end(loaded, i)) {
		uint64_t address = loaded->symbols[i].address;

		if (loaded->symbols[i].kind == SYMBOL_CODE && address >= file->start &&
		    address < file->end && !is_data_at(file, address) &&
		    !agrees_at(file, address, loaded, i, 0))
			return fail(error,
				    "%s: is not the %s that was loaded: %s has %s at %" PRIx64
				    ", and this file does not; use the loaded one, or --force",
				    file->origin, file->module, loaded->origin,
				    symtab_name(loaded, i), address);
	}
	return true;
}

bool verify_module(const struct symtab *file, const struct symtab *loaded, struct error *error)
{
	if (file->bounds == BOUNDS_INSMOD && loaded->bounds != BOUNDS_NONE &&
	    (loaded->bounds == BOUNDS_INSMOD
		     ? file->start != loaded->start
		     : file->start - loaded->start >= loaded->end - loaded->start))
		return fail(error,
			    "%s: puts %s at %" PRIx64 ", but it was loaded at %" PRIx64
			    "; use the map from this boot, or --force",
			    file->origin, file->module, file->start, loaded->start);
	if (!IS_FULL_BUILD || file->bounds != BOUNDS_SECTIONS)
		return true;
	return loaded->completeness == NAMES_ANCHORS ? verify_build(file, loaded, 0, error)
						     : check_module_functions(file, loaded, error);
}
