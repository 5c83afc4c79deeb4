#include "analysis/annotate.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/memory.h"
#include "base/parse.h"
#include "symbols/elf.h"
#include "symbols/naming.h"

/* Keeps addr2line's command line well inside any system's limit. */
#define MOST_SOURCE_LINES 4000

static struct annotated_line *append_line(struct annotation *annotation, uint64_t offset)
{
	annotation->lines = grow(annotation->lines, annotation->count, sizeof *annotation->lines);
	annotation->lines[annotation->count] = (struct annotated_line){ .offset = offset };
	return &annotation->lines[annotation->count++];
}

void annotate(struct annotation *annotation, const struct profile *profile, const struct view *view,
	      size_t function)
{
	struct annotated_line *line = NULL;

	*annotation = (struct annotation){ .function = &profile->functions[function] };
	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];

		if (spot->function != function || !view_shows(view, profile, spot))
			continue;
		annotation->ticks += spot->count;
		if (spot->lost_offset) {
			annotation->without_offset += spot->count;
			continue;
		}
		if (!line || line->offset != spot->offset)
			line = append_line(annotation, spot->offset);
		line->ticks += spot->count;
		line->shared += spot->shared ? spot->count : 0;
	}
}

void annotation_deinit(struct annotation *annotation)
{
	for (size_t i = 0; i < annotation->count; i++) {
		free(annotation->lines[i].source);
		free(annotation->lines[i].instruction);
	}
	free(annotation->lines);
	*annotation = (struct annotation){ 0 };
}

/* Where the function is, as binutils count addresses in its file. */
struct object {
	char *path, *section_option;
	uint64_t address;
	bool has_debug_information;
};

/* Static functions may share a name. In vmlinux the offset tells them apart; in a .ko, the size. */
static uint64_t distance_from(const struct elf *elf, const struct elf_symbol *symbol,
			      const struct function *function, uint64_t expected)
{
	if (elf->is_relocatable)
		return symbol->size <= function->size ? function->size - symbol->size : UINT64_MAX;
	return (uint32_t)symbol->value == (uint32_t)expected ? 0 : UINT64_MAX;
}

static bool find_in_elf(struct object *object, const struct elf *elf, const struct profile *profile,
			const struct function *function)
{
	uint64_t expected = function->address - profile->facts.stext, nearest = UINT64_MAX;
	struct elf_symbol symbol, best = { 0 };

	for (size_t i = 0; !elf->is_relocatable && i < elf->symbol_count; i++)
		if (elf_symbol(elf, i, &symbol) && equal(symbol.name, "_stext"))
			expected += symbol.value;
	for (size_t i = 0; i < elf->symbol_count; i++) {
		if (elf_symbol(elf, i, &symbol) && symbol.section &&
		    equal(symbol.name, function->name) &&
		    distance_from(elf, &symbol, function, expected) < nearest) {
			nearest = distance_from(elf, &symbol, function, expected);
			best = symbol;
		}
	}
	if (!best.section)
		return false;
	object->address = best.value;
	object->section_option =
		elf->is_relocatable ? format_string("--section=%s", best.section->name) : NULL;
	object->has_debug_information =
		elf_find_section(elf, ".debug_line") || elf_find_section(elf, ".zdebug_line");
	return true;
}

static bool is_object_of(struct elf *elf, const struct function *function)
{
	char *module = elf->is_relocatable ? elf_module_name(elf) : copy_string(KERNEL_MODULE);
	bool same = same_module_name(module, function->module);

	free(module);
	return same;
}

static bool locate(struct object *object, const struct profile *profile,
		   const struct function *function, struct tally *notes)
{
	struct input input;
	struct elf elf = { 0 };
	bool found = false;

	if (input_open(&input, object->path, IGNORED)) {
		bool compressed = input.child != 0;

		if (input_starts_with(&input, ELF_MAGIC, strlen(ELF_MAGIC)) &&
		    elf_load(&elf, &input) && is_object_of(&elf, function)) {
			found = !compressed && find_in_elf(object, &elf, profile, function);
			if (!found)
				tally_printf(notes,
					     compressed ? "%s is compressed; unpack it to see the "
							  "code of %s."
							: "%s does not have %s where the profile "
							  "does, so it is another build.",
					     object->path, function->name);
		}
		elf_deinit(&elf);
		input_close(&input);
	}
	return found;
}

/*
 * Runs a program of binutils. `words` are its arguments, with FILE for the object's path, and are
 * freed. The caller frees the result, which is what it printed.
 */
static char *run(const char *tool, char *words, const struct object *object, const char *gives,
		 struct tally *notes)
{
	const char *prefix = getenv("CROSS_COMPILE"), *line;
	char **arguments = allocate(strlen(words) / 2 + 4, sizeof *arguments), **end = arguments;
	struct text output = { 0 };
	struct input input;
	bool ok;

