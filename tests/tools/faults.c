/*
 * Linked into kticks with --wrap, this injects the fault that KTICKS_FAULT=KIND:N names,
 * and creates ./fired when it has:
 *
 *   allocation, read, write, sync, rename,  call number N of that kind fails
 *   unlink
 *   die-at-rename, die-at-unlink            SIGKILL before call number N
 *   short                                   reads and writes are short or interrupted
 *   kill                                    SIGKILL at step N of writing and renaming
 *
 * With KTICKS_AS_LIVE set, it takes any --root for the running kernel, so a test can play
 * kticks.ko.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHORT_BYTES 7

void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
ssize_t __real_read(int descriptor, void *bytes, size_t length);
ssize_t __real_write(int descriptor, const void *bytes, size_t length);
int __real_fsync(int descriptor);
bool __real_is_live_root(const char *root);
int __real_unlink(const char *path);
int __real_rename(const char *from, const char *to);

/* N, or -1 if the fault is of another kind. */
static long fault_number(const char *kind)
{
	const char *fault = getenv("KTICKS_FAULT");
	size_t length = strlen(kind);

	if (!fault || strncmp(fault, kind, length) != 0 || fault[length] != ':')
		return -1;
	return strtol(fault + length + 1, NULL, 10);
}

static bool fires(const char *kind, int number)
{
	static long calls;
	long wanted = fault_number(kind);

	if (wanted < 0 || ++calls != wanted)
		return false;
	close(open("fired", O_WRONLY | O_CREAT, 0600));
	errno = number;
	return true;
}

static bool is_interrupted(void)
{
	static unsigned calls;

	if (fault_number("short") < 0 || ++calls % 3 != 0)
		return false;
	errno = EINTR;
	return true;
}

static void maybe_die(const char *kind)
{
	if (fires("kill", 0) || fires(kind, 0))
		kill(getpid(), SIGKILL);
}

void *__wrap_calloc(size_t count, size_t size)
{
	return fires("allocation", ENOMEM) ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
	return fires("allocation", ENOMEM) ? NULL : __real_realloc(memory, size);
}

ssize_t __wrap_read(int descriptor, void *bytes, size_t length)
{
	if (fires("read", EIO) || is_interrupted())
		return -1;
	if (fault_number("short") >= 0 && length > SHORT_BYTES)
		length = SHORT_BYTES;
	return __real_read(descriptor, bytes, length);
}

ssize_t __wrap_write(int descriptor, const void *bytes, size_t length)
{
	maybe_die("die-at-write");
	if ((descriptor != STDERR_FILENO && fires("write", ENOSPC)) || is_interrupted())
		return -1;
	if ((fault_number("short") >= 0 || fault_number("kill") >= 0) && length > SHORT_BYTES)
		length = SHORT_BYTES;
	return __real_write(descriptor, bytes, length);
}

int __wrap_fsync(int descriptor)
{
	maybe_die("die-at-sync");
	return fires("sync", EIO) || is_interrupted() ? -1 : __real_fsync(descriptor);
}

int __wrap_rename(const char *from, const char *to)
{
	maybe_die("die-at-rename");
	return fires("rename", EIO) ? -1 : __real_rename(from, to);
}

int __wrap_unlink(const char *path)
{
	maybe_die("die-at-unlink");
	return fires("unlink", EIO) ? -1 : __real_unlink(path);
}

bool __wrap_is_live_root(const char *root)
{
	return getenv("KTICKS_AS_LIVE") || __real_is_live_root(root);
}
