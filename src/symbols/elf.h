/* The sections and symbols of an ELF file of any word size and byte order. */
#ifndef KTICKS_SYMBOLS_ELF_H
#define KTICKS_SYMBOLS_ELF_H

#include "base/input.h"

#define ELF_MAGIC "\177ELF"

struct elf_section {
	const char *name;
	uint64_t address, offset, size, alignment;
	uint64_t loaded_at; /* in a module; 0 until the caller has placed it */
	uint32_t type, link;
	bool is_loaded, is_code;
};

struct elf_symbol {
	const char *name;
	uint64_t value, size;
	const struct elf_section *section; /* NULL for an absolute symbol */
	bool is_local;
};

struct elf {
	struct input *input;
	uint64_t file_size;
	bool in_memory, is_64_bit, is_big_endian, is_relocatable, has_thumb_bit;
	struct elf_section *sections;
	size_t section_count;
	char *section_names, *names;
	size_t names_size;
	unsigned char *symbols;
	size_t symbol_count;
};

/* Reports failure through the input. Call elf_deinit() either way. */
bool elf_load(struct elf *elf, struct input *input);
void elf_deinit(struct elf *elf);

/* False for a symbol that names no place: a file, a section, or an undefined one. */
bool elf_symbol(const struct elf *elf, size_t index, struct elf_symbol *symbol);
/* NULL if there is none. */
const struct elf_section *elf_find_section(const struct elf *elf, const char *name);
/* These are NULL where the file does not say, as one of debugging information may not. The caller
 * frees them. */
char *elf_build_id(struct elf *elf);
/* The text at a symbol. */
char *elf_string(struct elf *elf, const struct elf_symbol *symbol);
/* `key` is such as "vermagic=". */
char *elf_module_fact(struct elf *elf, const char *key);
/* The name that a .ko gives itself, else the one its file suggests. The caller frees it. */
char *elf_module_name(struct elf *elf);

#endif
