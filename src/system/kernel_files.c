#include "system/kernel_files.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/parse.h"

#define PROC_MAGIC 0x9fa0
#define SYSFS_MAGIC 0x62656572

struct walk {
	char *folder;
	const char *patterns;
	bool (*visit)(void *context, const char *path);
	void *context;
};

/* 0 if it cannot be told. */
static long file_system_type(const char *path)
{
	struct statfs status;

	if (statfs(path, &status) == 0)
		return (long)status.f_type;
#if defined(SYS_statfs64) && defined(SYS_statfs)
	/* On 32 bits musl tries only statfs64, which Linux 2.4 lacks. The old struct also starts
	 * with the type. */
	if (errno == ENOSYS) {
		long words[32] = { 0 };

		return syscall(SYS_statfs, path, words) == 0 ? words[0] : 0;
	}
#endif
	return 0;
}

bool is_kernel_file(const char *path)
{
	long type = file_system_type(path);

	return type == PROC_MAGIC || type == SYSFS_MAGIC;
}

static bool visit_if_matching(void *context, const char *name)
{
	const struct walk *walk = context;
	char *path = path_under(walk->folder, name);
	bool goes_on = !matches_any(walk->patterns, name) || walk->visit(walk->context, path);

	free(path);
	return goes_on;
}

void walk_folder(const char *root, const char *relative, const char *patterns,
		 bool (*visit)(void *context, const char *path), void *context)
{
	struct walk walk = { path_under(root, relative), patterns, visit, context };

	visit_folder(walk.folder, visit_if_matching, &walk, IGNORED);
	free(walk.folder);
}

void add_first_word(struct text *words, const char *folder, const char *file)
{
	char *content = read_if_there(folder, file), *cursor = content;
	const char *word = content ? next_word(&cursor) : NULL;

	text_printf(words, "%s ", word ? word : "-");
	free(content);
}

bool link_has(const char *root, const char *interface, const char *entry)
{
	char *path = format_string("%s/sys/class/net/%s/%s", root, interface, entry);
	bool exists = path_exists(path);

	free(path);
	return exists;
}

bool is_live_root(const char *root)
{
	char *path = path_under(root, "proc");
	bool live = is_kernel_file(path);

	free(path);
	return live;
}
