#include "symbols/elf.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"
#include "symbols/build_id.h"
#include "symbols/naming.h"

enum {
	TYPE_RELOCATABLE = 1,
	MACHINE_ARM = 40,
	SECTION_BYTES = 1,
	SECTION_SYMBOLS = 2,
	SECTION_NOTES = 7,
	FLAG_LOADED = 2,
	FLAG_CODE = 4,
	SYMBOL_FUNCTION = 2,
	SYMBOL_SECTION = 3,
	INDEX_RESERVED = 0xff00,
	INDEX_ABSOLUTE = 0xfff1,
	LONGEST_STRING = 1024,
};

/* Where a field is, and how wide, in a 32-bit file and in a 64-bit one. */
struct field {
	uint8_t offset[2], width[2];
};

static const uint8_t header_bytes[] = { 52, 64 }, section_bytes[] = { 40, 64 },
		     symbol_bytes[] = { 16, 24 };
static const struct field header_type = { { 16, 16 }, { 2, 2 } },
			  header_machine = { { 18, 18 }, { 2, 2 } },
			  header_sections = { { 32, 40 }, { 4, 8 } },
			  header_section_count = { { 48, 60 }, { 2, 2 } },
			  header_section_names = { { 50, 62 }, { 2, 2 } };
static const struct field section_name = { { 0, 0 }, { 4, 4 } },
			  section_type = { { 4, 4 }, { 4, 4 } },
			  section_flags = { { 8, 8 }, { 4, 8 } },
			  section_address = { { 12, 16 }, { 4, 8 } },
			  section_offset = { { 16, 24 }, { 4, 8 } },
			  section_size = { { 20, 32 }, { 4, 8 } },
			  section_link = { { 24, 40 }, { 4, 4 } },
			  section_alignment = { { 32, 48 }, { 4, 8 } };
static const struct field symbol_name = { { 0, 0 }, { 4, 4 } },
			  symbol_value = { { 4, 8 }, { 4, 8 } },
			  symbol_size = { { 8, 16 }, { 4, 8 } },
			  symbol_info = { { 12, 4 }, { 1, 1 } },
			  symbol_section = { { 14, 6 }, { 2, 2 } };

static uint64_t get(const struct elf *elf, const unsigned char *record, struct field field)
{
	size_t width = field.width[elf->is_64_bit];
	uint64_t value = 0;

	record += field.offset[elf->is_64_bit];
	for (size_t i = 0; i < width; i++)
		value = value << 8 | record[elf->is_big_endian ? i : width - 1 - i];
	return value;
}

static bool damaged(struct elf *elf, const char *part)
{
	input_fail(elf->input, "is an ELF file whose %s is damaged or cut off; copy it again",
		   part);
	return false;
}

static bool read_exactly(int descriptor, uint64_t offset, char *bytes, size_t size)
{
	if (lseek(descriptor, (off_t)offset, SEEK_SET) < 0)
		return false;
	while (size > 0) {
		ssize_t count = read_some(descriptor, bytes, size);

		if (count <= 0)
			return false;
		bytes += count;
		size -= (size_t)count;
	}
	return true;
}

/* The bytes, followed by a NUL, or NULL. The caller frees them. */
static void *read_part(struct elf *elf, uint64_t offset, uint64_t size, const char *part)
{
	char *bytes = NULL;

	if (offset <= elf->file_size && size <= elf->file_size - offset && size <= MAX_NAME_BYTES) {
		if (elf->in_memory)
			return copy_bytes(elf->input->block + (size_t)offset, (size_t)size);
		bytes = allocate((size_t)size + 1, 1);
		if (read_exactly(elf->input->descriptor, offset, bytes, (size_t)size))
			return bytes;
	}
	free(bytes);
	damaged(elf, part);
	return NULL;
}

/* A pipe cannot be read out of order, so what comes through one is kept whole. */
static bool measure(struct elf *elf)
{
	struct input *input = elf->input;

	elf->in_memory = !input_is_seekable(input);
	if (!elf->in_memory) {
		elf->file_size = (uint64_t)lseek(input->descriptor, 0, SEEK_END);
		return true;
	}
	if (input_peek(input, MAX_PIPED_ELF_BYTES + 1))
		input_fail(input,
			   "is over the limit of %" PRIu32 " MiB for a compressed or piped "
			   "ELF file; unpack it to disk",
			   MAX_PIPED_ELF_BYTES >> 20);
	elf->file_size = input->end;
	return !input->failed;
}

static bool name_sections(struct elf *elf, uint64_t index)
{
	const struct elf_section *names;

	if (index >= elf->section_count)
		return damaged(elf, "section table");
	names = &elf->sections[index];
	elf->section_names = read_part(elf, names->offset, names->size, "section table");
	for (size_t i = 0; elf->section_names && i < elf->section_count; i++) {
		if (elf->sections[i].name_offset > names->size)
			return damaged(elf, "section table");
		elf->sections[i].name = elf->section_names + elf->sections[i].name_offset;
	}
	return elf->section_names != NULL;
}

