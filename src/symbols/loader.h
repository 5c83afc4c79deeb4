/* What the parsers of each format share while one file is read. */
#ifndef KTICKS_SYMBOLS_LOADER_H
#define KTICKS_SYMBOLS_LOADER_H

#include "symbols/map.h"

struct loader {
	struct symbols *symbols;
	struct input *input;
	const struct map_options *options;

	size_t offered, offered_code;   /* symbols met, kept or not */
	size_t local_code, global_code; /* of the kernel's that were parsed */
	size_t name_bytes;
	unsigned address_digits; /* of the symbol in hand */

	struct symtab *last_module;
};

/* These check the limits, and report through the input. */
void loader_add_to_kernel(struct loader *loader, uint64_t address, char type, const char *name,
			  size_t length);
void loader_add_to_module(struct loader *loader, struct symtab *module, uint64_t address, char type,
			  const char *name);
struct symtab *loader_module(struct loader *loader, const char *name);

/* Types are nm's letters, and '\0' where the format has none. */
static inline bool is_code_type(char type)
{
	return (type | 0x20) == 't' || (type | 0x20) == 'w';
}

/* Where the module's code starts, if anything says. */
bool placement_base(const struct placement *placement, const char *module, uint64_t *base);
bool placement_section(const struct placement *placement, const char *module, const char *section,
		       uint64_t *address);
/* The same as placement_base(), but if nothing says, that is a failure of the input. */
bool loader_place(struct loader *loader, const char *module, uint64_t *base);

void parse_text_map(struct loader *loader);
void parse_elf(struct loader *loader);
/* Turns symbols that were read as the kernel's into a module's, if that is what they are. */
void adopt_module_listing(struct loader *loader);

#endif
