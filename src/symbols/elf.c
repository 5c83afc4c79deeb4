#include "symbols/elf.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"
#include "symbols/build_id.h"
#include "symbols/naming.h"

#define LONGEST_STRING 1024

/* Where a field is, and how wide, in a 32-bit file and in a 64-bit one. */
struct field {
	uint8_t offset[2], width[2];
};

#define WIDTH_OF(type, member) sizeof(((type *)0)->member)
/* As in FIELD(Shdr, sh_size). */
#define FIELD(type, member)                                                                  \
	((struct field){ { offsetof(Elf32_##type, member), offsetof(Elf64_##type, member) }, \
			 { WIDTH_OF(Elf32_##type, member), WIDTH_OF(Elf64_##type, member) } })
#define SIZE_OF(elf, type) ((elf)->is_64_bit ? sizeof(Elf64_##type) : sizeof(Elf32_##type))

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

static void *read_section(struct elf *elf, const struct elf_section *section, const char *part)
{
	return read_part(elf, section->offset, section->size, part);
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

static struct elf_section section_of(const struct elf *elf, const unsigned char *record)
{
	uint64_t flags = get(elf, record, FIELD(Shdr, sh_flags));

	return (struct elf_section){
		.address = get(elf, record, FIELD(Shdr, sh_addr)),
		.offset = get(elf, record, FIELD(Shdr, sh_offset)),
		.size = get(elf, record, FIELD(Shdr, sh_size)),
		.alignment = get(elf, record, FIELD(Shdr, sh_addralign)),
		.type = (uint32_t)get(elf, record, FIELD(Shdr, sh_type)),
		.link = (uint32_t)get(elf, record, FIELD(Shdr, sh_link)),
		.is_loaded = (flags & SHF_ALLOC) != 0,
		.is_code = (flags & SHF_ALLOC) && (flags & SHF_EXECINSTR),
	};
}

static bool load_sections(struct elf *elf, const unsigned char *header)
{
	size_t count = (size_t)get(elf, header, FIELD(Ehdr, e_shnum)), size = SIZE_OF(elf, Shdr);
	size_t of_names = (size_t)get(elf, header, FIELD(Ehdr, e_shstrndx));
	unsigned char *records = read_part(elf, get(elf, header, FIELD(Ehdr, e_shoff)),
					   count * size, "section table");
	struct elf_section names = { 0 };

	if (records && of_names < count) {
		names = section_of(elf, records + of_names * size);
		elf->section_names = read_section(elf, &names, "section table");
		elf->sections = allocate(count, sizeof *elf->sections);
	}
	for (size_t i = 0; elf->section_names && i < count; elf->section_count = ++i) {
		uint64_t name = get(elf, records + i * size, FIELD(Shdr, sh_name));

		if (name > names.size)
			break;
		elf->sections[i] = section_of(elf, records + i * size);
		elf->sections[i].name = elf->section_names + name;
	}
	free(records);
	return (count > 0 && elf->section_count == count) || damaged(elf, "section table");
}

static bool load_symbols(struct elf *elf)
{
	for (size_t i = 0; i < elf->section_count; i++) {
		const struct elf_section *table = &elf->sections[i];

		if (table->type != SHT_SYMTAB)
			continue;
		if (table->link >= elf->section_count)
			return damaged(elf, "symbol table");
		elf->symbols = read_section(elf, table, "symbol table");
		elf->symbol_count = (size_t)table->size / SIZE_OF(elf, Sym);
		elf->names = read_section(elf, &elf->sections[table->link], "string table");
		elf->names_size = (size_t)elf->sections[table->link].size;
		return elf->symbols && elf->names;
	}
	input_fail(elf->input, "is an ELF file with no symbol table; use an unstripped one, "
			       "System.map or /proc/kallsyms");
	return false;
}

bool elf_load(struct elf *elf, struct input *input)
{
	unsigned char header[sizeof(Elf64_Ehdr)] = { 0 };

	input_peek(input, sizeof header);
	memcpy(header, input->block, (size_t)min_u64(input->end, sizeof header));
	*elf = (struct elf){ input, .is_64_bit = header[EI_CLASS] == ELFCLASS64,
			     .is_big_endian = header[EI_DATA] == ELFDATA2MSB };
	if ((!elf->is_64_bit && header[EI_CLASS] != ELFCLASS32) ||
	    (!elf->is_big_endian && header[EI_DATA] != ELFDATA2LSB) ||
	    input->end < SIZE_OF(elf, Ehdr))
		return damaged(elf, "header");
	elf->is_relocatable = get(elf, header, FIELD(Ehdr, e_type)) == ET_REL;
	elf->has_thumb_bit = get(elf, header, FIELD(Ehdr, e_machine)) == EM_ARM;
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
	const unsigned char *record = elf->symbols + index * SIZE_OF(elf, Sym);
	uint64_t name = get(elf, record, FIELD(Sym, st_name));
	uint64_t section = get(elf, record, FIELD(Sym, st_shndx));
	uint64_t info = get(elf, record, FIELD(Sym, st_info));
	bool placed = section > 0 && section < elf->section_count && section < SHN_LORESERVE;

	if (ELF32_ST_TYPE(info) >= STT_SECTION || name >= elf->names_size ||
	    elf->names[name] == '\0' || !(placed || section == SHN_ABS))
		return false;
	*symbol = (struct elf_symbol){
		.name = elf->names + name,
		.value = get(elf, record, FIELD(Sym, st_value)),
		.size = get(elf, record, FIELD(Sym, st_size)),
		.section = placed ? &elf->sections[section] : NULL,
		.is_local = ELF32_ST_BIND(info) == STB_LOCAL,
	};
	if (elf->has_thumb_bit && ELF32_ST_TYPE(info) == STT_FUNC)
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
		    (section->type != SHT_NOTE && section->type != SHT_PROGBITS))
			continue;
		notes = read_section(elf, section, "notes");
		id = notes ? build_id_in(notes, (size_t)section->size) : NULL;
		free(notes);
	}
	return id;
}

char *elf_string(struct elf *elf, const struct elf_symbol *symbol)
{
	const struct elf_section *section = symbol->section;
	uint64_t at = section ? symbol->value - section->address : 0;

	if (!section || section->type != SHT_PROGBITS || at >= section->size)
		return NULL;
	return read_part(elf, section->offset + at, min_u64(section->size - at, LONGEST_STRING),
			 "data");
}

char *elf_module_fact(struct elf *elf, const char *key)
{
	const struct elf_section *section = elf_find_section(elf, ".modinfo");
	char *strings = NULL, *value = NULL;

	/* A file of debugging information keeps the section, but not its bytes. */
	if (section && section->type == SHT_PROGBITS)
		strings = read_section(elf, section, "module information");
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
