#include "snapshot/log_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "snapshot/snapshot.h"

#define PREFIX "kticks-"
#define SUFFIX ".snap"
#define DIGITS 10
#define LOCK_NAME ".kticks-lock"

char *log_file_path(const char *folder, uint64_t number)
{
	return format_string("%s%s" PREFIX "%0*" PRIu64 SUFFIX, folder,
			     ends_with(folder, "/") ? "" : "/", DIGITS, number);
}

/* What follows the name of one of our files, or NULL if it does not start with one. */
static const char *skip_own_name(const char *name, uint64_t *number)
{
	if (!starts_with(name, PREFIX))
		return NULL;
	name += strlen(PREFIX);
	if (strspn(name, "0123456789") != DIGITS || !scan_decimal(&name, number) ||
	    !starts_with(name, SUFFIX))
		return NULL;
	return name + strlen(SUFFIX);
}

static bool add_number(void *context, const char *name)
{
	struct log_listing *listing = context;
	uint64_t number;
	const char *rest = skip_own_name(name, &number);

	if (rest && *rest == '\0') {
		listing->numbers = grow(listing->numbers, listing->count, sizeof number);
		listing->numbers[listing->count++] = number;
	}
	return true;
}

static int compare_numbers(const void *left, const void *right)
{
	return compare_u64(*(const uint64_t *)left, *(const uint64_t *)right);
}

bool log_list(struct log_listing *listing, const char *folder, struct error *error)
{
	bool ok;

	*listing = (struct log_listing){ 0 };
	ok = visit_folder(folder, add_number, listing, error);
	sort(listing->numbers, listing->count, sizeof *listing->numbers, compare_numbers);
	return ok;
}

static bool stop_at_own_file(void *context, const char *name)
{
	uint64_t number;
	bool *found = context;

	*found = equal(name, LOCK_NAME) || skip_own_name(name, &number);
	return !*found;
}

bool is_log_folder(const char *folder)
{
	struct error ignored = { 0 };
	bool found = false;

	visit_folder(folder, stop_at_own_file, &found, &ignored);
	error_deinit(&ignored);
	return found;
}

/* The kernel releases this lock however the logger ends, so it cannot go stale. */
static bool take_lock(struct log_writer *writer, struct error *error)
{
	struct flock whole_file = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	char *path = path_under(writer->folder, LOCK_NAME);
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
static bool take_stock(void *context, const char *name)
{
	struct log_writer *writer = context;
	uint64_t number;
	const char *rest = skip_own_name(name + (name[0] == '.'), &number);

	if (rest && name[0] != '.' && *rest == '\0') {
		writer->next_number = max_u64(writer->next_number, number + 1);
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
	ok = take_lock(writer, error) && visit_folder(writer->folder, take_stock, writer, error);
	if (!ok)
		log_close(writer);
	return ok;
}

/* The folder may have been removed, moved or restored since the last interval. */
static bool is_as_we_left_it(const struct log_writer *writer)
{
	char *lock = path_under(writer->folder, LOCK_NAME),
	     *next = log_file_path(writer->folder, writer->next_number);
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
	path = log_file_path(writer->folder, writer->next_number);
	ok = snapshot_save(path, profile, error);
	writer->next_number += ok;
	free(path);
	return ok;
}

bool log_trim(const struct log_writer *writer, struct error *error)
{
	struct log_listing listing;
	uint64_t files = 0, bytes = 0;
	bool ok;

	/* Without the lock, the files are another logger's. */
	if ((!writer->keep && !writer->max_bytes) || writer->lock < 0)
		return true;
	ok = log_list(&listing, writer->folder, error);
	for (size_t i = listing.count; ok && i-- > 0;) {
		char *path = log_file_path(writer->folder, listing.numbers[i]);
		struct stat status;

		if (writer->max_bytes && lstat(path, &status) == 0)
			bytes += (uint64_t)status.st_size;
		if (++files > 1 &&
		    ((writer->keep && files > writer->keep) || bytes > writer->max_bytes))
			ok = unlink(path) == 0 || errno == ENOENT || errno == EISDIR ||
			     fail_errno(error, path, "delete");
		free(path);
	}
	free(listing.numbers);
	return ok;
}

void log_close(struct log_writer *writer)
{
	if (writer->lock >= 0)
		close(writer->lock);
	writer->lock = -1;
}
