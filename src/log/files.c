#include "log/files.h"

#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "snapshot/snapshot.h"

#define PREFIX "kticks"
#define DIGITS 10

static const char *const suffixes[LOG_KINDS] = { ".snap", ".fine", ".coarse" };

struct log_path log_path(const char *folder, struct log_file file)
{
	char last[24] = "";
	struct log_path path;

	if (file.kind != LOG_SINGLE)
		snprintf(last, sizeof last, "-%0*" PRIu64, DIGITS, file.last);
	snprintf(path.text, sizeof path.text, "%s%s" PREFIX "-%0*" PRIu64 "%s%s", folder,
		 ends_with(folder, "/") ? "" : "/", DIGITS, file.first, last, suffixes[file.kind]);
	return path;
}

bool log_has_single(const char *folder, uint64_t number)
{
	return path_exists(log_path(folder, log_single(number)).text);
}

static bool scan_number(const char **cursor, uint64_t *number)
{
	return *(*cursor)++ == '-' && strspn(*cursor, "0123456789") == DIGITS &&
	       scan_decimal(cursor, number);
}

const char *log_parse_name(const char *name, struct log_file *file)
{
	bool is_pack;

	if (!starts_with(name, PREFIX))
		return NULL;
	name += strlen(PREFIX);
	if (!scan_number(&name, &file->first))
		return NULL;
	*file = log_single(file->first);
	is_pack = *name == '-';
	if (is_pack && (!scan_number(&name, &file->last) || file->last < file->first))
		return NULL;
	for (; file->kind < LOG_KINDS; file->kind++)
		if (is_pack == (file->kind != LOG_SINGLE) &&
		    starts_with(name, suffixes[file->kind]))
			return name + strlen(suffixes[file->kind]);
	return NULL;
}

static bool add_file(void *context, const char *name)
{
	struct log_listing *listing = context;
	struct log_file file;
	const char *rest = log_parse_name(name, &file);

	if (rest && *rest == '\0') {
		listing->files = grow(listing->files, listing->count, sizeof file);
		listing->files[listing->count++] = file;
	}
	return true;
}

static int compare_files(const void *left, const void *right)
{
	const struct log_file *a = left, *b = right;

	if (a->first != b->first)
		return compare_u64(a->first, b->first);
	return a->last != b->last ? compare_u64(b->last, a->last) : compare_u64(b->kind, a->kind);
}

static bool reads_back(const char *folder, struct log_file file, struct error *error)
{
	struct pack pack = { 0 };
	bool ok = log_load_pack(&pack, folder, file, error);

	pack_deinit(&pack);
	return ok;
}

/* A pack that cannot be read replaces no other. It is left out, until a later one replaces it. */
static void mark_replaced(struct log_listing *listing, const char *folder)
{
	struct log_file *files = listing->files, *end = files + listing->count, *widest = NULL;

	for (struct log_file *file = files; file < end; file++) {
		bool is_pack = file->kind != LOG_SINGLE;

		/* Other snapshots beside a pack were kept on purpose, after it was read back. */
		if (widest &&
		    (is_pack ? file->last <= widest->last : file->first == widest->first)) {
			if (reads_back(folder, *widest, IGNORED)) {
				file->is_replaced = is_pack;
				continue;
			}
			widest->kind = LOG_KINDS;
			widest = NULL;
		}
		widest = is_pack ? file : widest;
	}
	listing->count = 0;
	for (const struct log_file *file = files; file < end; file++)
		if (file->kind != LOG_KINDS)
			files[listing->count++] = *file;
}

bool log_list(struct log_listing *listing, const char *folder, struct error *error)
{
	bool ok;

	*listing = (struct log_listing){ 0 };
	ok = visit_folder(folder, add_file, listing, error);
	sort(listing->files, listing->count, sizeof *listing->files, compare_files);
	mark_replaced(listing, folder);
	return ok;
}

static bool stop_at_own_file(void *context, const char *name)
{
	struct log_file file;
	bool *found = context;

	*found = equal(name, LOG_LOCK_NAME) || log_parse_name(name, &file);
	return !*found;
}

bool is_log_folder(const char *folder)
{
	bool found = false;

	visit_folder(folder, stop_at_own_file, &found, IGNORED);
	return found;
}

/*
 * A FIFO would make the reader wait for ever. The logger may delete the file between the two
 * questions; in this order, it then fails to open as any missing file does.
 */
static bool open_regular(struct input *input, const char *path, struct error *error)
{
	if (!is_regular_file(path) && path_exists(path))
		return fail(error, "%s: is not a regular file", path);
	return input_open(input, path, error);
}

bool log_load_single(struct profile *profile, const char *path, struct error *error)
{
	struct input input;

	if (!open_regular(&input, path, error))
		return false;
	snapshot_parse(profile, &input);
	if (profile->facts.span != SPAN_WINDOW)
		input_fail(&input, "is not a window");
	return input_close(&input);
}

bool log_load_pack(struct pack *pack, const char *folder, struct log_file file, struct error *error)
{
	struct log_path path = log_path(folder, file);
	struct input input;

	if (!open_regular(&input, path.text, error))
		return false;
	pack_parse(pack, &input);
	if (pack->count == 0 || pack->entries[0].first != file.first ||
	    pack->entries[pack->count - 1].last != file.last)
		input_fail(&input, "does not hold the intervals in its name");
	if (input_close(&input))
		return true;
	pack_deinit(pack);
	return false;
}

bool log_save_pack(const struct pack *pack, const char *folder, struct log_file file,
		   struct error *error)
{
	struct text content = { 0 };
	bool ok;

	envelope_wrap(&content, SNAPSHOT_VERSION, pack->body.bytes);
	ok = outfile_write(log_path(folder, file).text, &content, OUTFILE_PRIVATE, error);
	text_deinit(&content);
	return ok && reads_back(folder, file, error);
}
