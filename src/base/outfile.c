#include "base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/parse.h"

static bool folder_is_shared(const char *path)
{
	char *folder = folder_of(path);
	struct stat status;
	bool shared = stat(folder, &status) != 0 || (status.st_mode & (S_IWGRP | S_IWOTH)) ||
		      (status.st_uid != 0 && status.st_uid != geteuid());

	free(folder);
	return shared;
}

/* The flags to open the path with if it is written in place, else 0. */
static int in_place_flags(const char *path)
{
	struct stat status;

	/* These name a descriptor of ours, whatever kind of file is behind it. */
	if (matches_any("/dev/stderr /dev/fd/* /proc/self/fd/*", path))
		return O_WRONLY | O_APPEND;
	if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
		return 0;
	if (!S_ISLNK(status.st_mode)) {
		bool planted =
			status.st_uid != geteuid() && status.st_uid != 0 && folder_is_shared(path);

		return planted ? 0 : O_WRONLY | O_NOFOLLOW;
	}
	if (folder_is_shared(path) || stat(path, &status) != 0 || S_ISREG(status.st_mode))
		return 0;
	return O_WRONLY;
}

static bool is_standard_output(const char *path)
{
	return equal(path, "-") || equal(path, "/dev/stdout");
}

/* Closes the descriptor, and keeps the errno of the first failure. */
static bool close_after(int descriptor, bool ok)
{
	int number = errno;

	if (close(descriptor) != 0 && ok)
		return false;
	errno = number;
	return ok;
}

/* An interval with no rows writes nothing, and so would never learn that its reader has gone. */
static bool write_to_standard_output(const struct text *content)
{
	struct pollfd output = { .fd = STDOUT_FILENO };

	if (content->length > 0)
		return write_all(STDOUT_FILENO, content->bytes, content->length);
	if (poll(&output, 1, 0) <= 0 || !(output.revents & POLLERR))
		return true;
	errno = EPIPE;
	return false;
}

static bool write_in_place(const char *path, int flags, const struct text *content)
{
	int descriptor = open(path, flags | O_NOCTTY | O_CLOEXEC, 0666);

	return descriptor >= 0 &&
	       close_after(descriptor, write_all(descriptor, content->bytes, content->length));
}

static bool sync_file(int descriptor)
{
	int result;

	do
		result = fsync(descriptor);
	while (result != 0 && errno == EINTR);
	return result == 0 || errno == EINVAL;
}

/* Makes the rename durable where the file system can. The file is whole either way. */
static void sync_folder(const char *folder)
{
	int descriptor = open(folder, O_RDONLY | O_CLOEXEC);

	if (descriptor >= 0) {
		sync_file(descriptor);
		close(descriptor);
	}
}

static int create_temporary(const char *temporary, const char *path, enum outfile_mode mode)
{
	struct stat old;
	int descriptor;

	/* A leftover with our process number is stale; O_EXCL refuses a link put there since. */
	unlink(temporary);
	descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			  mode == OUTFILE_PRIVATE ? 0600 : 0666);
	if (descriptor >= 0 && mode != OUTFILE_PRIVATE && lstat(path, &old) == 0 &&
	    S_ISREG(old.st_mode) && old.st_uid == geteuid())
		fchmod(descriptor, old.st_mode & 0777);
	return descriptor;
}

static bool replace(const char *path, const struct text *content, enum outfile_mode mode)
{
	char *folder = folder_of(path);
	char *temporary = format_string("%s/.%.200s.%ld" OUTFILE_TEMPORARY_SUFFIX, folder,
					base_name(path), (long)getpid());
	int descriptor = create_temporary(temporary, path, mode), number;
	bool ok = descriptor >= 0 &&
		  close_after(descriptor, write_all(descriptor, content->bytes, content->length) &&
						  sync_file(descriptor)) &&
		  rename(temporary, path) == 0;

	number = errno;
	if (ok)
		sync_folder(folder);
	else if (descriptor >= 0)
		unlink(temporary);
	free(temporary);
	free(folder);
	errno = number;
	return ok;
}

bool outfile_write(const char *path, const struct text *content, enum outfile_mode mode,
		   struct error *error)
{
	int flags;

	if (is_standard_output(path))
		return write_to_standard_output(content) ||
		       fail_errno(error, "standard output", "write");
	flags = in_place_flags(path);
	if (flags == 0 && mode == OUTFILE_APPEND)
		flags = O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW;
	if (flags ? write_in_place(path, flags, content) : replace(path, content, mode))
		return true;
	if (errno == ELOOP)
		return fail(error,
			    "%s: is a link, which kticks does not append through; name "
			    "the file itself",
			    path);
	return fail_errno(error, path, "write");
}

bool outfile_check(const char *path, struct error *error)
{
	char *folder = folder_of(path);
	bool ok = true;

	if (!is_standard_output(path)) {
		errno = EISDIR;
		ok = !is_folder(path) && (in_place_flags(path) || access(folder, W_OK) == 0);
		if (!ok)
			error_set_errno(error, path, "write");
	}
	free(folder);
	return ok;
}
