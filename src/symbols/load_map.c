/* The output of insmod -m on Linux 2.2 and 2.4. */
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "symbols/loader.h"
#include "symbols/naming.h"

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
