#include "log/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "log/files.h"
#include "snapshot/snapshot.h"

/* The kernel releases this lock however the logger ends, so it cannot go stale. */
static bool take_lock(struct log_writer *writer, struct error *error)
{
	struct flock whole_file = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	char *path = path_under(writer->folder, LOG_LOCK_NAME);
	bool ok;

	writer->lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	ok = writer->lock >= 0 && fcntl(writer->lock, F_SETLK, &whole_file) == 0;
	if (!ok && writer->lock >= 0 && (errno == EAGAIN || errno == EACCES))
		error_set(error,
			  "%s: another kticks log is already using this folder; stop it, or "
			  "choose another folder",
			  writer->folder);
	else if (!ok)
		error_set_errno(error, path, "lock");
	free(path);
	return ok;
}

/* Removes what a killed logger left, and finds where to go on. */
static bool note_or_remove(void *context, const char *name)
{
	struct log_writer *writer = context;
	struct log_file file;
	const char *rest = log_parse_name(name + (name[0] == '.'), &file);

	if (rest && name[0] != '.' && *rest == '\0') {
		writer->next_number = max_u64(writer->next_number, file.last + 1);
	} else if (rest && name[0] == '.' && matches_any(".*" OUTFILE_TEMPORARY_SUFFIX, rest)) {
		char *path = path_under(writer->folder, name);

		unlink(path);
		free(path);
	}
	return true;
}

bool log_open(struct log_writer *writer, struct error *error)
{
	bool ok;

	writer->lock = -1;
	writer->next_number = 1;
	if (!check_way_to(writer->folder, error))
		return false;
	if (mkdir(writer->folder, 0700) != 0 && errno != EEXIST)
		return fail_errno(error, writer->folder, "create");
	ok = take_lock(writer, error) &&
	     visit_folder(writer->folder, note_or_remove, writer, error);
	if (!ok)
		log_close(writer);
	return ok;
}

/* The folder may have been removed, moved or restored since the last interval. */
static bool is_as_we_left_it(const struct log_writer *writer)
{
	char *lock = path_under(writer->folder, LOG_LOCK_NAME),
	     *next = log_file_path(writer->folder, log_single(writer->next_number));
	bool is_ours = is_open_as(writer->lock, lock) && !path_exists(next);

	free(next);
	free(lock);
	return is_ours;
}

bool log_append(struct log_writer *writer, const struct profile *profile, struct error *error)
{
	char *path;
	bool ok;

	if (!is_as_we_left_it(writer)) {
		log_close(writer);
		if (!log_open(writer, error))
			return false;
	}
	path = log_file_path(writer->folder, log_single(writer->next_number));
	ok = snapshot_save(path, profile, error);
	writer->next_number += ok;
	free(path);
	return ok;
}

void log_close(struct log_writer *writer)
{
	if (writer->lock >= 0)
		close(writer->lock);
	writer->lock = -1;
}
