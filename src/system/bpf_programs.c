#include "system/bpf_programs.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parse.h"
#include "symbols/naming.h"

enum { GET_NEXT_ID = 11, GET_DESCRIPTOR = 13, GET_INFO = 15 };
/* The kernel's own limit on the functions of a program, and ours on all of them. */
enum { MOST_PARTS = 256, MOST_SYMBOLS = 20000 };

/* The start of bpf_prog_info, as of Linux 4.18. */
struct program_info {
	uint32_t type, id;
	unsigned char tag[8];
	uint32_t code_bytes, unused[11];
	char name[16];
	uint32_t more_unused[6];
	uint32_t address_count, size_count;
	uint64_t addresses, sizes; /* pointers */
};

struct program {
	struct program_info info;
	uint64_t addresses[MOST_PARTS];
	uint32_t sizes[MOST_PARTS];
};

static int call(int command, void *arguments, unsigned size)
{
#ifdef SYS_bpf
	return (int)syscall(SYS_bpf, command, arguments, size);
#else
	(void)command, (void)arguments, (void)size;
	errno = ENOSYS;
	return -1;
#endif
}

/* After the last one errno is ENOENT. */
static bool next_id(uint32_t *id)
{
	uint32_t ids[2] = { *id, 0 };
	bool found = call(GET_NEXT_ID, ids, sizeof ids) == 0;

	*id = ids[1];
	return found;
}

enum bpf_change bpf_census_take(struct bpf_census *census)
{
	struct bpf_census before = *census;
	uint32_t survivors = 0;

	census->count = 0;
	for (uint32_t id = 0; next_id(&id);) {
		census->newest_id = (uint32_t)max_u64(census->newest_id, id);
		census->count++;
		survivors += id <= before.newest_id;
	}
	if (survivors < before.count)
		return BPF_SOME_LEFT;
	return survivors < census->count ? BPF_SOME_CAME : BPF_SAME;
}

/* False if it has code, but the kernel will not say where. One that has just gone has none. */
static bool describe(struct program *program, uint32_t id)
{
	struct {
		uint32_t descriptor, size;
		uint64_t info;
	} request = { .size = sizeof program->info, .info = (uintptr_t)&program->info };
	int descriptor = call(GET_DESCRIPTOR, &id, sizeof id);
	bool ok;

	*program = (struct program){ .info = { .address_count = MOST_PARTS,
					       .size_count = MOST_PARTS,
					       .addresses = (uintptr_t)program->addresses,
					       .sizes = (uintptr_t)program->sizes } };
	if (descriptor < 0)
		return errno == ENOENT;
	request.descriptor = (uint32_t)descriptor;
	ok = call(GET_INFO, &request, sizeof request) == 0;
	close(descriptor);
	return ok &&
	       (program->info.code_bytes == 0 || (program->addresses[0] && program->sizes[0]));
}

/* NULL unless a function starts just there. */
static const char *name_at(const struct symtab *table, uint64_t address)
{
	size_t rank = symtab_rank(table, address);

	return rank > 0 && table->symbols[rank - 1].address == address
		       ? symtab_group_name(table, symtab_group_start(table, rank - 1))
		       : NULL;
}

/* kallsyms has longer names, and one for each part. They hold if the program is still the same. */
static void add_program(struct symtab *table, const struct symtab *old,
			const struct program *program)
{
	const char *listed = name_at(old, program->addresses[0]);
	struct text name = { 0 };
	bool is_listed;

	text_add(&name, BPF_PROGRAM_PREFIX);
	for (size_t i = 0; i < sizeof program->info.tag; i++)
		text_printf(&name, "%02x", program->info.tag[i]);
	is_listed = listed && starts_with(listed, name.bytes);
	if (program->info.name[0])
		text_printf(&name, "_%.15s", program->info.name);
	for (size_t i = 0; i < MOST_PARTS && program->addresses[i] && program->sizes[i]; i++) {
		listed = is_listed ? name_at(old, program->addresses[i]) : NULL;
		listed = listed ? listed : name.bytes;
		symtab_add(table, program->addresses[i], SYMBOL_CODE, listed, strlen(listed));
		symtab_add(table, program->addresses[i] + program->sizes[i], SYMBOL_END, "", 0);
	}
	text_deinit(&name);
}

/* False unless it got them all. */
static bool list_programs(struct symtab *table, const struct symtab *old)
{
	struct program program;

	for (uint32_t id = 0; next_id(&id);) {
		if (!describe(&program, id) || table->count >= MOST_SYMBOLS)
			return false;
		add_program(table, old, &program);
	}
	return errno == ENOENT;
}

static void keep_trampolines(struct symtab *table, const struct symtab *old)
{
	for (size_t i = 0; i < old->count; i++) {
		const char *name = symtab_name(old, i);

		if (old->symbols[i].kind == SYMBOL_CODE && !starts_with(name, BPF_PROGRAM_PREFIX))
			symtab_add(table, old->symbols[i].address, SYMBOL_CODE, name, strlen(name));
	}
}

void bpf_programs_read(struct symbols *symbols)
{
	static const struct symtab none;
	const struct symtab *old = symbols_find_module(symbols, BPF_MODULE);
	struct symtab fresh = { 0 }, *table;

	if (!list_programs(&fresh, old ? old : &none) || (!old && fresh.count == 0)) {
		symtab_deinit(&fresh);
		return;
	}
	table = symbols_module(symbols, BPF_MODULE);
	keep_trampolines(&fresh, table);
	symtab_sort(&fresh);
	fresh.module = copy_string(BPF_MODULE);
	fresh.origin = copy_string(table->origin ? table->origin : "bpf(2)");
	symtab_deinit(table);
	*table = fresh;
	symbols_lay_out(symbols);
}
