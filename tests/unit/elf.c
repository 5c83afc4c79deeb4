/* ELF files of both word sizes and byte orders, written from the specification. */
#include "support.h"

#include <string.h>

#include "symbols/map.h"
#include "symbols/verify.h"

enum { RELOCATABLE = 1, EXECUTABLE = 2, X86 = 3, ARM = 40, FUNCTION = 2 };
enum { TEXT = 1, INIT_TEXT, UNLIKELY, STRINGS, SYMBOLS, SECTION_COUNT };

struct builder {
	struct text file;
	size_t word;
	bool big_endian;
};

static const char strings[] =
	"\0.text\0.init.text\0.text.unlikely\0_stext\0_etext\0one\0two\0boot\0cold";

static size_t string_at(const char *name)
{
	size_t at = 0;

	while (strcmp(strings + at, name) != 0)
		at += strlen(strings + at) + 1;
	return at;
}

static void put(struct builder *builder, uint64_t value, size_t bytes)
{
	for (size_t i = 0; i < bytes; i++)
		text_add_char(&builder->file,
			      (char)(value >> 8 * (builder->big_endian ? bytes - 1 - i : i)));
}

static void put_symbol(struct builder *builder, const char *name, unsigned section, uint64_t value)
{
	put(builder, string_at(name), 4);
	if (builder->word == 4) {
		put(builder, value, 4);
		put(builder, 0, 4);
	}
	put(builder, FUNCTION, 1);
	put(builder, 0, 1);
	put(builder, section, 2);
	if (builder->word == 8) {
		put(builder, value, 8);
		put(builder, 0, 8);
	}
}

static void put_section(struct builder *builder, const char *name, unsigned type, size_t offset,
			size_t size)
{
	put(builder, string_at(name), 4);
	put(builder, type, 4);
	put(builder, type == 1 ? 6 : 0, builder->word); /* loaded and executable */
	put(builder, 0, builder->word);
	put(builder, offset, builder->word);
	put(builder, size, builder->word);
	put(builder, STRINGS, 4);
	put(builder, 0, 4);
	put(builder, 16, builder->word);
	put(builder, 0, builder->word);
}

static void build(struct builder *builder, unsigned type, unsigned machine)
{
	size_t word = builder->word, header = 40 + 3 * word,
	       sections = SECTION_COUNT * (16 + 6 * word);
	uint64_t base = type == EXECUTABLE ? 0xc0000000 : 0;

	text_printf(&builder->file, "\177ELF%c%c\1", (int)word / 4, 1 + builder->big_endian);
	text_repeat(&builder->file, 0, 9);
	put(builder, type, 2);
	put(builder, machine, 2);
	text_repeat(&builder->file, 0, 4 + 2 * word);
	put(builder, header, word);
	text_repeat(&builder->file, 0, 12);
	put(builder, SECTION_COUNT, 2);
	put(builder, STRINGS, 2);
	put_section(builder, "", 0, 0, 0);
	put_section(builder, ".text", 1, 0, 0x64);
	put_section(builder, ".init.text", 1, 0, 0x100);
	put_section(builder, ".text.unlikely", 1, 0, 0x10);
	put_section(builder, "", 3, header + sections, sizeof strings);
	put_section(builder, "", 2, header + sections + sizeof strings, 4 * (8 + 2 * word));
	text_add_bytes(&builder->file, strings, sizeof strings);
	put_symbol(builder, "two", TEXT, base + 0x20 + (machine == ARM));
	put_symbol(builder, base ? "_stext" : "one", TEXT, base);
	put_symbol(builder, base ? "_etext" : "boot", base ? TEXT : INIT_TEXT,
		   base ? base + 0x64 : 0);
	put_symbol(builder, "cold", UNLIKELY, base ? base + 0x70 : 0);
}

static bool load(struct symbols *symbols, const struct text *file)
{
	struct map_options options = { .placement = { .by_hand = true, .address = 0x8000 } };
	struct error error = { 0 };
	bool ok = map_read(symbols, scratch_file(0, file), &options, &error);

	assert_true(ok || error.message.length > 0);
	error_deinit(&error);
	symbols_lay_out(symbols);
	return ok;
}

static void assert_function(const struct symbols *symbols, uint64_t address, const char *name,
			    uint64_t size)
{
	struct range range;
	struct region region;

	assert_true(symbols_locate(symbols, &address, &range));
	region = symtab_region(range.table, address, range.start, range.end);
	assert_string_equal(region.name ? region.name : "", name);
	assert_int_equal(region.size, size);
}

static void kernels_and_modules_load_in_every_layout(void **state)
{
	for (unsigned layout = 0; layout < 4; layout++) {
		struct builder kernel = { .word = layout & 1 ? 8 : 4, .big_endian = layout & 2 },
			       module = kernel;
		struct symbols symbols = { 0 };

		build(&kernel, EXECUTABLE, layout & 1 ? X86 : ARM);
		assert_true(load(&symbols, &kernel.file));
		assert_function(&symbols, 0xc0000020, "two", 0x44);
		symbols_deinit(&symbols);

		build(&module, RELOCATABLE, X86);
		assert_true(load(&symbols, &module.file));
		assert_function(&symbols, 0x801f, "one", 0x20);
		assert_function(&symbols, 0x8063, "two", 0x44);
		assert_function(&symbols, 0x8064, "", 0);
		assert_function(&symbols, 0x8070, "cold", 0x10);
		assert_int_equal(symbols.ranges[0].end, 0x8080);
		symbols_deinit(&symbols);
		text_deinit(&kernel.file);
		text_deinit(&module.file);
	}
}

static void a_file_cut_anywhere_is_refused(void **state)
{
	struct builder builder = { .word = 8 };

	build(&builder, RELOCATABLE, X86);
	while (builder.file.length > 0) {
		struct symbols symbols = { 0 };

		text_truncate(&builder.file, builder.file.length - 1);
		assert_false(load(&symbols, &builder.file));
		symbols_deinit(&symbols);
	}
	text_deinit(&builder.file);
}

static void another_build_of_a_module_is_refused(void **state)
{
	struct symtab file = { .origin = "m.ko",
			       .module = "m",
			       .start = 0x1000,
			       .end = 0x1100,
			       .bounds = BOUNDS_SECTIONS };
	struct symtab loaded = { .origin = "kallsyms" };
	struct error error = { 0 };

	symtab_add(&file, 0x1000, SYMBOL_CODE, "one", 3);
	symtab_add(&file, 0x1040, SYMBOL_CODE, "two", 3);
	symtab_add(&loaded, 0x1000, SYMBOL_CODE, "one", 3);
	assert_true(verify_module(&file, &loaded, &error));
	symtab_add(&loaded, 0x1050, SYMBOL_CODE, "two", 3);
	assert_false(verify_module(&file, &loaded, &error));
	file.origin = file.module = loaded.origin = NULL;
	symtab_deinit(&file);
	symtab_deinit(&loaded);
	error_deinit(&error);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(kernels_and_modules_load_in_every_layout),
		cmocka_unit_test(a_file_cut_anywhere_is_refused),
		cmocka_unit_test(another_build_of_a_module_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
