/*
 * /proc/modules:
 *
 *   NAME SIZE USES USERS STATE 0xADDRESS (TAINT)   from 2.6
 *   NAME SIZE USES (FLAGS) [USERS]                 before
 *   NAME SIZE - - Live 0xADDRESS cleanup_module=ADDRESS   from kticks.ko
 */
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"
#include "symbols/map.h"

static void parse_module(struct symbols *symbols, char *line)
{
	const char *name = next_word(&line), *word;
	struct symtab *module;
	uint64_t size, address;

	if (!parse_decimal(next_word(&line), &size))
		return;
	module = symbols_module(symbols, name);
	module->listed_size = size;
	module->completeness = NAMES_ANCHORS;
	while ((word = next_word(&line))) {
		if (matches_any("0x* 0X*", word) && parse_hex(word, &address) && address != 0)
			symtab_offer_bounds(module, address, address + size, BOUNDS_LIST);
		else if (starts_with(word, MODULE_EXIT "=") &&
			 parse_hex(word + sizeof MODULE_EXIT, &address))
			symtab_add(module, address, SYMBOL_CODE, MODULE_EXIT, strlen(MODULE_EXIT));
	}
}

void module_list_parse(struct symbols *symbols, const char *list)
{
	char *copy = copy_string(list ? list : ""), *cursor = copy, *line;

	while ((line = next_line(&cursor)) && symbols_module_count(symbols) < MAX_MODULES)
		parse_module(symbols, line);
	free(copy);
}
