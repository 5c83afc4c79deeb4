#include "symbols/loader.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/lines.h"
#include "base/memory.h"
#include "base/parse.h"
#include "symbols/naming.h"

#define INSMOD_MARKER_PREFIX "__insmod_"

/* Absolute, undefined and debugging symbols neither start nor end a function. */
static bool is_placeless(char type)
{
	return (type | 0x20) == 'a' || (type | 0x20) == 'u' || (type | 0x20) == 'n';
}

static bool within_limits(struct loader *loader, size_t length)
{
	loader->name_bytes += length;
	if (++loader->offered > MAX_SYMBOLS)
		input_fail_over_limit(loader->input, MAX_SYMBOLS, "symbols");
	else if (loader->name_bytes > MAX_NAME_BYTES)
		input_fail_over_limit(loader->input, MAX_NAME_BYTES >> 20, "MiB of names");
	return loader->offered <= MAX_SYMBOLS && loader->name_bytes <= MAX_NAME_BYTES;
}

static void set_bound(struct loader *loader, uint64_t address, const char *name)
{
	struct symbols *symbols = loader->symbols;
	bool is_start = ends_with(name, "stext");
	bool *seen = is_start ? &symbols->has_stext : &symbols->has_etext;
	uint64_t *bound = is_start ? &symbols->kernel.start : &symbols->kernel.end;
	bool moved = *seen && address != *bound;

	if (moved && symtab_find_name(&symbols->kernel, name) != NOT_FOUND)
		input_fail(loader->input,
			   "a second %s, at another address; the file holds two "
			   "kernels' maps, so keep one",
			   name);
	if (!*seen)
		*bound = address;
	*seen = true;
	symbols->kernel.address_digits = loader->address_digits;
	symtab_add(&symbols->kernel, address, is_start ? SYMBOL_CODE : SYMBOL_END, name,
		   strlen(name));
}

static bool is_bound(const char *name, size_t length)
{
	return (length == 6 || length == 7) && memcmp(name + length - 4, "text", 4) == 0 &&
	       matches_any("_stext _etext __stext __etext", name);
}

void loader_add_to_kernel(struct loader *loader, uint64_t address, char type, const char *name,
			  size_t length)
{
	struct symbols *symbols = loader->symbols;
	bool code = is_code_type(type);

	if (!within_limits(loader, length) || type == '\0')
		return;
	loader->offered_code += code;
	loader->local_code += type == 't';
	loader->global_code += type == 'T';
	if (is_bound(name, length)) {
		set_bound(loader, address, name);
	} else if (!(symbols->has_etext && address > symbols->kernel.end) && !is_placeless(type) &&
		   !is_local_label(name)) {
		symtab_add(&symbols->kernel, address, code ? SYMBOL_CODE : SYMBOL_DATA, name,
			   length);
	}
}

/* The "_O" or "_S" after the module's name, which may itself hold underscores. */
static const char *marker_kind(const struct symtab *module, const char *name)
{
	size_t length = module->module ? strlen(module->module) : 0;

	if (length > 0 && strlen(name) > length && name[length] == '_')
		return name + length;
	for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_'))
		if (matches_any("_S.*_L* _O*_M*_V*", at))
			return at;
	return NULL;
}

/* insmod leaves these on Linux 2.2 and 2.4. They tell a module's range or its name. */
static void read_insmod_marker(struct symtab *module, uint64_t address, const char *name)
{
	const char *kind;
	uint64_t length;

	name += strlen(INSMOD_MARKER_PREFIX);
	kind = marker_kind(module, name);
	if (!kind)
		return;
	if (!module->module && kind > name)
		module->module = copy_bytes(name, (size_t)(kind - name));
	if (starts_with(kind, "_O"))
		module->header = address;
	else if (starts_with(kind, "_S.text_L") && parse_decimal(kind + 9, &length))
		symtab_offer_bounds(module, address, address + length, BOUNDS_INSMOD);
}

void loader_add_to_module(struct loader *loader, struct symtab *module, uint64_t address, char type,
			  const char *name)
{
	size_t length = type ? strlen(name) : length_without_version(name);
	/* Without a type, only the module's range tells code from data. */
	bool code = (type == '\0' || is_code_type(type)) && !equal(name, "Letext");

	if (!within_limits(loader, length) || is_placeless(type) || is_local_label(name) ||
	    address == 0)
		return;
	if (type == '\0')
		module->completeness = NAMES_EXPORTED;
	if (starts_with(name, INSMOD_MARKER_PREFIX))
		read_insmod_marker(module, address, name);
	else
		symtab_add(module, address, code ? SYMBOL_CODE : SYMBOL_DATA, name, length);
}

struct symtab *loader_module(struct loader *loader, const char *name)
{
	if (!loader->last_module || !equal(loader->last_module->module, name)) {
		loader->last_module = symbols_module(loader->symbols, name);
		if (symbols_module_count(loader->symbols) > MAX_MODULES)
			input_fail_over_limit(loader->input, MAX_MODULES, "modules");
	}
	return loader->last_module;
}

bool placement_section(const struct placement *placement, const char *module, const char *section,
		       uint64_t *address)
{
	char *relative, *content;
	bool found;

	if (placement->by_hand || !placement->root || strchr(section, '/'))
		return false;
	relative = format_string("sys/module/%s/sections/%s", module, section);
	content = read_if_there(placement->root, relative);
	found = parse_hex(content, address) && *address != 0;
	free(content);
	free(relative);
	return found;
}

bool placement_base(const struct placement *placement, const char *module, uint64_t *base)
{
	const struct symtab *known;

	*base = placement->address;
	if (placement->by_hand || placement_section(placement, module, ".text", base))
		return true;
	known = placement->known ? symbols_find_module(placement->known, module) : NULL;
	if (!known || known->bounds == BOUNDS_NONE)
		return false;
	*base = known->start;
	return true;
}

bool loader_place(struct loader *loader, const char *module, uint64_t *base)
{
	if (placement_base(&loader->options->placement, module, base))
		return true;
	loader->input->line_number = 0;
	input_fail(loader->input,
		   "nothing says where module %s was loaded (it is not in "
		   "/proc/modules, or its address is hidden); place it with "
		   "-m FILE@ADDRESS",
		   module);
	return false;
}
