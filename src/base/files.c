#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parse.h"

volatile sig_atomic_t writes_give_up;

char *path_under(const char *root, const char *relative)
{
	return format_string("%s%s%s", root, ends_with(root, "/") ? "" : "/", relative);
}

char *folder_of(const char *path)
{
	const char *slash = strrchr(path, '/');

	if (!slash)
		return copy_string(".");
	return copy_bytes(path, slash == path ? 1 : (size_t)(slash - path));
}

const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static mode_t mode_of(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status.st_mode : 0;
}

bool path_exists(const char *path)
{
	/* A path that may not be looked at is better reported as that than as missing. */
	return mode_of(path) != 0 || errno == EACCES;
}

bool exists_under(const char *root, const char *relative)
{
	char *path = path_under(root, relative);
	bool exists = path_exists(path);

	free(path);
	return exists;
}

bool is_folder(const char *path)
{
	return S_ISDIR(mode_of(path));
}

bool is_regular_file(const char *path)
{
	return S_ISREG(mode_of(path));
}

static bool are_same(const char *a, const char *b, mode_t type)
{
	struct stat first, second;

	return stat(a, &first) == 0 && stat(b, &second) == 0 && (first.st_mode & S_IFMT) == type &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool is_same_file(const char *a, const char *b)
{
	return are_same(a, b, S_IFREG);
}

bool is_same_folder(const char *a, const char *b)
{
	return are_same(a, b, S_IFDIR);
}

bool is_open_as(int descriptor, const char *path)
{
	struct stat opened, named;

	return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
	       opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

bool visit_folder(const char *path, bool (*visit)(void *context, const char *name), void *context,
		  struct error *error)
{
	DIR *folder = opendir(path);
	bool ok = true;

	if (!folder)
		return fail_errno(error, path, "list");
	while (ok) {
		const struct dirent *entry;

		errno = 0;
		entry = readdir(folder);
		if (!entry) {
			ok = errno == 0 || fail_errno(error, path, "list");
			break;
		}
		if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
			ok = visit(context, entry->d_name);
	}
	closedir(folder);
	return ok;
}

ssize_t read_some(int descriptor, void *bytes, size_t length)
{
	ssize_t count;

	do
		count = read(descriptor, bytes, length);
	while (count < 0 && errno == EINTR);
	return count;
}

bool write_all(int descriptor, const void *bytes, size_t length)
{
	const char *next = bytes;

	while (length > 0) {
		ssize_t count = write(descriptor, next, length);

		if (count < 0 && errno == EINTR && !writes_give_up)
			continue;
		if (count < 0)
			return false;
		next += count;
		length -= (size_t)count;
	}
	return true;
}
