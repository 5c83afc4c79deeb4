#include "base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"

/* As the kernel has it. */
#define MOST_LINKS 40

/* Whoever ran sudo could have named any file. */
static bool is_trusted(uid_t owner)
{
	uint64_t caller;

	return owner == 0 || owner == geteuid() ||
	       (parse_decimal(getenv("SUDO_UID"), &caller) && caller == owner);
}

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
		bool planted = !is_trusted(status.st_uid) && folder_is_shared(path);

		return planted ? 0 : O_WRONLY | O_NOFOLLOW;
	}
	if (folder_is_shared(path) || stat(path, &status) != 0 || S_ISREG(status.st_mode))
		return 0;
	return O_WRONLY;
}

bool is_standard_output(const char *path)
{
	return equal(path, "-") || equal(path, "/dev/stdout");
}

bool outfile_is_regular(const char *path)
{
	return !is_standard_output(path) && in_place_flags(path) == 0 && is_regular_file(path);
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
	int descriptor = open(path, flags | O_NOCTTY | O_CLOEXEC);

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

static mode_t permissions_for(unsigned mode)
{
	return mode & (OUTFILE_PRIVATE | OUTFILE_NEW_IS_PRIVATE) ? 0600 : 0666;
}

static int create_temporary(const char *temporary, const char *path, unsigned mode)
{
	struct stat old;
	int descriptor;

	/* A leftover with our process number is stale; O_EXCL refuses a link put there since. */
	unlink(temporary);
	descriptor =
		open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions_for(mode));
	if (descriptor >= 0 && !(mode & OUTFILE_PRIVATE) && lstat(path, &old) == 0 &&
	    S_ISREG(old.st_mode) && old.st_uid == geteuid())
		fchmod(descriptor, old.st_mode & 0777);
	return descriptor;
}

static bool replace(const char *path, const struct text *content, unsigned mode)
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

int outfile_open_own(const char *path, unsigned mode, struct error *error)
{
	/* What is opened may have become a FIFO since it was looked at. */
	int descriptor = open(
		path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC,
		permissions_for(mode));
	struct stat status;

	if (descriptor < 0 && errno == ELOOP) {
		error_set(
			error,
			"%s: is a link, which kticks does not append through; name the file itself",
			path);
	} else if (descriptor < 0 || fstat(descriptor, &status) != 0) {
		error_set_errno(error, path, "write");
	} else if (!S_ISREG(status.st_mode) ||
		   ((!is_trusted(status.st_uid) || status.st_nlink > 1) &&
		    folder_is_shared(path))) {
		error_set(error,
			  "%s: may be another user's, in a folder that others can write to; name "
			  "another file",
			  path);
	} else {
		return descriptor;
	}
	if (descriptor >= 0)
		close(descriptor);
	return -1;
}

static bool append(const char *path, const struct text *content, unsigned mode, struct error *error)
{
	int descriptor = outfile_open_own(path, mode, error);
	off_t end;
	bool ok;

	if (descriptor < 0)
		return false;
	end = lseek(descriptor, 0, SEEK_END);
	ok = write_all(descriptor, content->bytes, content->length) ||
	     fail_errno(error, path, "write");
	if (!ok && ftruncate(descriptor, end) != 0)
		error_add_line(error, "Its last line may be cut off.");
	return (close(descriptor) == 0 || !ok || fail_errno(error, path, "write")) && ok;
}

bool outfile_write(const char *path, const struct text *content, unsigned mode, struct error *error)
{
	int flags;

	if (is_standard_output(path))
		return write_to_standard_output(content) ||
		       fail_errno(error, "standard output", "write");
	flags = in_place_flags(path);
	if (IS_FULL_BUILD && flags == 0 && mode & OUTFILE_APPEND)
		return append(path, content, mode, error);
	return (flags ? write_in_place(path, flags, content) : replace(path, content, mode)) ||
	       fail_errno(error, path, "write");
}

/* Puts a link's target in the place of the first link in the path. False if there is none, or it is
 * not to be trusted. */
static bool follow_first_link(char **path, struct error *error)
{
	for (size_t end = 0; (*path)[end];) {
		char *part, target[PATH_MAX];
		struct stat status;
		ssize_t length;

		end += 1 + strcspn(*path + end + 1, "/");
		part = copy_bytes(*path, end);
		length = lstat(part, &status) == 0 ? readlink(part, target, sizeof target) : -1;
		if (length > 0 && !is_trusted(status.st_uid)) {
			error_set(error,
				  "%s: is another user's symbolic link, which kticks does not "
				  "write through; name the folder itself",
				  part);
		} else if (length > 0) {
			char *old = *path;

			*path = format_string("%.*s%.*s%s",
					      target[0] == '/' ? 0 : (int)(base_name(part) - part),
					      part, (int)length, target, old + end);
			free(old);
		}
		free(part);
		if (length > 0)
			return error->message.length == 0;
	}
	return false;
}

bool check_way_to(const char *folder, struct error *error)
{
	char *path = copy_string(folder);

	error_deinit(error);
	for (int links = 0; links < MOST_LINKS && follow_first_link(&path, error); links++)
		continue;
	free(path);
	return error->message.length == 0;
}

bool outfile_check(const char *path, struct error *error)
{
	char *folder = folder_of(path);
	bool ok = true;

	if (!is_standard_output(path)) {
		errno = EISDIR;
		ok = !is_folder(path) && (in_place_flags(path) || access(folder, W_OK) == 0);
		ok = ok ? check_way_to(folder, error) : fail_errno(error, path, "write");
	}
	free(folder);
	return ok;
}
