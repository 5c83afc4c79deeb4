#include "sources/control.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/ratio.h"
#include "system/kernel_files.h"

static bool write_to_kernel(const char *path, const void *bytes, size_t length, struct error *error)
{
	int descriptor;
	bool ok;

	if (path_exists(path) && !is_kernel_file(path))
		return fail(error,
			    "%s: is a saved copy, which kticks never changes; run this on the "
			    "machine itself",
			    path);
	descriptor = open(path, O_WRONLY | O_CLOEXEC);
	if (descriptor < 0)
		return fail_errno(error, path, "write");
	ok = write_all(descriptor, bytes, length) || fail_errno(error, path, "write");
	close(descriptor);
	return ok;
}

bool control_reset(const char *buffer_path, struct error *error)
{
	/* One byte, because SMP kernels take exactly four as a multiplier and may refuse it. */
	return write_to_kernel(buffer_path, "\n", 1, error);
}

bool control_set_multiplier(const char *buffer_path, int multiplier, struct error *error)
{
	if (write_to_kernel(buffer_path, &multiplier, sizeof multiplier, error))
		return true;
	if (error->number == EINVAL)
		error_add_line(error,
			       "This kernel does not accept that multiplier; -r resets alone.");
	return false;
}

bool control_enable(const char *root, unsigned shift, struct error *error)
{
	char *path = path_under(root, PROFILING_SWITCH_PATH);
	struct short_text digits = fixed_point(shift, 0);
	bool ok = write_to_kernel(path, digits.text, strlen(digits.text), error);

	if (!ok && (error->number == ENOMEM || error->number == EINVAL || error->number == EEXIST))
		error_add_line(error,
			       "The kernel allows one attempt per boot. Reboot with profile=%u "
			       "on its command line.",
			       shift);
	free(path);
	return ok;
}
