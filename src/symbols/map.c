#include "symbols/map.h"

#include <string.h>

#include "base/lines.h"
#include "base/memory.h"
#include "symbols/elf.h"
#include "symbols/loader.h"

/* No kernel has this many without a static one among them. */
#define MANY_FUNCTIONS 100

/* A map is of no use if nearly all of its code precedes the profiled range. */
static bool code_lies_outside(const struct loader *loader)
{
	const struct symtab *kernel = &loader->symbols->kernel;
	size_t before = 0;

	for (size_t i = 0; i < kernel->count && kernel->symbols[i].address < kernel->start; i++)
		before += kernel->symbols[i].kind == SYMBOL_CODE;
	return before > 10 && before * 10 > loader->offered_code * 9;
}

static void check_kernel(struct loader *loader)
{
	const struct symbols *symbols = loader->symbols;
	const struct symtab *kernel = &symbols->kernel;
	struct input *input = loader->input;

	if (!symbols_have_kernel(symbols))
		input_fail(input,
			   "has no %s, so it is cut off or is not a kernel's map; copy it "
			   "again, or for a module's listing use -m FILE@ADDRESS",
			   symbols->has_stext ? "_etext" : "_stext");
	else if (kernel->start == 0 && kernel->end == 0)
		input_fail(input,
			   "its addresses are hidden (all 0); read it as root (in a container, "
			   "with CAP_SYSLOG), with kernel.kptr_restrict at 0 or 1");
	else if (kernel->end <= kernel->start)
		input_fail(input,
			   "_etext (%" PRIx64 ") is not above _stext (%" PRIx64 "); use the "
			   "map as the kernel's build wrote it",
			   kernel->end, kernel->start);
	else if (code_lies_outside(loader))
		input_fail(input,
			   "its code lies outside _stext.._etext (%" PRIx64 "..%" PRIx64 "), "
			   "the only range that the kernel profiles; fix the kernel's linker "
			   "script",
			   kernel->start, kernel->end);
}

static void finish_table(struct symtab *table, const char *path)
{
	symtab_sort(table);
	table->origin = copy_string(path);
}

static void finish(struct loader *loader)
{
	struct symbols *symbols = loader->symbols;
	struct input *input = loader->input;

	input->line_number = 0;
	finish_table(&symbols->kernel, input->name);
	adopt_module_listing(loader);
	for (size_t i = 0; i < symbols_module_count(symbols); i++)
		finish_table(symbols->modules[i], input->name);
	if (loader->offered == 0 && symbols_module_count(symbols) == 0)
		input_fail(input, "%s; a map has lines such as 'c0105000 T _stext'",
			   input->bytes_read ? "holds no symbols" : "is empty");
	else if (symbols->has_stext || (symbols->kernel.count && !symbols_module_count(symbols)))
		check_kernel(loader);
	if (symbols->has_stext && loader->local_code == 0 && loader->global_code >= MANY_FUNCTIONS)
		add_warning(&symbols->warnings, WARNING_NO_LOCALS, input->name);
}

/* A buffer starts with a power of two, or 0, and is then mostly zeros. Text never does. */
static bool starts_like_buffer(struct input *input)
{
	int zeros = 0;

	for (size_t i = 0; i < 4 && input_peek(input, 4); i++)
		zeros += input->block[input->start + i] == '\0';
	return zeros >= 3 && !input_is_text_after_nuls(input);
}

bool map_parse(struct symbols *symbols, struct input *input, const struct map_options *options)
{
	struct loader loader = { .symbols = symbols, .input = input, .options = options };

	if (input_starts_with(input, ELF_MAGIC, strlen(ELF_MAGIC)))
		parse_elf(&loader);
	else if (starts_like_buffer(input))
		input_fail(input, "looks like a profile buffer, not a map; the order is "
				  "kticks -m MAP BUFFER");
	else
		parse_text_map(&loader);
	if (!input->failed)
		finish(&loader);
	return input_close(input);
}

bool map_read(struct symbols *symbols, const char *path, const struct map_options *options,
	      struct error *error)
{
	struct input input;

	return input_open(&input, path, error) && map_parse(symbols, &input, options);
}
