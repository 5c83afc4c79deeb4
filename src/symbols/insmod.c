/* What insmod leaves behind on Linux 2.2 and 2.4: load maps, and marker symbols. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "symbols/loader.h"
#include "symbols/naming.h"

#define MARKER_PREFIX "__insmod_"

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

void insmod_marker(struct symtab *module, uint64_t address, const char *name)
{
	const char *kind;
	uint64_t length;

	name += strlen(MARKER_PREFIX);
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

void load_map_close(struct loader *loader, struct load_map *map)
{
	struct symtab *module;
	char *name;

	if (!map->open)
		return;
	name = map->table.module ? map->table.module : module_name_of_file(loader->input->name);
	map->table.module = name;
	module = loader_module(loader, name);
	symtab_deinit(module);
	*module = map->table;
	*map = (struct load_map){ 0 };
}

/* Some architectures give each function a section, so the code is the span of them all. */
static void add_section(struct symtab *table, const char *name, uint64_t address, uint64_t size)
{
	if (size == 0 || address + size < address || !matches_any(".text .text.*", name))
		return;
	if (table->bounds == BOUNDS_NONE) {
		symtab_offer_bounds(table, address, address + size, BOUNDS_INSMOD);
	} else {
		table->start = min_u64(table->start, address);
		table->end = max_u64(table->end, address + size);
	}
}

bool load_map_line(struct loader *loader, struct load_map *map, char *line)
{
	const char *name, *size_word;
	uint64_t size, address;

	line = skip_blanks(line);
	if (starts_with(line, "Sections:")) {
		load_map_close(loader, map);
		map->open = true;
		return true;
	}
	if (!map->open)
		return false;
	/* A section's row is the only one that ends in an alignment. */
	if (!strstr(line, "2**"))
		return starts_with(line, "Symbols:");
	name = next_word(&line);
	size_word = next_word(&line);
	if (parse_hex(size_word, &size) && parse_hex(next_word(&line), &address))
		add_section(&map->table, name, address, size);
	else
		input_fail(loader->input, "expected a section's name, size, address and alignment; "
					  "save the output of insmod -m again");
	return true;
}