	*end++ = format_string("%s%s", prefix ? prefix : "", tool);
	if (object->section_option)
		*end++ = object->section_option;
	for (char *rest = words, *word; (word = next_word(&rest));)
		*end++ = equal(word, "FILE") ? object->path : word;
	ok = input_run(&input, arguments, IGNORED);
	while (ok && (line = input_line(&input)))
		text_printf(&output, "%s\n", line);
	if (!ok || !input_close(&input)) {
		tally_printf(notes,
			     "%s %s, so there are no %s. Install binutils for the kernel's "
			     "architecture, and set CROSS_COMPILE if that is not this machine's.",
			     arguments[0], ok ? "failed" : "cannot be run", gives);
		text_deinit(&output);
	}
	free(arguments[0]);
	free(arguments);
	free(words);
	return text_release(&output);
}

/* "  1a4:\tmov %eax,%ebx" */
static void add_instruction(struct annotation *code, char *line, const struct object *object)
{
	const char *text = skip_blanks(line);
	uint64_t address, offset;
	struct text instruction = { 0 };
	const char *word;

	if (!scan_hex(&text, &address) || !starts_with(text, ":\t"))
		return;
	offset = (uint32_t)(address - object->address);
	if (offset >= code->function->size)
		return;
	for (line += text - line + 2; (word = next_word(&line));)
		text_printf(&instruction, "%s%s", instruction.length ? " " : "", word);
	append_line(code, offset)->instruction = text_release(&instruction);
}

/*
 * A bucket may start inside an instruction, and the program counter never does. So its
 * ticks go to the first instruction that starts in it, or else to the one that covers it.
 */
static void move_ticks(struct annotation *code, const struct annotation *from, uint64_t step)
{
	size_t at = 0;

	for (size_t i = 0; i < from->count; i++) {
		int64_t offset = (int64_t)from->lines[i].offset;

		while (at + 1 < code->count && (int64_t)code->lines[at].offset < offset &&
		       (int64_t)code->lines[at + 1].offset < offset + (int64_t)step)
			at++;
		code->lines[at].ticks += from->lines[i].ticks;
		code->lines[at].shared += from->lines[i].shared;
	}
}

/* False if objdump gave none. */
static bool add_instructions(struct annotation *annotation, const struct object *object,
			     uint64_t step, struct tally *notes)
{
	struct annotation code = { .function = annotation->function };
	char *words = format_string("-d --no-show-raw-insn --start-address=0x%" PRIx64
				    " --stop-address=0x%" PRIx64 " FILE",
				    object->address, object->address + code.function->size);
	char *output = run("objdump", words, object, "instructions", notes), *cursor = output,
	     *line;

	while ((line = next_line(&cursor)))
		add_instruction(&code, line, object);
	if (code.count > 0) {
		move_ticks(&code, annotation, max_u64(step, 1));
		/* No line has any text yet. */
		free(annotation->lines);
		annotation->lines = code.lines;
		annotation->count = code.count;
	}
	free(output);
	return code.count > 0;
}

static bool wants_source(const struct annotation *annotation, size_t index)
{
	return annotation->count <= MOST_SOURCE_LINES || annotation->lines[index].ticks > 0;
}

static void add_sources(struct annotation *annotation, const struct object *object,
			struct tally *notes)
{
	struct text words = { 0 };
	char *output, *cursor, *line;

	text_add(&words, "-e FILE");
	for (size_t i = 0; i < annotation->count; i++)
		if (wants_source(annotation, i))
			text_printf(&words, " 0x%" PRIx64,
				    object->address + annotation->lines[i].offset);
	cursor = output = run("addr2line", text_release(&words), object, "source lines", notes);
	for (size_t i = 0; i < annotation->count; i++) {
		if (!wants_source(annotation, i) || !(line = next_line(&cursor)) || line[0] == '?')
			continue;
		if (strstr(line, " (discriminator"))
			*strstr(line, " (discriminator") = '\0';
		annotation->lines[i].source = copy_string(line);
	}
	free(output);
}

bool annotate_from_elf(struct annotation *annotation, const struct profile *profile,
		       const char *path, struct tally *notes)
{
	/* binutils would take a leading - for an option, and a leading @ for a file of them. */
	struct object object = { .path = format_string("%s%s", strchr("-@", path[0]) ? "./" : "",
						       path) };
	bool found = annotation->count > 0 && annotation->function->size > 0 &&
		     is_regular_file(path) && locate(&object, profile, annotation->function, notes);
	bool knows_processor =
		found && add_instructions(annotation, &object, profile->facts.step, notes);

	/* Another processor's addr2line cannot relocate a module's lines, and gives wrong ones. */
	if (found && object.has_debug_information && (knows_processor || !object.section_option))
		add_sources(annotation, &object, notes);
	else if (found && !object.has_debug_information)
		tally_printf(notes,
			     "%s has no debugging information, so there are no source lines.",
			     path);
	free(object.section_option);
	free(object.path);
	return found;
}
