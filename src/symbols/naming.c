#include "symbols/naming.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"

#define SHORTEST_HASH 8

bool is_local_label(const char *name)
{
	if (name[0] == '$')
		return name[1] == 'a' || name[1] == 'd' || name[1] == 't' || name[1] == 'x';
	return (name[0] == '.' && name[1] == 'L') || (name[0] == 'L' && name[1] == '0');
}

const char *padded_function(const char *name)
{
	return starts_with(name, "__pfx_") || starts_with(name, "__cfi_") ? name + 6 : NULL;
}

/* 2 for a section marker, 1 for a name that markers and functions both use, else 0. */
static int marker_rank(const char *name)
{
	if (matches_any("__*text_start __*text_end _stext __stext _text __text _ftext _etext "
			"_sinittext _einittext __insmod_* gcc2_compiled* __gnu_compiled_*",
			name))
		return 2;
	if (matches_any(".text .text.* .*.text .fixup", name))
		return starts_with(name, ".text.lock") ? 1 : 2;
	return matches_any("__*_start __*_end __*_begin __start_* __stop_* __end_* stext _start",
			   name);
}

int compare_aliases(const char *a, const char *b)
{
	int order = marker_rank(a) - marker_rank(b);

	if (order == 0)
		order = compare_u64(strspn(a, "_"), strspn(b, "_"));
	return order ? order : strcmp(a, b);
}

static bool starts_suffix(const char *mark)
{
	size_t digits = strspn(mark + 1, "0123456789abcdef");

	if (digits >= SHORTEST_HASH && strchr(".$", mark[1 + digits]))
		return true;
	return *mark == '.' &&
	       (is_digit(mark[1]) ||
		matches_any("isra* constprop* part part.* cold cold.* llvm.* clone.* lto_priv.* "
			    "localalias* __uniq.* cfi cfi.* cfi_jt specialized* argprom*",
			    mark + 1));
}

struct bare_name bare_name(const char *name)
{
	size_t length;

	/* Old kernels name some code after its section, as in .text.lock.8390. */
	if (matches_any(". .text .text.* .*.text .fixup", name))
		return (struct bare_name){ name, strlen(name) };
	name += name[0] == '.';
	for (length = name[0] != '\0'; name[length += strcspn(name + length, ".$")]; length++)
		if (starts_suffix(name + length))
			break;
	return (struct bare_name){ name, length };
}

size_t length_without_version(const char *name)
{
	for (const char *mark = strstr(name, "_R"); mark; mark = strstr(mark + 1, "_R")) {
		const char *checksum = mark + 2;

		if (matches_any("smp_* 2gig_* smp2gig_*", checksum))
			checksum = strchr(checksum, '_') + 1;
		if (mark > name && (starts_with(mark, "_R__ver_") ||
				    (strspn(checksum, "0123456789abcdef") == 8 && !checksum[8])))
			return (size_t)(mark - name);
	}
	return strlen(name);
}

bool is_scattered_module(const char *name)
{
	return matches_any(BPF_MODULE " __builtin__*", name);
}

char *canonical_module_name(const char *name)
{
	char *copy = copy_string(name);

	for (char *dash = strchr(copy, '-'); dash; dash = strchr(dash, '-'))
		*dash = '_';
	return copy;
}

bool same_module_name(const char *a, const char *b)
{
	for (; *a && *b; a++, b++)
		if (*a != *b && !(strchr("-_", *a) && strchr("-_", *b)))
			return false;
	return *a == *b;
}

char *module_name_of_file(const char *path)
{
	char *name = canonical_module_name(base_name(path));

	if (*name)
		name[1 + strcspn(name + 1, ".")] = '\0';
	return name;
}
