/* vmlinux and module objects as sources of symbols. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "symbols/elf.h"
#include "symbols/loader.h"

static void add_kernel_symbols(struct loader *loader, struct elf *elf)
{
	struct symtab *kernel = &loader->symbols->kernel;

	kernel->build_id = elf_build_id(elf);
	loader->address_digits = elf->is_64_bit ? 16 : 8;
	for (size_t i = 0; i < elf->symbol_count && !loader->input->failed; i++) {
		struct elf_symbol symbol;
		char type = 'a';

		if (!elf_symbol(elf, i, &symbol))
			continue;
		if (symbol.section && symbol.section->is_loaded)
			type = !symbol.section->is_code ? 'd' : symbol.is_local ? 't' : 'T';
		if (!kernel->banner && equal(symbol.name, "linux_banner"))
			kernel->banner = elf_string(elf, &symbol);
		loader_add_to_kernel(loader, symbol.value, type, symbol.name, strlen(symbol.name));
	}
}

/* Init code is freed after loading, and its addresses go to other modules. */
static bool stays_loaded(const struct elf_section *section)
{
	return section->is_code && section->size > 0 && !starts_with(section->name, ".init");
}

/* Places each code section that sysfs knows. False if it knows none. */
static bool place_by_sysfs(struct elf *elf, const struct placement *placement, const char *module)
{
	bool found = false;

	for (size_t i = 0; i < elf->section_count; i++)
		if (stays_loaded(&elf->sections[i]))
			found |= placement_section(placement, module, elf->sections[i].name,
						   &elf->sections[i].loaded_at);
	return found;
}

/* The kernel lays the code sections out in the file's order, each at its alignment. */
static void place_in_order(struct elf *elf, uint64_t base)
{
	bool first = true;

	for (size_t i = 0; i < elf->section_count; i++) {
		struct elf_section *section = &elf->sections[i];

		if (!stays_loaded(section))
			continue;
		if (!first && section->alignment > 1 && base % section->alignment != 0)
			base += section->alignment - base % section->alignment;
		section->loaded_at = base;
		base += section->size;
		first = false;
	}
}

static bool get_placed_symbol(const struct elf *elf, size_t index, struct elf_symbol *symbol)
{
	return elf_symbol(elf, index, symbol) && symbol->section && symbol->section->loaded_at;
}

/* Firmware without kallsyms renames what it must keep to _0, _1 and so on. */
static bool is_mere_number(const char *name)
{
	uint64_t number;

	return name[0] == '_' && parse_decimal(name + 1, &number);
}

static bool has_symbol_within(const struct symtab *module, uint64_t first, uint64_t length)
{
	size_t below = symtab_rank(module, first + length - 1);

	return below > 0 && module->symbols[below - 1].address >= first;
}

static void add_gap(struct symtab *module, uint64_t address)
{
	symtab_add(module, address, SYMBOL_END, "", 0);
	module->completeness = NAMES_WITH_GAPS;
}

/* Code that no symbol covers is that of static functions, whose names were stripped. */
static void end_functions_at_gaps(const struct elf *elf, struct symtab *module)
{
	uint64_t *ends = allocate(elf->symbol_count, sizeof *ends);
	struct elf_symbol symbol;
	size_t count = 0;

	symtab_sort(module);
	for (size_t i = 0; i < elf->symbol_count; i++) {
		if (!get_placed_symbol(elf, i, &symbol) || symbol.size == 0)
			continue;
		ends[count] = symbol.section->loaded_at + symbol.value + symbol.size;
		/* The next function starts at the next multiple of the alignment. */
		if (!has_symbol_within(module, ends[count], max_u64(symbol.section->alignment, 1)))
			count++;
	}
	for (size_t i = 0; i < elf->section_count; i++) {
		uint64_t start = elf->sections[i].loaded_at;

		if (start && equal(elf->sections[i].name, ".text") &&
		    symtab_region(module, start, start, UINT64_MAX).name == NULL)
			module->completeness = NAMES_WITH_GAPS;
	}
	for (size_t i = 0; i < count; i++)
		add_gap(module, ends[i]);
	free(ends);
}

static void add_module_symbols(struct loader *loader, const struct elf *elf, struct symtab *module)
{
	uint64_t start = UINT64_MAX, end = 0;
	struct elf_symbol symbol;

	for (size_t i = 0; i < elf->symbol_count && !loader->input->failed; i++) {
		if (!get_placed_symbol(elf, i, &symbol) || symbol.value >= symbol.section->size)
			continue;
		symbol.value += symbol.section->loaded_at;
		if (is_mere_number(symbol.name))
			add_gap(module, symbol.value);
		else
			loader_add_to_module(loader, module, symbol.value, 't', symbol.name);
	}
	for (size_t i = 0; i < elf->section_count; i++) {
		const struct elf_section *section = &elf->sections[i];

		if (section->loaded_at) {
			symtab_add(module, section->loaded_at + section->size, SYMBOL_END, "", 0);
			start = min_u64(start, section->loaded_at);
			end = max_u64(end, section->loaded_at + section->size);
		}
	}
	end_functions_at_gaps(elf, module);
	symtab_offer_bounds(module, start, end,
			    loader->options->placement.by_hand ? BOUNDS_BY_HAND : BOUNDS_SECTIONS);
}

/* Modules with versioned symbols may be loaded into other releases than their own. */
static char *banner_of_module(struct elf *elf)
{
	char *magic = elf_module_fact(elf, "vermagic="), *banner = NULL;

	if (magic && !strstr(magic, " modversions"))
		banner = format_string("Linux version %.*s ", (int)strcspn(magic, " "), magic);
	free(magic);
	return banner;
}

static void add_module(struct loader *loader, struct elf *elf)
{
	const struct placement *placement = &loader->options->placement;
	char *name = elf_module_name(elf);
	struct symtab *module = loader_module(loader, name);
	uint64_t base;

	module->build_id = elf_build_id(elf);
	module->banner = banner_of_module(elf);
	if (!place_by_sysfs(elf, placement, name) && loader_place(loader, name, &base))
		place_in_order(elf, base);
	add_module_symbols(loader, elf, module);
	free(name);
}

void parse_elf(struct loader *loader)
{
	struct elf elf;

	if (elf_load(&elf, loader->input)) {
		if (elf.is_relocatable)
			add_module(loader, &elf);
		else
			add_kernel_symbols(loader, &elf);
	}
	elf_deinit(&elf);
}
