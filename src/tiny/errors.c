/* In the place of libc's strerror, which has a sentence for every number. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/common.h"

char *strerror(int number)
{
	static const struct {
		int number;
		const char *text;
	} usual[] = {
		{ EACCES, "Permission denied" },
		{ EINVAL, "Invalid argument" },
		{ EIO, "I/O error" },
		{ EISDIR, "Is a directory" },
		{ EMFILE, "Too many open files" },
		{ ENODEV, "No such device" },
		{ ENOENT, "No such file or directory" },
		{ ENOMEM, "Out of memory" },
		{ ENOSPC, "No space left on device" },
		{ ENOSYS, "Function not implemented" },
		{ ENOTDIR, "Not a directory" },
		{ EPERM, "Operation not permitted" },
		{ EROFS, "Read-only file system" },
	};
	static char other[24];

	for (size_t i = 0; i < COUNT_OF(usual); i++)
		if (usual[i].number == number)
			return (char *)usual[i].text;
	snprintf(other, sizeof other, "errno %d", number);
	return other;
}