static bool load_sections(struct elf *elf, const unsigned char *header)
{
	size_t count = (size_t)get(elf, header, header_section_count);
	size_t size = section_bytes[elf->is_64_bit];
	unsigned char *records =
		read_part(elf, get(elf, header, header_sections), count * size, "section table");

	if (!records)
		return false;
	elf->sections = allocate(count, sizeof *elf->sections);
	elf->section_count = count;
	for (size_t i = 0; i < count; i++) {
		const unsigned char *record = records + i * size;
		uint64_t flags = get(elf, record, section_flags);

		elf->sections[i] = (struct elf_section){
			.address = get(elf, record, section_address),
			.offset = get(elf, record, section_offset),
			.size = get(elf, record, section_size),
			.alignment = get(elf, record, section_alignment),
			.type = (uint32_t)get(elf, record, section_type),
			.link = (uint32_t)get(elf, record, section_link),
			.name_offset = (uint32_t)get(elf, record, section_name),
			.is_loaded = (flags & FLAG_LOADED) != 0,
			.is_code = (flags & FLAG_LOADED) && (flags & FLAG_CODE),
		};
	}
	free(records);
	return name_sections(elf, get(elf, header, header_section_names));
}

static bool load_symbols(struct elf *elf)
{
	for (size_t i = 0; i < elf->section_count; i++) {
		const struct elf_section *table = &elf->sections[i], *names;

		if (table->type != SECTION_SYMBOLS)
			continue;
		if (table->link >= elf->section_count)
			return damaged(elf, "symbol table");
		names = &elf->sections[table->link];
		elf->symbols = read_part(elf, table->offset, table->size, "symbol table");
		elf->names = read_part(elf, names->offset, names->size, "string table");
		if (!elf->symbols || !elf->names)
			return false;
		elf->symbol_count = (size_t)table->size / symbol_bytes[elf->is_64_bit];
		elf->names_size = (size_t)names->size;
		return true;
	}
	input_fail(elf->input, "is an ELF file with no symbol table; use an unstripped one, "
			       "System.map or /proc/kallsyms");
	return false;
}

bool elf_load(struct elf *elf, struct input *input)
{
	unsigned char header[64] = { 0 };

	*elf = (struct elf){ .input = input };
	input_peek(input, sizeof header);
	memcpy(header, input->block, (size_t)min_u64(input->end, sizeof header));
	elf->is_64_bit = header[4] == 2;
	elf->is_big_endian = header[5] == 2;
	if (header[4] < 1 || header[4] > 2 || header[5] < 1 || header[5] > 2 ||
	    input->end < header_bytes[elf->is_64_bit])
		return damaged(elf, "header");
	elf->is_relocatable = get(elf, header, header_type) == TYPE_RELOCATABLE;
	elf->has_thumb_bit = get(elf, header, header_machine) == MACHINE_ARM;
	return measure(elf) && load_sections(elf, header) && load_symbols(elf);
}

void elf_deinit(struct elf *elf)
{
	free(elf->sections);
	free(elf->section_names);
	free(elf->names);
	free(elf->symbols);
	*elf = (struct elf){ 0 };
}

bool elf_symbol(const struct elf *elf, size_t index, struct elf_symbol *symbol)
{
	const unsigned char *record = elf->symbols + index * symbol_bytes[elf->is_64_bit];
	uint64_t name = get(elf, record, symbol_name), section = get(elf, record, symbol_section);
	uint64_t type = get(elf, record, symbol_info) & 15;
	bool placed = section > 0 && section < elf->section_count && section < INDEX_RESERVED;

	if (type >= SYMBOL_SECTION || name >= elf->names_size || elf->names[name] == '\0' ||
	    !(placed || section == INDEX_ABSOLUTE))
		return false;
	*symbol = (struct elf_symbol){
		.name = elf->names + name,
		.value = get(elf, record, symbol_value),
		.size = get(elf, record, symbol_size),
		.section = placed ? &elf->sections[section] : NULL,
		.is_local = get(elf, record, symbol_info) >> 4 == 0,
	};
	if (elf->has_thumb_bit && type == SYMBOL_FUNCTION)
		symbol->value &= ~UINT64_C(1);
	return true;
}

const struct elf_section *elf_find_section(const struct elf *elf, const char *name)
{
	for (size_t i = 0; i < elf->section_count; i++)
		if (equal(elf->sections[i].name, name))
			return &elf->sections[i];
	return NULL;
}

char *elf_build_id(struct elf *elf)
{
	char *id = NULL;

	for (size_t i = 0; i < elf->section_count && !id; i++) {
		const struct elf_section *section = &elf->sections[i];
		char *notes;

		if (!section->is_loaded || !starts_with(section->name, ".note") ||
		    (section->type != SECTION_NOTES && section->type != SECTION_BYTES))
			continue;
		notes = read_part(elf, section->offset, section->size, "notes");
		id = notes ? build_id_in(notes, (size_t)section->size) : NULL;
		free(notes);
	}
	return id;
}

char *elf_string(struct elf *elf, const struct elf_symbol *symbol)
{
	const struct elf_section *section = symbol->section;
	uint64_t at = section ? symbol->value - section->address : 0;

	if (!section || section->type != SECTION_BYTES || at >= section->size)
		return NULL;
	return read_part(elf, section->offset + at, min_u64(section->size - at, LONGEST_STRING),
			 "data");
}

char *elf_module_fact(struct elf *elf, const char *key)
{
	const struct elf_section *section = elf_find_section(elf, ".modinfo");
	char *strings = NULL, *value = NULL;

	/* A file of debugging information keeps the section, but not its bytes. */
	if (section && section->type == SECTION_BYTES)
		strings = read_part(elf, section->offset, section->size, "module information");
	for (size_t at = 0; strings && at < section->size && !value; at += strlen(strings + at) + 1)
		if (starts_with(strings + at, key) && strings[at + strlen(key)])
			value = copy_string(strings + at + strlen(key));
	free(strings);
	return value;
}

char *elf_module_name(struct elf *elf)
{
	char *name = elf_module_fact(elf, "name=");

	return name ? name : module_name_of_file(elf->input->name);
}
