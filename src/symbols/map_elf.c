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

/* Fills in each code section's address, or 0. False if none is known. */
static bool place_by_sysfs(const struct elf *elf, const struct placement *placement,
			   const char *module, uint64_t *addresses)
{
	bool found = false;

	for (size_t i = 0; i < elf->section_count; i++)
		if (stays_loaded(&elf->sections[i]))
			found |= placement_section(placement, module, elf->sections[i].name,
						   &addresses[i]);
	return found;
}

/* The kernel lays the code sections out in the file's order, each at its alignment. */
static void place_in_order(const struct elf *elf, uint64_t next, uint64_t *addresses)
{
	bool first = true;

	for (size_t i = 0; i < elf->section_count; i++) {
		const struct elf_section *section = &elf->sections[i];

		if (!stays_loaded(section))
			continue;
		if (!first && section->alignment > 1)
			next += (section->alignment - next % section->alignment) %
				section->alignment;
		addresses[i] = next;
		next += section->size;
		first = false;
	}
}

/* Firmware without kallsyms renames what it must keep to _0, _1 and so on. */
static bool is_mere_number(const char *name)
{
	uint64_t number;

	return name[0] == '_' && parse_decimal(name + 1, &number);
}

static bool has_symbol_within(const struct symtab *module, uint64_t first, uint64_t last)
{
	size_t below = symtab_rank(module, last);

	return below > 0 && module->symbols[below - 1].address >= first;
}

/* Code that no symbol covers is that of static functions, which stripping has left without names.
 */
static void end_functions_at_gaps(const struct elf *elf, struct symtab *module,
				  const uint64_t *addresses)
{
	uint64_t *ends = allocate(elf->symbol_count, sizeof *ends);
	size_t count = 0;

	symtab_sort(module);
	for (size_t i = 0; i < elf->symbol_count; i++) {
		struct elf_symbol symbol;
		uint64_t end;

		if (!elf_symbol(elf, i, &symbol) || !symbol.section || symbol.size == 0 ||
		    !addresses[symbol.section - elf->sections])
			continue;
		end = addresses[symbol.section - elf->sections] + symbol.value + symbol.size;
		/* The next function starts at the next multiple of the alignment. */
		if (!has_symbol_within(module, end,
				       end + max_u64(symbol.section->alignment, 1) - 1))
			ends[count++] = end;
	}
	for (size_t i = 0; i < elf->section_count; i++)
		if (addresses[i] && equal(elf->sections[i].name, ".text") &&
		    symtab_region(module, addresses[i], addresses[i], UINT64_MAX).name == NULL)
			module->completeness = NAMES_WITH_GAPS;
	for (size_t i = 0; i < count; i++) {
		symtab_add(module, ends[i], SYMBOL_END, "", 0);
		module->completeness = NAMES_WITH_GAPS;
	}
	free(ends);
}

static void add_module_symbols(struct loader *loader, const struct elf *elf, struct symtab *module,
			       const uint64_t *addresses)
{
	uint64_t start = UINT64_MAX, end = 0;

	for (size_t i = 0; i < elf->symbol_count && !loader->input->failed; i++) {
		struct elf_symbol symbol;
		uint64_t base;

		if (!elf_symbol(elf, i, &symbol) || !symbol.section)
			continue;
		base = addresses[symbol.section - elf->sections];
		if (base == 0 || symbol.value >= symbol.section->size)
			continue;
		if (is_mere_number(symbol.name)) {
			symtab_add(module, base + symbol.value, SYMBOL_END, "", 0);
			module->completeness = NAMES_WITH_GAPS;
		} else {
			loader_add_to_module(loader, module, base + symbol.value, 't', symbol.name);
		}
	}
	for (size_t i = 0; i < elf->section_count; i++) {
		if (addresses[i] != 0) {
			symtab_add(module, addresses[i] + elf->sections[i].size, SYMBOL_END, "", 0);
			start = min_u64(start, addresses[i]);
			end = max_u64(end, addresses[i] + elf->sections[i].size);
		}
	}
	end_functions_at_gaps(elf, module, addresses);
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
	uint64_t *addresses = allocate(elf->section_count, sizeof *addresses), base;
	char *name = elf_module_name(elf);
	struct symtab *module = loader_module(loader, name);

	module->build_id = elf_build_id(elf);
	module->banner = banner_of_module(elf);

	if (!place_by_sysfs(elf, placement, name, addresses)) {
		if (placement_base(placement, name, &base))
			place_in_order(elf, base, addresses);
		else
			loader_fail_to_place(loader, name);
	}
	add_module_symbols(loader, elf, module, addresses);
	free(name);
	free(addresses);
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
